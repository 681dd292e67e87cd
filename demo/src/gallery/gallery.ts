import type { EventBody } from 'agent-run/protocol';
import { Hono } from 'hono';
import { serveAssets } from '../site/assets.ts';
import styles from './assets/gallery.css?raw';
import script from './assets/gallery.js?raw';
import { batches, pageOf } from './batches.ts';
import { floatingPage, layoutPage, statesPage } from './pages.ts';
import { allStories } from './stories.ts';
import candy from './themes/candy.css?raw';
import paper from './themes/paper.css?raw';
import terminal from './themes/terminal.css?raw';

const assets = {
  '/gallery.css': styles,
  '/gallery.js': script,
  '/themes/paper.css': paper,
  '/themes/terminal.css': terminal,
  '/themes/candy.css': candy,
};

/** One run as an event stream that began a few seconds ago. */
function recording(events: EventBody[]): string {
  const start = Date.now() - 12_000;
  const lines = events.map((event, index) => ({
    seq: index + 1,
    at: start + index * 300,
    run: 'r1',
    ...event,
  }));
  return [...lines, { type: 'idle' }].map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** Mount it at `/gallery`. `policy` is the site's content security policy. */
export function createGallery(policy: string): Hono {
  const gallery = new Hono();
  // A theme may draw its own icons and avatar.
  const headers = { 'Content-Security-Policy': policy.replace("img-src 'self'", "img-src 'self' data:") };
  gallery.get('/', (c) => c.html(statesPage(), 200, headers));
  gallery.get('/layout', (c) => c.html(layoutPage(), 200, headers));
  gallery.get('/popup', (c) => c.html(floatingPage('Popup'), 200, headers));
  gallery.get('/sidebar', (c) => c.html(floatingPage('Sidebar'), 200, headers));
  gallery.get('/threads/recorded/batches/:name', (c) =>
    c.json(pageOf(batches[c.req.param('name')]?.rows ?? [], c.req.query('only'))),
  );
  gallery.get('/states/:name', (c) => {
    const name = c.req.param('name');
    const events =
      new Map<string, EventBody[]>(Object.entries(allStories())).get(name) ?? batches[name]?.events;
    if (!events) return c.notFound();
    return c.body(recording(events), 200, {
      'Content-Type': 'application/x-ndjson',
      'Cache-Control': 'no-store',
    });
  });
  serveAssets(gallery, assets);
  return gallery;
}
