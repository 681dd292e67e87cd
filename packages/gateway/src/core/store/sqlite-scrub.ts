import { once } from 'node:events';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { sql } from 'kysely';
import type { Database, Db } from './database.ts';
import { requestScrub, claimScrub, scrubRequestedAt } from './pending-scrub.ts';
import { day } from '../util/durations.ts';

/** A file of this size is rebuilt in about a tenth of a second. */
const smallBytes = 16 * 1024 * 1024;

/** It lies beside this file, in the source and in the built package. */
const vacuum = join(import.meta.dirname, `sqlite-vacuum${extname(import.meta.filename)}`);

/** Empties the log, unless a reader such as a backup still needs it: waiting for one would hold up the whole process. */
async function checkpoint(held: Db): Promise<boolean> {
  const [usual] = (await sql<{ timeout: number }>`pragma busy_timeout`.execute(held)).rows;
  await sql`pragma busy_timeout = 50`.execute(held);
  try {
    return (await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(held)).rows[0]?.busy === 0;
  } finally {
    await sql`pragma busy_timeout = ${sql.lit(usual?.timeout ?? 0)}`.execute(held);
  }
}

/**
 * `secure_delete` zeroes a deleted row, and a checkpoint empties the log. But when SQLite moves rows between pages it can
 * leave an old copy in a page's free space (for about 1 erased thread in 200), and only rebuilding the file clears those.
 * A rebuild holds up every request, so a large file waits for an idle moment a day on, and a week at most.
 */
export function scrubbing(db: Db, file: string): Pick<Database, 'scrub' | 'tidy'> {
  const rebuild = (small: boolean): Promise<void> =>
    db.connection().execute(async (held) => {
      if (!(await checkpoint(held))) return;
      if (small) await sql`vacuum`.execute(held);
      // On another thread, so that open streams still get their pings.
      else await once(new Worker(vacuum, { workerData: file, execArgv: ['--no-warnings'] }), 'exit');
      if (await checkpoint(held)) await claimScrub(held);
    });

  async function tidy(): Promise<void> {
    const since = await scrubRequestedAt(db);
    if (since === undefined) return;
    const { rows } = await sql<{
      bytes: number;
    }>`select page_count * page_size as bytes from pragma_page_count, pragma_page_size`.execute(db);
    if ((rows[0]?.bytes ?? 0) <= smallBytes) return rebuild(true);
    const waited = Date.now() - since;
    const busy = await db
      .selectFrom('threads')
      .select('id')
      .where('wake_at', '<=', Date.now())
      .limit(1)
      .executeTakeFirst();
    if (waited >= (busy ? 7 * day : day)) await rebuild(false);
  }

  return {
    tidy,
    async scrub() {
      if (file === ':memory:') return;
      await requestScrub(db);
      await db.connection().execute(checkpoint);
      await tidy();
    },
  };
}
