import { createStore, type Store } from './storage.ts';

/** A message that has left the composer and has not reached the model yet. */
export interface Sent {
  id: string;
  text: string;
  /** It replaces the last message. Its editor keeps the text, so it never goes to the composer. */
  edit?: boolean;
  /** The gateway has it in a run's queue. */
  queued?: boolean;
}

/** What the browser remembers for one user of one agent on one gateway. */
export class SavedState {
  /** Unfinished edits and forms, by thread, and the attachments of the next message. They last as long as the tab. */
  readonly kept: Store;
  readonly #browser: Store;
  readonly #tab: Store;

  constructor(gateway: string, agent: string, user: string) {
    this.#browser = createStore('localStorage', [gateway, agent, user]);
    this.#tab = createStore('sessionStorage', [gateway, agent, user]);
    this.kept = createStore('sessionStorage', [gateway, agent, user, 'kept']);
  }

  /** A tab keeps its own thread across reloads, and a new tab opens the one used last. Empty for a new one. */
  get thread(): string {
    return this.#tab.get<string>('thread') || (this.#browser.get<string>('thread') ?? '');
  }

  set thread(id: string) {
    for (const store of [this.#tab, this.#browser]) store.set('thread', id || undefined);
  }

  draft(thread: string): string {
    return this.#browser.get<string>(`draft ${thread}`) ?? '';
  }

  keepDraft(thread: string, text: string): void {
    this.#browser.set(`draft ${thread}`, text || undefined);
  }

  sent(thread: string): Sent[] {
    return this.#tab.get<Sent[]>(`sent ${thread}`) ?? [];
  }

  keepSent(thread: string, messages: Sent[]): void {
    this.#tab.set(`sent ${thread}`, messages.length > 0 ? messages : undefined);
  }
}
