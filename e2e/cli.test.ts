import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { verify } from 'hono/jwt';
import { describe, expect, it } from 'vitest';
import { derivedWebhookSecret } from '../packages/gateway/src/extensions/handover/secret.ts';
import manifest from '../package.json' with { type: 'json' };
import { tempFolder, writeFiles } from '../packages/gateway/src/testing/folder.ts';
import { fromRoot } from '../scripts/lib/paths.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { type Exit, runCli, serveCli } from './support/cli.ts';
import { mockModel } from './support/mock-model.ts';
import { changePrice, serveStarter } from './support/starter.ts';

const newPage = useBrowser();
const secret = 'a-secret-that-is-long-enough-for-a-test';
const env = { AGENT_RUN_SECRET: secret };

/** These tests never ask the model. */
const config = (more = '') => `{ agents: { a: { model: 'ollama:unused', access: 'public' } }, ${more} }`;
const project = (more?: string, files = {}) =>
  tempFolder({ 'agent-run.config.mjs': `export default ${config(more)}`, ...files });
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

function expectRefusal({ code, stdout, stderr }: Exit, exitCode: number, message: RegExp) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/node:internal|\/dist\/gateway\//);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: '' });
}

describe('the command line', () => {
  it('prints its version', async () => {
    expect(await runCli(['--version'])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
  });

  it("lists its commands, and each command's flags with their defaults", async () => {
    expect((await runCli(['--help'])).stdout).toMatch(/init[^]*serve[^]*demo[^]*token/);
    expect((await runCli(['serve', '--help'])).stdout).toMatch(/--port N .*8787[^]*--host H .*127\.0\.0\.1/);
  });

  it.each([
    [['srve'], /"srve" is not a command[^]*serve/],
    [['constructor'], /is not a command/],
    [['serve', '--prot', '1'], /--prot[^]*--port N/],
    [['serve', '--port'], /--port/],
    [['serve', '--port', '80a'], /--port takes a whole number from 0 to 65535/],
    [['demo', '--port', '70000'], /--port takes a whole number/],
    [['serve', '--host', ''], /--host is empty/],
    [['token'], /--user ID/],
    [['token', '--user', 'a', '--expires', '1h'], /--expires takes a whole number/],
    [['init', '--model', 'gpt'], /PROVIDER:MODEL/],
    [['init', '--base-url', 'localhost:1', '--model', 'm'], /http or https URL/],
  ])('explains what is wrong with %j, and writes nothing', async (args, message) => {
    const cwd = project();
    expectRefusal(await runCli(args, { cwd }), 2, message);
    expect(readdirSync(cwd)).toEqual(['agent-run.config.mjs']);
  });
});

describe('on a Node that is too old', () => {
  const old = `delete process.env.NODE_OPTIONS; Object.defineProperty(process.versions, 'node', { value: '22.17.1' })`;
  // With no PATH there is no installer, so nothing is fetched.
  const oldEnv = {
    ...env,
    PATH: '',
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(old)}`,
  };

  function copyOfPackage() {
    const cwd = project();
    for (const part of ['package.json', 'dist/gateway', 'dist/protocol'])
      cpSync(fromRoot(part), join(cwd, part), { recursive: true });
    symlinkSync(fromRoot('node_modules'), join(cwd, 'node_modules'));
    return { cwd, env: oldEnv, program: [process.execPath, 'dist/gateway/cli.js'] };
  }

  it('serves on the Node that it has fetched', async () => {
    const options = copyOfPackage();
    mkdirSync(join(options.cwd, '.node/conda/bin'), { recursive: true });
    symlinkSync(process.execPath, join(options.cwd, '.node/conda/bin/node'));
    const { url, output } = await serveCli(['serve'], options);
    expect(output.stderr).toMatch(/Node 22\.17\.1 is too old; using Node 24/);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
  });

  it('names the Node that it needs, if it can fetch none', async () => {
    expectRefusal(await runCli(['serve'], copyOfPackage()), 1, /could not be fetched.*Install Node 22\.18/);
  });
});

describe('serve', () => {
  it.each([
    ['no package.json', {}],
    ['a package.json with no type', { 'package.json': '{}' }],
    ['a CommonJS package', { 'package.json': '{"type":"commonjs"}' }],
    ['an ES module package', { 'package.json': '{"type":"module"}' }],
  ])('loads a TypeScript config beside %s, with no warning and nothing installed', async (_, files) => {
    const cwd = tempFolder({
      ...files,
      'settings.ts': `export const settings: object = ${config()};`,
      'agent-run.config.ts': `import { defineConfig } from 'agent-run/gateway';
        import { settings } from './settings.ts';
        export default defineConfig(settings as never);`,
    });
    const { url, stop } = await serveCli(['serve'], { cwd, env });
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:[1-9]\d*$/);
    expect((await fetch(`${url}/agent-run.js`)).status).toBe(200);
    expect((await stop()).stderr).not.toContain('Warning');
    expect(existsSync(join(cwd, '.agent-run/agent-run.db'))).toBe(true);
  });

  it.each([
    ['is missing', undefined, /no agent-run\.config\.ts[^]*agent-run init/],
    ['has a syntax error', '\nexport default {,}', /could not be loaded[^]*agent-run\.config\.ts:2/],
    ['throws', 'throw new Error("No shop.")', /No shop\.[^]*agent-run\.config\.ts:1/],
    ['imports what is not there', 'import "./gone.ts"', /gone\.ts/],
    ['exports nothing', 'export const agents = {}', /default export/],
    ['has a wrong field', `export default ${config('origins: 5')}`, /origins/],
    ['lacks a key', `export default { agents: { a: { model: 'anthropic:m' } } }`, /ANTHROPIC_API_KEY/],
  ])('explains a config that %s', async (_, text, message) => {
    const cwd = tempFolder(text ? { 'agent-run.config.ts': text } : {});
    expectRefusal(await runCli(['serve', '--port', '0'], { cwd, env }), 1, message);
  });

  it('explains a --config that is not there', async () => {
    expectRefusal(
      await runCli(['serve', '--config', 'x.ts'], { cwd: project() }),
      1,
      /no config file at .*x\.ts/,
    );
  });

  it('explains a busy port before it touches the database', async () => {
    const { port } = new URL((await serveCli(['serve'], { cwd: project(), env })).url);
    const cwd = project();
    expectRefusal(await runCli(['serve', '--port', port], { cwd, env }), 1, /already in use.*--port/);
    expect(existsSync(join(cwd, '.agent-run'))).toBe(false);
  });

  it("prefers --db to the config's", async () => {
    const cwd = project("db: 'config.db'");
    await serveCli(['serve', '--db', 'data/flag.db'], { cwd, env });
    expect(['data/flag.db', 'config.db'].filter((file) => existsSync(join(cwd, file)))).toEqual([
      'data/flag.db',
    ]);
  });

  it.each(['SIGTERM', 'SIGINT'] as const)(
    "closes the store on %s and exits, despite a config's timer",
    async (signal) => {
      const cwd = project('...void setInterval(() => {}, 1000)');
      const { stop } = await serveCli(['serve'], { cwd, env });
      expect((await stop(signal)).code).toBe(0);
      // SQLite removes its write-ahead log only when it is closed.
      expect(readdirSync(join(cwd, '.agent-run'))).not.toContain('agent-run.db-wal');
    },
  );

  it('serves the public folder beside the config, and nothing else of the project', async () => {
    const folder = project('', {
      '.env': `AGENT_RUN_SECRET=${secret}`,
      'public/index.html': 'home',
      'public/.hidden': 'hidden',
      'public/agent-run.js': 'impostor',
    });
    const { url } = await serveCli(['serve', '--config', join(folder, 'agent-run.config.mjs')]);
    expect(await (await fetch(url)).text()).toBe('home');
    expect(await (await fetch(`${url}/agent-run.js`)).text()).not.toBe('impostor');
    for (const path of ['.env', '..%2F.env', '.hidden', '%2Ehidden', 'agent-run.config.mjs']) {
      expect([path, (await fetch(`${url}/${path}`)).status]).toEqual([path, 404]);
    }
  });
});

describe('token', () => {
  const claims = async (run: Promise<Exit>, key: string) => verify((await run).stdout.trim(), key, 'HS256');

  it('prints only a token, with the user and roles', async () => {
    const run = runCli(['token', '--user', '민지', '--role', 'operator', '--role', 'staff'], { env });
    expect(await claims(run, secret)).toMatchObject({
      sub: '민지',
      aud: 'agent-run',
      roles: ['operator', 'staff'],
    });
    expect((await run).stderr).toBe('');
  });

  it("signs with the config's secret, or a site's", async () => {
    const cwd = project(`secret: '${secret}1', sites: { blog: { secret: '${secret}2', agents: ['a'] } }`);
    const token = (...args: string[]) => runCli(['token', '--user', 'a', ...args], { cwd, env });
    expect(await claims(token(), `${secret}1`)).toMatchObject({ sub: 'a' });
    expect(await claims(token('--site', 'blog'), `${secret}2`)).toMatchObject({ iss: 'blog' });
    expectRefusal(await token('--site', 'shop'), 1, /no site "shop"/);
  });

  it('says which secret is missing', async () => {
    expectRefusal(await runCli(['token', '--user', 'a']), 1, /AGENT_RUN_SECRET/);
  });
});

it("prints the secret that a webhook is signed with, and none of the gateway's", async () => {
  const url = 'https://desk.example/hooks/agent';
  const { stdout } = await runCli(['webhook-secret', '--url', url], { env });
  expect(stdout).toBe(`${derivedWebhookSecret(secret, url)}\n`);
  expectRefusal(await runCli(['webhook-secret', '--url', url]), 1, /AGENT_RUN_SECRET/);
});

describe('init', () => {
  it('makes a secret of its own for each project, which git and other users do not see', async () => {
    const [cwd, other] = [tempFolder(), tempFolder()];
    const { stdout } = await runCli(['init', '--model', 'anthropic:m'], { cwd });
    await runCli(['init'], { cwd: other });
    const made = parseEnv(read(cwd, '.env'));
    expect(made).toEqual({ AGENT_RUN_SECRET: expect.stringMatching(/^[\w-]{43}$/), ANTHROPIC_API_KEY: '' });
    expect(read(other, '.env') + stdout).not.toContain(made.AGENT_RUN_SECRET);
    expect(stdout).toMatch(/ANTHROPIC_API_KEY[^]*cli\.js doctor[^]*cli\.js serve[^]*cli\.js token --user/);
    expect(statSync(join(cwd, '.env')).mode & 0o077).toBe(0);
    execFileSync('git', ['init', '-q'], { cwd });
    expect(execFileSync('git', ['check-ignore', '.env'], { cwd, encoding: 'utf8' })).toBe('.env\n');
  });

  it('changes nothing that is there, also when run twice', async () => {
    const files = {
      'public/index.html': 'mine',
      '.env': `export AGENT_RUN_SECRET=${secret}`,
      '.gitignore': 'logs',
    };
    const cwd = project('', files);
    for (let run = 0; run < 2; run++) await runCli(['init', '--model', 'openai:m'], { cwd });
    expect(existsSync(join(cwd, 'agent-run.config.ts'))).toBe(false);
    expect(read(cwd, 'public/index.html')).toBe('mine');
    expect(read(cwd, '.env')).toBe(`${files['.env']}\nOPENAI_API_KEY=\n`);
    expect(read(cwd, '.gitignore')).toBe('logs\n.env\n.agent-run\n');
  });

  it('puts no secret into a .env that git tracks', async () => {
    const cwd = tempFolder({ '.env': 'A=1\n' });
    execFileSync('git', ['init', '-q'], { cwd });
    execFileSync('git', ['add', '.env'], { cwd });
    expect((await runCli(['init'], { cwd })).stdout).toMatch(/tracked by git.*AGENT_RUN_SECRET/);
    expect(read(cwd, '.env')).toBe('A=1\n');
  });

  it('gives a gateway that starts before a model is chosen', async () => {
    const cwd = tempFolder();
    await runCli(['init'], { cwd });
    expect(await (await fetch((await serveCli(['serve'], { cwd })).url)).text()).toContain('<agent-run ');
  });

  it('gives a page on which a visitor gets an answer, paid with the key in .env', async () => {
    const cwd = tempFolder();
    const model = await mockModel([{ list_products: {} }, 'The kettle costs $59.[^1]']);
    const name = String.raw`it's $& a\model`;
    await runCli(['init', '--model', name, '--base-url', model.baseURL], { cwd });
    writeFiles(cwd, { '.env': read(cwd, '.env').trimEnd() });
    appendFileSync(join(cwd, '.env'), 'my-key');

    const page = await newPage();
    const errors = collectErrors(page);
    await page.goto((await serveCli(['serve'], { cwd })).url);
    await ask(page, 'How much is the kettle?');
    expect(await page.locator('agent-run[status=done] [part~=answer]').innerText()).toContain('costs $59');
    expect(model.requests[0]).toMatchObject({
      headers: { authorization: 'Bearer my-key' },
      body: { model: name },
    });
    expect(JSON.stringify(model.requests[1]!.body.messages)).toContain('Pour-over kettle');
    expect(errors).toEqual([]);
  });

  it('lets no visitor change a price', async () => {
    const { url, model } = await serveStarter([
      { set_price: { sku: 'mug', price: 1 } },
      { list_products: {} },
      'Done.',
    ]);
    const page = await newPage();
    await page.goto(url);
    await ask(page, 'Make the mug $1.');
    await page.locator('[part~=answer]', { hasText: 'Done.' }).waitFor();
    expect(model.requests[2]!.body.messages.at(-1).content).toMatch(/"price\\?":14\b/);
  });

  it('lets a user with a token change a price, once they approve', async () => {
    const { model } = await changePrice(await newPage());
    expect(model.requests[2]!.body.messages.at(-1).content).toMatch(/Stoneware mug.*"price\\?":16\b/);
  });
});
