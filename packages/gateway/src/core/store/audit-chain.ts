import { hash } from 'node:crypto';
import type { AuditEntry, AuditFacts } from '@agent-run/protocol';
import { sql } from 'kysely';
import { insertAll, type Db } from './database.ts';
import type { Tables } from './tables.ts';

export type AuditRow = Tables['audit'];

export const genesis = '0'.repeat(64);

/** Covers the entry's place and the one before it, so that no entry can be moved or left out unseen. */
export const hashOf = ({ n, prev, json }: Pick<AuditRow, 'n' | 'prev' | 'json'>): string =>
  hash('sha256', `${n}\n${prev}\n${json}`);

/** The columns that repeat a fact so that it can be searched for. */
export const columnsOf = ({
  at,
  site,
  action,
  thread,
}: AuditFacts): Pick<AuditRow, 'at' | 'site' | 'action' | 'thread'> => ({
  at,
  site,
  action,
  thread: thread ?? null,
});

export const entryOf = ({ n, prev, hash: own, json }: AuditRow): AuditEntry => ({
  n,
  ...(JSON.parse(json) as AuditFacts),
  prev,
  hash: own,
});

/** Call it inside a transaction. Moving the head first locks it, so that writers take turns. */
export async function appendAudit(db: Db, entries: AuditFacts[]): Promise<void> {
  if (entries.length === 0) return;
  const head = await db
    .updateTable('audit_head')
    .set({ n: sql`n + ${entries.length}` })
    .returningAll()
    .executeTakeFirstOrThrow();
  let last = head.hash;
  const rows = entries.map((facts, index): AuditRow => {
    const link = { n: head.n - entries.length + index + 1, prev: last, json: JSON.stringify(facts) };
    last = hashOf(link);
    return { ...link, ...columnsOf(facts), hash: last };
  });
  await insertAll(db, 'audit', rows);
  await db.updateTable('audit_head').set({ hash: last }).execute();
}
