import type { Host } from '../../../core/extension.ts';
import type { ReadyAgent } from '../../../core/settings/settings.ts';
import { hour } from '../../../core/util/durations.ts';
import type { Passage } from '../passage.ts';
import { createEmbedder } from './embedder.ts';
import { fuse } from './fuse.ts';
import { Meaning } from './meaning.ts';
import { readQuery } from './query.ts';
import { rank } from './rank.ts';
import { choose, passagesOf } from './results.ts';
import { IndexedSource } from './source.ts';

/** One agent's search of what is stored in `knowledge_pages` and `knowledge_passages`. */
export interface Search {
  /** The best passages of these sources and no others, as they are stored now. None, if nothing is relevant. */
  find(
    sources: string[],
    query: string,
    limit: number,
    signal: AbortSignal,
    keeps?: (url: string) => boolean,
  ): Promise<Passage[]>;
  /** Does ahead of time what a search of these sources would wait for, and embeds what is new, which can take minutes. */
  prepare(sources: string[], signal: AbortSignal): Promise<void>;
}

/** A source that is neither searched nor prepared for so long leaves the memory. */
const idleMs = hour;

/** Called at the start, before the store is open. */
export function openSearch({ id, definition: { embeddingModel } }: ReadyAgent, host: Host): Search {
  const embedder =
    embeddingModel !== undefined && createEmbedder(embeddingModel, `agents.${id}.embeddingModel`);
  const meaning = embedder ? new Meaning(embedder, host) : undefined;
  const known = new Map<string, { source: IndexedSource; usedAt: number }>();

  async function current(ids: string[]): Promise<IndexedSource[]> {
    const sources = [...new Set(ids)].map((name) => known.get(name)?.source ?? new IndexedSource(name, host));
    for (const source of sources) known.set(source.id, { source, usedAt: Date.now() });
    for (const source of sources) await source.catchUp();
    return sources;
  }

  return {
    async find(ids, text, limit, signal, keeps = () => true) {
      if (!text.trim()) return [];
      const [sources, vector] = await Promise.all([current(ids), meaning?.embedQuery(text, signal)]);
      const indexes = sources.map(({ index }) => index);
      const query = readQuery(text, indexes);
      const byWords = rank(query, indexes, keeps);
      const byMeaning = vector && meaning?.rank(vector, sources, keeps);
      const { matches, isRelevant, weights } = byMeaning ? fuse(byWords, byMeaning) : byWords;
      return isRelevant ? passagesOf(host.db, choose(matches, limit), query, weights) : [];
    },

    async prepare(ids, signal) {
      const sources = await current(ids);
      for (const [name, { usedAt }] of known) if (usedAt < Date.now() - idleMs) known.delete(name);
      for (const source of sources) await source.compact();
      for (const source of sources) await meaning?.prepare(source, signal);
    },
  };
}
