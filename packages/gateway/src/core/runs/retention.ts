import { setImmediate } from 'node:timers/promises';
import { appendAudit } from '../store/audit-chain.ts';
import type { Services } from './services.ts';

const batch = 200;

/** Removes the oldest entries, and records the last of them: that is how a verifier tells retention from tampering. */
function pruneTrail({ store }: Services, before: number): Promise<boolean> {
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

async function expireUndoData({ store: { db } }: Services, now: number): Promise<boolean> {
  const due = db.selectFrom('undo').select(['thread', 'step']).where('expires_at', '<=', now).limit(batch);
  const { numDeletedRows } = await db
    .deleteFrom('undo')
    .where((eb) => eb(eb.refTuple('thread', 'step'), 'in', due.$asTuple('thread', 'step')))
    .executeTakeFirstOrThrow();
  return numDeletedRows > 0n;
}

async function expireUploads({ store: { db } }: Services, now: number): Promise<boolean> {
  const due = db
    .selectFrom('files')
    .select('id')
    .where('thread', 'is', null)
    .where('expires_at', '<=', now)
    .limit(5);
  return (await db.deleteFrom('files').where('id', 'in', due).executeTakeFirstOrThrow()).numDeletedRows > 0n;
}

async function expireThreads(services: Services, before: number): Promise<boolean> {
  const due = await services.store.db
    .selectFrom('threads')
    .selectAll()
    .where('erased', '=', 0)
    .where('updated_at', '<', before)
    .where('activity', '!=', 'working')
    .limit(batch)
    .execute();
  if (due.length === 0) return false;
  const { eraseThreads } = await import('./erase.ts');
  await eraseThreads(services, due, { kind: 'gateway' }, before);
  return true;
}

/** Removes what has been kept for as long as the limits say, a little at a time. */
export async function removeExpired(services: Services, stop: AbortSignal): Promise<void> {
  const { store, settings } = services;
  const { threadMs, auditMs } = settings.limits;
  const now = Date.now();
  const chores = [() => expireUndoData(services, now), () => expireUploads(services, now)];
  if (threadMs < now) chores.push(() => expireThreads(services, Math.floor(now - threadMs)));
  if (auditMs < now) chores.push(() => pruneTrail(services, now - auditMs));

  let removed = false;
  for (const chore of chores) {
    for (; !stop.aborted && (await chore()); await setImmediate()) removed = true;
  }
  await store.db.deleteFrom('counters').where('resets_at', '<=', now).execute();
  if (removed) await store.scrub();
  await store.tidy();
}
