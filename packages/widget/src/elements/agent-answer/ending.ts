import { answerOf } from '@agent-run/protocol';
import type { IconName } from '../../icons.ts';
import type { RunScope } from '../../templates/scope.ts';

interface Ending {
  text: string;
  icon: IconName;
  tone?: 'warn' | 'danger';
  /** The label of a button that has the answer written again. */
  retry?: string;
}

/** How the run ended, unless it was with a whole answer. */
export function endingOf({ run, t }: RunScope): Ending | undefined {
  const { ended, checked } = run;
  const answer = answerOf(run);
  const cutShort = !run.outdated && checked?.cutShort;
  const unfinished = answer && (checked?.part !== answer.id || run.outdated || cutShort);
  const rest = unfinished ? ` ${t('answer.incomplete')}` : '';
  switch (ended?.reason) {
    case 'error':
      return {
        text: (ended.error ? t.fault(ended.error) : t('answer.failed')) + rest,
        icon: 'alert',
        tone: 'danger',
        retry: t('action.retry'),
      };
    case 'stopped':
      return { text: t('answer.stopped') + rest, icon: 'skipped', tone: unfinished ? 'warn' : undefined };
    case 'rejected':
      return { text: t('answer.rejected'), icon: 'skipped' };
    default:
      if (ended && run.outdated)
        return { text: t('answer.outdated'), icon: 'alert', tone: 'warn', retry: t('answer.rewrite') };
      return cutShort ? { text: t(`cut.${cutShort}`), icon: 'alert', tone: 'warn' } : undefined;
  }
}
