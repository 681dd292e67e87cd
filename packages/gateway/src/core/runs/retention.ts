import { setImmediate } from 'node:timers/promises';
import type { Services } from './services.ts';

const batch = 200;
const ageLimits = () => import('./age-limits.ts');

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

/** Removes what has been kept for as long as the limits say, a little at a time. */
export async function removeExpired(services: Services, stop: AbortSignal): Promise<void> {
  const { store, settings } = services;
  const { threadMs, auditMs } = settings.limits;
  const now = Date.now();
  const chores = [() => expireUndoData(services, now), () => expireUploads(services, now)];
  if (threadMs < now)
    chores.push(async () => (await ageLimits()).expireThreads(services, Math.floor(now - threadMs)));
  if (auditMs < now) chores.push(async () => (await ageLimits()).pruneTrail(services, now - auditMs));

  let removed = false;
  for (const chore of chores) {
    for (; !stop.aborted && (await chore()); await setImmediate()) removed = true;
  }
  await store.db.deleteFrom('counters').where('resets_at', '<=', now).execute();
  if (removed) await store.scrub();
  await store.tidy();
}
