// For tests and benchmarks: a search with no gateway around it, and pages stored as the reader stores them.
import { hash } from 'node:crypto';
import type { Host } from '../../../core/extension.ts';
import type { ReadyAgent } from '../../../core/settings/settings.ts';
import { insertAll, type Db } from '../../../core/store/database.ts';
import type { Log } from '../../../core/util/log.ts';
import type { Passage } from '../passage.ts';
import { openSearch, type Search } from './index.ts';

/** By address. A page without passages is removed. */
export type Pages = Record<string, Partial<Passage>[]>;

export const searchOn = (db: Db, embeddingModel?: unknown, log: Log = () => {}): Search =>
  openSearch(
    { id: 'main', definition: { embeddingModel } } as ReadyAgent,
    { db, closing: new AbortController().signal, settings: { log } } as Host,
  );

export async function storePages(database: Db, source: string, pages: Pages): Promise<void> {
  await database.transaction().execute(async (db) => {
    for (const [url, given] of Object.entries(pages)) {
      for (const table of ['knowledge_pages', 'knowledge_passages'] as const)
        await db.deleteFrom(table).where('source', '=', source).where('url', '=', url).execute();
      if (given.length === 0) continue;
      const digest = hash('sha256', JSON.stringify(given));
      await insertAll(db, 'knowledge_pages', [
        { source, url, state: 'read', title: '', digest, checked_at: 0, json: '{}' },
      ]);
      const blank = { source, url, title: '', heading: '', anchor: '', text: '' };
      await insertAll(
        db,
        'knowledge_passages',
        given.map((passage, n) => ({ ...blank, ...passage, n })),
      );
    }
    await db
      .insertInto('knowledge_sources')
      .values({
        id: source,
        version: 1,
        wanted_at: 0,
        due_at: 0,
        held_until: 0,
        done: 0,
        total: 0,
        failures: 0,
      })
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet((eb) => ({ version: eb('knowledge_sources.version', '+', 1) })),
      )
      .execute();
  });
}
