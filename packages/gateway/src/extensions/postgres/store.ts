import { randomUUID } from 'node:crypto';
import {
  HandleEmptyInListsPlugin,
  Kysely,
  PostgresDialect,
  replaceWithNoncontingentExpression,
  sql,
  type PostgresPool,
} from 'kysely';
import type { Database, Db, Opening } from '../../core/store/database.ts';
import { Outage } from '../../core/store/outage.ts';
import { codeOf, Server } from './server.ts';
import { explain, firstConnection, setUp } from './setup.ts';
import { requestScrub, claimScrub, scrubRequestedAt } from '../../core/store/pending-scrub.ts';
import { threadTables, extensionTables, type Tables } from '../../core/store/tables.ts';
import type { SharedDatabase } from '../../core/extension.ts';
import { hour } from '../../core/util/durations.ts';

/** No run keeps a connection. Transactions have their own, so that a flood of reads cannot hold commits up. */
const connections = { statements: 10, transactions: 4 };
const mostTries = 3;
const retryWithinMs = 5000;
const deadlock = '40P01';

// SQLite accepts `in ()`.
const plugins = [new HandleEmptyInListsPlugin({ strategy: replaceWithNoncontingentExpression })];
const queriesOn = (pool: PostgresPool): Db =>
  new Kysely<Tables>({ dialect: new PostgresDialect({ pool }), plugins });

/** Kysely's own transactions send one statement at a time. Here those that are made together are sent together. */
async function transaction<Result>(
  pool: PostgresPool,
  first: string,
  work: (db: Db) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query(`begin; ${first}`, []);
    const result = await work(queriesOn({ ...pool, connect: async () => ({ ...client, release() {} }) }));
    // After an error that `work` has swallowed, the server answers a commit with a rollback.
    if ((await client.query('commit', [])).command !== 'COMMIT')
      throw new Error('The transaction was rolled back.');
    return result;
  } catch (error) {
    await client.query('rollback', []).catch(() => {});
    throw error;
  } finally {
    client.release();
  }
}

/**
 * Each transaction leaves a stamp in a row that is its own for as long as it lasts. If the reply to its commit is lost,
 * that row tells whether it was stored, and locking the row waits for a transaction that is still being decided.
 */
function transactions(pool: PostgresPool, db: Db, onUnknownOutcome: () => void): Database['write'] {
  const idleWriters: string[] = [];

  async function once<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    const writer = idleWriters.pop() ?? randomUUID();
    const stamp = randomUUID();
    let done: { result: Result } | undefined;
    try {
      // Written out, since only a statement with no parameters can share the round trip of `begin`.
      const stamping = `insert into writers (id, stamp) values ('${writer}', '${stamp}')
        on conflict (id) do update set stamp = excluded.stamp, at = now()`;
      const result = await transaction(
        pool,
        stamping,
        async (held) => (done = { result: await work(held) }).result,
      );
      idleWriters.push(writer);
      return result;
    } catch (error) {
      if (!(error instanceof Outage)) idleWriters.push(writer);
      if (!(error instanceof Outage) || !done) throw error;
      const wasStored = async (): Promise<boolean> => {
        const { rows } = await sql<{ stamp: string }>`insert into writers (id, stamp) values (${writer}, '')
          on conflict (id) do update set at = now() returning stamp`.execute(db);
        return rows[0]?.stamp === stamp;
      };
      const stored = await wasStored().catch(() => undefined);
      if (stored) return done.result;
      if (stored === false) throw error;
      onUnknownOutcome();
      throw Object.assign(new Outage('store_unavailable', error.cause), { wasStored });
    }
  }

  return async (_durable, work) => {
    const began = performance.now();
    for (let tries = 1; ; tries++) {
      try {
        return await once(work);
      } catch (error) {
        const rolledBack = codeOf(error) === deadlock || (error instanceof Outage && !error.wasStored);
        if (!rolledBack || tries === mostTries || performance.now() - began > retryWithinMs) throw error;
      }
    }
  };
}

const smallBytes = 256 * 1024 * 1024;

/** A vacuum reads every index of a table, so a large store has one an hour after an erasure, for all erasures since. */
async function tidy(db: Db): Promise<void> {
  await sql`delete from writers where at < now() - interval '7 days'`.execute(db);
  const since = await scrubRequestedAt(db);
  if (since === undefined) return;
  const { rows } = await sql<{ bytes: number }>`select pg_total_relation_size('events') as bytes`.execute(db);
  if ((rows[0]?.bytes ?? 0) > smallBytes && Date.now() - since < hour) return;
  // Claimed first: that picks one instance, and an erasure from now on requests another.
  if (!(await claimScrub(db))) return;
  const tables = sql.join(['threads', ...threadTables, ...extensionTables].map((name) => sql.table(name)));
  try {
    // Truncating would lock a table. Analysing replaces the planner's samples, which hold text too.
    await sql`vacuum (analyze, truncate false, index_cleanup on) ${tables}`.execute(db);
  } catch (error) {
    await requestScrub(db);
    throw error;
  }
}

export async function openPostgres(url: string, { readOnly, log }: Opening): Promise<SharedDatabase> {
  const server = new Server(url, log);
  const statements = server.queryPool(connections.statements);
  const pool = server.queryPool(connections.transactions);
  const db = queriesOn(statements);
  async function close(): Promise<void> {
    const silence = setTimeout(() => server.cut(), 1000);
    await Promise.all([statements.end(), pool.end()]);
    clearTimeout(silence);
  }

  let channel: string | undefined;
  try {
    const first = await firstConnection(server, !readOnly);
    try {
      if (!readOnly) channel = await setUp(server, db, first);
    } finally {
      await first.end();
    }
  } catch (error) {
    await close();
    throw explain(server, error);
  }
  // A command that only reads has no use for the cluster's code, which takes as long to load as all the rest.
  const peers = channel ? (await import('./peers.ts')).createPeers(server, channel) : undefined;
  return {
    db,
    peers,
    createScheduler: peers?.join,
    isOverloaded: statements.isOverloaded,
    write: transactions(pool, db, () => peers?.markStale()),
    scrub: () => requestScrub(db),
    tidy: () => tidy(db),
    close,
  };
}
