import type { Inbox, InboxItem } from '@agent-run/protocol';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Api } from './api.ts';

export interface WaitingState {
  /** Absent until the first reply. */
  items?: InboxItem[];
  /** Newer ones wait behind these, and move up as these are decided. */
  more?: boolean;
  error?: unknown;
  refresh: () => void;
}

const everyMs = 2000;
const shownAtOnce = 50;

/** Keeps asking which approvals wait for this person, while the tab is in view. */
export class Waiting implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  readonly #api: Api;
  #asking?: AbortController;
  #timer?: ReturnType<typeof setTimeout>;
  state: WaitingState = { refresh: () => this.#asking && this.start() };

  constructor(host: ReactiveControllerHost, api: Api) {
    this.#host = host;
    this.#api = api;
    host.addController(this);
  }

  hostConnected(): void {
    document.addEventListener('visibilitychange', this.state.refresh);
  }

  hostDisconnected(): void {
    document.removeEventListener('visibilitychange', this.state.refresh);
    this.stop();
  }

  start(): void {
    this.#halt();
    this.#asking = new AbortController();
    void this.#ask(this.#asking.signal);
  }

  /** Also forgets the list, which the next person in this tab may not see. */
  stop(): void {
    this.#halt();
    this.#asking = undefined;
    this.state = { refresh: this.state.refresh };
  }

  #halt(): void {
    this.#asking?.abort();
    clearTimeout(this.#timer);
  }

  async #ask(halted: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([halted, AbortSignal.timeout(30_000)]);
    const news = await this.#api
      .json<Inbox>('admin/approvals', { query: { limit: shownAtOnce }, signal })
      .then(
        ({ approvals, next }) => ({ items: approvals, more: !!next, error: undefined }),
        (error: unknown) => ({ error }),
      );
    if (halted.aborted) return;
    this.state = { ...this.state, ...news };
    this.#host.requestUpdate();
    if (!document.hidden) this.#timer = setTimeout(this.state.refresh, everyMs);
  }
}
