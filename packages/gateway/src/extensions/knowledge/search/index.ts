import type { Host } from '../../../core/extension.ts';
import type { ReadyAgent } from '../../../core/settings/settings.ts';
import type { Passage } from '../passage.ts';

/** One agent's search of what is stored in `knowledge_pages` and `knowledge_passages`. */
export interface Search {
  /** The best passages of these sources and no others, as they are stored now. */
  find(sources: string[], query: string, limit: number, signal: AbortSignal): Promise<Passage[]>;
  /** Does ahead of time what a search of these sources would wait for. Every instance calls it in the background. */
  prepare(sources: string[], signal: AbortSignal): Promise<void>;
}

/** Called at the start, before the store is open. */
export function openSearch(_agent: ReadyAgent, host: Host): Search {
  return {
    async find(sources, query, limit) {
      const words = query.toLowerCase().split(/\s+/);
      const rows = await host.db
        .selectFrom('knowledge_passages')
        .select(['url', 'title', 'heading', 'anchor', 'text'])
        .where('source', 'in', sources)
        .execute();
      return rows
        .filter(({ text }) => words.some((word) => text.toLowerCase().includes(word)))
        .slice(0, limit);
    },
    prepare: async () => {},
  };
}
