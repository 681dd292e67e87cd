import type { HandoverList, Inbox, InboxItem, Staff } from '@agent-run/protocol';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Api } from './api.ts';

export interface WaitingState {
  /** Absent until the first reply. */
  items?: InboxItem[];
  /** Newer ones wait behind these, and move up as these are decided. */
  more?: boolean;
  /** How many are open. Absent for someone who gets none. */
  handovers?: number;
  error?: unknown;
  refresh: () => void;
}

const everyMs = 2000;
const shownAtOnce = 50;

/** Keeps asking what waits for this person, while the tab is in view. */
export class Waiting implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  readonly #api: Api;
  #asking?: AbortController;
  #staff?: Staff;
  #timer?: ReturnType<typeof setTimeout>;
  state: WaitingState = { refresh: () => this.#staff && this.start(this.#staff) };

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

  start(staff: Staff): void {
    this.#halt();
    this.#staff = staff;
    this.#asking = new AbortController();
    void this.#ask(staff, this.#asking.signal);
  }

  /** Also forgets the list, which the next person in this tab may not see. */
  stop(): void {
    this.#halt();
    this.#staff = undefined;
    this.state = { refresh: this.state.refresh };
  }

  #halt(): void {
    this.#asking?.abort();
    clearTimeout(this.#timer);
  }

  async #ask({ roles, approverRoles }: Staff, halted: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([halted, AbortSignal.timeout(30_000)]);
    const questions =
      roles.some((role) => role === 'operator' || role === 'editor') &&
      this.#api.json<HandoverList>('admin/handovers', { query: { limit: 1 }, signal }).then(
        ({ open }) => ({ handovers: open }),
        // Their list says what is wrong.
        () => {},
      );
    const calls =
      approverRoles.length > 0 &&
      this.#api.json<Inbox>('admin/approvals', { query: { limit: shownAtOnce }, signal }).then(
        ({ approvals, next }) => ({ items: approvals, more: !!next, error: undefined }),
        (error: unknown) => ({ error }),
      );
    const [ofCalls, ofQuestions] = [await calls, await questions];
    if (halted.aborted) return;
    this.state = { ...this.state, ...ofCalls, ...ofQuestions };
    this.#host.requestUpdate();
    if (!document.hidden) this.#timer = setTimeout(this.state.refresh, everyMs);
  }
}
