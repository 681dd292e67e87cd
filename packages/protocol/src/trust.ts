import type { Check } from './events.ts';
import type { Run, Step } from './state.ts';
import { answerOf, fellShort, statusOf } from './status.ts';

export type Trust = 'draft' | 'partial' | 'verified' | 'final';

export type Shortfall =
  | { code: 'writing' | 'unfinished' }
  | { code: 'outdated' }
  | { code: 'check'; check: Check }
  | { code: 'step_fell_short'; step: Step }
  | { code: 'cut_short'; why: 'rounds' | 'loop' | 'length' };

const usedTools = (run: Run): boolean =>
  run.steps.some(
    (step) =>
      step.source !== 'component' &&
      // One that waits for its retry has its number from the attempt before.
      (!!step.cite ||
        step.state === 'running' ||
        step.state === 'done' ||
        fellShort(step) ||
        step.state === 'undone'),
  );

/** The agent has tools and answered without them: "Nothing was looked up or changed". */
export function usedNoTools(run: Run): boolean {
  return !!run.hasTools && !!run.checked && !usedTools(run);
}

/** How far the answer can be trusted. A run with no answer, or one that used no tool, has no level. */
export function trustOf(run: Run): Trust | undefined {
  if (!answerOf(run) || !usedTools(run)) return undefined;
  const { checked } = run;
  if (!checked || run.outdated || run.ended?.reason !== 'completed') return 'draft';
  if (checked.checks.some((check) => !check.passed)) return 'draft';
  if (statusOf(run) === 'partial') return 'partial';
  return run.signOff && !run.accepted ? 'verified' : 'final';
}

/** What keeps an answer at `draft` or `partial`, the gravest first. */
export function shortfallsOf(run: Run): Shortfall[] {
  const { checked } = run;
  if (checked && run.outdated && answerOf(run)?.id === checked.part) return [{ code: 'outdated' }];
  if (!run.ended) return [{ code: 'writing' }];
  if (!checked || run.outdated || run.ended.reason !== 'completed') return [{ code: 'unfinished' }];
  return [
    ...checked.checks.filter((check) => !check.passed).map((check) => ({ code: 'check', check }) as const),
    ...(checked.cutShort ? [{ code: 'cut_short', why: checked.cutShort } as const] : []),
    ...run.steps.filter(fellShort).map((step) => ({ code: 'step_fell_short', step }) as const),
  ];
}
