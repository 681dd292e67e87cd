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
import { keepDone, undoExpired, type UndoOwner } from '../../tools/undo-store.ts';
import { Refusal } from '../../util/errors.ts';
import { dropClientCall } from './calls.ts';
import { notes } from './wording.ts';
import { askForUndo } from './undo-approvals.ts';
import type { Limits } from '../../config/limits.ts';
import type { ReadyAgent } from '../../settings/settings.ts';
import { withUnknownOutcome } from '../../tools/faults.ts';

export const irreversible: Fault = {
  kind: 'tool_error',
  code: 'irreversible',
  message: 'This cannot be undone.',
};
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
    .toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0) || (a.cite ?? 0) - (b.cite ?? 0))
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
export function withdrawResult(draft: Draft, cite: number, tool: string): void {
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
