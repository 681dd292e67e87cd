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
  const encoding = encodings.find(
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

/** Serves the built widget to pages on any origin: its loader, and the chunks in `agent-run/` beside it. */
export function widgetRoutes(loader = new URL(import.meta.resolve('#widget/agent-run.js'))): Hono {
  const revalidate = etag({ retainedHeaders: [...RETAINED_304_HEADERS, ...Object.keys(anyOrigin)] });
  return new Hono()
    .get('/agent-run.js', revalidate, (c) =>
      existsSync(loader)
        ? // Checked on every use: a stale loader would ask for chunks that an upgrade has removed.
          script(c, loader, 'public, no-cache')
        : refuse(
            c,
            503,
            'widget_not_built',
            'The widget is not built. Run "npm run build" in the agent-run checkout.',
          ),
    )
    .get('/agent-run/:chunk{[\\w.-]+\\.js}', revalidate, (c) => {
      const chunk = new URL(`agent-run/${c.req.param('chunk')}`, loader);
      return existsSync(chunk)
        ? script(c, chunk, 'public, max-age=31536000, immutable')
        : refuse(c, 404, 'not_found', 'This file is not part of the current widget. Reload the page.');
    });
}
