// A finished run is answered again, or its last message is edited. Neither may repeat or hide what it has changed.
import { changesOf } from '@agent-run/protocol';
import type { Draft } from '../../threads/draft.ts';
import type { Call, EarlierWrite } from '../../threads/work.ts';
import { digestOf } from './calls.ts';
import { why } from './wording.ts';

/** What the latest run has changed and not undone, with what the runs that it was an edit of had. */
export function writesSoFar(draft: Draft): EarlierWrite[] {
  const { calls, earlierWrites = [] } = draft.work.run;
  const own = changesOf(draft.run).flatMap(({ step, tool, state }) => {
    const call = calls.findLast((each) => each.step === step);
    return state === 'undone'
      ? []
      : { step, tool, call: call && state === 'done' ? digestOf(call) : undefined };
  });
  return [...earlierWrites, ...own];
}

/** Whether a reader loses nothing when an edit takes the latest run's place. A backend may change things unasked. */
export function canBeReplaced({ run, peek }: Draft): boolean {
  const steered = run.messages.some(({ state }) => state === 'delivered');
  return !steered && changesOf(run).length === 0 && !(peek.backend && run.steps.length > 0);
}

/** Why the model may not make this write now, if that is so. */
export function whyNotAgain({ work: { run } }: Draft, call: Call): string | undefined {
  if (run.rewriting) return why.rewriting;
  return run.earlierWrites?.some((earlier) => earlier.call === digestOf(call))
    ? why.doneBeforeEdit
    : undefined;
}

export function forgetWrite({ work: { run } }: Draft, step: string): void {
  run.earlierWrites &&= run.earlierWrites.filter((earlier) => earlier.step !== step);
}
