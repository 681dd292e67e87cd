import { Hono } from 'hono';

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  // A replayed run is fetched with the operator's token, and handed to the widget as a blob.
  "connect-src 'self' blob:",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  'trusted-types lit-html',
].join('; ');

// Every address is relative, so the page is right under any mount path, also behind a proxy that strips it.
const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="robots" content="noindex">
<title>Console · agent-run</title>
<link rel="icon" href="data:,">
<script type="module" src="agent-run/pages/console.js"></script>
</head>
<body>
<agent-console></agent-console>
<noscript>The console needs JavaScript.</noscript>
</body>
</html>
`;

/** The operators' page. It holds no data: its script asks `/v1/admin` with the token that the person gives it. */
export function consoleRoutes(): Hono {
  return new Hono()
    .get('/console', (c) =>
      c.html(page, 200, {
        'Content-Security-Policy': policy,
        'X-Frame-Options': 'DENY',
        'X-Content-Type-Options': 'nosniff',
        'Cross-Origin-Opener-Policy': 'same-origin',
        'Referrer-Policy': 'same-origin',
        'Cache-Control': 'no-cache',
      }),
    )
    .get('/console/', (c) => c.redirect(`../console${new URL(c.req.url).search}`, 308));
}
