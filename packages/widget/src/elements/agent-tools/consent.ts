// Below a step: what staff decided, the question before an undo that does more than put a value back, and its outcome.
import { canUndo, standingWrites, undoApproverOf, type Approval, type Step } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { consentMessages } from '../../messages/english/consent.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { visible } from '../../templates/fields.ts';
import { button, commandButton, note, refusal, type RunScope } from '../../templates/scope.ts';
import { takeFocus } from '../../templates/take-focus.ts';
import { undoButton, type Confirm } from './undo.ts';

/** The latest word on the step, and on its undo. */
export function decision(step: Step, { host, run, t }: RunScope): unknown {
  exportParts(host, 'step-decision');
  const say = translator(t, consentMessages);
  const approvals = run.approvals.filter((each) => each.step === step.id);
  const edited = approvals.some((each) => each.by && (each.edited || each.cause === 'edited'));
  const line = ({ by, decision: outcome, reason, undo }: Approval): unknown => {
    const approved = edited ? 'staff.edited' : 'staff.approved';
    const words =
      by &&
      !undo &&
      (outcome === 'approved' ? say(approved) : outcome === 'rejected' && say('staff.rejected'));
    const why = reason && html` <bdi>${visible(say('staff.reason', { reason }))}</bdi>`;
    return words || why
      ? note('step-decision', outcome === 'approved' ? 'shield' : 'comment', [words || nothing, why])
      : nothing;
  };
  const latest = [approvals.findLast(({ undo }) => !undo), approvals.findLast(({ undo }) => undo)];
  return html`<div class="under decided" role="status">${latest.map((each) => each && line(each))}</div>`;
}

/** What the undo of a step, or of all, will do. Once a step's is with staff, the means to take it back. */
export function undoConsent(scope: RunScope, confirm: Confirm, step?: Step): unknown {
  const { host, run, t } = scope;
  exportParts(host, 'undo-question undo-confirm undo-cancel withdraw');
  const say = translator(t, consentMessages);
  const approval = step?.undoApproval;
  if (approval) {
    const withdraw = commandButton(
      scope,
      { type: 'withdraw', approval },
      { part: 'withdraw', label: say('approval.withdraw') },
    );
    return html`<div class="under" role="status">
      ${note('step-decision', 'clock', say('undo.withStaff'), '', withdraw)}${refusal(scope, { approval })}
    </div>`;
  }
  const steps = (step ? [step] : standingWrites(run).toReversed()).filter((each) =>
    canUndo(each, Date.now()),
  );
  if (steps.length === 0) return nothing;
  const forStaff = steps.some((each) => undoApproverOf(run, each));
  const effect = ({ undoLabel, reversibility, description }: Step): unknown =>
    html`<li dir="auto">
      ${step ? nothing : html`<span class="muted">${visible(description)}</span>`}
      ${visible(undoLabel ?? say(reversibility === 'compensate' ? 'undo.willCompensate' : 'undo.willRestore'))}
    </li>`;
  const own = t(step ? 'undo.compensate.action' : 'undo.all');
  const send: RunScope['ask'] = (intent) => {
    confirm();
    scope.ask(intent);
  };
  return html`<div
    class="asking ${step ? 'under' : ''}"
    part="undo-question"
    role="group"
    tabindex="-1"
    aria-label=${say('undo.question')}
    ${takeFocus()}
  >
    <p class="caption">${say('undo.question')}</p>
    <ul class="items">
      ${steps.map(effect)}
    </ul>
    ${forStaff ? note('note', 'shield', say('undo.needsStaff')) : nothing}
    <div class="actions">
      ${button({ part: 'undo-cancel', label: t('action.cancel'), look: 'small quiet' }, () => confirm())}
      ${undoButton({ ...scope, ask: send }, { part: 'undo-confirm', label: step && forStaff ? say('undo.askStaff') : own, look: 'small primary' }, step)}
    </div>
  </div>`;
}

export function undoOutcome({ undoError: error, reversibility }: Step, { t }: RunScope): unknown {
  const say = translator(t, consentMessages);
  if (!error)
    return html`<span part="note"
      >${say(reversibility === 'compensate' ? 'undo.compensate.done' : 'undo.restore.done')}</span
    >`;
  const reason = t.fault(error);
  return html`<span part="error">${error.outcomeUnknown ? reason : say('undo.failed', { reason })}</span>`;
}

/** What "Undo all" had to leave. */
export function leftOver(steps: Step[], { host, t }: RunScope): unknown {
  exportParts(host, 'undo-left');
  const list = html`${translator(t, consentMessages)('undo.left')}
    <ul class="items">
      ${steps.map((step) => html`<li dir="auto">${visible(step.description)}</li>`)}
    </ul>`;
  return note('undo-left', 'alert', list, 'warn');
}

export const styles = css`
  .all > div {
    flex: auto;
  }
  .undo [part='error'] {
    color: var(--_danger);
  }
  .undone [part='change-before'] {
    color: var(--_text);
    font-weight: 600;
  }
  .undone [part='change-after'] {
    text-decoration: line-through;
  }
  .decided:not(:has([part])) {
    margin: 0;
  }
  .decided .note {
    color: var(--_text);
    white-space: pre-line;
  }
  .asking {
    display: grid;
    gap: 6px;
    padding: 8px 10px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
    font-size: var(--_small);
  }
  .asking .caption {
    margin: 0;
  }
  .asking li > .muted {
    display: block;
  }
`;
