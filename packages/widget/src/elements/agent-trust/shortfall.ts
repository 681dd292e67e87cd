import type { Check, Shortfall } from '@agent-run/protocol';
import type { RunScope } from '../../templates/scope.ts';
import { stateOf } from '../../templates/step.ts';

/** One of the gateway's own checks, which count what they look at. */
export const isCounted = (
  check: Check,
): check is Check & { name: 'citations' | 'links' | 'figures' | 'component_figures'; total: number } =>
  /^(citations|links|(component_)?figures)$/.test(check.name) && check.total !== undefined;

/** The words for what lowers the level. */
export function shortfallText(reason: Shortfall, { run, t }: RunScope): string {
  switch (reason.code) {
    case 'check': {
      const { check } = reason;
      if (check.name === 'unchecked') return t('trust.unchecked');
      return check.failed && isCounted(check)
        ? t(`trust.${check.name}.failed`, { count: check.failed, total: check.total })
        : t('trust.check.failed', { name: check.name });
    }
    case 'step_fell_short':
      return t('trust.missed', { state: stateOf(reason.step, run, t), step: reason.step.description });
    case 'cut_short':
      return t(`cut.${reason.why}`);
    case 'outdated':
      // Once the run is over, the answer says itself that it is out of date.
      return t(run.ended ? 'trust.changed' : 'trust.outdated');
    default:
      return t(`trust.${reason.code}`);
  }
}
