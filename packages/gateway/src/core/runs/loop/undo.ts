import {
  canUndo,
  mayHaveUndone,
  standingWrites,
  stopped,
  undoApproverOf,
  type Fault,
  type Run,
  type Step,
} from '@agent-run/protocol';
import type { Draft } from '../../threads/draft.ts';
import type { Undo } from '../../threads/work.ts';
import { attempt, reportFailure, type Failure } from '../../tools/attempt.ts';
import type { Authorised } from '../../tools/authorise.ts';
import { lookupFor, type ExtensionLookup } from '../../tools/context.ts';
import { forgetUndo, keepDone, readUndo, undoExpired, type UndoOwner } from '../../tools/undo-store.ts';
import { FaultError, Refusal } from '../../util/errors.ts';
import { dropClientCall } from './calls.ts';
import { Reporter } from './reporter.ts';
import { runOnClient } from './requests.ts';
import { authoriseStored, lookupOf, type TaskContext } from './task.ts';
import { notes } from './wording.ts';
import { askForUndo } from './undo-approvals.ts';
import type { Limits } from '../../config/limits.ts';
import type { ReadyAgent } from '../../settings/settings.ts';
import { withUnknownOutcome } from '../../tools/faults.ts';
import { Suspension } from '../../tools/results.ts';

const irreversible: Fault = { kind: 'tool_error', code: 'irreversible', message: 'This cannot be undone.' };
const obstacle = (step: Step): Fault => (step.undoUntil ? undoExpired : irreversible);

/** Stores the rest of what a step's undo needs, and gives the time until which there can be one. */
export function makeUndoable(draft: Draft, owner: UndoOwner, input: unknown, outputJson: string): number {
  const { until, write } = keepDone(owner, `{"input":${JSON.stringify(input)},"output":${outputJson}}`);
  draft.writes.push(write);
  return until;
}

/** Lines up one step's undo, or with no `id` those of all the run's changes, last first. */
export function requestUndo(draft: Draft, run: Run, id: string | undefined, limits: Limits): void {
  const writes = standingWrites(run)
    .toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0))
    .toReversed();
  const wanted = writes.filter((step) => !step.undoApproval && (id === undefined || step.id === id));
  const possible = wanted.filter((step) => canUndo(step, draft.now));
  if (possible.length === 0) {
    const {
      code = 'nothing_to_undo',
      message = 'There is no such change to undo. It may have been undone already.',
    } = wanted[0] ? obstacle(wanted[0]) : {};
    throw new Refusal(409, code, message);
  }
  const steps = possible.filter((step) => !undoApproverOf(run, step)).map((step) => step.id);
  const all = id === undefined || undefined;
  if (steps.length > 0 || all) draft.emit({ type: 'undo.requested', steps, all }, run.id);
  for (const step of wanted) {
    const undo = {
      step: step.id,
      tool: step.tool,
      run: run.id,
      runStartedAt: run.startedAt,
      cite: step.cite,
    };
    if (steps.includes(step.id)) draft.work.undos.push(undo);
    else if (possible.includes(step)) askForUndo(draft, run, step, undo, limits);
    else draft.emit({ type: 'undo.failed', step: step.id, error: obstacle(step) }, run.id);
  }
}

/** No answer may pass on the strength of what was taken back: neither one that is written again, nor a later run's. */
function withdrawResult(draft: Draft, cite: number, tool: string): void {
  draft.addEvidence({ cite, tool, succeeded: false, input: null, output: null });
  for (const { run, cites } of draft.work.resting ?? [])
    if (cites.includes(cite)) draft.emit({ type: 'answer.outdated' }, run);
}

/** Ends every undo that is in line. Each can be asked for again. */
export function stopUndos(draft: Draft, agent: ReadyAgent | undefined): void {
  const { work } = draft;
  while (work.undos[0]) {
    const { entered, tool, step, run } = work.undos[0];
    failUndo(draft, entered ? withUnknownOutcome(stopped) : stopped);
    if (entered && agent?.tools.get(tool)?.resumesUndo)
      work.cancellations.push({ ticket: ++work.last.ticket, tool, state: null, step, run });
  }
}

/** Ends the undo that is first in line. */
export function failUndo(draft: Draft, error: Fault): void {
  dropClientCall(draft, draft.work.undos[0] as Undo);
  const { step, run, tool, cite } = draft.work.undos.shift() as Undo;
  draft.emit({ type: 'undo.failed', step, error }, run);
  if (cite && mayHaveUndone(error)) withdrawResult(draft, cite, tool);
  if (error.inPart) draft.work.notes.push(notes.undoneInPart(tool, error));
  else if (error.outcomeUnknown) draft.work.notes.push(notes.undoUnknown(tool));
}

export async function executeUndo(
  context: TaskContext,
  { step, run, tool: name, runStartedAt, cite, ticket }: Undo,
): Promise<void> {
  const { change } = context;
  const reporter = new Reporter(context, run, step);
  const lookup = { ...lookupOf(context, step, run), progress: reporter.progress };
  const fail = (failure: Failure): Promise<void> => {
    const wait = context.waitInstead(failure);
    if (wait) return change(wait);
    const fault = reportFailure(failure, name, lookup);
    return change((draft) => failUndo(draft, fault));
  };

  let call: Authorised, output: unknown, kept: unknown;
  try {
    const data = await readUndo(lookup);
    const done = data.done as { input: unknown; output: unknown };
    [output, kept] = [done.output, data.kept];
    call = await authoriseStored(context, name, done.input);
    if (!call.tool.definition.undo) throw new FaultError(irreversible);
  } catch (error) {
    return fail({ error });
  }
  const { tool, input } = call;

  await change((draft) => {
    (draft.work.undos[0] as Undo).entered = true;
    draft.durable = true;
  });
  const outcome = await attempt(call, lookup, {
    isUndo: true,
    enter(value, signal, unclocked) {
      const undoOnPage: ExtensionLookup['undoOnPage'] = (pageCall) =>
        runOnClient(context, { ...pageCall, step, run, ticket }, signal, 'page', unclocked);
      const done = { input: value, output, kept };
      return tool.definition.undo?.run(done, lookupFor({ ...lookup, undoOnPage }, signal));
    },
  });
  reporter.finish();
  if ('error' in outcome) return fail(outcome);
  // With a new ticket, the thread's next worker goes on with it.
  if (outcome.result instanceof Suspension)
    return change((draft) => void ((draft.work.undos[0] as Undo).ticket = undefined));
  await change((draft) => {
    draft.work.undos.shift();
    draft.emit({ type: 'step.undone', step }, run);
    if (cite) withdrawResult(draft, cite, name);
    draft.work.notes.push(notes.undone(name, input));
    draft.amounts.push({ name: 'writes_undone', tool: name, at: runStartedAt });
    draft.writes.push(forgetUndo(lookup));
  });
}
