import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { type Context, Hono } from 'hono';
import { accepts } from 'hono/accepts';
import { etag, RETAINED_304_HEADERS } from 'hono/etag';

const anyOrigin = { 'Access-Control-Allow-Origin': '*', 'Cross-Origin-Resource-Policy': 'cross-origin' };

/** Best first. The build writes these beside each script. */
const encodings = [
  { name: 'br', suffix: '.br' },
  { name: 'gzip', suffix: '.gz' },
];

function refuse(c: Context, status: 404 | 503, code: string, message: string): Response {
  return c.json({ error: { code, message } }, status, { ...anyOrigin, 'Cache-Control': 'no-store' });
}

async function script(c: Context, file: URL, cacheControl: string): Promise<Response> {
  // Next.js drops a response's `Content-Encoding`, and compresses by itself.
  const encoding = ('nextUrl' in c.req.raw ? [] : encodings).find(
    ({ name, suffix }) =>
      accepts(c, { header: 'Accept-Encoding', supports: [name], default: 'identity' }) === name &&
      existsSync(new URL(file.href + suffix)),
  );
  return c.body(await readFile(new URL(file.href + (encoding?.suffix ?? ''))), 200, {
    ...anyOrigin,
    ...(encoding && { 'Content-Encoding': encoding.name }),
    'Content-Type': 'text/javascript; charset=utf-8',
    'X-Content-Type-Options': 'nosniff',
    'Cache-Control': cacheControl,
    Vary: 'Accept-Encoding',
  });
}

// A file whose name stays is checked on every use: a stale one would ask for chunks that an upgrade has removed.
const checked = 'public, no-cache';
const immutable = 'public, max-age=31536000, immutable';

/**
 * Serves the built widget to pages on any origin: its loader, the chunks in `agent-run/` beside it, and the
 * scripts of the gateway's own pages.
 */
export function widgetRoutes(loader = new URL(import.meta.resolve('#widget/agent-run.js'))): Hono {
  const revalidate = etag({ retainedHeaders: [...RETAINED_304_HEADERS, ...Object.keys(anyOrigin)] });
  const from = (folder: string, cacheControl: string) => (c: Context) => {
    const file = new URL(`${folder}/${c.req.param('file')}`, loader);
    return existsSync(file)
      ? script(c, file, cacheControl)
      : refuse(c, 404, 'not_found', 'This file is not part of the current widget. Reload the page.');
  };
  const file = ':file{[\\w.-]+\\.js}';
  return new Hono()
    .get('/agent-run.js', revalidate, (c) =>
      existsSync(loader)
        ? script(c, loader, checked)
        : refuse(
            c,
            503,
            'widget_not_built',
            'The widget is not built. Run "npm run build" in the agent-run checkout.',
          ),
    )
    .get(`/agent-run/${file}`, revalidate, from('agent-run', immutable))
    .get(`/agent-run/pages/${file}`, revalidate, from('pages', checked))
    .get(`/agent-run/pages/chunks/${file}`, revalidate, from('pages/chunks', immutable));
}
