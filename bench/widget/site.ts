// The host pages, the peers' files and their adapter to the model, and the real gateway beside them.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { brotliCompressSync } from 'node:zlib';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { launch, serving } from '../launch.ts';
import { contestants, type Contestant, type Name } from './contestants.ts';

const here = (file: string): string => join(import.meta.dirname, file);
const joinMs = 50;

const page = (embed: string): string => `<!doctype html><html lang="en"><meta charset="utf-8">
  <link rel="icon" href="data:,"><title>Shop</title>
  <style>body { font: 16px sans-serif } .chat { width: 480px; height: 600px } :not(:defined) { display: block }</style>
  <h1>Shop</h1>${embed}<p>The rest of the page.</p>`;

/** Passes the model's text on, bare or as events: each delta as it comes, or joined as the gateway joins them. */
async function relay(
  model: Response,
  response: ServerResponse,
  { events, joined, done }: Record<string, boolean>,
) {
  response.writeHead(200, { 'Content-Type': events ? 'text/event-stream' : 'text/plain' });
  let held = '';
  const flush = (): void => {
    for (const text of held.split(/(\n\n)/))
      if (text) response.write(events ? `data: ${JSON.stringify({ text })}\n\n` : text);
    held = '';
  };
  const timer = joined ? setInterval(flush, joinMs) : undefined;
  const stream = model.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { data } of stream ?? []) {
    if (data !== '[DONE]') held += JSON.parse(data).choices[0].delta.content ?? '';
    if (!joined) flush();
  }
  clearInterval(timer);
  flush();
  response.end(done ? 'data: {"done":true}\n\n' : '');
}

/** Serves each contestant at `/NAME`, and as a closed popup at `/NAME?popup`. */
export async function startSite(modelUrl: string, joinForPeers: boolean) {
  const files = new Map<string, Buffer>();
  let gatewayUrl = '';
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://site');
    const contestant = contestants[pathname.slice(1) as Name] as Contestant | undefined;
    if (contestant) {
      const shown = (searchParams.has('popup') && contestant.popup) || contestant;
      response.writeHead(200, { 'Content-Type': 'text/html' }).end(page(shown.embed(gatewayUrl)));
    } else if (pathname.startsWith('/chat/')) {
      const model = await fetch(modelUrl, { method: 'POST', body: await text(request) });
      await relay(model, response, {
        events: pathname === '/chat/events',
        joined: joinForPeers || searchParams.has('joined'),
        done: searchParams.has('done'),
      });
    } else {
      // Compressed as the gateway compresses its own.
      const path = here(pathname.replace('/peers/', '../peers/node_modules/'));
      if (!files.has(path)) files.set(path, brotliCompressSync(readFileSync(path)));
      const type = path.endsWith('.css') ? 'text/css' : 'text/javascript';
      response.writeHead(200, { 'Content-Type': type, 'Content-Encoding': 'br' }).end(files.get(path));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const folder = mkdtempSync(join(tmpdir(), 'agent-run-bench-'));
  const gateway = await launch([process.execPath, ...serving(here('config.mjs'), join(folder, 'store.db'))], {
    NODE_ENV: 'production',
    MODEL_URL: modelUrl,
    SITE_URL: url,
    AGENT_RUN_SECRET: randomBytes(32).toString('hex'),
  });
  gatewayUrl = gateway.url;
  async function close(): Promise<void> {
    server.close().closeAllConnections();
    await gateway.stop();
    rmSync(folder, { recursive: true });
  }
  return { url, close };
}
