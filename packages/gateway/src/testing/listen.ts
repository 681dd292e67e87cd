import { createServer, type RequestListener, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../../../scripts/lib/loopback.ts';

/** Serves on loopback until the test ends, and gives the origin. Pass a server to be able to close it sooner. */
export async function listen(listener: RequestListener | Server, wanted?: number): Promise<string> {
  const server = typeof listener === 'function' ? createServer(listener) : listener;
  const port = await listenOnLoopback(server, wanted);
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${port}`;
}

/** As `listen`, for a Hono app. */
export const serveApp = (app: { fetch: Parameters<typeof getRequestListener>[0] }): Promise<string> =>
  listen(getRequestListener(app.fetch));
