import { setImmediate } from 'node:timers/promises';
import type { Actor } from '@agent-run/protocol';
import { sql } from 'kysely';
import { userIdOf } from '../identity/tokens.ts';
import { appendAudit } from '../store/audit-chain.ts';
import type { Services } from './services.ts';
import type { Db } from '../store/database.ts';
import type { ThreadRow } from '../store/reads.ts';
import { threadTables } from '../store/tables.ts';

/** What one transaction takes on, so that it holds nothing else up for long. A thread's version tells its size. */
const most = { threads: 50, versions: 2000 };

function* groupsOf(rows: ThreadRow[]): Generator<ThreadRow[]> {
  let [start, versions] = [0, 0];
  for (const [index, { version }] of rows.entries()) {
    versions += version;
    const end = index + 1;
    if (end < rows.length && end - start < most.threads && versions < most.versions) continue;
    yield rows.slice(start, end);
    [start, versions] = [end, 0];
  }
}

async function empty(
  { store: { peers }, erasures }: Services,
  db: Db,
  rows: ThreadRow[],
  actor: Actor,
  before?: number,
): Promise<void> {
  const asked = rows.map(({ id }) => id);
  // In the order that commits lock them, or the two could deadlock.
  if (peers)
    await db
      .selectFrom('threads')
      .select('id')
      .where('id', 'in', asked)
      .orderBy('id')
      .forNoKeyUpdate()
      .execute();
  const blank = { site: '', user_id: '', agent: '', title: '', search: '', status: '' };
  const emptied = await db
    .updateTable('threads')
    .set({ ...blank, erased: 1, activity: 'idle', wake_at: null, version: sql`version + 1` })
    .where('id', 'in', asked)
    // As an expression, or SQLite would take the index of all threads that are not erased.
    .where(sql`erased + 0`, '=', 0)
    .$if(before !== undefined, (query) => query.where('updated_at', '<', before as number))
    .returning('id')
    .execute();
  const ids = emptied.map(({ id }) => id);
  for (const table of threadTables) await db.deleteFrom(table).where('thread', 'in', ids).execute();
  for (const erasure of erasures) await erasure.threads?.(db, ids);
  const facts = { at: Date.now(), action: 'thread.erased', actor } as const;
  await appendAudit(
    db,
    rows
      .filter(({ id }) => ids.includes(id))
      .map(({ id, site, agent, user_id: owner }) => ({
        ...facts,
        site,
        thread: id,
        agent,
        user: userIdOf(owner),
      })),
  );
}

/**
 * Removes all of a thread but its id and its trail. Its run, if it has one, is cut off: the worker's next commit is refused.
 * With `before`, a thread that has been used since then is spared.
 */
export async function eraseThreads(
  services: Services,
  rows: ThreadRow[],
  actor: Actor,
  before?: number,
): Promise<void> {
  const { store, threads, pubsub, scheduler } = services;
  for (const group of groupsOf(rows)) {
    await store.write(true, (db) => empty(services, db, group, actor, before));
    await threads.forget(group.map(({ id }) => id));
    for (const { id } of group) {
      scheduler.wake(id);
      pubsub.publish(id);
    }
    await setImmediate();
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
  const { store, records, erasures } = services;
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
  for (const erasure of erasures) await erasure.user?.(store.db, site, owner);
  await eraseThreads(services, rows, actor);
  if (rows.length === 0) await store.scrub();
  await records.note(site, { action: 'user.erased', actor, user: userIdOf(owner) });
  return rows.length;
}
