import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { command } from '../../shared/command.ts';
import { addressFlags, listen } from '../listen.ts';
import { loadConfig, requireConfig, storeFlags } from '../../shared/load-config.ts';
import { showReadings } from '../readings.ts';
import type { Service } from '../service.ts';

/** Answers from the files in `root` where the gateway has no route, so that no file can stand in for one. */
function withPages(gateway: Hono['fetch'], root: string): Service['fetch'] {
  if (!existsSync(root)) return gateway;
  const pages = new Hono()
    // An editor's or a tool's hidden files are not meant for visitors.
    .use(async (c, next) => (c.req.path.includes('/.') ? c.notFound() : next()))
    .get('*', serveStatic({ root, onFound: (_, c) => c.header('Cache-Control', 'no-cache') }));
  return async (request, env) => {
    const response = await gateway(request, env);
    if (response.status !== 404 || new URL(request.url).pathname.startsWith('/v1/')) return response;
    const page = await pages.fetch(request, env);
    return page.status === 404 ? response : page;
  };
}

export default command({ ...storeFlags, ...addressFlags }, (flags) => {
  const file = requireConfig(flags.config);
  return listen('agent-run', flags, async () => {
    // First, since the hooks that a config is loaded with slow every later import down.
    const { createGateway } = await import('../../index.ts');
    const config = await loadConfig(file);
    const gateway = createGateway({ ...config, db: flags.db ?? config.db, log: showReadings(config.log) });
    await gateway.ready;
    return {
      fetch: withPages(gateway.fetch, resolve(dirname(file), 'public')),
      close: () => gateway.close(),
      hosts: config.hosts,
    };
  });
});
