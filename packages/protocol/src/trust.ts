import type { Check } from './events.ts';
import type { Run, Step } from './state.ts';
import { answerOf, fellShort, statusOf } from './status.ts';

export type Trust = 'draft' | 'partial' | 'verified' | 'final';

export type TrustReason =
  | { code: 'writing' | 'unfinished' | 'outdated' | 'awaiting_sign_off' | 'signed_off' }
  | { code: 'check'; check: Check }
  | { code: 'step_fell_short'; step: Step }
  | { code: 'steps_succeeded'; count: number }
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

/** What the level rests on, with what lowers it first. */
export function trustReasons(run: Run): TrustReason[] {
  const trust = trustOf(run);
  if (!trust) return [];
  const { checked } = run;
  if (checked && run.outdated && answerOf(run)?.id === checked.part) return [{ code: 'outdated' }];
  if (!run.ended) return [{ code: 'writing' }];
  if (!checked || run.outdated || run.ended.reason !== 'completed') return [{ code: 'unfinished' }];

  const checks = (passed: boolean): TrustReason[] =>
    checked.checks.filter((check) => check.passed === passed).map((check) => ({ code: 'check', check }));
  const missed = run.steps.filter(fellShort);
  const reasons = checks(false);
  if (checked.cutShort) reasons.push({ code: 'cut_short', why: checked.cutShort });
  for (const step of missed) reasons.push({ code: 'step_fell_short', step });
  if (missed.length === 0) {
    reasons.push({
      code: 'steps_succeeded',
      count: run.steps.filter(({ state }) => state === 'done').length,
    });
  }
  reasons.push(...checks(true));
  if (trust === 'verified') reasons.push({ code: 'awaiting_sign_off' });
  if (trust === 'final' && run.signOff) reasons.push({ code: 'signed_off' });
  return reasons;
}
