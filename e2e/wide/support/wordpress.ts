// Debian's WordPress, copied to a temporary folder, with a database and a web server of its own.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { writeFiles } from '../../../packages/gateway/src/testing/folder.ts';
import { freePort } from '../../../scripts/lib/loopback.ts';
import { ensureFiles, ensureProgram, php } from '../../../scripts/lib/programs.ts';

const password = 'a password for tests';

export interface WordPress {
  url: string;
  folder: string;
  /** Runs PHP inside WordPress, with `input` as `$input`, and gives what it returns. */
  run(code: string, input?: unknown): any;
  stop(): Promise<void>;
}

const config = (url: string, socket: string): string => `<?php
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:${socket}');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '${url}');
define('WP_SITEURL', '${url}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('FS_METHOD', 'direct');
define('WP_CACHE', true);
define('WP_DEBUG', true);
define('WP_DEBUG_DISPLAY', false);
define('WP_DEBUG_LOG', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';`;

/** No update checks, mail, avatars, emoji pictures or patterns from other hosts. */
const offline = `<?php
add_filter('pre_http_request', fn($reply, $args, $url) => preg_match('~^http://127.0.0.1:[0-9]+(/ai)?/v1/~', $url) ? $reply : new WP_Error('offline', 'The test asks only its gateway.'), 10, 3);
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', fn() => '0');
add_filter('should_load_remote_block_patterns', '__return_false');
foreach (['core', 'plugins', 'themes'] as $kind) {
  remove_action('admin_init', "_maybe_update_$kind");
  foreach (['load-plugins.php', 'load-update.php', 'upgrader_process_complete'] as $hook) remove_action($hook, "wp_update_$kind");
}
remove_action('upgrader_process_complete', 'wp_version_check');
remove_action('wp_head', 'print_emoji_detection_script', 7);
remove_action('enqueue_block_editor_assets', 'wp_enqueue_editor_block_directory_assets');
add_action('admin_init', fn() => remove_action('admin_print_scripts', 'print_emoji_detection_script'));`;

/** The worst kind of page cache: whoever opens a page with `?cached` first decides its HTML for everyone. */
const pageCache = `<?php
if (isset($_GET['cached'])) {
  $file = __DIR__ . '/cached-' . md5($_SERVER['REQUEST_URI']);
  if (is_file($file)) { header('X-Cache: hit'); readfile($file); exit; }
  ob_start(function ($html) use ($file) { file_put_contents($file, $html); return $html; });
}`;

const install = `
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Copperline', 'admin', 'admin@example.test', false, '', $input);
foreach (['author', 'subscriber', 'editor'] as $role) {
  wp_insert_user(['user_login' => $role, 'user_pass' => $input, 'user_email' => "$role@example.test", 'role' => $role]);
}
// The editors' welcome guides load pictures from wordpress.org.
$preferences = array_fill_keys(['core/edit-post', 'core/edit-site'], ['welcomeGuide' => false]);
foreach ([1, 2, 4] as $id) update_user_meta($id, 'wp_persisted_preferences', $preferences + ['_modified' => gmdate('c')]);`;

export async function startWordPress(): Promise<WordPress> {
  const phpPath = ensureProgram(php);
  const source = ensureFiles('/usr/share/wordpress', 'wordpress');
  ensureFiles(`${source}/wp-content/themes/twentytwentythree`, 'wordpress-theme-twentytwentythree');
  const mariadb = ensureProgram({
    commands: ['mariadbd', '/usr/sbin/mariadbd'],
    setting: 'MARIADB_PATH',
    apt: 'mariadb-server',
  });

  const scratch = mkdtempSync(join(tmpdir(), 'agent-run-wp-'));
  const folder = join(scratch, 'site');
  const socket = join(scratch, 'db.sock');
  const servers: ChildProcess[] = [];

  async function stop(): Promise<void> {
    // By group, since PHP's workers outlive their parent.
    for (const server of servers)
      if (server.pid && server.exitCode === null && process.kill(-server.pid)) await once(server, 'exit');
    rmSync(scratch, { recursive: true, force: true });
  }

  /** Resolves with the first group of what the server prints when it is ready. */
  function serve(command: string, args: string[], ready: RegExp): Promise<string> {
    // The gateway reads a page while the request that told it to is still open.
    const env = { ...process.env, PHP_CLI_SERVER_WORKERS: '4' };
    const server = spawn(command, args, { env, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
    servers.push(server);
    let output = '';
    return new Promise((resolve, reject) => {
      server.stderr.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-10_000);
        const found = ready.exec(output)?.[1];
        if (found) resolve(found);
      });
      server.on('error', reject).on('exit', () => reject(new Error(`${command} ended:\n${output}`)));
    });
  }

  function run(code: string, input: unknown = null, before = ''): any {
    const script = `${before} require 'wp-load.php';
      echo json_encode((function ($input) { ${code} })(json_decode($argv[1], true)));`;
    const args = ['-r', script, '--', JSON.stringify(input)];
    return JSON.parse(execFileSync(phpPath, args, { cwd: folder, encoding: 'utf8' }));
  }

  try {
    const database = [
      '--no-defaults',
      `--datadir=${scratch}/db`,
      // A server that starts deletes the temporary tables that it finds, also another's.
      `--tmpdir=${scratch}`,
      `--user=${userInfo().username}`,
      '--innodb-log-file-size=8M',
    ];
    execFileSync('mariadb-install-db', [...database, '--auth-root-authentication-method=normal'], {
      stdio: 'pipe',
    });
    await serve(mariadb, [...database, `--socket=${socket}`, '--skip-networking'], /(ready) for connections/);
    execFileSync(phpPath, [
      '-r',
      `(new mysqli('localhost', 'root', '', '', 0, '${socket}'))->query('CREATE DATABASE wordpress');`,
    ]);

    // Debian links to other packages' files. Its .htaccess, which the pattern leaves out, is in /etc.
    execFileSync('sh', ['-c', 'mkdir "$1" && cp -RL "$0"/* "$1"', source, folder]);
    const url = await serve(
      phpPath,
      ['-S', `127.0.0.1:${await freePort()}`, '-t', folder],
      /\((http:\S+)\) started/,
    );
    writeFiles(folder, {
      'wp-config.php': config(url, socket),
      'wp-content/mu-plugins/offline.php': offline,
      'wp-content/advanced-cache.php': pageCache,
    });
    run(install, password, "define('WP_INSTALLING', true);");
    return { url, folder, run, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Not through the form, which leads on to the dashboard and its news from wordpress.org. */
export async function signIn({ url }: WordPress, page: Page, user: string): Promise<void> {
  const form = { log: user, pwd: password };
  expect((await page.request.post(`${url}/wp-login.php`, { form, maxRedirects: 0 })).status()).toBe(302);
}
