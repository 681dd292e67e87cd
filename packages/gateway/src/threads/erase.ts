import { sql } from 'kysely';
import type { Services } from '../services.ts';
import { threadTables } from '../store/tables.ts';

/** Removes all of a thread but its id. Its run, if it has one, is cut off: the worker's next commit is refused. */
export async function eraseThread({ store, threads, hub, scheduler }: Services, id: string): Promise<void> {
  await store.write(true, async (db) => {
    const blank = { site: '', user_id: '', agent: '', title: '', search: '', status: '' };
    await db
      .updateTable('threads')
      .set({ ...blank, erased: 1, activity: 'idle', wake_at: null, version: sql`version + 1` })
      .where('id', '=', id)
      .execute();
    for (const table of threadTables) await db.deleteFrom(table).where('thread', '=', id).execute();
  });
  await threads.forget(id);
  scheduler.wake(id);
  hub.publish(id);
  await store.scrub();
}
