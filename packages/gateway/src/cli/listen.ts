import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { logStray } from '../core/tools/strays.ts';
import { stderrLog } from '../core/util/log.ts';
import { CliError, type Values, wholeNumber } from '../shared/command.ts';
import { exit, stopRequested } from './exit.ts';
import { isLoopback, onlyOwnNames } from './hosts.ts';
import type { Service } from './service.ts';

export const addressFlags = {
  port: { value: 'N', help: 'The port; 0 picks a free one', default: '8787' },
  host: { value: 'H', help: 'The address to listen on; 0.0.0.0 for all', default: '127.0.0.1' },
} as const;

function explain(error: NodeJS.ErrnoException, host: string, port: number): CliError {
  const otherPort = 'Choose another with --port, or --port 0 for a free one.';
  if (error.code === 'EADDRINUSE') return new CliError(`Port ${port} is already in use. ${otherPort}`);
  if (error.code === 'EACCES') return new CliError(`This user may not listen on port ${port}. ${otherPort}`);
  return new CliError(`Cannot listen on "${host}" (${error.code}). Give --host an address of this machine.`);
}

/** Opens a service and serves it until a signal, then closes it and ends the process. */
export async function listen(
  name: string,
  address: Values<typeof addressFlags>,
  open: (url: string) => Promise<Service>,
): Promise<never> {
  const { host } = address;
  const port = wholeNumber('port', address.port, 0, 65_535);

  // The port comes first: opening the store takes up unfinished runs, which a failed start must not touch.
  // Longer than the 60 s for which proxies keep an idle connection, or they would reuse one as it closes.
  const server = createServer({ keepAliveTimeout: 65_000 });
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw explain(error, host, port);
  });
  const bound = server.address() as AddressInfo;
  const local = isLoopback(bound.address);
  const urlOf = (name: string): string => `http://${isIPv6(name) ? `[${name}]` : name}:${bound.port}`;
  const opening = open(urlOf(['0.0.0.0', '::'].includes(host) ? 'localhost' : host)).then((service) =>
    local ? { ...service, fetch: onlyOwnNames(service) } : service,
  );
  let respond: Service['fetch'] = async (request, env) => (await opening).fetch(request, env);
  server.on(
    'request',
    getRequestListener((request, env) => respond(request, env)),
  );
  const service = await opening;
  respond = service.fetch;

  // This process is the gateway's own, so a promise that was dropped by no known tool must not end it either.
  process.on('unhandledRejection', (error) => {
    if (!logStray(error)) stderrLog('error', 'A promise was rejected, and nothing awaited it.', { error });
  });
  const stop = stopRequested();
  console.log(`${name} is listening on ${urlOf(host)}`);
  await stop;

  // The port stays open meanwhile, for the replies of the tools that run in a page or on a bridge.
  await service.close();
  const closed = once(server.close(), 'close');
  // The last events need a moment to leave, but a reader that has stalled must not hold the exit up.
  server.closeIdleConnections();
  await Promise.race([closed, setTimeout(500)]);
  return exit(0);
}
