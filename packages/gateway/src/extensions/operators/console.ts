import { html } from 'hono/html';
import { sendPage, dropSlash, type Page } from '../../shared/page.ts';
import type { Route } from '../../core/extension.ts';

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
export const show: Route = {
  who: 'anyone',
  summary: "The operators' console. The page holds no data.",
  reply: 'text/html',
  handle(c) {
    c.header('X-Frame-Options', 'DENY');
    c.header('Cross-Origin-Opener-Policy', 'same-origin');
    return sendPage(c, page);
  },
};

export const redirect: Route = {
  who: 'anyone',
  summary: 'Leads to /console.',
  reply: 'text/html',
  handle: (c) => dropSlash(c, 'console'),
};
