import { canUndo, changeOf, isBetweenRuns, type Step } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { translator } from '../../messages/translator.ts';
import { undoMessages } from '../../messages/english/undo.ts';
import { fields } from '../../templates/fields.ts';
import { commandButton, type RunScope } from '../../templates/scope.ts';

/** Absent while a run is going, and held while another undo is. */
export function undoButton(scope: RunScope, part: string, label: string, step?: Step): unknown {
  const { thread } = scope.view;
  if (!thread.runs.at(-1)?.ended) return nothing;
  return commandButton(
    scope,
    { type: 'undo', run: scope.run.id, ...(step && { step: step.id }) },
    { part, label, icon: step?.undoing ? 'spinner' : 'undo', held: !isBetweenRuns(thread) },
    { type: 'undo' },
  );
}

/** What a write changed, the means to take it back, and what came of that. */
export function undoRow(step: Step, scope: RunScope): unknown {
  const { t } = scope;
  const say = translator(t, undoMessages);
  const { undoing, undoError: error } = step;
  const kind = step.reversibility === 'compensate' ? 'compensate' : 'restore';
  const change = changeOf(step);
  const reason = error && t.fault(error);
  const failure = reason && (error.outcomeUnknown ? reason : say('undo.failed', { reason }));
  const label = say(undoing ? `undo.${kind}.going` : error ? 'undo.again' : `undo.${kind}.action`);
  return html`<div class="under undo">
    ${
      change &&
      html`<div class="change" part="change">
        <span class="sr">${say('undo.from')}</span>
        <div part="change-before">${fields(change.before, t)}</div>
        ${icon('arrow')}<span class="sr">${say('undo.to')}</span>
        <div part="change-after">${fields(change.after, t)}</div>
      </div>`
    }
    <div role="status">
      ${failure && html`<span part="error">${failure}</span>`}
      ${step.state === 'undone' ? html`<span part="note">${say(`undo.${kind}.done`)}</span>` : nothing}
    </div>
    ${undoing || canUndo(step, Date.now()) ? undoButton(scope, 'undo', label, step) : nothing}
  </div>`;
}

export const undoStyles = css`
  .undo,
  .change {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    color: var(--_muted);
  }
  .undo:not(:has([part])) {
    margin: 0;
  }
  .undo > button {
    margin-inline-start: auto;
  }
  .undo [part='error'] {
    color: var(--_danger);
  }
  .change {
    gap: 4px;
  }
  .i-arrow:dir(rtl) {
    scale: -1 1;
  }
  .change > div {
    padding: 1px 8px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
  }
  .done [part='change-after'],
  .undone [part='change-before'] {
    color: var(--_text);
    font-weight: 600;
  }
  .undone [part='change-after'] {
    text-decoration: line-through;
  }
`;
