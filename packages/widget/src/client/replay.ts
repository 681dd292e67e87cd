import { isWaiting, type RunEvent } from '@agent-run/protocol';
import { Failure } from './failure.ts';
import { Feed } from './feed.ts';
import { exchange } from './http.ts';
import { ndjsonDecoder } from './ndjson.ts';
import type { Driver, DriverListener, DriverState, DriverError } from './driver.ts';
import { defaultTiming, type Timing } from './timing.ts';

const isText = (...values: unknown[]): boolean => values.every((value) => typeof value === 'string');

/** Anyone can write a stream, and an event without what the views rely on is passed over. */
function isSound(event: RunEvent): boolean {
  switch (event.type) {
    case 'run.started':
      return isText(event.run, event.goal);
    case 'plan.updated':
      return Array.isArray(event.steps) && event.steps.every((step) => isText(step?.id));
    case 'text.delta':
      return isText(event.part, event.text) && event.offset >= 0;
    case 'answer.checked':
      return Array.isArray(event.checks) && event.checks.every((check) => isText(check?.name));
    case 'step.failed':
      return isText(event.step) && !!event.error;
    case 'run.finished':
      return isText(event.reason);
    default:
      return !event.type.startsWith('step.') || ('step' in event && isText(event.step));
  }
}

/** Shows an NDJSON stream from any URL, read-only. */
export class Replay implements Driver {
  readonly #feed: Feed;
  readonly #listener: DriverListener;
  #error?: DriverError;
  #started = false;

  constructor(src: string, listener: DriverListener, timing: Timing = defaultTiming) {
    this.#listener = listener;
    this.#feed = new Feed({
      // The source may send no pings, and can only be read again from its start.
      timing: { ...timing, silence: timing.silence * 4, resume: timing.resume.slice(0, 2) },
      async open(_after, signal) {
        const code = 'src_failed';
        const reply = await exchange(src, { signal }, { code, timeoutMs: timing.reply });
        if (reply.ok) return { reply, decode: ndjsonDecoder() };
        reply.close();
        throw new Failure(code, { status: reply.status, passing: reply.status >= 500 });
      },
      recording: {
        accepts: isSound,
        isComplete: ({ runs }) => runs.slice(-1).some((run) => run.ended || run.pause || isWaiting(run)),
      },
      onChange: (events) => listener.onChange(events),
      onGiveUp: (cause) => {
        const code = this.#feed.thread.runs.length > 0 ? 'src_cut' : 'src_failed';
        this.#error = { failure: new Failure(code, cause.details, cause) };
        listener.onChange([]);
        listener.onError(this.#error);
      },
    });
  }

  state(): DriverState {
    const { thread, connection } = this.#feed;
    const loading = connection !== 'idle' && connection !== 'offline' && thread.runs.length === 0;
    return { thread, connection, pending: [], earlier: false, loading, error: this.#error };
  }

  connect(): void {
    if (!this.#started) this.#feed.restart();
    this.#started = true;
  }

  disconnect(): void {
    this.#started = this.#feed.connection === 'idle' || this.#feed.connection === 'offline';
    this.#feed.stop();
  }

  close(): void {
    this.disconnect();
  }

  loadEarlier(): void {}

  reconnect(): void {
    this.#error = undefined;
    this.#feed.restart();
  }

  dismiss(): void {
    this.#error = undefined;
    this.#listener.onChange([]);
  }
}
