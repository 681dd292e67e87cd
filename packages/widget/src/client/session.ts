import type { AgentList, Intent, RunEvent } from '@agent-run/protocol';
import type { ThreadDirectory } from '../context.ts';
import { Conversation, type Choice, type ConversationHost } from './conversation.ts';
import { visitor } from './credentials.ts';
import { asFailure, Failure, loaded } from './failure.ts';
import { Gateway, type GatewaySettings } from './gateway.ts';
import type { PageTools } from './lending.ts';
import type { Source, SourceListener, SourceState, Trouble } from './source.ts';
import { defaultTiming, type Timing } from './timing.ts';

export interface SessionSettings extends GatewaySettings {
  gateway: string;
  agent: string;
  thread?: string;
  tools?: PageTools;
  surroundings?: ConversationHost['surroundings'];
}

const errands = () => loaded(import('./errands.ts'));

/** One agent on one gateway, for whoever is using the page: which thread is open, and what is wrong. */
export class Session implements Source {
  readonly #gateway: Gateway;
  readonly #listener: SourceListener;
  readonly #host: ConversationHost;
  #settings: SessionSettings;
  #conversation: Conversation;
  /** Those that were left with commands on their way, which no other user's token may carry. */
  #left: Conversation[] = [];
  #directory: ThreadDirectory;
  #trouble?: Trouble;
  #agent?: AgentList['agents'][number];
  #greeted = false;
  #page?: AbortController;
  #tabs?: BroadcastChannel;

  constructor(settings: SessionSettings, listener: SourceListener, timing: Timing = defaultTiming) {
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
      surroundings: () => this.#settings.surroundings?.(),
      onChange: (from, events) => {
        if (from !== this.#conversation) return;
        if (this.#isOver(events)) this.#trouble = undefined;
        listener.onChange(events);
        this.#lend();
      },
      onFailure: (from, failure, intent) => this.#fail(from, { failure, intent }),
    };
    this.#conversation = new Conversation(this.#host, this.#pageChoice());
    this.#directory = this.#createDirectory();
  }

  state(): SourceState {
    const conversation = this.#conversation;
    const { feed, writing, pending, earlier, loading, resending, exists, id } = conversation;
    return {
      thread: feed.thread,
      connection: resending ? 'reconnecting' : feed.connection,
      pending,
      earlier,
      loading,
      trouble: this.#trouble,
      title: this.#agent?.title,
      controls: {
        draft: () => writing.draft,
        keepDraft: (text) => {
          // Typing takes longer than becoming a visitor, so the first message need not wait for it.
          if (text && !writing.draft && !this.#trouble) this.#gateway.credentials.token().catch(() => {});
          writing.draft = text;
        },
        threadId: exists ? id : undefined,
        open: (other = '') => {
          if (!other || other !== id) this.#open({ id: other });
        },
        threads: this.#directory,
        attachments: this.#agent?.attachments,
        bridge: this.#agent?.bridge,
        get: async (path, signal) => (await errands()).get(this.#gateway, path, signal),
        audit: async (cursor) => (await errands()).audit(this.#gateway, conversation, cursor),
        upload: async (file, signal) => (await errands()).upload(this.#gateway, file, signal),
      },
    };
  }

  /** Takes new settings for the same gateway and agent. Those that are as before start nothing. */
  configure(settings: SessionSettings): void {
    const before = this.#settings;
    this.#settings = settings;
    this.#lend();
    if ((['token', 'tokenUrl', 'getToken'] as const).some((key) => settings[key] !== before[key])) {
      // A framework may pass a new function on each render, so that alone is no reason to connect again.
      const stuck = this.#trouble && !this.#trouble.intent && !(settings.getToken && before.getToken);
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
      if (this.#trouble?.failure.details.passing && !this.#trouble.intent) this.#resume();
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
    if (this.#trouble?.intent || conversation.feed.connection !== 'offline') this.#trouble = undefined;
    const accepted = await conversation.command(intent);
    this.#tellTabs(conversation.id);
    return accepted;
  }

  /** Resolves when it is known whose a command would be, if that is in doubt. */
  identified(): Promise<unknown> | undefined {
    return this.#gateway.credentials.doubt();
  }

  loadEarlier(): void {
    void this.#conversation.loadEarlier();
  }

  reconnect(): void {
    this.#gateway.credentials.recheck();
    this.#resume();
  }

  dismiss(): void {
    this.#trouble = undefined;
    this.#listener.onChange([]);
  }

  #lend(): void {
    const { tools } = this.#settings;
    if (tools)
      errands().then(
        ({ lend }) => lend(this.#gateway, this.#conversation, tools),
        () => {},
      );
  }

  /** The connection is back, or a message that seemed lost has arrived after all. */
  #isOver(events: RunEvent[]): boolean {
    if (!this.#trouble?.failure.details.passing) return false;
    const { intent } = this.#trouble;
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
      if (!overtaken && !this.#trouble) this.#report({ failure: asFailure(error) });
    }
  }

  #pageChoice(): Choice {
    return { id: this.#settings.thread || undefined, fromPage: !!this.#settings.thread };
  }

  #open(choice: Choice, draft = ''): void {
    this.#conversation.unwatch();
    this.#left = [...this.#left, this.#conversation].filter(({ pending }) => pending.length > 0);
    this.#conversation = new Conversation(this.#host, choice);
    this.#conversation.writing.draft = draft;
    if (this.#trouble) this.#greeted = false;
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
    const { writing } = this.#conversation;
    const draft = before === visitor ? writing.draft : '';
    if (draft) writing.draft = '';
    this.#open(this.#pageChoice(), draft);
  }

  #fail(from: Conversation, trouble: Trouble): void {
    const { failure, intent } = trouble;
    const current = from === this.#conversation;
    if (!current && !intent) return;
    const gone = failure.code === 'thread_not_found' && (!intent || from.exists || intent.type === 'send');
    if (current && gone) this.#open({ id: '' }, from.forget());
    else if (!current && intent?.type === 'send') this.#conversation.writing.putBack(from.writing.clear());
    // What went wrong with a command says more than the lost connection behind it.
    if (intent || gone || !this.#trouble?.intent || from.feed.connection === 'offline') this.#report(trouble);
  }

  #report(trouble: Trouble): void {
    const repeated = !trouble.intent && this.#trouble?.failure.code === trouble.failure.code;
    this.#trouble = trouble;
    this.#listener.onChange([]);
    if (!repeated) this.#listener.onTrouble(trouble);
  }

  #tellTabs(thread: string): void {
    this.#tabs?.postMessage(thread);
  }

  #createDirectory(): ThreadDirectory {
    const gateway = this.#gateway;
    const { agent } = this.#settings;
    return {
      list: async (query) => (await errands()).list(gateway, agent, query),
      rename: async (id, title) => (await errands()).rename(gateway, id, title),
      erase: async (id) => {
        const open = id === this.#conversation.id ? this.#conversation : undefined;
        try {
          await (await errands()).erase(gateway, agent, id, open);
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
