import { sql, type Insertable } from 'kysely';
import type { Database, Db } from './database.ts';
import type { Tables } from './tables.ts';

/** One thread's change, stored whole or not at all. */
export interface Commit {
  thread: string;
  /** The version that the change was decided on; 0 creates the thread. */
  version: number;
  create?: Tables['threads'];
  events: Tables['events'][];
  /** Further statements for the same transaction. */
  writes: ((db: Db) => Promise<unknown>)[];
  durable: boolean;
}

interface Queued {
  commit: Commit;
  resolve(stored: boolean): void;
  reject(error: unknown): void;
}

/** Keeps a statement far below the engines' limits on bound values. */
const rowsPerStatement = 500;

export async function insertAll<Table extends keyof Tables>(
  db: Db,
  table: Table,
  rows: Insertable<Tables[Table]>[],
): Promise<void> {
  for (let start = 0; start < rows.length; start += rowsPerStatement) {
    await db
      .insertInto(table)
      .values(rows.slice(start, start + rowsPerStatement) as never)
      .execute();
  }
}

/** The ids of the threads that were still at their commit's version, which are now moved on. */
async function claimVersions(db: Db, commits: Commit[]): Promise<Set<string>> {
  const created = commits.flatMap(({ create }) => create ?? []);
  const changed = commits.filter(({ create }) => !create);
  const won: { id: string }[] = [];
  if (created.length > 0) {
    won.push(
      ...(await db
        .insertInto('threads')
        .values(created)
        .onConflict((on) => on.doNothing())
        .returning('id')
        .execute()),
    );
  }
  if (changed.length > 0) {
    const pairs = sql.join(
      changed.map(({ thread, version }) => sql`(${thread}, cast(${version} as integer))`),
    );
    const { rows } = await sql<{ id: string }>`
      with seen (id, version) as (values ${pairs})
      update threads set version = threads.version + 1 from seen
      where threads.id = seen.id and threads.version = seen.version returning threads.id`.execute(db);
    won.push(...rows);
  }
  return new Set(won.map(({ id }) => id));
}

/**
 * Gives a function that stores a commit, and resolves to false if the thread has changed meanwhile. Commits that
 * arrive together share one transaction, and one statement for their events. A thread may have one under way at a time.
 */
export function createCommitter(database: Database): (commit: Commit) => Promise<boolean> {
  const queue: Queued[] = [];
  let flushing = false;

  async function store(batch: Queued[]): Promise<void> {
    const commits = batch.map(({ commit }) => commit);
    try {
      const stored = await database.write(
        commits.some(({ durable }) => durable),
        async (db) => {
          const won = await claimVersions(db, commits);
          const winners = commits.filter(({ thread }) => won.has(thread));
          await insertAll(
            db,
            'events',
            winners.flatMap(({ events }) => events),
          );
          for (const { writes } of winners) for (const write of writes) await write(db);
          return won;
        },
      );
      for (const queued of batch) queued.resolve(stored.has(queued.commit.thread));
    } catch (error) {
      // One thread's fault must not fail the others.
      if (batch.length > 1) for (const queued of batch) await store([queued]);
      else batch[0]?.reject(error);
    }
  }

  async function flush(): Promise<void> {
    while (queue.length > 0) await store(queue.splice(0, rowsPerStatement));
    flushing = false;
  }

  return (commit) =>
    new Promise((resolve, reject) => {
      queue.push({ commit, resolve, reject });
      if (flushing) return;
      flushing = true;
      setImmediate(() => void flush());
    });
}
