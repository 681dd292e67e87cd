// Gives each passage of a source its vector: from the store if any instance has made it, and else from the model.
import { setImmediate } from 'node:timers/promises';
import type { Db } from '../../../core/store/database.ts';
import { shortHash } from '../../../core/util/json.ts';
import { mostAtOnce, patienceMs, type Embedder } from './embedder.ts';
import { readPages, type IndexedSource } from './source.ts';
import { decode, encode, similarity, type Vector } from './vectors.ts';
import type { Entry, StoredPassage } from './word-index.ts';

/** Below this, two vectors of one text are from two models. */
export const sameModel = 0.95;
const rowsAtOnce = 200;

const textOf = ({ title, heading, text }: StoredPassage): string =>
  [title, heading, text].filter(Boolean).join('\n');

export class Embedding {
  readonly #db: Db;
  readonly #source: IndexedSource;
  readonly #embedder: Embedder;
  /** What a passage's vector is stored under, so that one that has only moved is not embedded again. */
  readonly #keys = new WeakMap<Vector, string>();
  #heldUntil = 0;

  constructor(db: Db, source: IndexedSource, embedder: Embedder) {
    this.#db = db;
    this.#source = source;
    this.#embedder = embedder;
  }

  /** `sample` is the model's vector of a fixed text. Another model's vectors are dropped, even if it had the same name. */
  async fill(sample: Vector, signal: AbortSignal): Promise<void> {
    const lacking = [...this.#source.index.pages.values()].filter(({ entries }) =>
      entries.some(({ vector }) => !vector),
    );
    const sampleKey = this.#keyOf('');
    const stored = (await this.#load([sampleKey])).get(sampleKey);
    try {
      if (!stored || similarity(stored, sample) < sameModel) {
        if (!(await this.#hold())) return;
        await this.#prune(new Set());
        await this.#store([[sampleKey, sample]]);
      }
      const urls = lacking.map(({ url }) => url);
      for await (const pages of readPages(this.#db, this.#source.id, urls))
        await this.#fillPassages([...pages.values()].flat(), signal);
      // Only the instance that embedded tidies up, and only if it knows every vector that is in use.
      const vectors = this.#source.index.entries.flatMap((entry) => (entry ? [entry.vector] : []));
      if (this.#heldUntil && vectors.every((vector) => !!vector))
        await this.#prune(new Set([sampleKey, ...vectors.map((vector) => this.#keys.get(vector))]));
    } finally {
      if (this.#heldUntil) await this.#setHold(0);
    }
  }

  async #fillPassages(passages: StoredPassage[], signal: AbortSignal): Promise<void> {
    for (let start = 0; start < passages.length; start += mostAtOnce) {
      signal.throwIfAborted();
      const batch = passages.slice(start, start + mostAtOnce);
      const keys = batch.map((passage) => this.#keyOf(textOf(passage)));
      const vectors = await this.#load(keys);
      const missing = [
        ...new Map(keys.flatMap((key, at) => (vectors.has(key) ? [] : [[key, textOf(batch[at]!)]]))),
      ];
      if (missing.length > 0 && (await this.#hold())) {
        const made = await this.#embedder.embed(
          missing.map(([, text]) => text),
          'passage',
          signal,
        );
        const rows = missing.map(([key], at): [string, Vector] => [key, made[at]!]);
        await this.#store(rows);
        for (const row of rows) vectors.set(...row);
      }
      for (const [key, vector] of vectors) this.#keys.set(vector, key);
      for (const [at, passage] of batch.entries()) {
        const entry = this.#entryOf(passage);
        if (entry) entry.vector = vectors.get(keys[at]!);
      }
      await setImmediate();
    }
  }

  #entryOf({ url, digest, n }: StoredPassage): Entry | undefined {
    const page = this.#source.index.pages.get(url);
    return page?.digest === digest ? page.entries.find((entry) => entry.n === n) : undefined;
  }

  #keyOf(text: string): string {
    return shortHash(`${this.#embedder.name}\n${text}`);
  }

  /** One instance at a time pays for a source's vectors. */
  #hold(): Promise<boolean> {
    return this.#setHold(Date.now() + patienceMs);
  }

  async #setHold(until: number): Promise<boolean> {
    const { numUpdatedRows } = await this.#db
      .updateTable('knowledge_sources')
      .set({ embedding_until: until })
      .where('id', '=', this.#source.id)
      .where((eb) =>
        eb.or([
          eb('embedding_until', 'is', null),
          eb('embedding_until', '<', Date.now()),
          eb('embedding_until', '=', this.#heldUntil),
        ]),
      )
      .executeTakeFirst();
    this.#heldUntil = numUpdatedRows > 0 ? until : 0;
    return numUpdatedRows > 0;
  }

  async #load(keys: string[]): Promise<Map<string, Vector>> {
    const rows = await this.#db
      .selectFrom('knowledge_vectors')
      .select(['key', 'vector'])
      .where('source', '=', this.#source.id)
      .where('key', 'in', keys)
      .execute();
    return new Map(rows.map(({ key, vector }) => [key, decode(vector)]));
  }

  async #store(rows: [key: string, vector: Vector][]): Promise<void> {
    await this.#db
      .insertInto('knowledge_vectors')
      .values(rows.map(([key, vector]) => ({ source: this.#source.id, key, vector: encode(vector) })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async #prune(kept: Set<string | undefined>): Promise<void> {
    const source = this.#source.id;
    for (let after = ''; ; await setImmediate()) {
      const rows = await this.#db
        .selectFrom('knowledge_vectors')
        .select('key')
        .where('source', '=', source)
        .where('key', '>', after)
        .orderBy('key')
        .limit(rowsAtOnce)
        .execute();
      const gone = rows.map(({ key }) => key).filter((key) => !kept.has(key));
      if (gone.length > 0)
        await this.#db
          .deleteFrom('knowledge_vectors')
          .where('source', '=', source)
          .where('key', 'in', gone)
          .execute();
      if (rows.length < rowsAtOnce) return;
      after = rows.at(-1)!.key;
    }
  }
}
