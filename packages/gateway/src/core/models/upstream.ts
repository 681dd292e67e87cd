import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import zlib from 'node:zlib';
import { divert, taps } from './shortcut.ts';

const connectMs = 10_000;
/** After this much silence the system asks the peer whether it is there, and gives up ten seconds later. */
const probeAfterMs = 15_000;
/** For a response that no attempt watches, such as a model's description. */
const mostBytes = 16 * 1024 * 1024;

/** None is asked for, but some proxies compress all the same. */
const decoders = new Map<string | undefined, () => Transform>([
  ['gzip', zlib.createUnzip],
  ['x-gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
  ['zstd', zlib.createZstdDecompress],
]);

const agents = new Map<string, http.Agent>();

/** The agent that follows `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
function agentFor({ protocol, hostname }: URL): http.Agent {
  const variable = (name: string): string => process.env[name.toLowerCase()] || process.env[name] || '';
  const secure = protocol === 'https:';
  const name = secure ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  // A model on this machine is out of a proxy's reach.
  const proxy = !secure && /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname) ? '' : variable(name);
  const proxyEnv = { [name]: proxy.replace(/^(?!\w+:\/\/|$)/, 'http://'), NO_PROXY: variable('NO_PROXY') };
  const key = JSON.stringify(proxyEnv);
  const options = {
    keepAlive: true,
    timeout: 5000,
    ...(proxy && { proxyEnv, timeout: connectMs }),
  };
  if (!agents.has(key)) agents.set(key, new (secure ? https : http).Agent(options));
  return agents.get(key)!;
}

function bodyOf(response: IncomingMessage, signal: AbortSignal | undefined): ReadableStream<Uint8Array> {
  const decoder = decoders.get(response.headers['content-encoding']?.toLowerCase());
  const source: Readable = decoder ? pipeline(response, decoder(), () => {}) : response;
  const tap = signal && taps.get(signal);
  let open = true;
  let bytes = 0;
  return new ReadableStream({
    start(controller) {
      const send = (chunk: Buffer): void => {
        if (open) controller.enqueue(chunk);
      };
      const streams =
        response.statusCode === 200 && response.headers['content-type']?.includes('text/event-stream');
      const feed = streams && tap && divert((text) => send(Buffer.from(text)), tap);
      const utf8 = new StringDecoder();
      source.on('data', (chunk: Buffer) => {
        if (tap && bytes === 0)
          tap.webPage = response.statusCode === 200 && /^\s*</.test(chunk.toString('latin1', 0, 64));
        bytes += chunk.length;
        if (tap) tap.received(chunk.length);
        else if (bytes > mostBytes) source.destroy();
        if (feed) feed(utf8.write(chunk));
        else send(chunk);
      });
      source.on('close', () => {
        if (!open) return;
        open = false;
        if (source.readableEnded) controller.close();
        // Not at once: an error empties the stream, and the text before a cut is still wanted.
        else
          setImmediate(() =>
            controller.error(signal?.reason ?? new TypeError('terminated', { cause: source.errored })),
          );
      });
    },
    cancel() {
      open = false;
      source.destroy();
    },
  });
}

/** The long wait for a model's first token must not be spent on an address that never answers. */
function watchConnection(socket: Socket): void {
  socket.setKeepAlive(true, probeAfterMs);
  if (!socket.connecting) return;
  const late = Object.assign(new Error(`No connection within ${connectMs} ms.`), { code: 'ETIMEDOUT' });
  const timer = setTimeout(() => socket.destroy(late), connectMs);
  for (const event of ['connect', 'close']) socket.once(event, () => clearTimeout(timer));
}

/**
 * The `fetch` that providers get. It reads with node:http, which costs a fraction of `fetch` for each chunk, and it follows
 * no redirect, which would pass the key and the conversation on to another host. Errors have `fetch`'s shapes.
 */
export const upstreamFetch: typeof fetch = (address, { method, headers, body, signal } = {}) =>
  new Promise((resolve, reject) => {
    const url = new URL(address as string);
    const options = {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      signal: signal ?? undefined,
      agent: agentFor(url),
    };
    (url.protocol === 'https:' ? https : http)
      .request(url, options, (response) => {
        const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = response;
        try {
          const received = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
            name,
            values.join(', '),
          ]);
          resolve(new Response(bodyOf(response, options.signal), { status, statusText, headers: received }));
        } catch (cause) {
          // A status that no response with a body may have.
          reject(new TypeError('fetch failed', { cause }));
        }
      })
      .on('socket', watchConnection)
      .on('error', (cause) =>
        reject(signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause })),
      )
      .end(body as string | undefined);
  });
