import { createServer } from 'node:http';
import { listenOnLoopback } from '../../scripts/lib/loopback.ts';

/** Serves pages by their path on loopback, with a sitemap. Gives its origin, and the source that reads it at full speed. */
export async function serveSite(paths: string[], pageAt: (path: string) => Buffer | string | undefined) {
  const server = createServer(({ url = '' }, response) => {
    if (url === '/sitemap.xml') {
      const listed = paths.map((path) => `<url><loc>${origin}${path}</loc></url>`);
      return response.setHeader('content-type', 'application/xml').end(`<urlset>${listed.join('')}</urlset>`);
    }
    const page = pageAt(url);
    return response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page);
  });
  const origin = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return {
    origin,
    source: { sitemap: `${origin}/sitemap.xml`, maxPages: 100_000, requestsPerSecond: 10_000 },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
