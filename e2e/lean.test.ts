import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { serveCli } from './support/cli.ts';
import { mockModel } from './support/mock-model.ts';

const hook = `
  import { appendFileSync } from 'node:fs';
  import { registerHooks } from 'node:module';
  registerHooks({ load: (url, context, next) => (appendFileSync('loaded.txt', url + '\\n'), next(url, context)) });`;

async function servePlain(settings = {}) {
  const { baseURL } = await mockModel(['Hello.']);
  const config = { ...settings, agents: { chat: { access: 'public', model: { baseURL, model: 'mock' } } } };
  const cwd = tempFolder({
    'agent-run.config.mjs': `export default ${JSON.stringify(config)};`,
    'hook.mjs': hook,
  });
  return { cwd, ...(await serveCli(['serve'], { cwd, env: { NODE_OPTIONS: '--import ./hook.mjs' } })) };
}

it('loads no package for what the config does not use', async () => {
  const { cwd, url } = await servePlain();
  const { token } = await (await fetch(`${url}/v1/visitors`, { method: 'POST' })).json();
  const reply = await fetch(`${url}/v1/threads/a-thread-for-this-test/commands`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}`, Accept: 'application/x-ndjson' },
    body: JSON.stringify({ id: 'c1', type: 'send', agent: 'chat', text: 'Hi' }),
  });
  expect(await reply.text()).toContain('Hello.');

  const files = readFileSync(join(cwd, 'loaded.txt'), 'utf8').split('\n');
  // The bundler heads each library that it copies with a comment that gives its path.
  const copied = files
    .filter((file) => file.includes('/dist/gateway/'))
    .flatMap((file) => readFileSync(new URL(file), 'utf8').match(/^\/\/.* node_modules\/.*/gm) ?? []);
  const loaded = [...files, ...copied].join('\n');
  expect(loaded).toContain('node_modules/kysely/');
  expect(loaded).toContain('@ai-sdk/openai-compatible');
  const unused =
    /node_modules\/(@modelcontextprotocol|@a2a-js|@ag-ui|@ai-sdk\/(anthropic|google|openai)\/|pg\/|graphile|jose\/.*jwks|file-type|fflate|jschardet|yaml|[^/]*(xlsx|excel|zip))/g;
  expect(loaded.match(unused)).toBeNull();
});

it('answers, on loopback, only to its own names', async () => {
  const { url } = await servePlain({ hosts: ['Gateway.example'] });
  const statusFor = async (host) =>
    (await once(get(`${url}/healthz`, { headers: { host } }), 'response'))[0].resume().statusCode;
  const hosts = ['localhost:8787', 'gateway.example', 'other.example', 'localhost.other.example'];
  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 200, 403, 403]);
});
