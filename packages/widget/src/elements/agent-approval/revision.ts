// The cards that are being edited, are asked again, are about an undo or an API call's body, wait for staff, or are a hand-over's.
import type { Approval } from '@agent-run/protocol';
import { css, html } from 'lit';
import { belongsToIme } from '../../first-paint/index.ts';
import { consentMessages } from '../../messages/english/consent.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { styles as formStyles } from '../../templates/form.ts';
import { commandButton, refusal, type RunScope } from '../../templates/scope.ts';
import { takeFocus } from '../../templates/take-focus.ts';
import { askedAgain, askedAgainStyles } from './asked-again.ts';
import type { CardChanges, Draft } from './card-state.ts';
import { editing } from './editing.ts';
import { handoverStyles } from './handover.ts';

export { handover } from './handover.ts';

function withdrawal({ id: approval }: Approval, scope: RunScope): unknown {
  exportParts(scope.host, 'withdraw');
  const label = translator(scope.t, consentMessages)('approval.withdraw');
  return html`<div class="foot" part="card-footer">
    ${refusal(scope, { approval })}
    <div class="actions">
      ${commandButton(scope, { type: 'withdraw', approval }, { part: 'withdraw', label, look: '' })}
    </div>
  </div>`;
}

function reasonField(
  { id }: Approval,
  { t, busy }: RunScope,
  reject: (form: HTMLFormElement | null) => void,
): unknown {
  const label = translator(t, consentMessages)('approval.reason');
  const onKey = (event: KeyboardEvent & { target: HTMLInputElement }): void => {
    if (event.key === 'Enter' && !belongsToIme(event) && !busy({ approval: id })) reject(event.target.form);
  };
  return html`<input
    part="field"
    name="reason"
    dir="auto"
    maxlength="2000"
    autocomplete="off"
    aria-label=${label}
    placeholder=${label}
    @keydown=${onKey}
    ${takeFocus()}
  />`;
}

export const revision = (approval: Approval, draft: Draft, scope: RunScope): CardChanges => ({
  ...askedAgain(approval, scope),
  ...editing(approval, draft, scope),
  footer: approval.approver && scope.live ? withdrawal(approval, scope) : undefined,
  reason: draft.explaining ? (reject) => reasonField(approval, scope, reject) : undefined,
});

export const styles = css`
  ${formStyles}
  ${askedAgainStyles}
  ${handoverStyles}
`;
