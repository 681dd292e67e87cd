// These tests install from the npm registry, under the Node that started `npm test`, however old that is.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../packages/gateway/src/testing/folder.ts';
import { installSize } from '../../scripts/lib/install-size.ts';
import { bundled } from '../../scripts/lib/libraries.ts';
import { asInstaller, registerServer } from '../../scripts/lib/network/index.ts';
import { fromRoot, root } from '../../scripts/lib/paths.ts';
import { collectErrors, useBrowser } from '../support/browser.ts';
import { type CliOptions, runCli, serveCli } from '../support/cli.ts';
import { changePrice } from '../support/starter.ts';

vi.setConfig({ testTimeout: 900_000 });

const newPage = useBrowser();
const clone = mkdtempSync(join(tmpdir(), 'agent-run clone '));

const usersNode = process.env.npm_node_execpath ?? process.execPath;
const env = {
  // Without the checkout's own tools, which a user does not have.
  PATH: [
    dirname(usersNode),
    ...process.env.PATH!.split(delimiter).filter((path) => !path.startsWith(root)),
  ].join(delimiter),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

const installing = { ...env, ...asInstaller() };

async function run(program: string, args: string[], cwd: string): Promise<string> {
  const { code, stdout, stderr } = await runCli(args, {
    cwd,
    env: program === 'npm' ? installing : env,
    program: [program],
  });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** The files as they are now, committed or not, with nothing installed or built. */
beforeAll(() => {
  const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' });
  for (const file of git(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
    if (file && existsSync(fromRoot(file))) cpSync(fromRoot(file), join(clone, file));
  }
  git(clone, 'init', '-q');
  git(clone, 'add', '.');
  git(
    clone,
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--no-gpg-sign',
    '-qnm',
    'Copy',
  );
});
afterAll(() => rmSync(clone, { recursive: true, force: true }));

async function install(spec: string): Promise<string> {
  const cwd = tempFolder();
  await run('npm', ['init', '--yes'], cwd);
  await run('npm', ['install', spec], cwd);
  return cwd;
}

async function installPacked(folder: string): Promise<string> {
  const destination = tempFolder();
  const file = await run('npm', ['pack', '--silent', '--pack-destination', destination], join(clone, folder));
  return install(join(destination, file.trim()));
}

async function expectDemo(args: string[], options: CliOptions) {
  const { url, stop } = await serveCli(args, options);
  // What `npm start` runs is an installer, whose servers do not register themselves.
  registerServer(Number(new URL(url).port));
  const page = await newPage();
  const errors = collectErrors(page);
  await page.goto(url);
  await page.locator('agent-run [part~=input]').first().waitFor();
  expect(errors).toEqual([]);
  expect((await fetch(`${url}/builder/agent-run-wordpress.zip`)).status).toBe(200);
  await page.close();
  await stop();
  await expect(fetch(url)).rejects.toThrow('fetch failed');
}

/** Compiles and imports a consumer's file. The libraries' own types are checked too, so a lost import shows. */
async function expectUsable(cwd: string, source: string, types: string[]) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    types,
    typeRoots: [fromRoot('node_modules/@types')],
  };
  writeFiles(cwd, {
    'use.mts': source,
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts', '*.mts'] }),
  });
  await run(process.execPath, [fromRoot('node_modules/typescript/bin/tsc')], cwd);
  await run(process.execPath, ['use.mts'], cwd);
}

const useWidget = (name: string) => `
  import '${name}';
  export function greet() {
    const element = document.createElement('agent-run');
    void element.send('Hello');
    // @ts-expect-error
    void element.send(5);
  }`;

it('npm start sets a fresh clone up and serves the demo', async () => {
  await expectDemo(['start', '--'], { cwd: clone, env: installing, program: ['npm'] });
  expect(await run('git', ['status', '--porcelain'], clone)).toBe('');
});

it.each([
  ['npm pack', () => installPacked('.')],
  ['a git URL', () => install(`git+${pathToFileURL(clone).href}`)],
])('installed from %s, it runs the demo and the starter, and has types', async (_, installed) => {
  const cwd = await installed();
  const bin = join(cwd, 'node_modules/.bin/agent-run');
  await expectDemo(['demo'], { cwd, env, program: [bin] });
  await changePrice(await newPage(), { cwd, env, program: [bin] });

  const source = `${useWidget('agent-run/widget')}
    import { createGateway, defineTool, z } from 'agent-run/gateway';
    import { apply, emptyThread } from 'agent-run/protocol';
    import { scriptedModel, testGateway } from 'agent-run/testing';
    export const misuse = () => [
      // @ts-expect-error
      testGateway({ agents: {} }, { model: scriptedModel('Hi') }).then((gateway) => gateway.chat().send(5)),
      // @ts-expect-error
      createGateway({ agents: 5 }),
      // @ts-expect-error
      defineTool({ description: '', input: z.object({ sku: z.string() }), run: ({ price }) => price }),
      // @ts-expect-error
      apply(emptyThread, { type: 'no.such.event' }),
    ];`;
  await expectUsable(cwd, source, ['node']);
});

it('installs no more than 136 packages and 96 MB, and has the licences of what it bundles', async () => {
  const cwd = await installPacked('.');
  const { packages, megabytes } = installSize(cwd);
  expect(packages).toBeLessThanOrEqual(136);
  expect(megabytes).toBeLessThanOrEqual(96);

  // What loads only on demand finds its libraries too. A chunk's name ends in its hash.
  const chunks = globSync('node_modules/agent-run/dist/gateway/*-????????.js', { cwd });
  expect(chunks.length).toBeGreaterThan(0);
  writeFiles(cwd, { 'all.mjs': chunks.map((chunk) => `import './${chunk}';`).join('\n') });
  await run(process.execPath, ['all.mjs'], cwd);

  const notices = (folder: string) =>
    readFileSync(join(cwd, 'node_modules/agent-run', folder, 'LICENSES.md'), 'utf8');
  for (const library of bundled) expect(notices('dist/gateway')).toContain(`## ${library} - `);
  expect(notices('packages/widget/dist')).toContain('## lit - ');
});

it('the widget packs on its own, with types and no server dependency', async () => {
  const cwd = await installPacked('packages/widget');
  const { dependencies } = JSON.parse(
    readFileSync(join(cwd, 'node_modules/@agent-run/widget/package.json'), 'utf8'),
  );
  expect(Object.keys(dependencies)).toEqual(['@lit/context', 'lit', 'zod']);
  expect(readdirSync(join(cwd, 'node_modules/@agent-run'))).toEqual(['widget']);
  await expectUsable(cwd, useWidget('@agent-run/widget'), []);
});
