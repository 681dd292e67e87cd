import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { divert, shortcuts } from './shortcut.ts';

function bodyOf(response: IncomingMessage, signal: AbortSignal | undefined): ReadableStream<Uint8Array> {
  let open = true;
  return new ReadableStream({
    start(controller) {
      const send = (text: string): void => {
        if (open) controller.enqueue(Buffer.from(text));
      };
      const streams =
        response.statusCode === 200 && response.headers['content-type']?.includes('text/event-stream');
      const shortcut = streams && signal && shortcuts.get(signal);
      response.setEncoding('utf8').on('data', shortcut ? divert(send, shortcut) : send);
      response.on('close', () => {
        if (!open) return;
        open = false;
        if (response.readableEnded) controller.close();
        // Not at once: an error empties the stream, and the text before a cut is still wanted.
        else
          setImmediate(() =>
            controller.error(signal?.reason ?? new TypeError('terminated', { cause: response.errored })),
          );
      });
    },
    cancel() {
      open = false;
      response.destroy();
    },
  });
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
      .on('error', (cause) =>
        reject(signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause })),
      )
      .end(body as string | undefined);
  });
