import type { Approval } from '@agent-run/protocol';
import { css, html } from 'lit';
import { icon } from '../../icons.ts';
import { consentMessages } from '../../messages/english/consent.ts';
import type { Translate } from '../../messages/translate.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { fields, isRecord, labelled, labelOf, visible } from '../../templates/fields.ts';
import { note, type RunScope } from '../../templates/scope.ts';
import { unwrapped } from '../../templates/unwrapped.ts';
import type { CardChanges } from './card-state.ts';

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** All of `now`, with the earlier value beside each that differs. */
function compared(before: unknown, now: unknown, t: Translate, name?: string): unknown {
  if (isSame(before, now)) return fields(now, t, name);
  if (isRecord(before) && isRecord(now)) {
    const keys = Object.keys({ ...now, ...before });
    return labelled(keys.map((key) => [labelOf(key), compared(before[key], now[key], t, key)]));
  }
  return html`<div class="compared">
    <span class="sr">${t('undo.from')}</span>
    <del part="change-before">${fields(before, t, name)}</del>
    ${icon('arrow')}<span class="sr">${t('undo.to')}</span>
    <ins part="change-after">${fields(now, t, name)}</ins>
  </div>`;
}

/** Why a card is not the first about its step, and what differs from the one before. */
export function askedAgain(approval: Approval, { host, run, t }: RunScope): CardChanges {
  const { again, approver, approvedBy, previous, preview, replaces } = approval;
  const say = translator(t, consentMessages);
  const step = run.steps.find(({ id }) => id === approval.step);
  exportParts(host, 'approval-notice restore-edit');
  const input = fields(unwrapped(approval.input), t);
  if (approval.undo) {
    const effect =
      step?.undoLabel ??
      say(approval.reversibility === 'compensate' ? 'undo.willCompensate' : 'undo.willRestore');
    return {
      title: say('approval.undo', { step: step?.description ?? '' }),
      notice: note('approval-notice', 'undo', visible(effect), 'warn'),
      input,
    };
  }
  if (!again) return { input };
  const earlier = run.approvals.find(({ id }) => id === replaces);
  const why = approver
    ? again === 'edited'
      ? 'staffEdited'
      : 'staffAgain'
    : approvedBy
      ? 'staffHeld'
      : again;
  const calm = approver || again === 'edited';
  return {
    notice: note(
      'approval-notice',
      calm ? 'info' : 'alert',
      say(`approval.again.${why}`),
      calm ? '' : 'warn',
    ),
    input:
      earlier && again === 'edited'
        ? compared(unwrapped(earlier.input), unwrapped(approval.input), t)
        : input,
    facts: previous === undefined ? undefined : compared(previous, preview, t),
    action: again === 'held' ? say('approval.confirm') : undefined,
  };
}

export const askedAgainStyles = css`
  .compared {
    position: relative;
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 6px;
  }
  .compared > :is(del, svg) {
    color: var(--_muted);
  }
  .compared > svg:dir(rtl) {
    scale: -1 1;
  }
  ins {
    padding-inline: 5px;
    border-radius: 4px;
    background: var(--_warn-soft);
    font-weight: 600;
    text-decoration: none;
  }
`;
