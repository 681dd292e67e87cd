// A site's own server, made of a recipe in docs/reference/mounting.md, with the middleware that sites have in front of it.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { signToken } from 'agent-run/gateway';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { secret } from '../../packages/gateway/src/testing/gateway.ts';
import { examplesOf } from '../../scripts/lib/markdown.ts';
import { fromRoot, root } from '../../scripts/lib/paths.ts';
import { ask, collectErrors } from './browser.ts';
import { serveCli } from './cli.ts';
import { servePuppets } from './puppets.ts';
import { part, reaches } from './stage.ts';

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

/** The code under one of the guide's headings. */
export const recipesFor = (host: string): string[] =>
  examplesOf('docs/reference/mounting.md', 'js').flatMap(({ heading, text }) =>
    heading === host ? text : [],
  );

/** A config and a page with the widget, whichever server serves them. */
export async function siteFiles(limits: object = {}) {
  const { url: baseURL, turns } = await servePuppets();
  const token = await signToken({ user: 'u1', secret });
  const files = {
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
  };
  return { files, token, turns };
}

export async function startHost(name: keyof typeof hosts, limits: object = {}) {
  const [recipe = ''] = recipesFor(name.split(' ')[0] as string);
  const { files, token, turns } = await siteFiles(limits);
  const cwd = tempFolder({ ...files, 'server.mjs': hosts[name](recipe) });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/agent-run'));
  for (const library of ['@hono', 'hono', 'express', 'compression']) {
    symlinkSync(fromRoot('node_modules', library), join(cwd, 'node_modules', library));
  }
  const { url } = await serveCli([], { cwd, program: [process.execPath, 'server.mjs'] });
  return { url, token, turns };
}

/** Uses the widget on the site's page, with a file, an approval and a reload, and opens the gateway's own pages. */
export async function expectWidgetAndPages(
  page: Page,
  { url, turns }: { url: string; turns: Awaited<ReturnType<typeof servePuppets>>['turns'] },
) {
  const errors = collectErrors(page);
  await page.goto(`${url}/index.html`);

  // A parser that read this file and wrote it out again would round the number.
  const buffer = Buffer.from('{"invoice": 12345678901234567891}');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), part(page, 'attach').click()]);
  await chooser.setFiles({ name: 'bill.json', mimeType: 'application/json', buffer });
  await part(page, 'attachment').waitFor();
  await ask(page, 'Pay this, 부탁해요');
  const first = await turns.next();
  expect(JSON.stringify(first.body.messages)).toMatch(/^(?=.*12345678901234567891).*Pay this, 부탁해요/);
  first.call('pay').end();
  await part(page, 'approve').click();

  // The model has not finished, so nothing on the way may be holding the text back.
  const second = (await turns.next()).say('It is ');
  await part(page, 'answer').filter({ hasText: 'It is' }).waitFor();
  second.say('paid.').end();
  await reaches(page, 'done');
  await page.reload();
  await part(page, 'answer').filter({ hasText: 'It is paid.' }).waitFor();

  await page.goto(`${url}/assistant/embed/main`);
  await part(page, 'input').waitFor();
  await page.goto(`${url}/assistant/builder/`);
  expect(await page.getByLabel('Your snippet').inputValue()).toContain(`${url}/assistant/agent-run.js`);
  await page.goto(`${url}/assistant/console/`);
  await page.locator('agent-console input').first().waitFor();
  expect(errors).toEqual([]);
}
