import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { brotliCompressSync, brotliDecompressSync, gunzipSync, gzipSync } from 'node:zlib';
import { Hono } from 'hono';
import { expect, it, onTestFinished } from 'vitest';
import { widgetRoutes } from './widget.ts';

const loader = 'import("./agent-run/main-Ab_1.js")';

function built(files: Record<string, string | Buffer> = { 'agent-run.js': loader }) {
  const folder = mkdtempSync(join(tmpdir(), 'widget #'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const inner of ['agent-run', 'pages/chunks']) mkdirSync(join(folder, inner), { recursive: true });
  const write = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content);
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { app: widgetRoutes(pathToFileURL(join(folder, 'agent-run.js'))), write };
}

function expectOpenToAnyOrigin(response: Response) {
  expect(response.headers.get('access-control-allow-origin')).toBe('*');
  expect(response.headers.get('cross-origin-resource-policy')).toBe('cross-origin');
}

it('serves the loader to any origin, and has browsers check it on every use', async () => {
  const response = await built().app.request('/agent-run.js');
  expect(await response.text()).toBe(loader);
  expect(response.headers.get('content-type')).toBe('text/javascript; charset=utf-8');
  expect(response.headers.get('cache-control')).toContain('no-cache');
  expectOpenToAnyOrigin(response);
});

it('answers 304 until the loader changes', async () => {
  const { app, write } = built();
  const headers = { 'If-None-Match': (await app.request('/agent-run.js')).headers.get('etag')! };
  const unchanged = await app.request('/agent-run.js', { headers });
  expect(unchanged.status).toBe(304);
  expectOpenToAnyOrigin(unchanged);
  write('agent-run.js', 'newer()');
  expect(await (await app.request('/agent-run.js', { headers })).text()).toBe('newer()');
});

it.each([
  ['gzip, deflate, br, zstd', 'br', brotliDecompressSync],
  ['gzip, deflate', 'gzip', gunzipSync],
  ['br;q=0, gzip;q=0.5', 'gzip', gunzipSync],
  ['deflate', null, (bytes: Buffer) => bytes],
])('answers Accept-Encoding "%s" with %s', async (accepted, encoding, decode) => {
  const { app } = built({
    'agent-run.js': loader,
    'agent-run.js.br': brotliCompressSync(loader),
    'agent-run.js.gz': gzipSync(loader),
  });
  const response = await app.request('/agent-run.js', { headers: { 'Accept-Encoding': accepted } });
  expect(response.headers.get('content-encoding')).toBe(encoding);
  expect(response.headers.get('vary')).toBe('Accept-Encoding');
  expect(decode(Buffer.from(await response.arrayBuffer())).toString()).toBe(loader);
});

it('serves immutable chunks, also when mounted under a path', async () => {
  const host = new Hono().route('/ai', built({ 'agent-run/main-Ab_1.js': 'main()' }).app);
  const response = await host.request('/ai/agent-run/main-Ab_1.js', { headers: { 'Accept-Encoding': 'br' } });
  expect(await response.text()).toBe('main()');
  expect(response.headers.get('cache-control')).toBe('public, max-age=31536000, immutable');
  expectOpenToAnyOrigin(response);
});

it("has browsers check a page's script on every use, and keep its chunks", async () => {
  const { app } = built({ 'pages/console.js': 'page()', 'pages/chunks/a-1.js': 'chunk()' });
  const page = await app.request('/agent-run/pages/console.js');
  expect([await page.text(), page.headers.get('cache-control')]).toEqual(['page()', 'public, no-cache']);
  const chunk = await app.request('/agent-run/pages/chunks/a-1.js');
  expect(await chunk.text()).toBe('chunk()');
  expect(chunk.headers.get('cache-control')).toContain('immutable');
});

it('keeps caches from storing a missing chunk, which the next deploy may bring', async () => {
  const response = await built().app.request('/agent-run/gone.js');
  expect(response.status).toBe(404);
  expect(response.headers.get('cache-control')).toBe('no-store');
});

it.each([
  '/agent-run/..%2Findex.js',
  '/agent-run/..%5Cindex.js',
  '/agent-run/pages/..%2Findex.js',
  '/index.js',
  `/agent-run/${'x'.repeat(5000)}.js`,
])('serves nothing but the loader and its chunks (%#)', async (path) => {
  expect((await built({ 'index.js': 'other' }).app.request(path)).status).toBe(404);
});

it('says how to build a widget that is missing', async () => {
  const response = await built({}).app.request('/agent-run.js');
  expect(response.status).toBe(503);
  expect((await response.json()).error.message).toContain('npm run build');
});
