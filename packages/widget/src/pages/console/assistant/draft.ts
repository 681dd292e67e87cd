import {
  changesBetween,
  isSamePart,
  partsOf,
  withChanges,
  type Content,
  type ContentChange,
  type ContentPart,
  type Editing,
  type Staff,
} from '@agent-run/protocol';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { asFailure, type Failure } from '../../../client/failure.ts';
import { createStore, type Store } from '../../../client/storage.ts';
import type { Api } from '../api.ts';
import { lackOf } from './lacks.ts';

/** Typing that the gateway does not have yet. */
interface Unsaved extends ContentChange {
  /** The last value that was sent. If its reply was lost, the draft holds it, and that is no one else's change. */
  sent?: { to?: unknown };
  refusal?: string;
}

const pauseMs = 600;
const pollMs = 5000;

/** One agent's shared draft, with this editor's typing on top. It saves as they type, and follows other editors. */
export class Draft implements ReactiveController {
  readonly api: Api;
  readonly agent: string;
  /** Absent until the first reply. */
  editing?: Editing;
  /** Why the gateway was last not reached. */
  error?: Failure;

  readonly #host: ReactiveControllerHost;
  readonly #store: Store;
  readonly #unsaved: Map<ContentPart, Unsaved>;
  #queue: Promise<unknown> = Promise.resolve();
  #timer?: ReturnType<typeof setTimeout>;
  #following = false;

  constructor(host: ReactiveControllerHost, api: Api, { site, user }: Staff, agent: string) {
    this.#host = host;
    this.api = api;
    this.agent = agent;
    // Not the tab's own storage: after a session has ended, a site's link opens a new tab.
    this.#store = createStore('localStorage', ['console', location.pathname, site, user, agent]);
    this.#unsaved = new Map(Object.values(this.#stored).map((change) => [change.part, change]));
    host.addController(this);
  }

  hostConnected(): void {
    this.#following = true;
    this.#later(0);
  }

  hostDisconnected(): void {
    this.#following = false;
    clearTimeout(this.#timer);
  }

  path(rest: string): string {
    return `admin/agents/${encodeURIComponent(this.agent)}/${rest}`;
  }

  /** Only for views, which are not drawn before the first reply. */
  get state(): Editing {
    return this.editing as Editing;
  }

  get content(): Content {
    return withChanges(this.state.draft, this.#unsaved.values());
  }

  get unpublished(): ContentChange[] {
    return changesBetween(this.state.live, this.content);
  }

  /** Parts that someone else has changed under this editor's typing: `from` is theirs, and `to` this editor's. */
  get conflicts(): ContentChange[] {
    const parts = partsOf(this.state.draft);
    return [...this.#unsaved.values()]
      .filter(({ part, from }) => !isSamePart(parts.get(part), from))
      .map(({ part, to }) => ({ part, from: parts.get(part), to }));
  }

  get isSaved(): boolean {
    return this.#unsaved.size === 0;
  }

  /** Why that part, or any, cannot be saved as it is. */
  problem(part?: ContentPart): string | undefined {
    return [...this.#unsaved.values()]
      .filter((change) => !part || change.part === part)
      .map((change) => lackOf(change) ?? change.refusal)
      .find(Boolean);
  }

  set(part: ContentPart, to: unknown): void {
    const before = this.#unsaved.get(part) ?? { from: partsOf(this.state.draft).get(part) };
    this.#keep(part, { ...before, part, to, refusal: undefined });
    this.#later(pauseMs);
  }

  /** Ends a conflict, by saving `to` over what the other editor wrote. */
  resolve({ part, from }: ContentChange, to: unknown): void {
    this.#keep(part, { part, from, to });
    this.#later(0);
  }

  /** Saves what can be saved, and fetches what others have changed. Never rejects. */
  sync(): Promise<void> {
    return this.#inTurn(async () => {
      try {
        const query = { known: this.editing && String(this.editing.revision) };
        const response = await this.api.call(this.path('content'), { query });
        this.#take(response.status === 204 ? this.state : ((await response.json()) as Editing));
        for (const part of Array.from(this.#unsaved.keys())) await this.#save(part);
        this.error = undefined;
      } catch (error) {
        this.error = asFailure(error);
      }
      this.#host.requestUpdate();
    });
  }

  /** Refused, with `content_changed`, unless `revision` is still the latest. */
  act(
    action: 'publish' | 'discard' | 'restore',
    body: { revision: number; version?: number },
  ): Promise<void> {
    return this.#inTurn(async () => {
      this.#take(await this.api.json<Editing>(this.path(`content/${action}`), { method: 'POST', body }));
      if (action === 'discard') for (const part of this.#unsaved.keys()) this.#keep(part);
    });
  }

  /** One request at a time, so that no reply is older than the one before it. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #later(ms: number): void {
    clearTimeout(this.#timer);
    const timer = (this.#timer = setTimeout(async () => {
      if (!document.hidden || !this.editing || !this.isSaved) await this.sync();
      if (this.#following && this.#timer === timer) this.#later(pollMs);
    }, ms));
  }

  async #save(part: ContentPart): Promise<void> {
    const change = this.#unsaved.get(part);
    if (!change || this.problem(part) || this.conflicts.some((conflict) => conflict.part === part)) return;
    const { from, to } = change;
    this.#keep(part, { ...change, sent: { to } });
    try {
      const body = { changes: [{ part, from, to }] };
      this.#take(await this.api.json<Editing>(this.path('content'), { method: 'PATCH', body }));
    } catch (error) {
      const { details, message } = asFailure(error);
      if (details.status !== 400 && details.status !== 413) throw error;
      if (this.#unsaved.get(part)?.to === to) this.#keep(part, { ...change, refusal: message });
    }
  }

  #take(editing: Editing): void {
    this.editing = editing;
    const parts = partsOf(editing.draft);
    for (const change of this.#unsaved.values()) {
      const { part, to, sent } = change;
      const saved = parts.get(part);
      if (isSamePart(saved, to)) this.#keep(part);
      else if (sent && isSamePart(saved, sent.to)) this.#keep(part, { part, from: saved, to });
    }
    this.#host.requestUpdate();
  }

  get #stored(): Record<string, Unsaved> {
    return this.#store.get('unsaved') ?? {};
  }

  /** Touches only that part of what is stored, which the editor's other tabs share. */
  #keep(part: ContentPart, change?: Unsaved): void {
    if (change) this.#unsaved.set(part, change);
    else this.#unsaved.delete(part);
    const stored = { ...this.#stored, [part]: change };
    this.#store.set('unsaved', Object.values(stored).some(Boolean) ? stored : undefined);
    this.#host.requestUpdate();
  }
}
