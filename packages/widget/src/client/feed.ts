import {
  apply,
  emptyThread,
  openApprovals,
  type RunEvent,
  type Signal,
  type Thread,
} from '@agent-run/protocol';
import type { Connection } from '../context.ts';
import { asFailure, Failure } from './failure.ts';
import { parseJson, type Reply } from './http.ts';
import type { Decoder } from './ndjson.ts';
import { sleep, type Timing } from './timing.ts';

export interface Stream {
  reply: Reply;
  decode: Decoder;
}

export interface FeedSource {
  timing: Timing;
  open(after: number, signal: AbortSignal): Promise<Stream>;
  /** A source that is no gateway. It is never polled, may break the protocol, and may end without `idle`. */
  recording?: { accepts(event: RunEvent): boolean; isComplete(thread: Thread): boolean };
  /** The thread or the connection has changed. Called once for all the events that came together. */
  onChange(events: RunEvent[]): void;
  onGiveUp(failure: Failure): void;
}

/** Keeps a thread up to date from a stream that may break: one cursor and one retry policy for every format. */
export class Feed {
  thread: Thread = emptyThread;
  connection: Connection = 'idle';
  readonly #source: FeedSource;
  #reading?: AbortController;
  #again = false;
  #poll?: ReturnType<typeof setTimeout>;

  constructor(source: FeedSource) {
    this.#source = source;
  }

  /** There may be news. */
  wake(): void {
    // A stream that is open may already have `idle` on its way.
    if (this.#reading && this.connection !== 'reconnecting') this.#again = true;
    else void this.#follow();
  }

  /** Starts afresh, on the stream given or on a new one. */
  restart(stream?: Stream): void {
    if (this.connection !== 'live') this.#show('connecting');
    void this.#follow(stream);
  }

  stop(): void {
    this.#reading?.abort();
    this.#reading = undefined;
    this.#again = false;
    clearTimeout(this.#poll);
  }

  async #follow(stream?: Stream): Promise<void> {
    this.stop();
    const { signal } = (this.#reading = new AbortController());
    const { timing } = this.#source;
    let failures = 0;
    let failingSince = 0;
    while (!signal.aborted) {
      const { seq } = this.thread;
      let receivedAt = Infinity;
      try {
        stream ??= await this.#source.open(seq, signal);
        const idle = await this.#read(stream, signal, () => (receivedAt = Math.min(receivedAt, Date.now())));
        if (!signal.aborted) this.#rest(!!idle.waiting);
        return;
      } catch (error) {
        if (signal.aborted) return;
        stream = undefined;
        const failure = asFailure(error);
        const healthy = !this.#source.recording && Date.now() - receivedAt >= timing.healthy;
        if (healthy || this.thread.seq > seq) failures = 0;
        if (failures === 0) failingSince = Date.now();
        const delay = timing.resume[failures++];
        const spent = delay === undefined || Date.now() - failingSince > timing.giveUpAfter;
        if (spent || !failure.details.passing || this.connection === 'offline') return this.#giveUp(failure);
        if (failures > 1) this.#show('reconnecting');
        await sleep(delay, signal);
      }
    }
  }

  async #read(
    { reply, decode }: Stream,
    signal: AbortSignal,
    onReceived: () => void,
  ): Promise<{ waiting?: boolean }> {
    let idle: { waiting?: boolean } | undefined;
    const take = (bytes?: Uint8Array): void => {
      if (signal.aborted) return;
      const events: RunEvent[] = [];
      let received = false;
      for (const line of decode(bytes)) {
        const item = line.trim() ? parseJson<RunEvent | Signal>(line) : undefined;
        if (typeof item?.type !== 'string') continue;
        received = true;
        if (item.type === 'idle') idle = item;
        else if (
          item.type !== 'ping' &&
          item.seq > this.thread.seq &&
          this.#source.recording?.accepts(item) !== false
        ) {
          this.thread = apply(this.thread, item);
          events.push(item);
          idle = undefined;
        }
      }
      if (!received) return;
      onReceived();
      // A look that finds nothing new goes unseen.
      if (events.length > 0 || (this.connection !== 'idle' && this.connection !== 'live')) {
        this.connection = 'live';
        this.#source.onChange(events);
      }
      // A proxy may keep the line open, and a browser has only six.
      if (idle && !this.#source.recording) reply.close();
      else if (idle) this.#show('idle');
    };

    signal.addEventListener('abort', reply.close);
    try {
      await reply.read(take, this.#source.timing.silence);
      take();
    } catch (error) {
      if (!idle && !this.#source.recording) throw error;
    } finally {
      signal.removeEventListener('abort', reply.close);
    }
    if (idle) return idle;
    if (this.#source.recording?.isComplete(this.thread)) return {};
    throw new Failure('unreachable', { passing: true });
  }

  #rest(waiting: boolean): void {
    if (this.#again) return void this.#follow();
    this.stop();
    if (waiting && !this.#source.recording) {
      const { timing } = this.#source;
      // The gateway's clock may be a little behind, so an expiry that has only just passed still counts.
      const waits = this.thread.runs
        .flatMap(openApprovals)
        .map(({ approver, expiresAt = Infinity }) =>
          approver ? timing.staffPoll : expiresAt - Date.now() + 500,
        )
        .filter((left) => left > -5000);
      this.#lookAgain(Math.max(Math.min(...waits), 500));
    }
    this.#show('idle');
  }

  #giveUp(failure: Failure): void {
    this.stop();
    if (failure.details.passing && !this.#source.recording) this.#lookAgain(Infinity);
    const known = this.connection === 'offline' && failure.details.passing;
    this.#show('offline');
    if (!known) this.#source.onGiveUp(failure);
  }

  #lookAgain(withinMs: number): void {
    // A hidden tab is woken when it is shown.
    const look = (): void => {
      if (!document.hidden) this.wake();
    };
    this.#poll = setTimeout(look, Math.min(withinMs, this.#source.timing.poll));
  }

  #show(connection: Connection): void {
    if (connection === this.connection) return;
    this.connection = connection;
    this.#source.onChange([]);
  }
}
