// Reading the audit trail, a page at a time, so that memory stays flat and live streams get their turn.
import { setImmediate } from 'node:timers/promises';
import type { AuditPage } from '@agent-run/protocol';
import { sql } from 'kysely';
import type { Db } from '../../core/store/database.ts';
import { entryOf, type AuditRow } from '../../core/store/audit-chain.ts';

const pageSize = 100;

export interface Reading {
  /** Only this site's entries. */
  site?: string;
  onProgress?: (done: number, total: number) => void;
}

export const readHead = (db: Db): Promise<{ n: number; hash: string }> =>
  db.selectFrom('audit_head').select(['n', 'hash']).executeTakeFirstOrThrow();

/** Up to entry `last`, so that a busy gateway cannot keep a reader going for ever. */
export async function* pages(
  db: Db,
  last: number,
  { site, onProgress }: Reading,
): AsyncGenerator<AuditRow[]> {
  for (let after = Number.MIN_SAFE_INTEGER; ; await setImmediate()) {
    let query = db.selectFrom('audit').selectAll().where('n', '>', after).where('n', '<=', last);
    if (site) query = query.where('site', '=', site);
    const rows = await query.orderBy('n').limit(pageSize).execute();
    const end = rows.at(-1);
    if (!end) return;
    after = end.n;
    onProgress?.(after, last);
    yield rows;
  }
}

interface EntryQuery {
  limit: number;
  thread?: string;
  action?: string;
  cursor?: number;
}

/** Newest first. */
export async function listEntries(
  db: Db,
  site: string,
  { limit, thread, action, cursor }: EntryQuery,
): Promise<AuditPage> {
  let query = db.selectFrom('audit').selectAll().where('site', '=', site);
  if (thread) query = query.where('thread', '=', thread);
  // A thread has few entries and an action very many, so the expression keeps the planner off the latter's index.
  if (action) query = query.where(thread ? sql`action || ''` : 'action', '=', action);
  if (cursor) query = query.where('n', '<', cursor);
  const rows = await query
    .orderBy('n', 'desc')
    .limit(limit + 1)
    .execute();
  return {
    entries: rows.slice(0, limit).map(entryOf),
    next: rows.length > limit ? String(rows[limit - 1]?.n) : undefined,
  };
}
