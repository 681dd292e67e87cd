import type { AgentList, Intent, RunEvent } from '@agent-run/protocol';
import type { ThreadDirectory } from '../context.ts';
import { Conversation, type Choice, type ConversationHost } from './conversation.ts';
import { visitor } from './credentials.ts';
import { asFailure, Failure, loaded } from './failure.ts';
import { Gateway, type GatewaySettings } from './gateway.ts';
import type { PageTools } from './page-tools.ts';
import type { Driver, DriverListener, DriverState, DriverError } from './driver.ts';
import { defaultTiming, type Timing } from './timing.ts';

export interface SessionSettings extends GatewaySettings {
  gateway: string;
  agent: string;
  thread?: string;
  tools?: PageTools;
  pageData?: ConversationHost['pageData'];
}

const onDemand = () => loaded(import('./on-demand.ts'));

/** One agent on one gateway, for whoever is using the page: which thread is open, and what is wrong. */
export class Session implements Driver {
  readonly #gateway: Gateway;
  readonly #listener: DriverListener;
  readonly #host: ConversationHost;
  #settings: SessionSettings;
  #conversation: Conversation;
  /** Those that were left with commands on their way, which no other user's token may carry. */
  #left: Conversation[] = [];
  #directory: ThreadDirectory;
  #error?: DriverError;
  #agent?: AgentList['agents'][number];
  #greeted = false;
  #page?: AbortController;
  #tabs?: BroadcastChannel;

  constructor(settings: SessionSettings, listener: DriverListener, timing: Timing = defaultTiming) {
    this.#settings = settings;
    this.#listener = listener;
    this.#gateway = new Gateway(
      settings.gateway,
      timing,
      () => this.#settings,
      (before) => this.#changeUser(before),
    );
    this.#host = {
      gateway: this.#gateway,
      agent: settings.agent,
      pageData: () => this.#settings.pageData?.(),
      onChange: (from, events) => {
        if (from !== this.#conversation) return;
        if (this.#isOver(events)) this.#error = undefined;
        listener.onChange(events);
        this.#runPageTools();
      },
      onFailure: (from, failure, intent) => this.#fail(from, { failure, intent }),
    };
    this.#conversation = new Conversation(this.#host, this.#pageChoice());
    this.#directory = this.#createDirectory();
  }

  state(): DriverState {
    const conversation = this.#conversation;
    const { feed, outbox, pending, earlier, loading, resending, exists, id, kept } = conversation;
    return {
      thread: feed.thread,
      connection: resending ? 'reconnecting' : feed.connection,
      pending,
      earlier,
      loading,
      error: this.#error,
      agent: this.#agent,
      controls: {
        draft: () => outbox.draft,
        keepDraft: (text) => {
          // Typing takes longer than becoming a visitor, so the first message need not wait for it.
          if (text && !outbox.draft && !this.#error) this.#gateway.credentials.token().catch(() => {});
          outbox.draft = text;
        },
        kept,
        threadId: exists ? id : undefined,
        open: (other = '') => {
          if (!other || other !== id) this.#open({ id: other });
        },
        threads: this.#directory,
        attachments: this.#agent?.attachments,
        bridge: this.#agent?.bridge,
        helpOnly: this.#agent?.helpOnly,
        get: async (path, signal) => (await onDemand()).get(this.#gateway, path, signal),
        audit: async (cursor) => (await onDemand()).audit(this.#gateway, conversation, cursor),
        upload: async (file, signal) => (await onDemand()).upload(this.#gateway, file, signal),
      },
    };
  }

  /** Takes new settings for the same gateway and agent. Those that are as before start nothing. */
  configure(settings: SessionSettings): void {
    const before = this.#settings;
    this.#settings = settings;
    this.#runPageTools();
    if ((['token', 'tokenUrl', 'getToken'] as const).some((key) => settings[key] !== before[key])) {
      // A framework may pass a new function on each render, so that alone is no reason to connect again.
      const stuck = this.#error && !this.#error.intent && !(settings.getToken && before.getToken);
      this.#gateway.credentials.recheck();
      if (stuck) this.#resume();
    }
    if (settings.thread !== before.thread && settings.thread !== this.#conversation.id) {
      this.#open(settings.thread ? this.#pageChoice() : { id: '' });
    }
  }

  connect(): void {
    if (this.#page) return;
    const { signal } = (this.#page = new AbortController());
    const wake = (): void => {
      if (document.hidden) return;
      // Someone else may have signed in meanwhile, in another tab.
      this.#gateway.credentials.recheck();
      if (this.#error?.failure.details.passing && !this.#error.intent) this.#resume();
      else this.#conversation.watch();
    };
    document.addEventListener('visibilitychange', wake, { signal });
    addEventListener('online', wake, { signal });
    this.#tabs = new BroadcastChannel(`agent-run ${this.#gateway.url}`);
    this.#tabs.addEventListener('message', ({ data }) => {
      if (data === this.#conversation.id) this.#conversation.refresh();
    });
    this.#start();
  }

  disconnect(): void {
    this.#page?.abort();
    this.#tabs?.close();
    this.#page = this.#tabs = undefined;
    this.#conversation.unwatch();
  }

  close(): void {
    this.disconnect();
    this.#closeAll();
  }

  async command(intent: Intent): Promise<{ seq: number }> {
    const conversation = this.#conversation;
    if (this.#error?.intent || conversation.feed.connection !== 'offline') this.#error = undefined;
    const accepted = await conversation.command(intent);
    this.#tellTabs(conversation.id);
    return accepted;
  }

  /** Resolves when it is known whose a command would be, if the user may have changed. */
  identified(): Promise<unknown> | undefined {
    return this.#gateway.credentials.verifying();
  }

  /** Says that a message from an earlier page is back in the composer. */
  reportUndelivered(): void {
    if (!this.#error) this.#report({ failure: new Failure('not_delivered') });
  }

  loadEarlier(): void {
    const conversation = this.#conversation;
    onDemand()
      .then(({ loadEarlier }) => loadEarlier(this.#gateway, conversation))
      .catch((error: unknown) => this.#fail(conversation, { failure: asFailure(error) }));
  }

  reconnect(): void {
    this.#gateway.credentials.recheck();
    this.#resume();
  }

  dismiss(): void {
    this.#error = undefined;
    this.#listener.onChange([]);
  }

  #runPageTools(): void {
    const { tools } = this.#settings;
    // The widget has one such tool of its own.
    if (tools || this.#conversation.feed.thread.runs.at(-1)?.steps.some((step) => step.clientCall))
      onDemand().then(
        ({ runPageTools }) => runPageTools(this.#gateway, this.#conversation, tools),
        () => {},
      );
  }

  /** The connection is back, or a message that seemed lost has arrived after all. */
  #isOver(events: RunEvent[]): boolean {
    if (!this.#error?.failure.details.passing) return false;
    const { intent } = this.#error;
    return intent
      ? events.some((event) => 'message' in event && event.message === intent.id)
      : this.#conversation.feed.connection === 'live';
  }

  #resume(): void {
    this.#greeted = false;
    this.dismiss();
    this.#start(true);
  }

  #start(afresh = false): void {
    if (!this.#page) return;
    this.#conversation.watch(afresh);
    if (!this.#greeted) void this.#greet();
  }

  /** Finds the agent's title, and shows a mistake in the page's setup before anyone types. */
  async #greet(): Promise<void> {
    this.#greeted = true;
    const directory = this.#directory;
    const { agent, thread } = this.#settings;
    try {
      if (!agent && !thread) throw new Failure('agent_missing');
      const { agents } = await this.#gateway.agents();
      const found = agents.find(({ id }) => id === agent);
      if (agent && !found) {
        throw new Failure(
          (await this.#gateway.credentials.signedIn()) ? 'unknown_agent' : 'agent_unavailable',
          { known: agents.map(({ id }) => id) },
        );
      }
      this.#agent = found;
      this.#listener.onChange([]);
    } catch (error) {
      const overtaken = directory !== this.#directory || this.#conversation.pending.length > 0;
      if (!overtaken && !this.#error) this.#report({ failure: asFailure(error) });
    }
  }

  #pageChoice(): Choice {
    return { id: this.#settings.thread || undefined, fromPage: !!this.#settings.thread };
  }

  #open(choice: Choice, draft = ''): void {
    this.#conversation.unwatch();
    this.#left = [...this.#left, this.#conversation].filter(({ pending }) => pending.length > 0);
    this.#conversation = new Conversation(this.#host, choice);
    this.#conversation.outbox.draft = draft;
    if (this.#error) this.#greeted = false;
    this.dismiss();
    this.#start();
  }

  #closeAll(): void {
    for (const conversation of [...this.#left, this.#conversation]) conversation.close();
  }

  #changeUser(before: string): void {
    this.#closeAll();
    this.#directory = this.#createDirectory();
    this.#greeted = false;
    // A page may hand over its token late, when its user has begun to type.
    const { outbox } = this.#conversation;
    const draft = before === visitor ? outbox.draft : '';
    if (draft) outbox.draft = '';
    this.#open(this.#pageChoice(), draft);
  }

  #fail(from: Conversation, error: DriverError): void {
    const { failure, intent } = error;
    const current = from === this.#conversation;
    if (!current && !intent) return;
    const gone = failure.code === 'thread_not_found' && (!intent || from.exists || intent.type === 'send');
    if (current && gone) this.#open({ id: '' }, from.forget());
    else if (!current && intent?.type === 'send' && (gone || !intent.edit))
      this.#conversation.outbox.putBack(from.outbox.clear());
    // What went wrong with a command says more than the lost connection behind it.
    if (intent || gone || !this.#error?.intent || from.feed.connection === 'offline') this.#report(error);
  }

  #report(error: DriverError): void {
    const repeated = !error.intent && this.#error?.failure.code === error.failure.code;
    this.#error = error;
    this.#listener.onChange([]);
    if (!repeated) this.#listener.onError(error);
  }

  #tellTabs(thread: string): void {
    this.#tabs?.postMessage(thread);
  }

  #createDirectory(): ThreadDirectory {
    const gateway = this.#gateway;
    const { agent } = this.#settings;
    return {
      list: async (query) => (await onDemand()).list(gateway, agent, query),
      rename: async (id, title) => (await onDemand()).rename(gateway, id, title),
      erase: async (id) => {
        const open = id === this.#conversation.id ? this.#conversation : undefined;
        try {
          await (await onDemand()).erase(gateway, agent, id, open);
        } catch (error) {
          this.#start();
          throw error;
        }
        if (open === this.#conversation) this.#open({ id: '' });
        this.#tellTabs(id);
      },
    };
  }
}
