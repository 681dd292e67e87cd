import { openApprovals, statusOf, type RunEvent } from '@agent-run/protocol';
import type { Commit, Summary } from '../store/commit.ts';
import { runNumber, type Draft, type ThreadState } from './draft.ts';
import { settleTail } from './tail.ts';
import { tasksOf, instanceOf } from './work.ts';

/** A decided change: the rows to store, and the state that it leaves. */
export interface Change {
  commit: Commit;
  next: ThreadState;
}

/** Gives what goes into a change's transaction besides the change itself. */
export type Recorder = (draft: Draft) => Pick<Commit, 'audit' | 'tallies'>;

/** Sees each change once it is decided. It may add writes, and gives what the change adds to the tallies. */
export type ChangeObserver = (draft: Draft) => Commit['tallies'];

/** What the row says of a thread follows from its work and its latest run. */
function summarise(draft: Draft): Summary {
  const { run, now } = draft;
  const working = tasksOf(draft.peek).length > 0;
  const { undos, undoRequests = [] } = draft.peek;
  const expiries = [...openApprovals(run), ...undoRequests].flatMap(({ expiresAt }) => expiresAt ?? []);
  if (working) expiries.push(now);
  return {
    status: statusOf(run),
    activity: working
      ? 'working'
      : run.ended && undos.length + undoRequests.length === 0
        ? 'idle'
        : 'waiting',
    wake_at: expiries.length > 0 ? Math.ceil(Math.min(...expiries)) : null,
    updated_at: now,
  };
}

export function toChange(draft: Draft, record: Recorder): Change {
  const { audit, tallies } = record(draft);
  const { base, thread, writes, changedWork, durable } = draft;
  const { version } = base.row;
  if (changedWork && tasksOf(changedWork).length === 0) changedWork.holder = undefined;
  const summary = changedWork && summarise(draft);
  // Only its user can move the thread on now, and they bring a credential along.
  if (changedWork?.credential?.encrypted && summary?.wake_at === null) changedWork.credential = {};
  const work = changedWork &&
    summary && {
      json: JSON.stringify(changedWork),
      summary,
      holder: changedWork.holder && instanceOf(changedWork.holder),
    };
  const row = { ...base.row, ...work?.summary, version: version + 1 };

  const lines = new Map(
    draft.events.map((event) => [event, { seq: event.seq, json: JSON.stringify(event) }]),
  );
  const rowOf = (event: RunEvent) => ({
    thread,
    seq: event.seq,
    run: runNumber(event.run),
    json: lines.get(event)?.json ?? JSON.stringify(event),
  });
  const { logged, tail } = settleTail(base.tail, draft.events, !work && writes.length === 0);
  return {
    commit: {
      thread,
      version,
      create: version === 0 ? row : undefined,
      work,
      events: logged.map((event) => ({
        ...rowOf(event),
        part: event.type === 'text.delta' ? event.part : null,
      })),
      tail: tail ? rowOf(tail) : base.tail && null,
      update: { after: base.seq, lines: [...lines.values()], activity: row.activity },
      writes,
      durable,
      audit,
      tallies,
    },
    next: { row, seq: draft.seq, run: draft.latest, work: draft.peek, tail },
  };
}
