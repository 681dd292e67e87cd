import {
  canUndo,
  changeOf,
  isBetweenRuns,
  standingWrites,
  undoApproverOf,
  type Run,
  type Step,
} from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { fields } from '../../templates/fields.ts';
import { button, isRepeat, type Button, type RunScope } from '../../templates/scope.ts';

/** Opens the question about a step's undo, or with an empty id about all of them. With no id, closes it. */
export type Confirm = (id?: string) => void;

/** Its undo is a write of its own, or is for staff to approve. */
const needsConfirming = (run: Run, step: Step): boolean =>
  step.reversibility === 'compensate' || !!undoApproverOf(run, step);

/** Absent while a run is going, and held while another undo is. With `confirm`, it calls that and sends nothing. */
export function undoButton(scope: RunScope, look: Button, step?: Step, confirm?: Confirm): unknown {
  const { thread, readOnly } = scope.view;
  if (readOnly || !thread.runs.at(-1)?.ended) return nothing;
  const held = !isBetweenRuns(thread) || scope.busy({ type: 'undo' });
  return button({ ...look, icon: step?.undoing ? 'spinner' : 'undo', held }, (event) => {
    if (isRepeat(event)) return;
    if (confirm) confirm(step?.id ?? '');
    else scope.ask({ type: 'undo', run: scope.run.id, ...(step && { step: step.id }) });
  });
}

/** What a write changed, what came of an undo, and the means to take it back. */
export function undoRow(
  step: Step,
  scope: RunScope,
  confirm: Confirm,
  confirming: boolean,
  outcome: unknown,
): unknown {
  const { t, run } = scope;
  const { undoing, undoError, reversibility } = step;
  const kind = reversibility === 'compensate' ? reversibility : 'restore';
  const change = changeOf(step);
  const label = t(undoing ? `undo.${kind}.going` : undoError ? 'undo.again' : `undo.${kind}.action`);
  return html`<div class="under undo">
    ${
      change &&
      html`<div class="change" part="change">
        <span class="sr">${t('undo.from')}</span>
        <div part="change-before">${fields(change.before, t, step.tool)}</div>
        ${icon('arrow')}<span class="sr">${t('undo.to')}</span>
        <div part="change-after">${fields(change.after, t, step.tool)}</div>
      </div>`
    }
    <div role="status">${outcome}</div>
    ${undoing || (!confirming && canUndo(step, Date.now())) ? undoButton(scope, { part: 'undo', label }, step, needsConfirming(run, step) ? confirm : undefined) : nothing}
  </div>`;
}

/** "Undo all", where there is more than one change. */
export function undoAll(scope: RunScope, confirm: Confirm): unknown {
  const { run, t } = scope;
  const writes = standingWrites(run);
  const undoable = writes.filter((step) => canUndo(step, Date.now()));
  const asksFirst = undoable.some((step) => needsConfirming(run, step));
  return writes.length > 1 && undoable.length > 0
    ? undoButton(
        scope,
        { part: 'undo-all', label: t('undo.all') },
        undefined,
        asksFirst ? confirm : undefined,
      )
    : nothing;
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
  .all:has([part]) {
    padding: 8px 12px;
    border-block-start: 1px solid var(--_border);
  }
  .change {
    gap: 4px;
  }
  .change > div {
    padding: 1px 8px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
  }
  .done [part='change-after'] {
    color: var(--_text);
    font-weight: 600;
  }
`;
