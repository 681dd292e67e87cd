// What `limits.threadMs` and `limits.auditMs` remove, a batch at a time. Each resolves to false once nothing is due.
import { appendAudit } from '../store/audit-chain.ts';
import { eraseThreads } from './erase.ts';
import type { Services } from './services.ts';

const batch = 200;

/** Removes the oldest entries, and records the last of them: that is how a verifier tells retention from tampering. */
export function pruneTrail({ store }: Services, before: number): Promise<boolean> {
  return store.write(false, async (db) => {
    const oldest = await db
      .selectFrom('audit')
      .select(['n', 'hash', 'at', 'action'])
      .orderBy('n')
      .limit(10 * batch)
      .execute();
    const firstKept = oldest.findIndex(({ at }) => at >= before);
    const due = firstKept === -1 ? oldest : oldest.slice(0, firstKept);
    const last = due.at(-1);
    if (!last || due.every(({ action }) => action === 'trail.pruned')) return false;
    const { numDeletedRows } = await db
      .deleteFrom('audit')
      .where('n', '<=', last.n)
      .executeTakeFirstOrThrow();
    // Another instance got there first, and may have recorded a later entry.
    if (numDeletedRows === 0n) return false;
    await appendAudit(db, [
      {
        at: Date.now(),
        site: '',
        action: 'trail.pruned',
        actor: { kind: 'gateway' },
        through: { n: last.n, hash: last.hash },
      },
    ]);
    return true;
  });
}

export async function expireThreads(services: Services, before: number): Promise<boolean> {
  const due = await services.store.db
    .selectFrom('threads')
    .selectAll()
    .where('erased', '=', 0)
    .where('updated_at', '<', before)
    .where('activity', '!=', 'working')
    .limit(batch)
    .execute();
  if (due.length === 0) return false;
  await eraseThreads(services, due, { kind: 'gateway' }, before);
  return true;
}
