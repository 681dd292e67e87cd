// What a run that shows no steps must still say: that a question has gone to a person, or that something failed.
import { canRetry, type HandoverInput, type Step } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { handoverMessages } from '../../messages/english/handover.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { visible } from '../../templates/fields.ts';
import { commandButton, note, type RunScope } from '../../templates/scope.ts';
import { isStopped, isUnknown, stateOf, stepLabel } from '../../templates/step.ts';

function receipt({ input }: Step, { host, t }: RunScope): unknown {
  exportParts(host, 'handover-receipt');
  const say = translator(t, handoverMessages);
  const { question = '', contact = '' } = (input ?? {}) as Partial<HandoverInput>;
  return html`<div class="receipt" part="handover-receipt">
    ${icon('done')}<b>${say('handover.sent')}</b>
    <p dir="auto">${visible(question)}</p>
    <p class="muted">${say('handover.replyTo')} <bdi dir="ltr">${visible(contact)}</bdi></p>
  </div>`;
}

function outcome(step: Step, scope: RunScope): unknown {
  const { run, t } = scope;
  const { state, error, source } = step;
  if (state === 'done') return source === 'handover' ? receipt(step, scope) : nothing;
  const failed = error && !isStopped(step) && (state === 'failed' || isUnknown(step));
  if (!failed && step.skipped !== 'expired') return nothing;
  // The limit is a day's.
  const retry =
    canRetry(step) && error?.code !== 'visitor_limit'
      ? commandButton(
          scope,
          { type: 'retry', run: run.id, step: step.id },
          { part: 'retry', label: t('action.retry'), icon: 'retry' },
        )
      : nothing;
  const text = html`<b dir="auto">${visible(stepLabel(step, t))}</b
    >${failed ? t.fault(error) : stateOf(step, run, t)}`;
  return note('error', 'alert', text, 'warn', retry);
}

export const outcomes = (scope: RunScope): unknown =>
  html`<div class="outcomes" role=${scope.live ? 'status' : nothing}>
    ${scope.run.steps.map((step) => outcome(step, scope))}
  </div>`;

export const styles = css`
  .outcomes > [part] {
    margin-block-end: 12px;
  }
  .outcomes .note b {
    display: block;
  }
  .receipt {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 2px 8px;
    padding: 10px 12px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
  }
  .receipt svg {
    color: var(--_ok);
  }
  .receipt p {
    grid-column: 2;
    margin: 0;
  }
  .receipt p[dir] {
    white-space: pre-wrap;
  }
`;
