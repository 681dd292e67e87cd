import type { JSONValue } from '@ai-sdk/provider';
import type { HistoryMessage } from '../../../core/models/types.ts';
import type { Draft } from '../../../core/threads/draft.ts';
import type { Transcript } from '../types.ts';

/** An entry without an item removes its key. */
type Entry = [key: string, item?: JSONValue];

/** Its changes ride on the history's messages, so they are stored, kept and erased as those are. */
export class StoredTranscript implements Transcript<JSONValue> {
  readonly #items = new Map<string, JSONValue>();
  readonly #removed = new Set<string>();
  readonly #changed = new Set<string>();

  constructor(history: HistoryMessage[]) {
    for (const { providerOptions } of history) {
      for (const [key, item] of (providerOptions?.agentRun?.transcript ?? []) as Entry[]) {
        if (item === undefined) this.#items.delete(key);
        else this.#items.set(key, item);
      }
    }
  }

  get(key: string): JSONValue | undefined {
    return this.#items.get(key);
  }

  set(key: string, item: JSONValue): void {
    this.#items.set(key, item);
    this.#changed.add(key);
  }

  delete(key: string): void {
    this.#items.delete(key);
    this.#changed.delete(key);
    this.#removed.add(key);
  }

  entries(): [string, JSONValue][] {
    return [...this.#items];
  }

  /** Gives the change that stores what is new. `text` is for a model, should the agent be given one later. */
  save(text = ''): (draft: Draft) => void {
    const transcript = [
      ...Array.from(this.#removed, (key) => [key]),
      ...Array.from(this.#changed, (key) => [key, this.#items.get(key) ?? null]),
    ];
    this.#removed.clear();
    this.#changed.clear();
    return (draft) => {
      if (transcript.length === 0) return;
      const content = [{ type: 'text', text: text.trim() || '…' } as const];
      draft.addHistory({ role: 'assistant', content, providerOptions: { agentRun: { transcript } } });
    };
  }
}
