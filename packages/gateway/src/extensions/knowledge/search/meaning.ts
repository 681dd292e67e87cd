// Search by meaning. Whatever goes wrong with the model, the search by words goes on without it.
import { setImmediate } from 'node:timers/promises';
import type { Host } from '../../../core/extension.ts';
import { hour } from '../../../core/util/durations.ts';
import type { Embedder } from './embedder.ts';
import { Embedding, sameModel } from './embedding.ts';
import type { Nearness } from './fuse.ts';
import { bestFirst, highest, type Match } from './rank.ts';
import type { IndexedSource } from './source.ts';
import { sameSigns, similarity, type Vector } from './vectors.ts';
import type { Entry } from './word-index.ts';

/**
 * No site covers many of these. Each model has its own idea of how alike unrelated texts are, and how near these come
 * to a site's passages shows it.
 */
const strayQuestions = [
  'How long should I boil an egg?',
  'Who won the football match last night?',
  'Why do penguins huddle in winter?',
  'When did the Roman empire fall?',
  'My knee hurts when I climb stairs',
];
/** A visitor is waiting. */
const queryMs = 3000;
/** After a failure, so that not every visitor waits for a model that is down. */
const restMs = 30_000;
/** How often the model is checked for being the same. */
const checkMs = hour;
/** So many pass the rough comparison, and are compared exactly. */
const mostCandidates = 1000;

/** The entries that are nearest in meaning, in no order. */
function nearest(query: Vector, entries: (Entry | undefined)[]): Match[] {
  const rough = new Float64Array(entries.length);
  for (let slot = 0; slot < entries.length; slot++) {
    const vector = entries[slot]?.vector;
    if (vector) rough[slot] = 1 + sameSigns(query, vector);
  }
  return highest(rough, mostCandidates).map((slot) => ({
    entry: entries[slot]!,
    score: similarity(query, entries[slot]!.vector!),
  }));
}

const bestOf = (matches: Match[]): number => matches.reduce((best, { score }) => Math.max(best, score), 0);

interface SourceState {
  embedding: Embedding;
  /** Tells which model its vectors are from. */
  strays?: Vector[];
  /** The similarity that an unrelated question reaches in this source. Unknown until it has been embedded. */
  chance?: number;
  working?: Promise<void>;
}

export class Meaning {
  readonly #embedder: Embedder;
  readonly #host: Host;
  readonly #states = new WeakMap<IndexedSource, SourceState>();
  #strays: Vector[] = [];
  #checkAt = 0;
  #restUntil = 0;

  constructor(embedder: Embedder, host: Host) {
    this.#embedder = embedder;
    this.#host = host;
  }

  prepare(source: IndexedSource, signal: AbortSignal): Promise<void> {
    const state = this.#states.get(source) ?? {
      embedding: new Embedding(this.#host.db, source, this.#embedder),
    };
    this.#states.set(source, state);
    return (state.working ??= this.#fill(source, state, signal)
      .catch((error: unknown) => this.#report(error, signal))
      .finally(() => (state.working = undefined)));
  }

  async #fill(source: IndexedSource, state: SourceState, signal: AbortSignal): Promise<void> {
    const lacks = source.index.entries.some((entry) => entry && !entry.vector);
    if (lacks || Date.now() >= this.#checkAt) await this.#check(signal);
    const strays = this.#strays;
    if (state.strays === strays && !lacks) return;
    if (state.strays !== strays) {
      for (const entry of source.index.entries) if (entry) entry.vector = undefined;
      Object.assign(state, { strays, chance: undefined });
    }
    try {
      await state.embedding.fill(strays[0]!, signal);
    } finally {
      const reached: number[] = [];
      for (const stray of strays)
        reached.push(await setImmediate(bestOf(nearest(stray, source.index.entries))));
      state.chance = reached.toSorted((a, b) => a - b)[strays.length >> 1]!;
    }
  }

  async #check(signal: AbortSignal): Promise<void> {
    const strays = await this.#embedder.embed(strayQuestions, 'query', signal);
    const [known] = this.#strays;
    if (!known || similarity(known, strays[0]!) < sameModel) this.#strays = strays;
    this.#checkAt = Date.now() + checkMs;
    this.#restUntil = 0;
  }

  #report(error: unknown, signal: AbortSignal): undefined {
    if (signal.aborted) return;
    this.#host.settings.log('warn', 'The embedding model failed. Search goes on by words.', { error });
  }

  /** Nothing while the model is down, or before any passage has a vector. */
  async embedQuery(query: string, signal: AbortSignal): Promise<Vector | undefined> {
    const [known] = this.#strays;
    if (!known || Date.now() < this.#restUntil) return undefined;
    try {
      const [vector] = await this.#embedder.embed([query], 'query', signal, queryMs);
      if (vector!.values.length === known.values.length) return vector;
      this.#checkAt = 0;
      throw new Error('Its vectors have changed in length, so the passages are embedded again.');
    } catch (error) {
      signal.throwIfAborted();
      this.#restUntil = Date.now() + restMs;
      return this.#report(error, signal);
    }
  }

  /** Nothing before the sources are embedded. */
  rank(query: Vector, sources: IndexedSource[], keeps: (url: string) => boolean): Nearness | undefined {
    const states = sources.flatMap((source) => this.#states.get(source) ?? []);
    if (states.some(({ strays, chance }) => strays !== this.#strays || chance === undefined))
      return undefined;
    const matches = sources.flatMap(({ index }) => nearest(query, index.entries));
    return {
      query,
      matches: matches.filter(({ entry }) => keeps(entry.page.url)).toSorted(bestFirst),
      chance: Math.max(0, ...states.map((state) => state.chance!)),
    };
  }
}
