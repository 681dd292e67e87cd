import { answerOf, isUndoing } from '@agent-run/protocol';
import type { IconName } from '../../icons.ts';
import { endingMessages } from '../../messages/english/ending.ts';
import { translator } from '../../messages/translator.ts';
import { commandButton, note, type RunScope } from '../../templates/scope.ts';

interface Ending {
  text: string;
  icon: IconName;
  tone?: 'warn' | 'danger';
  /** The label of a button that has the answer written again. */
  retry?: string;
}

/** How the run ended, unless it was with a whole answer. */
function endingOf({ run, t }: RunScope): Ending | undefined {
  const { ended, checked } = run;
  const say = translator(t, endingMessages);
  const answer = answerOf(run);
  const cutShort = !run.outdated && checked?.cutShort;
  const unfinished = answer && (checked?.part !== answer.id || run.outdated || cutShort);
  const rest = unfinished ? ` ${say('answer.incomplete')}` : '';
  switch (ended?.reason) {
    case 'error':
      return {
        text: (ended.error ? t.fault(ended.error) : t('answer.failed')) + rest,
        icon: 'alert',
        tone: 'danger',
        retry: t('action.retry'),
      };
    case 'stopped':
      return { text: say('answer.stopped') + rest, icon: 'skipped', tone: unfinished ? 'warn' : undefined };
    case 'rejected':
      return { text: say('answer.rejected'), icon: 'skipped' };
    default:
      if (ended && run.outdated)
        return { text: say('answer.outdated'), icon: 'alert', tone: 'warn', retry: t('answer.rewrite') };
      return cutShort ? { text: say(`cut.${cutShort}`), icon: 'alert', tone: 'warn' } : undefined;
  }
}

export function ending(scope: RunScope): unknown {
  const found = endingOf(scope);
  if (!found) return undefined;
  const retry =
    found.retry &&
    commandButton(
      scope,
      { type: 'retry', run: scope.run.id },
      { part: 'retry', label: found.retry, icon: 'retry', held: isUndoing(scope.view.thread) },
    );
  return note(found.tone === 'danger' ? 'error' : 'note', found.icon, found.text, found.tone, retry);
}

/** The files that the answer was written without. */
export function unread({ run, t }: RunScope): unknown {
  const text = translator(t, endingMessages)('answer.unread', { names: run.unread?.join(', ') ?? '' });
  return note('note', 'alert', text, 'warn');
}
