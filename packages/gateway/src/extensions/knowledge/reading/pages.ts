// A source's rows in `knowledge_pages` and `knowledge_passages`.
import { setImmediate } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Host } from '../../../core/extension.ts';
import { insertAll, type Db } from '../../../core/store/database.ts';
import type { Tables } from '../../../core/store/tables.ts';
import type { Extracted, Section } from '../extract/types.ts';
import { digestOf } from '../sources.ts';

/** What spares the next reading work. */
export interface Memo {
  etag?: string;
  /** Its `Last-Modified`, or a file's time and size. */
  modified?: string;
  /** What the sitemap said when it was last asked for, at `askedAt`. */
  lastmod?: string;
  askedAt?: number;
  /** Its links, deflated: menus make them longer than most pages' text. */
  links?: string;
  redirect?: string;
  canonical?: string;
  /** Of its passages, also where they are not stored because another page has the same. */
  digest?: string;
  /** Of its text without its numbers. */
  print?: string;
  passages?: number;
  /** Since when it has seemed lost, while its passages are kept. */
  lostAt?: number;
  /** It was asked for by its address, so it stays though nothing links to it. */
  isPinned?: boolean;
}

/** What came of looking at a page. */
export interface Visit {
  state: Tables['knowledge_pages']['state'];
  cause?: string;
  title?: string;
  /** Without them, the passages that are stored stay. */
  sections?: Section[];
  memo: Memo;
}

export interface Known extends Visit {
  hasPassages: boolean;
  checkedAt: number;
}

export const leftOut = (cause: string, memo: Memo = {}): Visit => ({
  state: 'skipped',
  cause,
  sections: [],
  memo,
});

export function visitOf({ title, sections, noindex, needsScripts, isCut }: Extracted, memo: Memo): Visit {
  if (noindex) return { ...leftOut('It asks to be left out of searches (noindex).', memo), title };
  if (needsScripts)
    return {
      ...leftOut('It is drawn only by JavaScript, which is not run. The server has to send its text.', memo),
      title,
      state: 'failed',
    };
  if (sections.length === 0)
    return { ...leftOut('It has no text of its own, or shows it only through JavaScript.', memo), title };
  const print = digestOf(sections.map(({ text }) => text.replace(/\d+/g, '')));
  const cause = isCut ? 'It is very long, so only its start was read.' : undefined;
  return {
    state: 'read',
    cause,
    title,
    sections,
    memo: { ...memo, print, digest: digestOf([title, sections]), passages: sections.length },
  };
}

/** What a save adds to SQLite's log beside its passages, and how much may pile up there, in passages of about 2 KB. */
const [saveCost, mostUnflushed] = [20, 1000];

export class Pages {
  /** How many pages' passages it has changed. */
  changes = 0;
  readonly #db: Db;
  readonly #host: Host;
  readonly #source: string;
  #unflushed = 0;

  constructor(host: Host, source: string) {
    this.#db = host.db;
    this.#host = host;
    this.#source = source;
  }

  #rows(db = this.#db) {
    return db.selectFrom('knowledge_pages').where('source', '=', this.#source);
  }

  async get(url: string): Promise<Known | undefined> {
    const row = await this.#rows().selectAll().where('url', '=', url).executeTakeFirst();
    if (!row) return undefined;
    const { state, cause, title, digest, json, checked_at: checkedAt } = row;
    return {
      state,
      cause: cause ?? undefined,
      title,
      checkedAt,
      hasPassages: !!digest,
      memo: JSON.parse(json) as Memo,
    };
  }

  /** The addresses of those that have passages. */
  async indexed(only?: { digest: string } | 'pinned'): Promise<string[]> {
    let rows = this.#rows().select('url').where('digest', 'is not', null).orderBy('url');
    if (only === 'pinned') rows = rows.where('json', 'like', '%"isPinned":true%');
    else if (only) rows = rows.where('digest', '=', only.digest);
    return (await rows.execute()).map(({ url }) => url);
  }

  /** Stores what was seen at `seenAt`, unless something later has been stored. Without `visit`, it removes the page. */
  async save(url: string, visit: Visit | undefined, seenAt: number): Promise<void> {
    const source = this.#source;
    await this.#db.transaction().execute(async (db) => {
      const raise = (by: number) =>
        db
          .updateTable('knowledge_sources')
          .set({ version: sql`version + ${by}` })
          .where('id', '=', source)
          .execute();
      // Takes the source's lock: another instance may be refreshing this very address.
      await raise(0);
      const old = await this.#rows(db)
        .select(['digest', 'title', 'checked_at'])
        .where('url', '=', url)
        .executeTakeFirst();
      if (old && old.checked_at > seenAt) return;
      const { sections, title = sections ? '' : (old?.title ?? '') } = visit ?? { sections: [] };
      const digest = (sections ? sections[0] && visit?.memo.digest : old?.digest) ?? null;

      if (digest !== (old?.digest ?? null)) {
        await db
          .deleteFrom('knowledge_passages')
          .where('source', '=', source)
          .where('url', '=', url)
          .execute();
        await insertAll(
          db,
          'knowledge_passages',
          sections?.map((section, n) => ({ source, url, n, title, ...section })) ?? [],
        );
        await raise(1);
        this.changes++;
      }
      await db.deleteFrom('knowledge_pages').where('source', '=', source).where('url', '=', url).execute();
      if (!visit) return;
      const { state, cause = null, memo } = visit;
      await db
        .insertInto('knowledge_pages')
        .values({ source, url, state, cause, title, digest, checked_at: seenAt, json: JSON.stringify(memo) })
        .execute();
    });
    this.#unflushed += saveCost + (visit?.sections?.length ?? 0);
    if (this.#unflushed < mostUnflushed) return;
    this.#unflushed = 0;
    await this.#host.flushStore();
  }

  /** Removes the pages that a reading, begun at `since`, has not reached. */
  async sweep(reached: { has(url: string): boolean }, since: number, signal: AbortSignal): Promise<void> {
    for (const { url } of await this.#rows().select('url').execute()) {
      if (reached.has(url)) continue;
      await this.save(url, undefined, since);
      await setImmediate(undefined, { signal });
    }
  }
}
