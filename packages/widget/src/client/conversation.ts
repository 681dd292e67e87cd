import {
  threadIdPattern,
  type Command,
  type CommandOf,
  type Intent,
  type RunEvent,
  type ThreadSnapshot,
} from '@agent-run/protocol';
import { asFailure, Failure } from './failure.ts';
import { Feed, type Stream } from './feed.ts';
import type { Gateway } from './gateway.ts';
import { SavedState } from './saved-state.ts';
import { randomId } from './random-id.ts';
import type { Store } from './storage.ts';
import { sleep } from './timing.ts';
import { Outbox } from './outbox.ts';

/** What the page adds to a message. */
export type PageData = Pick<CommandOf<'send'>, 'context' | 'page' | 'tools' | 'locale'>;

export interface ConversationHost {
  gateway: Gateway;
  agent: string;
  pageData(): Promise<PageData> | undefined;
  onChange(from: Conversation, events: RunEvent[]): void;
  onFailure(from: Conversation, failure: Failure, command?: Command): void;
}

/** An id that the page gave may be that of a thread yet to be made. With no id at all, the one used last. */
export type Choice = { id?: string; fromPage?: boolean };

interface Outgoing {
  command: Command;
  /** Of its first event, once the gateway has accepted it. */
  seq?: number;
}

/** These would do something else in a newer run than the one the person was looking at. */
const isBoundToRun = (command: Command): boolean =>
  command.type === 'undo' ? !command.step : /^(review|retry|skip|accept|feedback)$/.test(command.type);

/** One user's view of one thread: its state, the commands on their way, and the draft. */
export class Conversation {
  readonly feed: Feed;
  readonly outbox = new Outbox();
  id = '';
  /** The gateway has this thread. */
  exists = false;
  earlier = false;
  /** What the thread holds is not known yet. */
  loading: boolean;
  /** A command is being sent again. */
  resending = false;
  readonly #host: ConversationHost;
  readonly #choice: Choice;
  readonly #life = new AbortController();
  #saved?: SavedState;
  #opened?: Promise<void>;
  #outgoing: Outgoing[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  /** The last message that the gateway may have. Under its id, it takes only the very same one again. */
  #last?: CommandOf<'send'>;
  #watched = false;

  constructor(host: ConversationHost, choice: Choice) {
    this.#host = host;
    this.#choice = choice;
    this.loading = choice.id !== '';
    this.feed = new Feed({
      timing: host.gateway.timing,
      open: (after, signal) => host.gateway.events(this.id, after, signal),
      onChange: (events) => this.#changed(events),
      onGiveUp: (failure) => {
        this.#outgoing = this.#outgoing.filter(({ seq }) => seq === undefined);
        host.onFailure(this, failure);
      },
    });
  }

  get pending(): Command[] {
    return this.#outgoing.map(({ command }) => command);
  }

  get kept(): Store | undefined {
    return this.#saved?.kept;
  }

  /** Catches up, and follows the thread until `unwatch`. */
  watch(afresh = false): void {
    this.#watched = true;
    if (this.exists) return afresh ? this.feed.restart() : this.feed.wake();
    this.#persist(() => this.#open()).catch((error: unknown) => {
      this.loading = false;
      if (!this.#life.signal.aborted) this.#host.onFailure(this, asFailure(error));
    });
  }

  /** Someone else has sent this thread a command, which may have been its first. */
  refresh(): void {
    if (!this.exists && this.#outgoing.length === 0) this.#opened = undefined;
    this.watch();
  }

  /** Commands that are on their way still go. */
  unwatch(): void {
    this.#watched = false;
    this.feed.stop();
  }

  close(): void {
    this.unwatch();
    this.#life.abort();
  }

  /** Leaves no trace of the thread in this browser, and gives the text that was not sent. */
  forget(): string {
    this.close();
    if (this.#saved?.thread === this.id) this.#saved.thread = '';
    this.kept?.set(this.id);
    return this.outbox.clear();
  }

  /** Puts a page of runs before those that it has. */
  prepend({ runs, earlier }: ThreadSnapshot): void {
    this.feed.thread = { ...this.feed.thread, runs: [...runs, ...this.feed.thread.runs] };
    this.earlier = earlier;
    this.#changed();
  }

  /** Commands go in order, each under one id however often it is sent. */
  command(intent: Intent & { id?: string }): Promise<{ seq: number }> {
    const command: Command = { ...intent, id: intent.id ?? randomId() };
    if (command.type === 'send') {
      command.id = this.outbox.send({ ...command, id: intent.id });
      command.agent ??= this.#host.agent || undefined;
    } else if (isBoundToRun(command) && this.#outgoing.length === 0) {
      command.run ??= this.feed.thread.runs.at(-1)?.id;
    }
    const outgoing = { command };
    this.#outgoing.push(outgoing);
    this.#changed();
    const since = Date.now();
    const delivered = this.#queue.then(() => this.#deliver(outgoing, since));
    this.#queue = delivered.catch(() => {});
    return delivered;
  }

  async #deliver(outgoing: Outgoing, since: number): Promise<{ seq: number }> {
    const { command } = outgoing;
    let stream: Stream;
    try {
      if (command.type === 'send') {
        const data = this.#last?.id === command.id ? this.#last : await this.#host.pageData();
        command.context ??= data?.context;
        command.page ??= data?.page;
        command.tools ??= data?.tools;
        command.locale ??= data?.locale;
        this.#last = command;
      }
      stream = await this.#persist(async () => {
        await this.#open();
        if (!this.exists && command.type === 'send' && !command.agent) throw new Failure('agent_missing');
        // Noted before the request, so that a reload in the middle of it finds the thread.
        if (!this.exists) this.#remember(this.id);
        return this.#host.gateway.command(this.id, command, this.feed.thread.seq, this.#life.signal);
      }, since);
    } catch (error) {
      if (this.#life.signal.aborted) throw new Failure('cancelled');
      if (outgoing.seq !== undefined) return { seq: outgoing.seq };
      this.#outgoing = this.#outgoing.filter((other) => other !== outgoing);
      this.outbox.fail(command.id);
      if (!asFailure(error).details.passing) this.#last = undefined;
      if (!this.exists && this.#saved?.thread === this.id) this.#remember('');
      this.#host.onFailure(this, asFailure(error), command);
      // A refusal often means that this view is behind.
      if (this.exists && this.#watched) this.feed.wake();
      throw error;
    }
    this.exists = true;
    outgoing.seq = Number(stream.reply.headers.get('agent-run-seq'));
    if (this.#watched) this.feed.restart(stream);
    else stream.reply.close();
    this.#changed();
    return { seq: outgoing.seq };
  }

  /** Tries again while the fault may pass. */
  async #persist<Result>(attempt: () => Promise<Result>, since = Date.now()): Promise<Result> {
    const { resend, giveUpAfter } = this.#host.gateway.timing;
    const { signal } = this.#life;
    try {
      for (const delay of resend) {
        try {
          return await attempt();
        } catch (error) {
          if (signal.aborted || !asFailure(error).details.passing || Date.now() - since > giveUpAfter)
            throw error;
        }
        this.resending = true;
        this.#changed();
        await sleep(delay, signal);
      }
      return await attempt();
    } finally {
      if (this.resending) {
        this.resending = false;
        this.#changed();
      }
    }
  }

  #open(): Promise<void> {
    return (this.#opened ??= this.#load().catch((error: unknown) => {
      this.#opened = undefined;
      throw error;
    }));
  }

  async #load(): Promise<void> {
    const { gateway, agent } = this.#host;
    const { id: chosen, fromPage } = this.#choice;
    if (chosen && !threadIdPattern.test(chosen)) throw new Failure('thread_invalid');
    const user = await gateway.credentials.user();
    this.#life.signal.throwIfAborted();
    const saved = (this.#saved ??= new SavedState(gateway.url, agent, user));
    const known = this.id || (chosen ?? saved.thread);
    this.id = known || randomId();
    this.outbox.resume(saved, known);
    this.#changed();

    const snapshot =
      known && (await gateway.credentials.isKnown())
        ? await gateway.snapshot(known, this.#life.signal).catch((error: Failure) => {
            if (error.code !== 'thread_not_found') throw error;
          })
        : undefined;
    this.loading = false;
    if (snapshot) {
      this.exists = true;
      this.earlier = snapshot.earlier;
      this.feed.thread = { seq: snapshot.seq, runs: snapshot.runs };
    }
    this.#changed();

    const stranded = this.outbox.unconfirmed.filter(({ id }) => !this.pending.some((sent) => sent.id === id));
    const expected = saved.thread === known || (chosen && !fromPage);
    if (known && !snapshot && expected && stranded.length === 0) throw new Failure('thread_not_found');
    for (const { id } of stranded.toReversed()) this.outbox.fail(id);
    if (snapshot || stranded.length > 0 || !known) this.#remember(snapshot ? known : '');
    if (stranded.length > 0) this.#host.onFailure(this, new Failure('not_delivered'));
    if (snapshot && this.#watched) this.feed.wake();
  }

  /** Notes which thread a reload opens. Empty for a new one. */
  #remember(id: string): void {
    if (!this.#saved) return;
    // A new, empty tab must not make the browser forget what another tab has just begun.
    if (this.#watched && (id || this.id === this.#saved.thread || this.#choice.id === ''))
      this.#saved.thread = id;
    this.outbox.keepIn(this.#saved, this.#choice.fromPage ? this.id : id);
  }

  #changed(events: RunEvent[] = []): void {
    const { thread } = this.feed;
    // A message may show on the open stream before its own reply comes.
    for (const outgoing of this.#outgoing) {
      outgoing.seq ??= events.find(
        (event) => 'message' in event && event.message === outgoing.command.id,
      )?.seq;
    }
    this.#outgoing = this.#outgoing.filter(({ seq = Infinity }) => seq > thread.seq);
    if (this.exists) this.outbox.settle(thread);
    this.#host.onChange(this, events);
  }
}
