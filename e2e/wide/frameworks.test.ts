// These tests install the frameworks from the npm registry, into a copy of e2e/frameworks.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { writeFiles } from '../../packages/gateway/src/testing/folder.ts';
import { asInstaller } from '../../scripts/lib/network/index.ts';
import { fromRoot } from '../../scripts/lib/paths.ts';
import { collectErrors, useBrowser } from '../support/browser.ts';

import { part, reaches, setStage } from '../support/stage.ts';

vi.setConfig({ testTimeout: 300_000, hookTimeout: 900_000 });

const newPage = useBrowser();
const app = mkdtempSync(join(tmpdir(), 'agent-run-frameworks-'));
// Vitest's NODE_ENV would reach the builds.
const options = { cwd: app, env: { ...process.env, NODE_ENV: undefined }, encoding: 'utf8' };
const read = (...path) => readFileSync(join(app, ...path), 'utf8');
const tool = (name) => join(app, 'node_modules/.bin', name);
let rendered;

beforeAll(() => {
  const run = (program, ...args) => execFileSync(program, args, options);
  cpSync(fromRoot('e2e/frameworks'), app, { recursive: true });
  // Without scripts, since `prepack` would build again under the other tests.
  const packed = run('npm', 'pack', '--silent', '--ignore-scripts', fromRoot('packages/widget')).trim();
  execFileSync('npm', ['install', '--prefer-offline', '--no-audit', '--silent', `./${packed}`], {
    ...options,
    env: { ...options.env, ...asInstaller() },
  });
  // What the whole package has of the widget. install.test.ts installs all of it.
  for (const path of ['package.json', 'dist/custom-elements.json', 'packages/widget/dist']) {
    cpSync(fromRoot(path), join(app, 'node_modules/agent-run', path), { recursive: true });
  }
  run(tool('vite'), 'build');
  // Packages stay imports in this build, so Node itself loads the widget.
  run(tool('vite'), 'build', '--ssr', 'server.js', '--outDir', 'server');
  rendered = JSON.parse(run(process.execPath, 'server/server.js'));
});
afterAll(() => rmSync(app, { recursive: true, force: true }));

describe.each([
  { framework: 'react', extension: 'tsx', checker: ['tsc', '--project'] },
  { framework: 'vue', extension: 'vue', checker: ['vue-tsc', '--project'] },
  { framework: 'svelte', extension: 'svelte', checker: ['svelte-check', '--output=machine', '--tsconfig'] },
])('$framework', ({ framework, extension, checker: [checker, ...flags] }) => {
  it.each(['in the browser', 'on a server first'])(
    'rendered %s, passes properties, hears events, and renders again during a run',
    async (where) => {
      const stage = await setStage();
      const markup = where === 'in the browser' ? '' : rendered[framework];
      cpSync(join(app, 'dist'), join(stage.cwd, 'public'), { recursive: true });
      writeFiles(stage.cwd, {
        'public/index.html': read('dist/index.html').replace('<div id="app">', (open) => open + markup),
      });
      const page = await newPage();
      const errors = collectErrors(page);
      await page.goto(`${stage.url}/?framework=${framework}&token=${stage.token}`);
      expect(await part(page, 'privacy').getAttribute('href')).toBe(`${stage.url}/privacy`);

      await part(page, 'starter').filter({ hasText: 'Pay, please' }).click();
      const first = await stage.turns.next();
      expect(JSON.stringify(first.body.messages)).toMatch(/cart\W+1/);
      first.say('Paid ');
      await part(page, 'answer').filter({ hasText: 'Paid' }).waitFor();
      await part(page, 'input').fill('A draft');
      await page.getByText('Add to cart').click();
      await part(page, 'heading').filter({ hasText: 'Cart of 2' }).waitFor();
      first.say('in full.').end();
      await reaches(page, 'done');
      expect(await part(page, 'answer').innerText()).toBe('Paid in full.');
      expect(await part(page, 'input').inputValue()).toBe('A draft');
      await expect
        .poll(async () => (await page.locator('#app > output').innerText()).match(/run\.\w+/g))
        .toEqual(['run.started', 'run.finished']);
      await part(page.locator('#app > agent-timeline'), 'entry').first().waitFor();

      await page.getByRole('button', { name: 'Thank' }).click();
      const second = await stage.turns.next();
      expect(JSON.stringify(second.body.messages.at(-1))).toMatch(/^(?=.*Thanks).*cart\W+2/);
      expect(errors).toEqual([]);
    },
  );

  it('has types from either package, which refuse a wrong attribute and a wrong field of an event', () => {
    const right = read(`App.${extension}`);
    const files = {
      [`Wrong.${extension}`]: right.replace('"inline"', '"drawer"').replace('detail.type', 'detail.kind'),
    };
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'preserve',
      moduleResolution: 'bundler',
      jsx: 'react-jsx',
      types: [],
    };
    // A program has one of the two packages, whose global declarations would clash.
    for (const name of ['@agent-run/widget', 'agent-run/widget']) {
      const sources = Object.entries({ ...files, [`Right.${extension}`]: right });
      const folder = join(app, `check-${framework}`);
      writeFiles(folder, {
        ...Object.fromEntries(sources.map(([file, text]) => [file, text.replace('@agent-run/widget', name)])),
        'tsconfig.json': JSON.stringify({ compilerOptions, vueCompilerOptions: { strictTemplates: true } }),
      });
      const { stdout, stderr } = spawnSync(tool(checker), [...flags, 'tsconfig.json'], {
        ...options,
        cwd: folder,
      });
      expect(
        stdout.split('\n').filter((line) => / error | ERROR /.test(line)),
        stdout + stderr,
      ).toEqual([expect.stringMatching(/Wrong.*drawer/), expect.stringMatching(/Wrong.*'kind'/)]);
    }
  });
});

it.each(['@agent-run/widget', 'agent-run'])('%s ships a valid manifest of the public elements', (name) => {
  const json = (file) => JSON.parse(read('node_modules', name, file));
  const manifest = json(json('package.json').customElements);
  const schema = createRequire(import.meta.url)('custom-elements-manifest/schema.json');
  expect(new Validator(schema, '7').validate(manifest).errors).toEqual([]);

  const [{ path, declarations }] = manifest.modules;
  expect(read('node_modules', name, path)).toContain('agent-run');
  const names = (tag, list) =>
    declarations.find(({ tagName }) => tagName === tag)[list].map(({ name }) => name);
  expect(names('agent-run', 'attributes')).toContain('token-url');
  expect(names('agent-run', 'cssParts')).toEqual(expect.arrayContaining(['launcher', 'approve']));
  expect(names('agent-run', 'cssProperties')).toContain('--agent-accent');
  expect(names('agent-run', 'members')).not.toContain('className');
  expect(names('agent-plan', 'members').toSorted()).toEqual(['fold', 'for', 'run', 'view']);
});
