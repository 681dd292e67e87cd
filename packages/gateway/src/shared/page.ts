import { hash } from 'node:crypto';
import type { Context } from 'hono';
import { html, raw } from 'hono/html';

type Markup = ReturnType<typeof html>;
type Directive = `${'script' | 'style' | 'connect' | 'img' | 'font' | 'frame'}-src` | 'frame-ancestors';

export interface Page {
  title: string;
  lang?: string;
  /** Goes into the page as it is, and the policy admits it by its hash. */
  css: string;
  /** Relative, like every address in a page, so that it is right under any mount path and behind any proxy. */
  head: Markup;
  body: Markup;
  /** What the page may use beside the gateway's scripts and API. */
  allow?: Partial<Record<Directive, string[]>>;
}

function policyOf({ css, allow = {} }: Page): string {
  const sources = {
    'default-src': [],
    'base-uri': [],
    'form-action': [],
    'frame-ancestors': [],
    'script-src': ["'self'"],
    'connect-src': ["'self'"],
    ...allow,
    'img-src': ["'self'", 'data:', 'blob:', ...(allow['img-src'] ?? [])],
    'style-src': [`'sha256-${hash('sha256', css, 'base64')}'`, ...(allow['style-src'] ?? [])],
    'require-trusted-types-for': ["'script'"],
    'trusted-types': ['lit-html'],
  };
  return Object.entries(sources)
    .map(([name, list]) => `${name} ${[...new Set(list)].join(' ') || "'none'"}`)
    .join('; ');
}

/** A page's relative addresses are right only without a slash at the end of its own. */
export const dropSlash = (c: Context, name: string): Response =>
  c.redirect(`../${name}${new URL(c.req.url).search}`, 308);

export async function sendPage(c: Context, page: Page, status: 200 | 404 = 200): Promise<Response> {
  // Apart from the template, where a formatter would indent it and so change its hash.
  const style = raw(`<style>${page.css}</style>`);
  const document = await html`<!doctype html>
    <html lang="${page.lang ?? 'en'}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <meta name="generator" content="agent-run" />
        <title>${page.title}</title>
        <link rel="icon" href="data:," />
        ${style} ${page.head}
      </head>
      <body>
        ${page.body}
      </body>
    </html>`;
  return c.html(document, status, {
    'Content-Security-Policy': policyOf(page),
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'same-origin',
    'Cache-Control': 'no-cache',
  });
}
