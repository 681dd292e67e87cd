import { canUndo, standingWrites } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { undoMessages } from '../../messages/english/undo.ts';
import { translator } from '../../messages/translator.ts';
import { visible } from '../../templates/fields.ts';
import { note, type RunScope } from '../../templates/scope.ts';
import { styles as consentStyles, undoConsent } from './consent.ts';
import { needsConfirming, undoButton, type Confirm } from './undo.ts';

/** "Undo all", where there is more than one change, and afterwards what it had to leave. */
export function undoAll(scope: RunScope, confirm: Confirm, confirming: boolean): unknown {
  const { run, t } = scope;
  const say = translator(t, undoMessages);
  const writes = standingWrites(run);
  const left = run.undoAll ? writes.filter((step) => step.undoError) : [];
  const list = html`${say('undo.left')}
    <ul class="items">
      ${left.map((step) => html`<li dir="auto">${visible(step.description)}</li>`)}
    </ul>`;
  const offered = left.length === 0 && writes.length > 1 && writes.some((step) => canUndo(step, Date.now()));
  if (offered && confirming) return undoConsent(scope, confirm);
  const asksFirst = writes.some((step) => canUndo(step, Date.now()) && needsConfirming(run, step));
  return html`<div class="all actions">
    <div role="status">${left.length > 0 ? note('undo-left', 'alert', list, 'warn') : nothing}</div>
    ${offered ? undoButton(scope, { part: 'undo-all', label: say('undo.all') }, undefined, asksFirst ? confirm : undefined) : nothing}
  </div>`;
}

export const styles = css`
  ${consentStyles}
  .all:has([part]) {
    padding: 8px 12px;
    border-block-start: 1px solid var(--_border);
  }
  .all > div {
    flex: auto;
  }
`;
