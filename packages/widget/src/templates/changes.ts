import { changesOf } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { visible } from './fields.ts';
import type { RunScope } from './scope.ts';
import { stateOf, stepLabel } from './step.ts';

/** What a run has changed, by the gateway's record and not the model's word. */
export function changeList({ run, t }: RunScope): unknown {
  const changes = run.ended ? changesOf(run) : [];
  if (changes.length === 0) return nothing;
  return html`<div class="changes" part="changes">
    <b>${t('answer.changes')}</b>
    <ul>
      ${changes.map(({ step: id, state }) => {
        const step = run.steps.find((each) => each.id === id)!;
        const words = state === 'undone' ? stateOf(step, run, t) : state !== 'done' && t(`step.${state}`);
        return html`<li part="changes-item">
          <bdi>${visible(stepLabel(step, t))}</bdi>
          ${words ? html`<b class=${state}>· ${words}</b>` : nothing}
        </li>`;
      })}
    </ul>
  </div>`;
}

export const changeListStyles = css`
  .changes {
    margin-block: 10px 4px;
    padding-inline-start: 10px;
    border-inline-start: 2px solid var(--_border);
    color: var(--_muted);
    font-size: var(--_small);
  }
  .changes ul {
    margin: 0;
    padding: 0;
    color: var(--_text);
    list-style: none;
  }
  .changes :is(.unknown, .in_part) {
    color: var(--_warn);
  }
`;
