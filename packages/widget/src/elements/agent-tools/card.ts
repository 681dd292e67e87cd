import type { Step } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { cardMessages } from '../../messages/english/card.ts';
import { translator } from '../../messages/translator.ts';
import { sourceMessages } from '../../messages/english/sources.ts';
import { data, dataStyles } from '../../templates/data.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { isBlank } from '../../templates/fields.ts';
import { note, type RunScope } from '../../templates/scope.ts';
import { styles as workStyles, outputs } from './progress.ts';

const section = (caption: string, content: unknown): unknown =>
  html`<div part="data">
    <p class="caption" part="caption">${caption}</p>
    ${content}
  </div>`;

/** What an open step shows. */
export function card(step: Step, scope: RunScope, pages: Map<string, number>): unknown {
  const { t, run, host } = scope;
  exportParts(host, 'step-detail step-tool step-source');
  const { state, source } = step;
  const remote = state === 'done' && (source === 'page' || source === 'bridge');
  const say = translator(t, cardMessages);
  const edited = run.approvals.some(
    (each) => each.step === step.id && (each.edited || each.cause === 'edited'),
  );
  const options = { t, pages, update: () => host.requestUpdate() };
  const bounded = (side: 'input' | 'output', caption: string): unknown =>
    isBlank(step[side]) ? nothing : section(caption, data(step[side], `${step.id}/${side}`, options));
  return html`<div class="under card" part="step-detail">
    ${bounded('input', say(edited ? 'step.editedInput' : 'step.input'))}
    ${state === 'running' ? nothing : outputs(step, scope)} ${bounded('output', say('step.output'))}
    ${remote ? note('note step-source', 'info', translator(t, sourceMessages)(`source.${source}`)) : nothing}
    ${step.cut ? note('note', 'info', say('step.cut')) : nothing}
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
