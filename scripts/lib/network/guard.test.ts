import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import { expect, it } from 'vitest';
import { listen } from '../../../packages/gateway/src/testing/listen.ts';
import { freePort } from '../loopback.ts';
import { registerServer } from './index.ts';
import { isRegistered } from './servers.js';
import { unregisteredServer } from './unregistered.ts';

const refusal = /no test has a server there/;
const read = (url) => `fetch('${url}').then((reply) => reply.text(), (error) => error.cause.message)`;
const print = (url) => ['-e', `${read(url)}.then(console.log)`];
const node = process.execPath;

it.each(
  Object.entries({
    fetch: ({ url }) =>
      fetch(url).then(
        (reply) => reply.text(),
        (error) => error.cause.message,
      ),
    'a child with an empty environment': async ({ url }) =>
      (await promisify(execFile)(node, print(url), { env: {} })).stdout,
    'a synchronous child': ({ url }) => execFileSync(node, print(url), { env: {}, encoding: 'utf8' }),
    'a child’s child': ({ url }) => {
      const script = `child_process.spawn(process.execPath, ${JSON.stringify(print(url))}, { env: {}, stdio: 'inherit' })`;
      return execFileSync(node, ['-e', script], { encoding: 'utf8' });
    },
    'a worker thread': async ({ url }) => {
      const script = `${read(url)}.then((text) => process.getBuiltinModule('worker_threads').parentPort.postMessage(text))`;
      return (await once(new Worker(new URL(`data:text/javascript,${script}`)), 'message'))[0];
    },
  }),
)('refuses %s a server until it is registered', async (_, reach) => {
  const server = await unregisteredServer();
  expect(await reach(server)).toMatch(refusal);
  expect(await server.connections()).toBe(0);
  const forget = registerServer(server.port);
  expect(await reach(server)).toContain('reached');
  forget();
});

it('refuses a socket however it is opened', async () => {
  const { port, url, connections } = await unregisteredServer();
  const sockets = [
    connect(port),
    connect(port, '127.0.0.1'),
    connect({ port }),
    connectTls({ port }),
    get(url),
  ];
  for (const [error] of await Promise.all(sockets.map((socket) => once(socket, 'error'))))
    expect(error).toMatchObject({ code: 'ECONNREFUSED', message: expect.stringMatching(refusal) });
  expect(await connections()).toBe(0);
});

it('registers a server that a test opens, until it closes', async () => {
  const server = createServer((_, response) => response.end('reached'));
  const url = await listen(server);
  expect((await promisify(execFile)(node, print(url))).stdout).toContain('reached');
  await once(server.close(), 'close');
  expect(isRegistered(new URL(url).port)).toBe(false);
});

it('gives each port out once, and none that the system could give to another server', async () => {
  const ports = await Promise.all(Array.from({ length: 500 }, freePort));
  expect(new Set(ports).size).toBe(500);
  expect(ports.filter((port) => port >= 32_768 || !isRegistered(port))).toEqual([]);
});
