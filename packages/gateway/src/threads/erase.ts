import { setImmediate as breathe } from 'node:timers/promises';
import type { Actor } from '@agent-run/protocol';
import { sql } from 'kysely';
import { userIdOf } from '../identity/tokens.ts';
import { appendAudit } from '../records/chain.ts';
import type { Services } from '../services.ts';
import type { ThreadRow } from '../store/reads.ts';
import { threadTables } from '../store/tables.ts';

/** Removes all of a thread but its id and its trail. Its run, if it has one, is cut off: the worker's next commit is refused. */
export async function eraseThreads(
  { store, threads, hub, scheduler }: Services,
  rows: ThreadRow[],
  actor: Actor,
): Promise<void> {
  for (const { id, site, agent, user_id: owner } of rows) {
    await store.write(true, async (db) => {
      const blank = { site: '', user_id: '', agent: '', title: '', search: '', status: '' };
      const { numUpdatedRows } = await db
        .updateTable('threads')
        .set({ ...blank, erased: 1, activity: 'idle', wake_at: null, version: sql`version + 1` })
        .where('id', '=', id)
        .where('erased', '=', 0)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) return;
      for (const table of threadTables) await db.deleteFrom(table).where('thread', '=', id).execute();
      await appendAudit(db, [
        { at: Date.now(), site, action: 'thread.erased', actor, thread: id, agent, user: userIdOf(owner) },
      ]);
    });
    await threads.forget(id);
    scheduler.wake(id);
    hub.publish(id);
    await breathe();
  }
  if (rows.length > 0) await store.scrub();
}

/** Returns how many threads the user had. */
export async function eraseUser(
  services: Services,
  site: string,
  owner: string,
  actor: Actor,
): Promise<number> {
  const { store, records } = services;
  const rows = await store.db
    .selectFrom('threads')
    .selectAll()
    .where('site', '=', site)
    .where('user_id', '=', owner)
    .execute();
  await store.db
    .deleteFrom('files')
    .where('thread', 'is', null)
    .where('site', '=', site)
    .where('user_id', '=', owner)
    .execute();
  await store.db.deleteFrom('bridges').where('site', '=', site).where('user_id', '=', owner).execute();
  await eraseThreads(services, rows, actor);
  if (rows.length === 0) await store.scrub();
  await records.note(site, { action: 'user.erased', actor, user: userIdOf(owner) });
  return rows.length;
}
