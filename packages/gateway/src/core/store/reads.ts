import { apply, emptyThread, type RunEvent, type Thread } from '@agent-run/protocol';
import { sql, type Expression, type RawBuilder } from 'kysely';
import type { Evidence, ToolResult } from '../trust/types.ts';
import type { HistoryMessage } from '../models/types.ts';
import type { Db, Line } from './database.ts';
import { unpackResult } from './evidence.ts';
import type { Tables } from './tables.ts';

export type ThreadRow = Tables['threads'];

export function readThread(db: Db, id: string): Promise<ThreadRow | undefined> {
  return db.selectFrom('threads').selectAll().where('id', '=', id).executeTakeFirst();
}

/** A thread's log is its `events` and then its tail, which one statement must read together. */
function log(thread: string, where: Expression<unknown>, limit?: number): RawBuilder<unknown> {
  const from = (table: string) =>
    sql`select seq, run, json from ${sql.table(table)} where thread = ${thread} and ${where}`;
  const logged = limit
    ? sql`select * from (${from('events')} order by seq limit ${limit}) as page`
    : from('events');
  return sql`(${logged} union all ${from('tails')}) as log`;
}

export async function readLines(db: Db, thread: string, after: number, limit: number): Promise<Line[]> {
  const page = log(thread, sql`seq > ${after}`, limit);
  return (await sql<Line>`select seq, json from ${page} order by seq limit ${limit}`.execute(db)).rows;
}

export async function readRunLines(db: Db, thread: string, run: number): Promise<Line[]> {
  return (await sql<Line>`select seq, json from ${log(thread, sql`run = ${run}`)} order by seq`.execute(db))
    .rows;
}

/**
 * The last `count` runs before run number `before`, replayed. `seq` is the whole thread's. It is one statement, so that
 * no event can fall between the two.
 */
export async function readRuns(db: Db, thread: string, count: number, before = 2 ** 31 - 1): Promise<Thread> {
  const last = sql`(select max(run) from events where thread = ${thread} and run < ${before})`;
  const head = sql`coalesce(
    (select seq from tails where thread = ${thread}), (select max(seq) from events where thread = ${thread}))`;
  const { rows } = await sql<{ json: string; head: number }>`
    select json, ${head} as head from ${log(thread, sql`run <= ${last} and run > ${last} - ${count}`)}
    order by run, seq`.execute(db);
  let state = emptyThread;
  // Runs are replayed one after another, though a late event of an old run has a higher seq than the next run's first.
  for (const { json } of rows) state = apply({ seq: 0, runs: state.runs }, JSON.parse(json) as RunEvent);
  return { seq: rows[0]?.head ?? 0, runs: state.runs };
}

export async function readHistory(db: Db, thread: string, after = 0): Promise<HistoryMessage[]> {
  const rows = await db
    .selectFrom('history')
    .select('json')
    .where('thread', '=', thread)
    .where('n', '>', after)
    .orderBy('n')
    .execute();
  return rows.map(({ json }) => JSON.parse(json) as HistoryMessage);
}

const recentEvidence = 200;
const uncitedBytes = 2 * 1024 * 1024;

/** The thread's latest evidence, and any older result that is cited. Results numbered `since` or later are always read. */
export async function readEvidence(
  db: Db,
  thread: string,
  cites: number[],
  since = Infinity,
): Promise<Evidence> {
  const all = db.selectFrom('evidence').where('thread', '=', thread).orderBy('seq', 'desc');
  const sizes = all.select([
    'seq',
    'cite',
    sql<number>`coalesce(inflated_bytes, octet_length(json))`.as('bytes'),
  ]);
  const recent = await sizes.limit(recentEvidence).execute();
  const older = cites.filter((cite) => !recent.some((row) => row.cite === cite)).slice(0, recentEvidence);
  if (recent.length === recentEvidence && older.length > 0)
    recent.push(...(await sizes.where('cite', 'in', older).execute()));

  // Large results of earlier runs are read only if they are cited, or each answer would cost more than the last.
  let room = uncitedBytes;
  const wanted = recent.filter(
    ({ cite, bytes }) => cite === null || cite >= since || cites.includes(cite) || (room -= bytes) >= 0,
  );
  const rows =
    wanted.length > 0
      ? await all
          .select(['cite', 'json', 'inflated_bytes'])
          .where(
            'seq',
            'in',
            wanted.map(({ seq }) => seq),
          )
          .execute()
      : [];

  // A retried step has a row for each attempt, and the last one counts.
  const sources = new Map<number, ToolResult>();
  const userWords: string[] = [];
  for (const row of rows.toReversed()) {
    if (row.cite === null) userWords.push(JSON.parse(row.json) as string);
    else sources.set(row.cite, await unpackResult(row));
  }
  return { sources: [...sources.values()], userWords };
}

export function readReceipt(
  db: Db,
  thread: string,
  id: string,
): Promise<{ digest: string; seq: number } | undefined> {
  return db
    .selectFrom('commands')
    .select(['digest', 'seq'])
    .where('thread', '=', thread)
    .where('id', '=', id)
    .executeTakeFirst();
}
