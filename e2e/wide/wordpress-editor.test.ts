// A new editor's first five minutes, and what keeps the assistant up to date afterwards.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { ask, useBrowser } from '../support/browser.ts';
import { runCli, serveCli } from '../support/cli.ts';
import { part } from '../support/editors.ts';
import { chunksOf } from '../support/mock-model.ts';
import { signIn, startWordPress } from './support/wordpress.ts';

const newPage = useBrowser();
const assistantPath = '/wp-admin/admin.php?page=agent-run-assistant';
let wp;

beforeAll(async () => {
  wp = await startWordPress();
  wp.run(
    "$GLOBALS['wp_rewrite']->set_permalink_structure('/%postname%/'); flush_rewrite_rules(false); update_option('blog_public', 1);",
  );
  save({
    post_title: 'Returns',
    post_content: '<h2 id="kettles">Kettles</h2><p>Send a kettle back within 45 days.</p>',
  });
  save({ post_title: 'Shipping', post_content: '<p>Parcels leave on weekdays.</p>' });
});
afterAll(() => wp?.stop());
afterEach(() => {
  const log = readFileSync(join(wp.folder, 'wp-content/debug.log'), { encoding: 'utf8', flag: 'a+' });
  expect(log.split('\n').filter((line) => line.includes('plugins/agent-run'))).toEqual([]);
});

const save = (post) =>
  wp.run(
    "return isset($input['ID']) ? wp_update_post($input) : wp_insert_post($input + ['post_status' => 'publish']);",
    post,
  );
const waiting = () => wp.run('return array_keys(AgentRun\\changes());');

async function open(user, path) {
  const page = await newPage({ viewport: { width: 1400, height: 900 } });
  if (user) await signIn(wp, page, user);
  await page.goto(wp.url + path);
  return page;
}

/** Searches for the visitor's words and quotes the first passage, or hands over when there is none. */
function reply({ role, content }) {
  if (role === 'user') return { search_knowledge: { query: content } };
  const [, title, url, text] = /"title":"(.*?)","url":"(.*?)","text":"(.*?)"/.exec(content) ?? [];
  if (url) return `${text} [^1] See [${title}](${url}).`;
  return content.includes('"sent"')
    ? 'The team will reply.'
    : { hand_over: { question: 'Do you repair samovars?' } };
}

/** What whoever runs the gateway does. */
async function startGateway() {
  const model = await serveApp(
    new Hono().post('*', async (c) => {
      const { messages } = await c.req.json();
      const events = chunksOf(reply(messages.at(-1)), messages.length).map((chunk) => JSON.stringify(chunk));
      const body = [...events, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
      return c.body(body, 200, { 'Content-Type': 'text/event-stream' });
    }),
  );
  const [cwd, port] = [tempFolder(), String(await freePort())];
  const init = ['init', '--site', wp.url, '--url', `127.0.0.1:${port}`, '--model', 'm', '--base-url', model];
  expect(await runCli(init, { cwd })).toMatchObject({ code: 0 });
  const { url } = await serveCli(['serve', '--port', port], { cwd });
  const invitation = (await runCli(['invite', 'wordpress'], { cwd })).stdout;
  const token = (await runCli(['token', '--user', 'test', '--role', 'editor'], { cwd })).stdout.trim();
  async function searched() {
    const headers = { Authorization: `Bearer ${token}` };
    const { pages } = await (
      await fetch(`${url}/v1/admin/agents/assistant/knowledge/pages`, { headers })
    ).json();
    return pages
      .flatMap((page) => (page.isSearched ? `${page.url.slice(wp.url.length)} ${page.title}` : []))
      .join('\n');
  }
  return { invitation, searched, cwd };
}

async function connect(page, pasted) {
  await page.getByLabel('Connection code').fill(pasted);
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
}

async function inNewTab(page, name) {
  const [tab] = await Promise.all([page.waitForEvent('popup'), page.getByRole('link', { name }).click()]);
  return tab;
}

it('takes a new editor from a running gateway to answers with links, a new greeting and a hand-over', async () => {
  const { invitation, cwd } = await startGateway();
  const zip = await (await fetch(/http:\S+\.zip/.exec(invitation)[0])).arrayBuffer();
  const admin = await open('admin', '/wp-admin/plugin-install.php?tab=upload');
  await admin
    .locator('#pluginzip')
    .setInputFiles({ name: 'agent-run.zip', mimeType: 'application/zip', buffer: Buffer.from(zip) });
  await admin.getByRole('button', { name: 'Install Now' }).click();
  await admin.getByRole('link', { name: 'Activate Plugin' }).click();
  await admin.getByRole('link', { name: 'Connect agent-run to your gateway' }).click();
  await admin.getByText('agent-run invite wordpress', { exact: true }).waitFor();
  await connect(admin, invitation.slice(0, -20));
  await admin.getByText('That is not a whole connection code').waitFor();
  // The whole message, as a mail program wraps and quotes it.
  await connect(admin, invitation.replace(/\S{72}/g, '$&\r\n> '));
  await admin
    .locator('#agent-run-test')
    .getByText('Connected. Visitors see the assistant on every page.')
    .waitFor();
  await admin.getByText(/It has read \d+ pages/).waitFor();
  expect(await admin.content()).not.toContain(wp.run("return get_option('agent_run')['key'];"));

  const editor = await open('editor', assistantPath);
  const screen = await inNewTab(editor, 'Edit the assistant');
  await screen.getByLabel('Greeting').fill('Welcome to Copperline');
  await screen.getByRole('button', { name: 'Publish…' }).click();
  await screen.getByRole('button', { name: 'Publish', exact: true }).click();
  await screen.getByText('Published. Visitors get this now.').first().waitFor();

  const visitor = await open(undefined, '/');
  await part(visitor, 'launcher').click();
  await visitor.getByText('Welcome to Copperline').waitFor();
  await ask(visitor, 'Can I return a kettle?');
  const answer = visitor.locator('agent-run[status=done] [part~=answer]', { hasText: 'within 45 days' });
  expect(
    await answer.getByRole('link', { name: 'Returns › Kettles', exact: true }).getAttribute('href'),
  ).toBe(`${wp.url}/returns/#kettles`);
  await ask(visitor, 'Do you repair samovars?');
  await visitor.getByLabel('Email or phone').fill('ada@example.com');
  await visitor.getByRole('button', { name: 'Send message' }).click();
  expect(await part(visitor, 'handover-receipt').innerText()).toContain('ada@example.com');

  await editor.reload();
  await editor.getByText('1 question is waiting.').waitFor();
  const inbox = await inNewTab(editor, 'Open the inbox');
  await inbox.getByText('Do you repair samovars?').waitFor();
  await inbox.getByText('ada@example.com').waitFor();

  await runCli(['invite', 'revoke-wordpress'], { cwd });
  await editor.reload();
  await editor
    .locator('#agent-run-test')
    .getByText('The gateway does not let this site’s editors in.')
    .waitFor();
});

it('opens the console only for an editor’s own click', async () => {
  const status = async (page, url) => (await page.request.get(url, { maxRedirects: 0 })).status();
  const link = `${wp.url}/wp-admin/admin-post.php?action=agent_run_console`;
  const [editor, author] = [
    await open('editor', assistantPath),
    await open('author', '/wp-admin/profile.php'),
  ];
  const own = await editor.evaluate(() => window.agentRunPlugin.assistant.editUrl);
  expect([await status(editor, own), await status(editor, link)]).toEqual([302, 403]);
  expect([await status(author, own), await status(author, wp.url + assistantPath)]).toEqual([403, 403]);
  expect(await editor.getByLabel('Connection code').count()).toBe(0);
  // An Author whose nonce is good.
  wp.run("get_role('author')->add_cap('edit_others_pages');");
  await author.goto(wp.url + assistantPath);
  const theirs = await author.evaluate(() => window.agentRunPlugin.assistant.editUrl);
  wp.run("get_role('author')->remove_cap('edit_others_pages');");
  expect(await status(author, theirs)).toBe(403);
});

it('refreshes a post’s page when it is published, changed, locked, unpublished or deleted', async () => {
  const { invitation, searched } = await startGateway();
  const admin = await open('admin', assistantPath);
  await admin.getByText('Connect with a new code').click();
  await connect(admin, invitation);
  await admin.getByText(/It has read \d+ pages/).waitFor();
  const soon = () => expect.poll(searched, { timeout: 20_000 });

  const editor = await open('editor', '/wp-admin/post-new.php');
  await editor.getByRole('textbox', { name: 'Add title' }).fill('Teapots');
  await editor.keyboard.press('Enter');
  await editor.keyboard.type('Teapots are back.');
  await editor.getByRole('button', { name: 'Publish', exact: true }).click();
  await editor
    .getByRole('region', { name: 'Editor publish' })
    .getByRole('button', { name: 'Publish', exact: true })
    .click();
  await soon().toContain('/teapots/ Teapots');
  await editor.getByRole('button', { name: 'Close panel' }).click();
  await editor.getByRole('textbox', { name: 'Add title' }).fill('Samovars');
  await editor.getByRole('button', { name: 'Update', exact: true }).click();
  await soon().toContain('/teapots/ Samovars');
  const ID = Number(new URL(editor.url()).searchParams.get('post'));
  await editor.close();

  // As from the classic editor or the list of posts, after which a page of the dashboard loads.
  for (const [change, path] of [
    [{ post_password: 'members' }],
    [{ post_password: '' }, '/teapots/'],
    [{ post_name: 'samovars' }, '/samovars/'],
    [{ post_status: 'draft' }],
    [{ post_status: 'publish' }, '/samovars/'],
    [{ post_status: 'trash' }],
    [{ post_status: 'publish' }, '/samovars/'],
    [undefined],
  ]) {
    if (change) save({ ID, ...change });
    else wp.run('wp_delete_post($input, true);', ID);
    await admin.goto(`${wp.url}/wp-admin/profile.php`);
    await vi.waitUntil(() => waiting().length === 0, 20_000);
    expect((await searched()).match(/^\S+(?= .*Samovars)/gm) ?? [], JSON.stringify(change)).toEqual(
      path ? [path] : [],
    );
  }
});

it('asks nothing of the gateway during a save, and tells it later what it could not take', async () => {
  const told = [];
  let status = 503;
  const stale = `${wp.url}/mugs/`;
  const gateway = await serveApp(
    new Hono().post('*', async (c) => {
      told.push(await c.req.json());
      return c.json({ isStale: told.at(-1).url === stale }, status);
    }),
  );
  wp.run("update_option('agent_run', $input);", { gateway, agent: 'assistant', key: 'a key' });
  const runCron = async () => {
    wp.run(
      "wp_clear_scheduled_hook('agent_run_refresh') && wp_schedule_single_event(time() - 1, 'agent_run_refresh');",
    );
    await fetch(`${wp.url}/wp-cron.php`);
  };
  save({ post_title: 'Plans', post_status: 'draft' });
  save({ post_title: 'Cups' });
  expect(told).toEqual([]);
  await runCron();
  expect(waiting()).toEqual([`${wp.url}/cups/`]);
  status = 200;
  await runCron();
  expect([told.splice(0), waiting()]).toEqual([[{ url: `${wp.url}/cups/` }, { url: `${wp.url}/cups/` }], []]);

  wp.run(
    "for ($n = 0; $n < 101; $n++) wp_insert_post(['post_title' => \"Import $n\", 'post_status' => 'publish']);",
  );
  await runCron();
  expect(told.splice(0)).toEqual([{}]);

  // Another request saves a post in the moment before this one writes its note.
  wp.run(`wp_insert_post(['post_title' => 'Jugs', 'post_status' => 'publish', 'post_content' => 'a<!--nextpage-->b']);
    $other = 'require "wp-load.php"; wp_insert_post(["post_title" => "Mugs", "post_status" => "publish"]);';
    $race = function ($name) use ($other) {
      static $raced;
      if (strpos($name, 'agent_run_') === 0 && !$raced) $raced = [exec(PHP_BINARY . ' -r ' . escapeshellarg($other))];
    };
    add_action('add_option', $race);
    add_action('update_option', $race);`);
  expect(waiting()).toEqual(['mugs', 'jugs', 'jugs/2'].map((path) => `${wp.url}/${path}/`));
  await runCron();
  expect(waiting()).toEqual([stale]);

  wp.run(`foreach (get_posts(['s' => 'Import', 'numberposts' => -1]) as $post)
    wp_update_post(['ID' => $post->ID, 'post_password' => 'members']);`);
  expect(waiting().filter((url) => url.includes('/import-'))).toHaveLength(101);
});
