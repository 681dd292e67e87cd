import type { AuditFacts, Verification } from '@agent-run/protocol';
import type { Db } from '../../core/store/database.ts';
import { columnsOf, entryOf, genesis, hashOf, type AuditRow } from '../../core/store/audit-chain.ts';
import { pages, readHead, type Reading } from './trail.ts';

type Broken = Extract<Verification, { ok: false }>;

const messages = {
  changed: (n: number) => `Entry ${n} was changed.`,
  removed: (n: number) => `Entry ${n} was removed.`,
  reordered: (n: number) => `Entry ${n} is out of order: its place holds another entry.`,
  cut_off: (n: number) =>
    `The trail was cut off or rewritten: it ends before entry ${n}, without the head that was noted.`,
};
const broken = (problem: Broken['problem'], n: number): Broken => ({
  ok: false,
  n,
  problem,
  message: messages[problem](n),
});

/** Where the trail starts: at the beginning, or after the last entry that retention removed, which the trail itself records. */
async function origin(db: Db): Promise<{ n: number; hash: string }> {
  const pruned = await db
    .selectFrom('audit')
    .selectAll()
    .where('site', '=', '')
    .where('action', '=', 'trail.pruned')
    .orderBy('n', 'desc')
    .limit(1)
    .executeTakeFirst();
  const through = pruned && hashOf(pruned) === pruned.hash ? entryOf(pruned).through : undefined;
  return through ?? { n: 0, hash: genesis };
}

async function flaw(db: Db, row: AuditRow, before: { n: number; hash: string }): Promise<Broken | undefined> {
  const n = before.n + 1;
  if (row.n < n) return broken('changed', row.n);
  if (row.n > n || row.prev !== before.hash) {
    const elsewhere = await db
      .selectFrom('audit')
      .select('n')
      .where('prev', '=', before.hash)
      .limit(1)
      .executeTakeFirst();
    if (elsewhere) return broken('reordered', n);
    // A sound entry that does not follow the one before it: that one was rewritten, with its hash.
    if (row.n === n && hashOf(row) === row.hash) return broken('changed', Math.max(1, before.n));
    return broken(row.n > n || hashOf({ ...row, n: n + 1 }) === row.hash ? 'removed' : 'changed', n);
  }
  if (hashOf(row) !== row.hash) return broken('changed', n);
  const columns = Object.entries(columnsOf(JSON.parse(row.json) as AuditFacts));
  return columns.every(([name, value]) => row[name as keyof AuditRow] === value)
    ? undefined
    : broken('changed', n);
}

/** Walks the whole chain. `noted` is a head hash from an earlier verification, which must still be in it. */
export async function verifyTrail(
  db: Db,
  noted?: string,
  reading: Pick<Reading, 'onProgress'> = {},
): Promise<Verification> {
  const head = await readHead(db);
  const start = await origin(db);
  let last = start;
  // A noted head must be among the entries that remain. Otherwise one forged `trail.pruned` would excuse the loss of all.
  let found = !noted;
  let problem: Broken | undefined;
  walk: for await (const rows of pages(db, head.n, reading)) {
    for (const row of rows) {
      if ((problem = await flaw(db, row, last))) break walk;
      last = { n: row.n, hash: row.hash };
      found ||= row.hash === noted;
    }
  }
  // Retention has removed entries from under the walk.
  if (problem && (await origin(db)).n !== start.n) return verifyTrail(db, noted, reading);
  if (problem) return problem;
  if (last.n < head.n) return broken('removed', last.n + 1);
  if (last.hash !== head.hash) return broken('changed', last.n);
  if (found) return { ok: true, entries: last.n - start.n, pruned: start.n || undefined, head: last };
  const result = broken('cut_off', last.n + 1);
  if (start.n > 0)
    result.message += ` The trail says that retention removed entries 1 to ${start.n}. If limits.auditMs explains that, use a newer head.`;
  return result;
}
