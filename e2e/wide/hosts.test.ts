// The recipes of docs/reference/mounting.md, with Next.js, Bun and the packed package from the npm registry. One build serves both ways to run Next.js.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../packages/gateway/src/testing/folder.ts';
import { workbook } from '../../packages/gateway/src/testing/workbook.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { asInstaller } from '../../scripts/lib/network/index.ts';
import { root } from '../../scripts/lib/paths.ts';
import { useBrowser } from '../support/browser.ts';
import { runCli } from '../support/cli.ts';
import { expectWidgetAndPages, recipesFor, siteFiles } from '../support/mounted.ts';

vi.setConfig({ testTimeout: 600_000 });

const newPage = useBrowser();
const app = mkdtempSync(join(tmpdir(), 'agent-run-hosts-'));
afterAll(() => rmSync(app, { recursive: true, force: true }));
const limits = { visitorsPerHour: 2 };
const quiet = { NEXT_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' };

async function run(program, args, env) {
  const { code, stdout, stderr } = await runCli(args, { cwd: app, env, program: [program] });
  expect(code, stdout + stderr).toBe(0);
  return stdout.trim();
}

let installed;
async function install() {
  writeFiles(app, { 'package.json': '{ "private": true }' });
  // Without scripts, since `prepare` would build again under the other tests.
  const packed = await run('npm', ['pack', '--silent', '--ignore-scripts', root], asInstaller());
  const packages = [`./${packed}`, 'hono', 'next@16', 'react@19', 'react-dom@19', 'bun@1'];
  await run('npm', ['install', '--prefer-offline', '--no-audit', '--silent', ...packages], asInstaller());
}

/** All of 127.0.0.0/8 is this machine on Linux, which gives the visitors addresses of their own. */
const visitFrom = (url, localAddress) =>
  new Promise((resolve, reject) => {
    request(
      `${url}/assistant/v1/visitors`,
      { method: 'POST', localAddress, headers: { Origin: url } },
      (response) => resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end();
  });

async function expectWorking({ token, turns }, program, cwd) {
  const port = String(await freePort());
  const url = `http://127.0.0.1:${port}`;
  const server = runCli([], { cwd, program, env: { ...quiet, PORT: port, HOSTNAME: '127.0.0.1' } });
  await Promise.race([
    vi.waitFor(() => fetch(`${url}/index.html`), { timeout: 60_000, interval: 200 }),
    server.then(({ stdout, stderr }) => expect.unreachable(stdout + stderr)),
  ]);
  const page = await newPage();
  await expectWidgetAndPages(page, { url, turns });
  await page.close();

  const body = workbook({
    Prices: [
      ['sku', 'price'],
      ['A-1', 5],
    ],
  });
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/octet-stream' };
  const upload = await fetch(`${url}/assistant/v1/files?name=prices.xlsx`, { method: 'POST', headers, body });
  expect(await upload.json()).toMatchObject({ name: 'prices.xlsx' });

  const statuses = [];
  for (const last of [2, 2, 2, 3]) statuses.push(await visitFrom(url, `127.0.0.${last}`));
  expect(statuses).toEqual([200, 200, 429, 200]);
}

it('works in Bun', async () => {
  await (installed ??= install());
  const site = await siteFiles(limits);
  const pages = "app.get('/:file', (c) => new Response(Bun.file('public/' + c.req.param('file'))));";
  const server = recipesFor('Bun')[0].replace('Bun.serve({', `Bun.serve({ hostname: '127.0.0.1',`) + pages;
  writeFiles(app, { ...site.files, 'server.mjs': server });
  await expectWorking(site, [join(app, 'node_modules/.bin/bun'), 'server.mjs'], app);
  rmSync(join(app, '.agent-run'), { recursive: true });
});

it('works in a JavaScript project of Next.js, also standalone and away from its node_modules', async () => {
  await (installed ??= install());
  const site = await siteFiles(limits);
  const [route, config] = recipesFor('Next.js');
  writeFiles(app, { ...site.files, 'app/assistant/[[...path]]/route.js': route, 'next.config.mjs': config });
  const next = join(app, 'node_modules/next/dist/bin/next');
  await run(process.execPath, [next, 'build'], quiet);
  await expectWorking(site, [process.execPath, next, 'start', '--hostname', '127.0.0.1'], app);

  const deployed = tempFolder();
  cpSync(join(app, '.next/standalone'), deployed, { recursive: true, verbatimSymlinks: true });
  cpSync(join(app, 'public'), join(deployed, 'public'), { recursive: true });
  await expectWorking(site, [process.execPath, 'server.js'], deployed);
});
