import type { Approval, Message, Part, Question, Run, Step } from './state.ts';

export type Status =
  | 'planning'
  | 'ready'
  | 'executing'
  | 'done'
  | 'partial'
  | 'rejected'
  | 'stopped'
  | 'error';

export function statusOf(run: Run): Status {
  if (run.ended) {
    if (run.ended.reason !== 'completed') return run.ended.reason;
    return run.checked?.cutShort || run.steps.some(fellShort) ? 'partial' : 'done';
  }
  if (run.review === 'open') return 'ready';
  return run.review === 'accepted' || run.steps.some((step) => step.state !== 'pending')
    ? 'executing'
    : 'planning';
}

/** The answer lacks what this step was to bring. A step that was dropped or replaced is not missed. */
export function fellShort(step: Step): boolean {
  return (
    step.state === 'failed' ||
    step.skipped === 'rejected' ||
    step.skipped === 'expired' ||
    step.skipped === 'given_up'
  );
}

/** Whether `retry` can run this step again. It works in a thread's latest run only. */
export function canRetry(step: Step): boolean {
  // Only a backend can make its calls.
  if (step.source === 'backend') return false;
  return step.state === 'failed' ? step.error?.kind !== 'invalid_input' : step.skipped === 'expired';
}

export const openApprovals = (run: Run): Approval[] => run.approvals.filter(({ decision }) => !decision);
/** The open approvals that are the user's own to decide. */
export const ownApprovals = (run: Run): Approval[] => openApprovals(run).filter(({ approver }) => !approver);
export const openQuestions = (run: Run): Question[] => run.questions.filter(({ decision }) => !decision);
export const queuedMessages = (run: Run): Message[] => run.messages.filter(({ state }) => state === 'queued');

/** The run asks something of the person. Other steps may be at work meanwhile. */
export function isWaiting(run: Run): boolean {
  return run.review === 'open' || ownApprovals(run).length > 0 || openQuestions(run).length > 0;
}

/** Steps that have ended, of those that still count. */
export function progressOf(run: Run): { done: number; total: number } {
  const counted = run.steps.filter(({ skipped }) => skipped !== 'not_needed' && skipped !== 'removed');
  const ended = counted.filter(
    ({ state }) => state !== 'pending' && state !== 'waiting' && state !== 'running',
  );
  return { done: ended.length, total: counted.length };
}

/** The text that is the answer, or is on its way to being it. */
export function answerOf(run: Run): Part | undefined {
  return run.parts.findLast((part) => part.text && !part.aside);
}

/** The step that `[^N]` points to. A stream that numbers no step is read by position in the run's plan. */
export function citedStep(runs: readonly Run[], run: Run, cite: number): Step | undefined {
  const numbered = runs.flatMap(({ steps }) => steps).filter((step) => step.cite !== undefined);
  return numbered.length > 0 ? numbered.find((step) => step.cite === cite) : run.steps[cite - 1];
}
