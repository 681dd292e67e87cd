// Apart from `trust.ts`, so that a browser loads it only when it lists the reasons.
import type { Run } from './state.ts';
import { fellShort } from './status.ts';
import { shortfallsOf, trustOf, type Shortfall } from './trust.ts';

export type TrustReason =
  | Shortfall
  | { code: 'awaiting_sign_off' }
  | { code: 'signed_off' }
  | { code: 'steps_succeeded'; count: number };

/** What the level rests on, with what lowers it first. */
export function trustReasons(run: Run): TrustReason[] {
  const trust = trustOf(run);
  if (!trust) return [];
  const reasons: TrustReason[] = shortfallsOf(run);
  const { checked } = run;
  if (!checked || run.outdated || run.ended?.reason !== 'completed') return reasons;

  if (!run.steps.some(fellShort)) {
    reasons.push({
      code: 'steps_succeeded',
      count: run.steps.filter(({ state }) => state === 'done').length,
    });
  }
  for (const check of checked.checks) if (check.passed) reasons.push({ code: 'check', check });
  if (trust === 'verified') reasons.push({ code: 'awaiting_sign_off' });
  if (trust === 'final' && run.signOff) reasons.push({ code: 'signed_off' });
  return reasons;
}
