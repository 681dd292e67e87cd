import { createServer } from 'node:http';
import zlib from 'node:zlib';
import { afterEach, expect, it, vi } from 'vitest';
import { listen } from '../../testing/listen.ts';
import { chat, frames, serve, sse } from '../../testing/model-api.ts';
import { start } from './testing/turn.ts';
import { watchdog } from './watchdog.ts';
import { defaultLimits } from '../config/limits.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

const once = { limits: { modelRetries: 0 } };
const stream = { 'content-type': 'text/event-stream' };

it.each([
  ['gzip', zlib.createGzip],
  ['deflate', zlib.createDeflate],
  ['br', zlib.createBrotliCompress],
  ['zstd', zlib.createZstdCompress],
])('reads a stream that a proxy compresses with %s, as it comes', async (encoding, compressor) => {
  const packer = compressor();
  const server = await serve((response) => {
    packer.pipe(response.writeHead(200, { ...stream, 'content-encoding': encoding }));
    packer.write(frames([chat({ content: 'One' })]));
    packer.flush();
  });
  const onText = () => packer.writableEnded || packer.end(frames([chat({ content: ' two' }, 'stop')]));
  expect((await start(server.as(), { ...once, onText }).turn).text).toBe('One two');
});

it('goes through HTTPS_PROXY, unless NO_PROXY names the host', async () => {
  const asked = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  });
  const server = await serve(sse([chat({ content: 'Hi' }, 'stop')]));
  const secure = { ...server.as(), baseURL: server.baseURL.replace('http:', 'https:') };
  const address = await listen(proxy);
  for (const name of ['https_proxy', 'http_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  for (const name of ['HTTPS_PROXY', 'HTTP_PROXY']) vi.stubEnv(name, address);

  expect((await start(secure, once).fault).code).toBe('model_unreachable');
  expect(asked).toEqual([new URL(server.baseURL).host]);
  expect((await start(server.as(), once).turn).text).toBe('Hi');
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await start(secure, once).fault;
  expect(asked).toHaveLength(1);
});

it('takes a reply that ends with [DONE] alone for whole', async () => {
  const usage = { choices: [], usage: { prompt_tokens: 7, completion_tokens: 1 } };
  const server = await serve(sse([chat({ content: 'Hi' }), usage, '[DONE]']));
  const seen = start(server.as());
  expect([(await seen.turn).text, seen.used]).toEqual(['Hi', [8]]);
});

it.each([
  ['a line', 200, 'data: ', 'x'],
  ['a frame', 200, '', 'data: x\n'],
  ['comments', 200, '', ': ping\n\n'],
  ['an error', 500, '', 'x'],
])('hangs up on %s without end', async (_name, status, opening, piece) => {
  const closed = Promise.withResolvers();
  const server = await serve((response) => {
    const more = () => response.write(piece.repeat(10_000));
    response
      .writeHead(status, stream)
      .on('drain', more)
      .on('close', closed.resolve)
      .write(opening + piece.repeat(70_000));
  });
  expect((await start(server.as(), { limits: { outputBytes: 60_000 } }).fault).code).toBe('model_unreadable');
  await closed.promise;
});

it.each([
  ['while the model reasons unseen, up to thinkingMs', true, defaultLimits.thinkingMs],
  ['at no other time', false, defaultLimits.idleMs],
])('lets pings lengthen the wait %s', (_name, reasoning, ms) => {
  vi.useFakeTimers({ now: 0 });
  let expired;
  const dog = watchdog(defaultLimits, () => (expired = Date.now()));
  dog.progress(reasoning);
  setInterval(() => dog.ping(), 10_000);
  vi.advanceTimersByTime(3_600_000);
  expect(expired).toBe(ms);
});
