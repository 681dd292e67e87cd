import type { Step } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { cardMessages } from '../../messages/card.ts';
import { sayer } from '../../messages/on-demand.ts';
import { sourceMessages } from '../../messages/sources.ts';
import { data, dataStyles } from '../../views/data.ts';
import { exportFurther } from '../../views/export-parts.ts';
import { fields, isBlank } from '../../views/fields.ts';
import { note, type RunScope } from '../../views/scope.ts';
import { styles as workStyles, yields } from './work.ts';

const section = (caption: string, content: unknown): unknown =>
  html`<div part="data">
    <p class="caption" part="caption">${caption}</p>
    ${content}
  </div>`;

/** What an open step shows. */
export function card(step: Step, scope: RunScope, pages: Map<string, number>): unknown {
  const { t, run, host } = scope;
  exportFurther(host, 'step-detail step-tool step-source');
  const { state, source } = step;
  const lent = state === 'done' && (source === 'page' || source === 'bridge');
  const say = sayer(t, cardMessages);
  const approval = run.approvals.findLast((each) => each.step === step.id);
  const options = { t, pages, update: () => host.requestUpdate() };
  const bounded = (side: 'input' | 'output', caption: string): unknown =>
    isBlank(step[side]) ? nothing : section(caption, data(step[side], `${step.id}/${side}`, options));
  return html`<div class="under card" part="step-detail">
    ${bounded('input', say(approval?.edited ? 'step.editedInput' : 'step.input'))}
    ${state === 'running' ? nothing : yields(step, scope)} ${bounded('output', say('step.output'))}
    ${lent ? note('note step-source', 'info', sayer(t, sourceMessages)(`source.${source}`)) : nothing}
    ${step.cut ? note('note', 'info', say('step.cut')) : nothing}
    ${approval?.reason ? section(say('step.reason'), fields(approval.reason, t)) : nothing}
    <p class="muted" part="step-tool">${say('step.tool')} <code>${step.tool}</code></p>
  </div>`;
}

export const styles = css`
  ${dataStyles}
  ${workStyles}
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding-block: 2px 4px;
  }
  .card > p {
    margin: 0;
  }
  code {
    font: 0.92em var(--_mono);
  }
`;
