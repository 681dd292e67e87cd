// One tool's trouble, in a real process: the gateway's own, and a host's that has mounted it.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { signToken } from 'agent-run/gateway';
import { describe, expect, it } from 'vitest';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { Client, secret } from '../packages/gateway/src/testing/gateway.ts';
import { fromRoot } from '../scripts/lib/paths.ts';
import { serveCli } from './support/cli.ts';
import { servePuppets } from './support/puppets.ts';

const config = (puppets) => `
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
const read = (run) => ({ description: 'A tool.', risk: 'read', run });
export default {
  secret: '${secret}',
  limits: { drainMs: 600000 },
  agents: {
    main: {
      model: { provider: 'anthropic', model: 'puppet', apiKey: 'none', baseURL: '${puppets}' },
      bridge: true,
      pageTools: { cart: { description: 'The cart.', risk: 'read' } },
      tools: {
        drops: read(() => void sleep(1).then(() => Promise.reject(new Error('dropped')))),
        throws: read(() => void setTimeout(() => { throw new Error('thrown'); })),
        onStop: read((_, { signal }) => {
          new Promise((_, reject) => signal.addEventListener('abort', () => reject(new Error('stopped'))));
          return new Promise(() => {});
        }),
        slow: read(() => sleep(1500, 'late')),
        kills: read(async () => {
          appendFileSync('kills', 'x');
          await sleep(300);
          process.kill(process.pid, 'SIGKILL');
        }),
      },
    },
  },
};`;

const host = `
import { createRequire } from 'node:module';
import config from './agent-run.config.mjs';
const require = createRequire('${pathToFileURL(fromRoot('package.json')).href}');
const gateway = require('agent-run/gateway').createGateway(config);
await gateway.ready;
const fetch = (request) =>
  request.url.endsWith('/bug') ? (Promise.reject(new Error("the host's own")), new Response()) : gateway.fetch(request);
require('@hono/node-server').serve({ fetch, port: 0, hostname: '127.0.0.1' }, ({ port }) =>
  console.log('listening on http://127.0.0.1:' + port),
);`;

async function serve(program) {
  const { url: puppets, turns } = await servePuppets();
  const cwd = tempFolder({ 'agent-run.config.mjs': config(puppets), 'host.mjs': host });
  const stage = {
    cwd,
    turns,
    start: async () => (stage.served = await serveCli(['serve'], { cwd, program })),
    isUp: () => fetch(`${stage.served.url}/healthz`).then(Boolean, () => false),
    /** A user whose run has called the tool. */
    async calling(tool, user = randomUUID()) {
      const remote = { request: (path, init) => fetch(stage.served.url + path, init) };
      const client = new Client(remote, await signToken({ user, secret }));
      await client.tell({ type: 'send', agent: 'main', text: 'Go', tools: ['cart'] });
      const turn = await turns.next();
      if (tool) turn.call(tool).end();
      return client;
    },
  };
  await stage.start();
  return stage;
}

describe.each([
  ['in its own process', undefined],
  ["in a host's process", [process.execPath, 'host.mjs']],
])('%s', (_, program) => {
  it("logs what a tool leaves unhandled under the tool's name, and goes on", async () => {
    const { served, turns, calling, isUp } = await serve(program);
    for (const tool of ['drops', 'throws']) {
      const user = await calling(tool);
      (await turns.next()).say('Done.').end();
      expect((await user.settled()).status).toBe('done');
    }
    const user = await calling('onStop');
    await user.until(({ steps }) => steps[0]?.state === 'running');
    await user.do({ type: 'stop' });
    const logged = () =>
      served.output.stderr
        .split('\n')
        .filter((line) => line.includes('unhandled'))
        .map((line) => JSON.parse(line))
        .map(({ tool, error }) => `${tool}: ${error.message}`);
    await expect.poll(logged).toEqual(['drops: dropped', 'throws: thrown', 'onStop: stopped']);
    expect(await isUp()).toBe(true);
    if (!program) return;

    await fetch(`${served.url}/bug`).catch(() => {});
    await expect.poll(isUp).toBe(false);
    expect(await served.stop()).toMatchObject({ code: 1, stderr: expect.stringContaining("the host's own") });
  });
});

it('gives up only the run that kills the process', async () => {
  const stage = await serve();
  const thinking = await stage.calling();
  const bystander = await stage.calling('slow');
  const culprit = await stage.calling('kills');
  for (let deaths = 0; deaths < 3; deaths++) {
    await expect.poll(stage.isUp, { timeout: 20_000 }).toBe(false);
    await stage.start();
  }
  expect((await culprit.settled()).ended.error.code).toBe('given_up');
  expect(readFileSync(join(stage.cwd, 'kills'), 'utf8')).toBe('xxx');

  await bystander.until(({ steps }) => steps[0].output === 'late');
  expect([(await bystander.run()).ended, (await thinking.run()).ended]).toEqual([undefined, undefined]);
  await stage.served.stop('SIGKILL');
}, 60_000);

it.each([
  ['page', 'cart', { total: 7 }],
  ['bridge', 'bridge__notes', { output: { total: 7 } }],
])('takes the reply of a %s tool that was running at SIGTERM', async (_, tool, value) => {
  const stage = await serve();
  const headers = { Authorization: `Bearer ${await signToken({ user: 'ann', secret })}` };
  const tools = [{ name: 'notes', description: 'Notes.', risk: 'read', input: { type: 'object' } }];
  const body = JSON.stringify({ timeoutMs: 60_000, tools });
  await fetch(`${stage.served.url}/v1/bridge`, { method: 'POST', headers, body });
  const user = await stage.calling(tool, 'ann');
  const { request } = (await user.until(({ steps }) => steps[0]?.clientCall)).steps[0].clientCall;
  await user.tell({ type: 'claim', request });

  const exit = stage.served.stop('SIGTERM');
  await expect.poll(async () => (await fetch(`${stage.served.url}/readyz`)).status).toBe(503);
  await user.tell({ type: 'reply', request, value });
  expect((await exit).code).toBe(0);

  await stage.start();
  (await stage.turns.next()).say('Done.').end();
  expect(await user.settled()).toMatchObject({ status: 'done', steps: [{ output: { total: 7 } }] });
});
