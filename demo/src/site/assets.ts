import type { Hono } from 'hono';

const types = { css: 'text/css', js: 'text/javascript', svg: 'image/svg+xml' };
type Ending = keyof typeof types;

/** Serves texts that the bundler has put into the demo, by path. */
export function serveAssets(app: Hono, assets: Record<`/${string}.${Ending}`, string>): void {
  for (const [path, body] of Object.entries(assets)) {
    const type = types[path.split('.').at(-1) as Ending];
    app.get(path, (c) => c.body(body, 200, { 'Content-Type': `${type}; charset=utf-8` }));
  }
}
