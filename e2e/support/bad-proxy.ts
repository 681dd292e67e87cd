import { request as forward, type IncomingMessage, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../packages/gateway/src/testing/listen.ts';
import { trickle } from './puppets.ts';

/** Passes an event stream on, badly. */
export type Relay = (from: IncomingMessage, to: ServerResponse) => Promise<void>;

export const byteByByte: Relay = async (from, to) => {
  for await (const bytes of from) await trickle(to, bytes as Buffer);
  to.end();
};

/** Lets one event through, and the start of what follows it, and then breaks the connection. */
export const oneEventEach: Relay = async (from, to) => {
  let text = '';
  for await (const piece of from.setEncoding('utf8')) {
    text += piece as string;
    const [through] = /^[^]*?\{"seq":.*\n\n?.{0,12}/.exec(text) ?? [];
    if (!through) continue;
    to.write(through);
    // A browser drops what it has not handed to the page when a connection breaks.
    await sleep(30);
    to.destroy();
    return;
  }
  to.end(text);
};

/** A proxy in front of `upstream` whose faults the test picks. */
export async function badProxy(upstream: string, relay?: Relay) {
  const open = new Set<IncomingMessage>();
  const proxy = {
    streams: 0,
    /** Answers 502 to everything. */
    down: false,
    /** The streams that are open now forward nothing more, and never close. */
    freeze(): void {
      for (const from of open) from.unpipe();
    },
    url: await listen((request, response) => {
      if (proxy.down) {
        response.writeHead(502).end();
        return;
      }
      const { method, headers, url } = request;
      const onward = forward(`${upstream}${url}`, { method, headers, agent: false }, (from) => {
        const isStream = /ndjson|event-stream/.test(from.headers['content-type'] ?? '');
        response.writeHead(from.statusCode ?? 502, from.headers).flushHeaders();
        if (isStream) {
          proxy.streams++;
          open.add(from);
        }
        if (isStream && relay) relay(from, response).catch(() => response.destroy());
        else from.pipe(response);
      });
      request.pipe(onward).on('error', () => response.destroy());
      response.on('close', () => onward.destroy());
    }),
  };
  return proxy;
}
