import { setImmediate } from 'node:timers/promises';
import type { Host } from '../../../core/extension.ts';
import type { Db } from '../../../core/store/database.ts';
import { inTurns } from '../../../core/util/slices.ts';
import { limits } from '../limits.ts';
import { WordIndex, type StoredPassage } from './word-index.ts';

/** SQLite answers on the event loop, so each query is small. */
const [digestsAtOnce, pagesAtOnce] = [1000, 25];
/** Enough for one whole page. */
const rowsAtOnce = limits.passagesPerPage + 1;

async function digestsOf(db: Db, source: string): Promise<Map<string, string>> {
  const digests = new Map<string, string>();
  for (let after = ''; ; await setImmediate()) {
    const rows = await db
      .selectFrom('knowledge_pages')
      .select(['url', 'digest'])
      .where('source', '=', source)
      .where('url', '>', after)
      .orderBy('url')
      .limit(digestsAtOnce)
      .execute();
    for (const { url, digest } of rows) if (digest !== null) digests.set(url, digest);
    if (rows.length < digestsAtOnce) return digests;
    after = rows.at(-1)!.url;
  }
}

/** A few pages at a time. Each comes with its digest from the same statement, since it may change at any moment. */
export async function* readPages(
  db: Db,
  source: string,
  urls: string[],
): AsyncGenerator<Map<string, StoredPassage[]>> {
  for (const left = [...urls]; left.length > 0;) {
    const asked = left.splice(0, pagesAtOnce);
    const rows = await db
      .selectFrom('knowledge_passages as p')
      .innerJoin('knowledge_pages as page', (on) =>
        on.onRef('page.source', '=', 'p.source').onRef('page.url', '=', 'p.url'),
      )
      .select(['p.url', 'p.n', 'p.title', 'p.heading', 'p.anchor', 'p.text', 'page.digest'])
      .$narrowType<{ digest: string }>()
      .where('p.source', '=', source)
      .where('p.url', 'in', asked)
      .orderBy('p.url')
      .orderBy('p.n')
      .limit(rowsAtOnce)
      .execute();
    const pages = Map.groupBy(rows, ({ url }) => url);
    if (rows.length === rowsAtOnce) {
      pages.delete(rows.at(-1)!.url);
      left.unshift(...asked.filter((url) => !pages.has(url)));
    }
    yield pages;
    await setImmediate();
  }
}

/** Keeps this instance's index of a source in step with the store, whichever instance read the pages. */
export class IndexedSource {
  readonly id: string;
  index = new WordIndex();
  readonly #host: Host;
  #version: number | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(id: string, host: Host) {
    this.id = id;
    this.#host = host;
  }

  /** Costs one small query, unless pages have changed. */
  async catchUp(): Promise<void> {
    const { version } =
      (await this.#host.db
        .selectFrom('knowledge_sources')
        .select('version')
        .where('id', '=', this.id)
        .executeTakeFirst()) ?? {};
    if (version === this.#version) return;
    await this.#inTurn(async () => {
      if (version === this.#version) return;
      await this.#update(this.index);
      this.#version = version;
    });
  }

  /** Builds the index anew once it is more holes than passages. Searches use the old one meanwhile. */
  async compact(): Promise<void> {
    if (this.index.entries.length <= 2 * this.index.passages) return;
    const fresh = new WordIndex();
    await this.#update(fresh);
    await this.#inTurn(async () => {
      await this.#update(fresh);
      for (const { url, digest, entries } of fresh.pages.values()) {
        const old = this.index.pages.get(url);
        if (old?.digest === digest)
          for (const [at, entry] of entries.entries()) entry.vector = old.entries[at]?.vector;
      }
      this.index = fresh;
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #update(index: WordIndex): Promise<void> {
    const { db, closing } = this.#host;
    const digests = await digestsOf(db, this.id);
    for (const url of index.pages.keys()) if (!digests.has(url)) index.remove(url);
    const changed = [...digests.keys()].filter((url) => index.pages.get(url)?.digest !== digests.get(url));
    for await (const pages of readPages(db, this.id, changed)) {
      closing.throwIfAborted();
      await inTurns(index.put(this.id, pages));
    }
  }
}
