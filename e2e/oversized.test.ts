import { once } from 'node:events';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { serveCli } from './support/cli.ts';
import { mockModel } from './support/mock-model.ts';

const megabyte = Buffer.alloc(2 ** 20, '[');
const offered = 1024;

it('refuses input past each limit of size under a memory cap, without reading it all', async () => {
  const { baseURL } = await mockModel(['Hello.']);
  const config = {
    agents: { chat: { access: 'public', attachments: true, model: { baseURL, model: 'mock' } } },
  };
  const cwd = tempFolder({ 'agent-run.config.mjs': `export default ${JSON.stringify(config)};` });
  const { url } = await serveCli(['serve'], { cwd, env: { NODE_OPTIONS: '--max-old-space-size=96' } });
  const { token } = await (await fetch(`${url}/v1/visitors`, { method: 'POST' })).json();
  const headers = { Authorization: `Bearer ${token}`, Accept: 'application/x-ndjson' };
  const commands = '/v1/threads/a-thread-for-this-test/commands';

  // A gigabyte of unknown length.
  for (const path of [commands, '/v1/files?name=a.txt', '/v1/agents/chat/ag-ui']) {
    let sent = 0;
    const body = new Readable({
      read() {
        this.push(sent++ < offered ? megabyte : null);
      },
    });
    const upload = body.pipe(request(url + path, { method: 'POST', headers, agent: false }));
    const [response] = await once(upload, 'response');
    upload.on('error', () => {}).destroy();
    expect([path, response.statusCode, sent < offered / 10]).toEqual([path, 413, true]);
  }

  const post = (body) => fetch(url + commands, { method: 'POST', headers, body });
  const send = (fields) =>
    post(JSON.stringify({ id: 'c1', type: 'send', agent: 'chat', text: 'Hi', ...fields }));
  const refused = [
    await post(`${'['.repeat(120_000)}${']'.repeat(120_000)}`),
    await send({ text: 'x'.repeat(200_000) }),
    await send({ page: 'x'.repeat(200_000) }),
    await send({ files: Array.from({ length: 6 }, () => crypto.randomUUID()) }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([400, 413, 413, 413]);
  expect(await (await send()).text()).toContain('Hello.');
});
