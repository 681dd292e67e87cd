// A finished run is taken up again, or its last message is edited. Neither may repeat or hide what it has changed.
import { changesOf } from '@agent-run/protocol';
import type { ReadyAgent } from '../../settings/settings.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Call, EarlierWrite } from '../../threads/work.ts';
import { digestOf } from './calls.ts';
import { why } from './wording.ts';

/** What the latest run has changed and not undone, with what the runs that it was an edit of had. */
export function writesSoFar(draft: Draft): EarlierWrite[] {
  const { calls } = draft.work.run;
  const own = changesOf(draft.run).flatMap(({ step, state }) => {
    const call = calls.findLast((each) => each.step === step);
    return state === 'undone' ? [] : { step, call: call && state === 'done' ? digestOf(call) : undefined };
  });
  return [...writesBeforeEdit(draft), ...own];
}

export const writesBeforeEdit = (draft: Draft): EarlierWrite[] =>
  draft.peek.run.earlierWrites?.filter(({ step }) => !draft.step(step)) ?? [];

/** A backend or a remote agent may change things in a step that shows as a read. */
export const mayHaveActedUnasked = ({ run }: Draft, agent: ReadyAgent | undefined): boolean =>
  !agent?.definition.model && run.steps.length > 0;

/** Whether a reader loses nothing when an edit takes the latest run's place. */
export function canBeReplaced(draft: Draft, agent: ReadyAgent | undefined): boolean {
  const steered = draft.run.messages.some(({ state }) => state === 'delivered');
  return !steered && changesOf(draft.run).length === 0 && !mayHaveActedUnasked(draft, agent);
}

/** Why the model may not make this write now, if that is so. */
export function whyNotAgain({ work: { run } }: Draft, call: Call): string | undefined {
  if (run.rewriting) return why.rewriting;
  return run.earlierWrites?.some((earlier) => earlier.call === digestOf(call)) ? why.doneBefore : undefined;
}

/** A new message may well ask for the same again. */
export function allowRepeats({ work: { run } }: Draft): void {
  run.rewriting = undefined;
  run.earlierWrites &&= run.earlierWrites.map(({ step }) => ({ step }));
}

export function forgetWrite({ work: { run } }: Draft, step: string): void {
  run.earlierWrites &&= run.earlierWrites.filter((earlier) => earlier.step !== step);
}
