import { canUndo, mayHaveUndone, standingWrites, type Fault, type Run, type Step } from '@agent-run/protocol';
import type { Limits } from '../../config/limits.ts';
import { FaultError, Refusal } from '../../util/errors.ts';
import type { Tables } from '../../store/tables.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Undo } from '../../threads/work.ts';
import { within } from '../../util/deadline.ts';
import { faultOf, isRefusal, withUnknownOutcome } from '../../tools/faults.ts';
import type { InnerLookup } from '../../tools/inner.ts';
import type { StepCall } from './calls.ts';
import { Reporter } from './reporter.ts';
import { authorise, type TaskContext } from './task.ts';
import { notes } from './wording.ts';

const expired: Fault = { kind: 'tool_error', code: 'undo_expired', message: 'It is too late to undo this.' };
const irreversible: Fault = { kind: 'tool_error', code: 'irreversible', message: 'This cannot be undone.' };
const obstacle = (step: Step): Fault => (step.undoUntil ? expired : irreversible);

function save(draft: Draft, step: string, data: Partial<Tables['undo']> & { expires_at: number }): void {
  const row = { thread: draft.thread, step, run: draft.run.id, key: '', kept: null, done: null, ...data };
  draft.writes.push((db) =>
    db
      .insertInto('undo')
      .values(row)
      .onConflict((on) =>
        on
          .columns(['thread', 'step'])
          .doUpdateSet(data)
          .where('undo.key', '!=', data.key ?? '-'),
      )
      .execute(),
  );
}

/** Stores what a tool keeps before its change. Under the same `key`, what was stored first stays. */
export function keepBefore(
  draft: Draft,
  { step }: StepCall,
  key: string,
  kept: string,
  limits: Limits,
): void {
  save(draft, step, { key, kept, expires_at: Math.ceil(draft.now + limits.undoMs + limits.toolMs) });
}

/** Stores the rest of what an undo needs, and gives the time until which there can be one. */
export function keepDone(draft: Draft, { step, input }: StepCall, output: string, limits: Limits): number {
  const until = Math.ceil(draft.now + limits.undoMs);
  save(draft, step, { done: `{"input":${JSON.stringify(input)},"output":${output}}`, expires_at: until });
  return until;
}

/** Lines up one step's undo, or with no `id` those of all the run's changes, last first. */
export function requestUndo(draft: Draft, run: Run, id?: string): void {
  const writes = standingWrites(run)
    .toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0))
    .toReversed();
  const wanted = writes.filter((step) => id === undefined || step.id === id);
  const possible = wanted.filter((step) => canUndo(step, draft.now));
  if (possible.length === 0) {
    const {
      code = 'nothing_to_undo',
      message = 'There is no such change to undo. It may have been undone already.',
    } = wanted[0] ? obstacle(wanted[0]) : {};
    throw new Refusal(409, code, message);
  }
  draft.emit(
    { type: 'undo.requested', steps: possible.map((step) => step.id), all: id === undefined || undefined },
    run.id,
  );
  for (const step of wanted) {
    if (possible.includes(step))
      draft.work.undos.push({
        step: step.id,
        tool: step.tool,
        run: run.id,
        runStartedAt: run.startedAt,
        cite: step.cite,
      });
    else draft.emit({ type: 'undo.failed', step: step.id, error: obstacle(step) }, run.id);
  }
}

/** Ends the undo that is first in line. */
export function failUndo(draft: Draft, error: Fault): void {
  const { step, run, tool, cite } = draft.work.undos.shift() as Undo;
  draft.emit({ type: 'undo.failed', step, error }, run);
  if (cite && mayHaveUndone(error))
    draft.addEvidence({ cite, tool, succeeded: false, input: null, output: null });
  if (error.outcomeUnknown) draft.work.notes.push(notes.undoUnknown(tool));
}

export async function executeUndo(
  context: TaskContext,
  { step, run, tool: name, runStartedAt, cite }: Undo,
): Promise<void> {
  const { services, thread, user, signal: outer, log, change } = context;
  const { store, settings } = services;
  const row = await store.db
    .selectFrom('undo')
    .selectAll()
    .where('thread', '=', thread)
    .where('step', '=', step)
    .executeTakeFirst();
  if (!row?.done || row.expires_at <= Date.now()) return change((draft) => failUndo(draft, expired));
  const { input, output } = JSON.parse(row.done) as { input: unknown; output: unknown };
  const kept: unknown = row.kept === null ? undefined : JSON.parse(row.kept);

  const failure = (error: unknown, entered: boolean): Promise<void> => {
    outer.throwIfAborted();
    if (!isRefusal(error)) log('warn', 'An undo failed.', { tool: name, step, error });
    return change((draft) =>
      failUndo(draft, entered && !isRefusal(error) ? withUnknownOutcome(faultOf(error)) : faultOf(error)),
    );
  };
  const reporter = new Reporter(context, run, step);
  let act: () => Promise<unknown>;
  try {
    const { tool, value } = await within(settings.limits.toolMs, outer, () =>
      authorise(context, name, input),
    );
    const { undo, timeoutMs = settings.limits.toolMs } = tool.definition;
    if (!undo) throw new FaultError(irreversible);
    act = () =>
      within(timeoutMs, outer, (signal) => {
        const lookup: InnerLookup = {
          user,
          signal,
          place: { services, thread, run, step, change },
          guard: context.guard,
          progress: reporter.progress,
        };
        return undo.run({ input: value, output, kept }, lookup);
      }).finally(() => reporter.finish());
  } catch (error) {
    return failure(error, false);
  }

  await change((draft) => {
    (draft.work.undos[0] as Undo).entered = true;
    draft.durable = true;
  });
  try {
    await context.guard(act);
  } catch (error) {
    return failure(error, true);
  }
  await change((draft) => {
    draft.work.undos.shift();
    draft.emit({ type: 'step.undone', step }, run);
    // An answer that is written again must not pass on the strength of what was taken back.
    if (cite) draft.addEvidence({ cite, tool: name, succeeded: false, input, output: null });
    draft.work.notes.push(notes.undone(name, input));
    draft.amounts.push({ name: 'writes_undone', tool: name, at: runStartedAt });
    draft.writes.push((db) =>
      db.deleteFrom('undo').where('thread', '=', thread).where('step', '=', step).execute(),
    );
  });
}
