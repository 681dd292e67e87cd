import type { Update } from '../store/database.ts';

/** Called with no update when the store has changed in a way that the listener must read for itself. */
export type Listener = (update?: Update) => void;

/** Tells this process's readers of a thread that its log has grown. */
export class PubSub {
  readonly #listeners = new Map<string, Set<Listener>>();

  subscribe(thread: string, listener: Listener): () => void {
    const listeners = this.#listeners.get(thread) ?? new Set();
    this.#listeners.set(thread, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(thread);
    };
  }

  publish(thread: string, update?: Update): void {
    for (const listener of this.#listeners.get(thread) ?? []) listener(update);
  }

  publishAll(): void {
    for (const thread of this.#listeners.keys()) this.publish(thread);
  }
}
