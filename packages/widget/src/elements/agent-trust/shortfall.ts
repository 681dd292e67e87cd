import type { Shortfall } from '@agent-run/protocol';
import type { RunScope } from '../../templates/scope.ts';
import { stateOf, stepLabel } from '../../templates/step.ts';

/** A fault of the answer itself. It is rare, so its words load on demand. */
export type AnswerFault = Extract<Shortfall, { code: 'check' | 'cut_short' | 'outdated' }>;

export const isAnswerFault = (reason: Shortfall): reason is AnswerFault =>
  reason.code === 'check' || reason.code === 'cut_short' || reason.code === 'outdated';

/** The words for what else lowers the level. */
export function shortfallText(reason: Exclude<Shortfall, AnswerFault>, { run, t }: RunScope): string {
  return reason.code === 'step_fell_short'
    ? t('trust.missed', { state: stateOf(reason.step, run, t), step: stepLabel(reason.step, t) })
    : t(`trust.${reason.code}`);
}
