import type { Signal } from '@agent-run/protocol';
import { longestTimer } from '../config/fields.ts';
import type { Services } from '../runs/services.ts';
import { logUnlessOutage } from '../store/outage.ts';
import { readLines, readThread } from '../store/reads.ts';
import type { Activity } from '../store/tables.ts';
import type { Line, Update } from '../store/database.ts';

export interface Format {
  contentType: string;
  event(line: Line): string;
  signal(signal: Signal): string;
}

/** JSON lets these stand raw in a string, but some readers of lines split at them. */
export const escapeBreaks = (json: string): string =>
  json.replace(/[\u0085\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const ndjson: Format = {
  contentType: 'application/x-ndjson',
  event: ({ json }) => `${escapeBreaks(json)}\n`,
  signal: (signal) => `${JSON.stringify(signal)}\n`,
};

export const sse: Format = {
  contentType: 'text/event-stream',
  event: ({ seq, json }) => `id: ${seq}\ndata: ${escapeBreaks(json)}\n\n`,
  signal: (signal) => `data: ${JSON.stringify(signal)}\n\n`,
};

const pageSize = 64;
/** A page ends with the event that passes this, since a reader that stalls keeps its page in memory. */
const pageChars = 64 * 1024;

/**
 * A thread's events past `after`: stored ones, then live ones, until nothing is at work. A reader that keeps up gets each
 * update as it is stored. One that does not has nothing kept for it, and reads on from the store when it is ready.
 */
export function feed(
  services: Services,
  thread: string,
  after: number,
  format: Format,
  onEnd?: () => void,
  /** When the reader must come back, with a new token. */
  endAt = Infinity,
): ReadableStream<Uint8Array> {
  const { store, pubsub, settings, closing } = services;
  let controller: ReadableStreamDefaultController<Uint8Array>;
  let cursor = after;
  let limit = pageSize;
  let behind = true;
  let reading = false;
  let ended = false;

  const send = (text: string): void => controller.enqueue(Buffer.from(text));
  const ready = (): boolean => !ended && (controller.desiredSize ?? 0) > 0;

  function ping(): void {
    if (ready()) send(format.signal({ type: 'ping' }));
  }

  function sendLines(lines: Line[]): void {
    const last = lines.at(-1);
    if (!last) return;
    cursor = last.seq;
    send(lines.map((line) => format.event(line)).join(''));
  }

  function release(): void {
    if (!ended) onEnd?.();
    ended = true;
    clearInterval(pings);
    clearTimeout(expiry);
    unsubscribe();
  }

  /** With no activity the stream ends as a broken one, which makes the client resume. */
  function end(activity?: Activity): void {
    if (ended) return;
    if (activity)
      send(format.signal(activity === 'waiting' ? { type: 'idle', waiting: true } : { type: 'idle' }));
    release();
    controller.close();
  }

  async function readPage(): Promise<void> {
    behind = false;
    // The row first: events stored between the two reads are then sent, and not cut off by an `idle`.
    const row = await readThread(store.db, thread);
    const found = await readLines(store.db, thread, cursor, limit);
    if (ended) return;
    if (!row || row.erased) return end();
    let chars = 0;
    const lines = found.filter(({ json }) => (chars += json.length) - json.length < pageChars);
    sendLines(lines);
    if (found.length === limit || lines.length < found.length) behind = true;
    // Where events are large, fewer are read in vain.
    limit = Math.min(pageSize, 2 * lines.length || pageSize);
    if (!behind && row.activity !== 'working') end(row.activity);
  }

  async function catchUp(): Promise<void> {
    if (reading) return;
    reading = true;
    try {
      while (behind && ready()) await readPage();
    } catch (error) {
      logUnlessOutage(settings.log, 'A stream could not read the store.', { thread })(error);
      end();
    }
    reading = false;
  }

  function onUpdate(update?: Update): void {
    if (closing.aborted) return end();
    if (update?.after === cursor && !behind && !reading && ready()) {
      sendLines(update.lines);
      if (update.activity !== 'working') end(update.activity);
      return;
    }
    behind = true;
    void catchUp();
  }

  const unsubscribe = pubsub.subscribe(thread, onUpdate);
  const pings = setInterval(ping, settings.limits.pingMs).unref();
  const leftMs = endAt - Date.now();
  const expiry = leftMs > 0 && leftMs < longestTimer ? setTimeout(() => end(), leftMs).unref() : undefined;
  return new ReadableStream<Uint8Array>(
    {
      start(given) {
        controller = given;
        ping();
      },
      pull: () => (behind ? catchUp() : undefined),
      cancel: release,
    },
    { highWaterMark: 16 * 1024, size: (chunk) => chunk.byteLength },
  );
}
