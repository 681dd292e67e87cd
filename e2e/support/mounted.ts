// A site's own server, made of a recipe in docs/mounting.md, with the middleware that sites have in front of it.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { signToken } from 'agent-run/gateway';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { secret } from '../../packages/gateway/src/testing/gateway.ts';
import { fromRoot, root } from '../../scripts/lib/paths.ts';
import { serveCli } from './cli.ts';
import { servePuppets } from './puppets.ts';

const listening = "console.log('The site is listening on http://127.0.0.1:' + server.address().port)";

const withExpress = (middleware: string) => (recipe: string) =>
  `
  import compression from 'compression';
  ${recipe.replace('express()', `express()${middleware}`)}
  app.use(express.static('public'));
  const server = app.listen(0, '127.0.0.1', () => ${listening});`;

const hosts = {
  Hono: (recipe: string) => `
    import { serve } from '@hono/node-server';
    import { serveStatic } from '@hono/node-server/serve-static';
    import { compress } from 'hono/compress';
    ${recipe.replace('new Hono()', 'new Hono().use(compress({ threshold: 0, contentTypeFilter: () => true }))')}
    app.use(serveStatic({ root: 'public' }));
    const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, () => ${listening});`,
  Express: withExpress(''),
  'Express behind parsers and compression': withExpress(
    '.use(compression({ threshold: 0, filter: () => true }), express.json(), express.urlencoded())',
  ),
};

export const hostNames = Object.keys(hosts);

export async function startHost(name: keyof typeof hosts, limits: object = {}) {
  const guide = readFileSync(fromRoot('docs/mounting.md'), 'utf8');
  const [, recipe = ''] = new RegExp(`## ${name.split(' ')[0]}\\s+\`\`\`js\n([^\`]+)`).exec(guide) ?? [];
  const { url: baseURL, turns } = await servePuppets();
  const token = await signToken({ user: 'u1', secret });
  const cwd = tempFolder({
    'server.mjs': hosts[name](recipe),
    'agent-run.config.mjs': `export default {
      secret: '${secret}',
      limits: ${JSON.stringify({ firstTokenMs: 600_000, idleMs: 600_000, ...limits })},
      agents: {
        main: {
          model: { provider: 'anthropic', model: 'puppet', apiKey: 'none', baseURL: '${baseURL}' },
          access: 'public',
          attachments: true,
          tools: { pay: { description: 'Pay', input: { type: 'object' }, run: () => 'paid' } },
        },
      },
    };`,
    'public/favicon.ico': '',
    'public/index.html': `<!doctype html><script src="/assistant/agent-run.js" defer></script>
      <agent-run agent="main" token="${token}"></agent-run>`,
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/agent-run'));
  for (const library of ['@hono', 'hono', 'express', 'compression']) {
    symlinkSync(fromRoot('node_modules', library), join(cwd, 'node_modules', library));
  }
  const { url } = await serveCli([], { cwd, program: [process.execPath, 'server.mjs'] });
  return { url, token, turns };
}
