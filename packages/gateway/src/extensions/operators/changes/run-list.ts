// The rows by which operators find runs.
import { listedRating, mayHaveUndone, statusOf, trustOf, type Run } from '@agent-run/protocol';
import { sql } from 'kysely';
import { userIdOf } from '../../../core/identity/tokens.ts';
import type { Tables } from '../../../core/store/tables.ts';
import { runNumber, type Draft } from '../../../core/threads/draft.ts';
import { searchKey, titled } from '../../../core/threads/titles.ts';
import { isToolFailure } from './tally.ts';

function stateOf(
  run: Run | undefined,
): Pick<Tables['runs'], 'status' | 'trust' | 'ended_at' | 'rating'> | undefined {
  return (
    run && {
      status: statusOf(run),
      trust: trustOf(run) ?? null,
      ended_at: run.ended?.at ?? null,
      rating: listedRating(run)?.rating ?? null,
    }
  );
}

function indexRun(draft: Draft, id: string): void {
  const { thread, base } = draft;
  const { site, agent, user_id: owner } = base.row;
  const run = draft.runNamed(id);
  const state = stateOf(run);
  const key = { thread, run: runNumber(id) };
  if (run && state && draft.events.some((event) => event.type === 'run.started' && event.run === id)) {
    const { title: goal, search } = titled(run.goal);
    const user = userIdOf(owner);
    const row = {
      ...key,
      site,
      agent,
      user_id: user,
      started_at: run.startedAt,
      goal,
      failed: '',
      search: `${search} ${searchKey(`${user} ${thread}`)}`,
      ...state,
    };
    draft.writes.push((db) => db.insertInto('runs').values(row).execute());
    return;
  }
  // A tool stays listed after a retry has mended its step, since operators look for the failure.
  const failed = draft.events.flatMap((event) =>
    event.type === 'step.failed' && event.run === id && isToolFailure(draft, event)
      ? ` ${run?.steps.find((step) => step.id === event.step)?.tool}`
      : [],
  );
  if (
    failed.length === 0 &&
    state &&
    JSON.stringify(state) === JSON.stringify(stateOf(base.run?.id === id ? base.run : draft.earlier))
  )
    return;
  // Without the run in memory, the event is the outcome of an undo.
  const undone = draft.events.some(
    (event) =>
      event.run === id &&
      (event.type === 'step.undone' ||
        event.type === 'answer.outdated' ||
        (event.type === 'undo.failed' && mayHaveUndone(event.error))),
  );
  const change =
    state ?? (undone && { trust: sql<string>`case when trust is null then null else 'draft' end` });
  if (change)
    draft.writes.push((db) =>
      db
        .updateTable('runs')
        .set({ ...change, failed: sql`failed || ${failed.join('')}` })
        .where('thread', '=', thread)
        .where('run', '=', key.run)
        .execute(),
    );
}

export function updateRunList(draft: Draft): void {
  for (const id of new Set(draft.events.flatMap(({ type, run }) => (type === 'text.delta' ? [] : run))))
    indexRun(draft, id);
}
