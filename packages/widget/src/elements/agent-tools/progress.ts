// What a step shows of its work beyond its input and result.
import type { Step } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { skeleton, skeletonStyles } from '../agent-component/skeleton.ts';
import { markdownStyles } from '../../markdown/index.ts';
import { translator } from '../../messages/translator.ts';
import { sourceMessages } from '../../messages/english/sources.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { prose } from '../../templates/prose.ts';
import type { RunScope } from '../../templates/scope.ts';
import '../agent-picture/agent-picture.ts';

const picture = (file: string, { description }: Step, { t, view }: RunScope): unknown => {
  const say = translator(t, sourceMessages);
  return html`<agent-picture
    .file=${file}
    .label=${say('source.image', { step: description })}
    .missing=${say('source.imageGone')}
    .controls=${view.controls}
  ></agent-picture>`;
};

/** Its text and its pictures: so far, or in the end. */
export function outputs(step: Step, scope: RunScope): unknown[] {
  const { text, images = [step.progress?.image], state } = step;
  exportParts(scope.host, 'step-text step-progress skeleton');
  // Its citations are another agent's, and lead to none of this thread's steps.
  return [
    text && html`<div part="step-text">${prose({ id: '', text, aside: state !== 'running' }, scope)}</div>`,
    ...images.map((file) => file && picture(file, step, scope)),
  ].filter(Boolean);
}

/** Below the row of a step at work. */
export function work(step: Step, scope: RunScope): unknown {
  const { label, target, done = 0, total } = step.progress ?? {};
  const words = [label, target, total && scope.t('plan.progress', { done, total })]
    .filter(Boolean)
    .join(' · ');
  const shown = outputs(step, scope);
  if (step.source === 'a2a' && !step.text) shown.push(skeleton('text'));
  if (!words && shown.length === 0) return nothing;
  return html`<div class="under work">
    ${
      words
        ? html`<div class="muted" part="step-progress">
            ${words}
            ${total ? html`<progress part="progress" aria-label=${step.description} max=${total} value=${done}></progress>` : nothing}
          </div>`
        : nothing
    }
    ${shown}
  </div>`;
}

export const styles = css`
  ${markdownStyles}
  ${skeletonStyles}
  .work {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  progress {
    margin-block-start: 4px;
  }
`;
