import type { AuditFacts } from '@agent-run/protocol';
import { sql } from 'kysely';
import { allEnded } from '../util/all-ended.ts';
import { appendAudit } from './audit-chain.ts';
import { addTallies, type Tally } from './tallies.ts';
import { insertAll, rowsPerStatement, type Database, type Db, type Update } from './database.ts';
import { Outage } from './outage.ts';
import type { Tables } from './tables.ts';

export type Summary = Pick<Tables['threads'], 'status' | 'activity' | 'wake_at' | 'updated_at'>;

/** One thread's change, stored whole or not at all. */
export interface Commit {
  thread: string;
  /** The version that the change was decided on; 0 creates the thread. */
  version: number;
  create?: Tables['threads'];
  /** The loop's state, if it has changed, and what follows from it. */
  work?: { json: string; summary: Summary; holder?: string };
  events: Tables['events'][];
  /** Null removes it. */
  tail?: Tables['tails'] | null;
  /** What readers are told. */
  update: Update;
  audit: AuditFacts[];
  tallies: Tally[];
  /** Further statements for the same transaction. */
  writes: ((db: Db) => Promise<unknown>)[];
  durable: boolean;
}

interface Queued {
  commit: Commit;
  resolve(stored: boolean): void;
  reject(error: unknown): void;
}

/**
 * The ids of the threads that were still at their commit's version, which are now moved on. Every transaction locks in
 * the same order (new threads, other threads, tallies, the trail's head), so that two instances do not deadlock.
 */
async function claimVersions({ peers }: Database, db: Db, commits: Commit[]): Promise<Set<string>> {
  const created = commits.flatMap(({ create }) => create ?? []).sort((a, b) => (a.id < b.id ? -1 : 1));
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
    const seen = peers
      ? sql`select id, given.version from (values ${pairs}) as given (id, version)
            join threads using (id) order by id for no key update of threads`
      : sql`values ${pairs}`;
    const { rows } = await sql<{ id: string }>`
      with seen (id, version) as (${seen})
      update threads set version = threads.version + 1 from seen
      where threads.id = seen.id and threads.version = seen.version returning threads.id`.execute(db);
    won.push(...rows);
  }
  return new Set(won.map(({ id }) => id));
}

async function storeWork({ peers }: Database, db: Db, commits: Commit[]): Promise<void> {
  const changes = commits.flatMap(({ thread, work }) => (work ? { thread, ...work } : []));
  if (changes.length === 0) return;
  const rows = changes.map(
    ({ thread, holder = null, summary: { status, activity, wake_at: wakeAt, updated_at: updatedAt } }) =>
      sql`(${thread}, ${status}, ${activity}, cast(${wakeAt} as bigint), cast(${updatedAt} as bigint), ${holder})`,
  );
  await sql`
    with next (id, status, activity, wake_at, updated_at, holder) as (values ${sql.join(rows)})
    update threads set status = next.status, activity = next.activity, wake_at = next.wake_at,
      updated_at = next.updated_at ${sql.raw(peers ? ', holder = next.holder' : '')}
    from next where threads.id = next.id`.execute(db);
  await db
    .insertInto('work')
    .values(changes.map(({ thread, json }) => ({ thread, json })))
    .onConflict((on) => on.column('thread').doUpdateSet((eb) => ({ json: eb.ref('excluded.json') })))
    .execute();
}

async function storeTails(db: Db, commits: Commit[]): Promise<void> {
  const ended = commits.flatMap(({ thread, tail }) => (tail === null ? thread : []));
  if (ended.length > 0) await db.deleteFrom('tails').where('thread', 'in', ended).execute();
  const tails = commits.flatMap(({ tail }) => tail ?? []);
  if (tails.length === 0) return;
  await db
    .insertInto('tails')
    .values(tails)
    .onConflict((on) =>
      on
        .column('thread')
        .doUpdateSet({ seq: sql`excluded.seq`, run: sql`excluded.run`, json: sql`excluded.json` }),
    )
    .execute();
}

/** On PostgreSQL the threads' statements travel together, so that a batch does not take a round trip for each. */
async function runWrites({ peers }: Database, db: Db, commits: Commit[]): Promise<void> {
  const inOrder = async (writes: Commit['writes']): Promise<void> => {
    for (const write of writes) await write(db);
  };
  const lines = commits.map(({ writes }) => writes);
  // Every line must have ended before the rollback, or its next statement would run outside the transaction.
  await allEnded((peers ? lines : [lines.flat()]).map(inOrder));
}

/** Call it inside a transaction. Gives the threads whose commits were stored. */
export async function storeCommits(database: Database, db: Db, commits: Commit[]): Promise<Set<string>> {
  const won = await claimVersions(database, db, commits);
  const winners = commits.filter(({ thread }) => won.has(thread));
  await insertAll(
    db,
    'events',
    winners.flatMap(({ events }) => events),
  );
  await storeTails(db, winners);
  await runWrites(database, db, winners);
  await storeWork(database, db, winners);
  await database.peers?.tell(db, winners);
  await addTallies(
    db,
    winners.flatMap(({ tallies }) => tallies),
  );
  await appendAudit(
    db,
    winners.flatMap(({ audit }) => audit),
  );
  return won;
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
    let won = new Set<string>();
    try {
      await database.write(
        commits.some(({ durable }) => durable),
        async (db) => (won = await storeCommits(database, db, commits)),
      );
      for (const queued of batch) queued.resolve(won.has(queued.commit.thread));
    } catch (error) {
      if (error instanceof Outage && error.code === 'store_unavailable') {
        // A commit that lost its race was not stored, whatever became of the transaction.
        const certain = error.wasStored ? new Outage('store_unavailable', error.cause) : error;
        for (const queued of batch) queued.reject(won.has(queued.commit.thread) ? error : certain);
      }
      // One thread's fault must not fail the others.
      else if (batch.length > 1) for (const queued of batch) await store([queued]);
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
