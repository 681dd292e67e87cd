import { mayHaveUndone } from './apply.ts';
import type { Run, Step, Thread } from './state.ts';

/** A step that failed part of the way has left changes too, if it offers to undo them. */
const stands = ({ state, undoUntil }: Step): boolean =>
  state === 'done' || (!!undoUntil && (state === 'failed' || state === 'skipped'));

/** The changes of a run that still stand. */
export const standingWrites = (run: Run): Step[] =>
  run.steps.filter((step) => step.risk === 'write' && stands(step));

/** Whether the step has an undo to offer. The gateway takes one only between runs: see `isBetweenRuns`. */
export function canUndo(step: Step, now: number): boolean {
  return stands(step) && !step.undoing && !step.undoApproval && now < (step.undoUntil ?? 0);
}

/** The role that must approve the step's undo, since it had to approve the step. */
export const undoApproverOf = (run: Run, step: Step): string | undefined =>
  run.approvals.findLast((approval) => approval.step === step.id && approval.approver)?.approver;

export interface Change {
  step: string;
  tool: string;
  description: string;
  /** `in_part`: some of it stands. `unknown`: it, or its undo, may or may not have taken effect. */
  state: 'done' | 'in_part' | 'unknown' | 'undone';
}

function effectOf({ state, error, undoError, undoUntil }: Step): Change['state'] | undefined {
  if (state === 'undone') return state;
  const fault = undoError && mayHaveUndone(undoError) ? undoError : error;
  if (fault?.inPart) return 'in_part';
  if (fault?.outcomeUnknown) return 'unknown';
  return state === 'done' ? state : undoUntil ? 'in_part' : undefined;
}

/** All that a run has changed or may have changed, whatever its answer says. */
export const changesOf = (run: Run): Change[] =>
  run.steps.flatMap((step) => {
    const state = step.risk === 'write' && effectOf(step);
    return state ? { step: step.id, tool: step.tool, description: step.description, state } : [];
  });

export const isUndoing = ({ runs }: Thread): boolean =>
  runs.some(({ steps }) => steps.some(({ undoing }) => undoing));

export const isBetweenRuns = (thread: Thread): boolean => !!thread.runs.at(-1)?.ended && !isUndoing(thread);

/** The old and the new value, where a write's output has the fields `before` and `after`. */
export function changeOf({ risk, output }: Step): { before: unknown; after: unknown } | undefined {
  const has =
    risk === 'write' &&
    typeof output === 'object' &&
    output !== null &&
    'before' in output &&
    'after' in output;
  return has ? { before: output.before, after: output.after } : undefined;
}
