// A site's own server, run in a folder with a config: it compresses all that it can, and mounts the built gateway.
import { pathToFileURL } from 'node:url';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { createGateway, type Config } from 'agent-run/gateway';
import { Hono } from 'hono';
import { compress } from 'hono/compress';

const config = (await import(pathToFileURL('agent-run.config.mjs').href)) as { default: Config };
const app = new Hono()
  .use(compress({ threshold: 0, contentTypeFilter: () => true }))
  .route('/', createGateway(config.default))
  .use(serveStatic({ root: 'public' }));
serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) =>
  console.log(`The site is listening on http://127.0.0.1:${port}`),
);
