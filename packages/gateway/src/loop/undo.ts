import { canUndo, standingWrites, type Fault, type Run, type Step } from '@agent-run/protocol';
import { FaultError, Refusal } from '../errors.ts';
import type { Draft } from '../threads/draft.ts';
import type { Undo } from '../threads/work.ts';
import { within } from '../tools/deadline.ts';
import { faultOf, isRefusal, withUnknownOutcome } from '../tools/faults.ts';
import { authorise, type TaskContext } from './task.ts';
import { notes } from './wording.ts';

const expired: Fault = { kind: 'tool_error', code: 'undo_expired', message: 'It is too late to undo this.' };
const irreversible: Fault = { kind: 'tool_error', code: 'irreversible', message: 'This cannot be undone.' };
const obstacle = (step: Step): Fault => (step.undoUntil ? expired : irreversible);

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
      draft.work.undos.push({ step: step.id, tool: step.tool, run: run.id, runStartedAt: run.startedAt });
    else draft.emit({ type: 'undo.failed', step: step.id, error: obstacle(step) }, run.id);
  }
}

/** Ends the undo that is first in line. */
export function failUndo(draft: Draft, error: Fault): void {
  const { step, run, tool } = draft.work.undos.shift() as Undo;
  draft.emit({ type: 'undo.failed', step, error }, run);
  if (error.outcomeUnknown) draft.work.notes.push(notes.undoUnknown(tool));
}

export async function executeUndo(
  context: TaskContext,
  { step, run, tool: name, runStartedAt }: Undo,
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
  let act: () => Promise<unknown>;
  try {
    const { tool, value } = await within(settings.limits.toolMs, outer, () =>
      authorise(context, name, input),
    );
    const { undo, timeoutMs = settings.limits.toolMs } = tool.definition;
    if (!undo) throw new FaultError(irreversible);
    act = () =>
      within(timeoutMs, outer, (signal) => undo.run({ input: value, output, kept }, { user, signal }));
  } catch (error) {
    return failure(error, false);
  }

  await change((draft) => {
    (draft.work.undos[0] as Undo).entered = true;
    draft.durable = true;
  });
  try {
    await act();
  } catch (error) {
    return failure(error, true);
  }
  await change((draft) => {
    draft.work.undos.shift();
    draft.emit({ type: 'step.undone', step }, run);
    draft.work.notes.push(notes.undone(name, input));
    draft.amounts.push({ name: 'writes_undone', tool: name, at: runStartedAt });
    draft.writes.push((db) =>
      db.deleteFrom('undo').where('thread', '=', thread).where('step', '=', step).execute(),
    );
  });
}
