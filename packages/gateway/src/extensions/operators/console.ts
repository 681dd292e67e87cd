import { Hono } from 'hono';
import { html } from 'hono/html';
import { sendPage, type Page } from '../../core/http/page.ts';

const page: Page = {
  title: 'Console · agent-run',
  css:
    'html{color-scheme:light dark}' +
    'body{--agent-font:Inter,system-ui,sans-serif;margin:0;font-family:var(--agent-font)}',
  head: html`<script type="module" src="agent-run/pages/console.js"></script>`,
  body: html`<agent-console></agent-console><noscript>The console needs JavaScript.</noscript>`,
  // A replayed run is fetched with the operator's token, and handed to the widget as a blob.
  allow: { 'connect-src': ["'self'", 'blob:'] },
};

/** The operators' page. It holds no data: its script asks `/v1/admin` with the token that the person gives it. */
export function consoleRoutes(): Hono {
  return new Hono()
    .get('/console', (c) => {
      c.header('X-Frame-Options', 'DENY');
      c.header('Cross-Origin-Opener-Policy', 'same-origin');
      return sendPage(c, page);
    })
    .get('/console/', (c) => c.redirect(`../console${new URL(c.req.url).search}`, 308));
}
