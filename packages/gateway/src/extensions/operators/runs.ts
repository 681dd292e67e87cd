import { setImmediate } from 'node:timers/promises';
import {
  apply,
  emptyThread,
  listedRating,
  type InboxItem,
  type RunEvent,
  type RunList,
  type RunSummary,
} from '@agent-run/protocol';
import { sql } from 'kysely';
import type { Host } from '../../core/extension.ts';
import type { Db } from '../../core/store/database.ts';
import type { Tables } from '../../core/store/tables.ts';
import { runId, runNumber } from '../../core/threads/draft.ts';
import { searchKey } from '../../core/threads/titles.ts';
import { costOfRun, readCalls } from './rounds/read.ts';

export interface RunQuery {
  limit: number;
  q?: string;
  agent?: string;
  status?: string;
  trust?: string;
  rating?: string;
  /** What went wrong: the run as a whole, a tool in it, or either. */
  error?: 'any' | 'run' | 'tool';
  failed?: string;
  cursor?: string;
}

type Row = Tables['runs'];

const sliceSize = 500;
/** A search that finds little returns what it has after this many runs, with a cursor to go on from. */
const mostScanned = 50_000;

type Indexed = Omit<RunSummary, 'cost'>;

function summary(row: Row): Indexed {
  return {
    thread: row.thread,
    run: runId(row.run),
    agent: row.agent,
    user: row.user_id,
    goal: row.goal,
    startedAt: row.started_at,
    endedAt: row.ended_at ?? undefined,
    status: row.status as RunSummary['status'],
    trust: (row.trust ?? undefined) as RunSummary['trust'],
    rating: (row.rating ?? undefined) as RunSummary['rating'],
    failed: [...new Set(row.failed.split(' ').slice(1))],
  };
}

/** Names the role that each unfinished run waits for. */
async function withApprovers(db: Db, runs: Indexed[]): Promise<Indexed[]> {
  const threads = runs.filter(({ endedAt }) => !endedAt).map(({ thread }) => thread);
  if (threads.length === 0) return runs;
  const rows = await db.selectFrom('inbox').select(['role', 'json']).where('thread', 'in', threads).execute();
  const waiting = rows.map(({ role, json }) => ({ role, ...(JSON.parse(json) as InboxItem) }));
  return runs.map((each) => ({
    ...each,
    waitsFor: waiting.find(({ thread, run }) => thread === each.thread && run === each.run && !each.endedAt)
      ?.role,
  }));
}

/** The comment and the error, which only a run's events hold. */
async function wordsOf(
  db: Db,
  { thread, run, rating, status }: Indexed,
): Promise<Pick<RunSummary, 'comment' | 'error'>> {
  if (!rating && status !== 'error') return {};
  const rows = await db
    .selectFrom('events')
    .select('json')
    .where('thread', '=', thread)
    .where('run', '=', runNumber(run))
    .where('json', 'like', '%"type":"run.%')
    .orderBy('seq')
    .execute();
  const events = rows.map(({ json }) => JSON.parse(json) as RunEvent);
  const [replayed] = events.reduce(apply, emptyThread).runs;
  return {
    comment: replayed && listedRating(replayed)?.comment,
    error:
      status === 'error' ? events.findLast((event) => event.type === 'run.finished')?.error?.code : undefined,
  };
}

export async function searchRuns({ db, settings }: Host, site: string, query: RunQuery): Promise<RunList> {
  const { runs: found, next } = await scan(db, site, query);
  const runs: RunSummary[] = [];
  for (const run of await withApprovers(db, found)) {
    const calls = await readCalls(db, run.thread, runNumber(run.run), settings.config.prices);
    runs.push({ ...run, ...(await wordsOf(db, run)), cost: costOfRun(calls) });
  }
  return { runs, next };
}

/** Filters in slices, and not in SQL: one statement that scans every run would hold up the live streams. */
async function scan(
  db: Db,
  site: string,
  { limit, q = '', agent, status, trust, rating, error, failed, cursor }: RunQuery,
): Promise<{ runs: Indexed[]; next?: string }> {
  const words = searchKey(q).split(' ');
  const matches = (row: Row): boolean =>
    (!agent || row.agent === agent) &&
    (!status || row.status === status) &&
    (!trust || row.trust === trust) &&
    (!rating || row.rating === rating) &&
    (!error || (error !== 'tool' && row.status === 'error') || (error !== 'run' && row.failed !== '')) &&
    (!failed || row.failed.split(' ').includes(failed)) &&
    words.every((word) => row.search.includes(word));
  const all = db
    .selectFrom('runs')
    .selectAll()
    .where('site', '=', site)
    .orderBy('started_at', 'desc')
    .orderBy('thread', 'desc')
    .orderBy('run', 'desc');

  const runs: Indexed[] = [];
  let next = cursor;
  for (
    let scanned = 0, size = limit + 1;
    scanned < mostScanned;
    scanned += size, size = sliceSize, await setImmediate()
  ) {
    const [at, thread, run] = next?.split('.') ?? [];
    const slice = next
      ? all.where(sql<boolean>`(started_at, thread, run) < (${Number(at)}, ${thread}, ${Number(run)})`)
      : all;
    const rows = await slice.limit(size).execute();
    for (const row of rows) {
      if (runs.length === limit) return { runs, next };
      if (matches(row)) runs.push(summary(row));
      next = `${row.started_at}.${row.thread}.${row.run}`;
    }
    if (rows.length < size) return { runs };
  }
  return { runs, next };
}
