import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { isRegistered, registerServer } from './network/servers.js';

/** Has the server listen, by default on a port that the system picks, and gives the port. */
export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/**
 * For a program that has to be told its port, or that comes back on it. Tests may connect to it.
 * It lies below the ports that the system hands out, so that no other test gets it while nothing listens there,
 * and above those that browsers refuse.
 */
export async function freePort(): Promise<number> {
  const port = randomInt(11_000, 32_768);
  if (isRegistered(port)) return freePort();
  const release = registerServer(port);
  const server = createServer();
  try {
    await listenOnLoopback(server, port);
  } catch (error) {
    release();
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}
