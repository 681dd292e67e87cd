// Browsers and other programs reach the tests' servers through this. SOCKS passes bytes on as they are, so streams,
// broken connections and a browser's six connections to a host behave as they do without it.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { listenOnLoopback } from '../loopback.ts';
import { isRegistered } from './servers.js';

const version = 5;
const addressTypes = { ipv4: 1, name: 3 };
const reply = (status: number) => Uint8Array.of(version, status, 0, addressTypes.ipv4, 0, 0, 0, 0, 0, 0);
const [granted, notAllowed] = [reply(0), reply(2)];

/** RFC 1928, without authentication. A client waits for the answer to each of its two short messages. */
async function relay(client: Socket): Promise<unknown> {
  const [greeting] = await once(client, 'data');
  if (greeting[0] !== version) return client.destroy();
  client.write(Uint8Array.of(version, 0));

  const [request] = (await once(client, 'data')) as [Buffer];
  const port = request.readUint16BE(request.length - 2);
  const host =
    request[3] === addressTypes.name ? request.subarray(5, -2).toString() : request.subarray(4, -2).join('.');
  // A name under `.test` gives a page on loopback an origin that browsers do not take for secure.
  if (!/^(127\.0\.0\.1|localhost|.+\.test)$/.test(host) || !isRegistered(port)) return client.end(notAllowed);

  const server = connect({ port, host: '127.0.0.1', noDelay: true });
  await once(server, 'connect');
  client.write(granted);
  return pipeline(client, server, client);
}

/** Gives its URL. It ends with the process. */
export async function startProxy(): Promise<string> {
  const proxy = createServer({ noDelay: true }, (client) => {
    relay(client.on('error', () => {})).catch(() => client.destroy());
  });
  return `socks5h://127.0.0.1:${await listenOnLoopback(proxy.unref())}`;
}
