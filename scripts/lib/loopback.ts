import { once } from 'node:events';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { registerServer } from './network/servers.js';

/** Has the server listen on a port that the system picks, and gives that port. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** For a program that has to be told its port. Tests may connect to it. */
export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  registerServer(port);
  return port;
}
