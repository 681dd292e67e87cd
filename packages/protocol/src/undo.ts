import type { Run, Step, Thread } from './state.ts';

/** A step that failed part of the way has left changes too, if it offers to undo them. */
const stands = ({ state, undoUntil }: Step): boolean =>
  state === 'done' || (!!undoUntil && (state === 'failed' || state === 'skipped'));

/** The changes of a run that still stand. */
export const standingWrites = (run: Run): Step[] =>
  run.steps.filter((step) => step.risk === 'write' && stands(step));

/** Whether the step has an undo to offer. The gateway takes one only between runs: see `isBetweenRuns`. */
export function canUndo(step: Step, now: number): boolean {
  return stands(step) && !step.undoing && now < (step.undoUntil ?? 0);
}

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
