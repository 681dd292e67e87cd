import type { ThreadSummary } from '@agent-run/protocol';
import type { ThreadDirectory } from '../../context.ts';
import { loadExplanations } from '../../client/explain.ts';

/** The pages of one user's threads that have been loaded for a search. */
export class Listing {
  readonly directory: ThreadDirectory;
  /** Absent until the first page has come. */
  threads?: ThreadSummary[];
  query = '';
  next?: string;
  error?: unknown;
  readonly #onChange: () => void;
  #latest = 0;

  constructor(directory: ThreadDirectory, onChange: () => void) {
    this.directory = directory;
    this.#onChange = onChange;
  }

  search(query: string): Promise<void> {
    return this.#load(query);
  }

  /** As many as were on show, so that the list does not jump. */
  refresh(): Promise<void> {
    return this.#load(this.query, this.threads?.length);
  }

  more(): Promise<void> {
    return this.#load(this.query, 0, this.threads, this.next);
  }

  rename(id: string, title: string): Promise<boolean> {
    return this.#try(async () => {
      await this.directory.rename(id, title);
      this.threads = this.threads?.map((thread) => (thread.id === id ? { ...thread, title } : thread));
    });
  }

  erase(id: string): Promise<boolean> {
    return this.#try(async () => {
      await this.directory.erase(id);
      this.threads = this.threads?.filter((thread) => thread.id !== id);
    });
  }

  async #load(query: string, atLeast = 0, kept: ThreadSummary[] = [], from?: string): Promise<void> {
    const turn = ++this.#latest;
    this.query = query;
    await this.#try(async () => {
      // A thread that moves while pages are read may be on two of them.
      const found = new Map(kept.map((thread) => [thread.id, thread]));
      let cursor = from;
      do {
        const page = await this.directory.list({ q: query || undefined, cursor });
        if (turn !== this.#latest) return;
        for (const thread of page.threads) found.set(thread.id, thread);
        cursor = page.next;
      } while (cursor && found.size < atLeast);
      this.threads = [...found.values()];
      this.next = cursor;
    });
  }

  async #try(work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      this.error = undefined;
    } catch (error) {
      await loadExplanations();
      this.error = error;
    }
    this.#onChange();
    return !this.error;
  }
}
