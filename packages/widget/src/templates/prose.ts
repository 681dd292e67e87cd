import { citedStep, type Page, type Part, type Step } from '@agent-run/protocol';
import { css, html } from 'lit';
import { markdown, markdownStyles } from '../markdown/index.ts';
import type { Translate } from '../messages/translate.ts';
import type { RunScope } from './scope.ts';
import { stepLabel } from './step.ts';

/** The model's text as Markdown. Its citations lead to their pages with `citePage`, and to their steps with `onCite`. */
export function prose(
  part: Part,
  { view, run, t }: RunScope,
  onCite?: (step: Step) => void,
  citePage?: (n: number, page: Page | undefined, t: Translate) => unknown,
): unknown {
  const checked = run.checked?.part === part.id && !run.outdated ? run.checked : undefined;
  const { marks = [], proofs = [], sources = [] } = checked ?? {};
  const cite = (n: number, index: number): unknown => {
    const link = citePage?.(n, sources[index], t);
    if (link) return link;
    const step = onCite && citedStep(view.thread.runs, run, n);
    if (!step) return html`<sup class="muted">[${n}]</sup>`;
    const label = t('answer.cite', { n, step: stepLabel(step, t) });
    return html`<button
      type="button"
      class="cite"
      part="citation button"
      aria-label=${label}
      title=${label}
      @click=${() => onCite(step)}
    >
      ${n}
    </button>`;
  };
  return markdown(part.text, {
    streaming: !run.ended && !checked && !part.aside,
    marks: [
      ...marks,
      ...proofs.map(({ start, end }, index) => ({ start, end, index })),
      ...sources.flatMap(({ at }, index) => at.map((start) => ({ start, end: start + 1, index }))),
    ],
    imageOrigins: run.imageOrigins,
    cite,
    labels: {
      copy: t('answer.copy'),
      copied: t('answer.copied'),
      untraced: t('answer.untraced'),
      table: t('answer.table'),
      image: t('answer.image'),
    },
  });
}

export const proseStyles = [
  markdownStyles,
  css`
    .md .cite {
      display: inline-block;
      line-height: 16px;
      position: relative;
      min-inline-size: 16px;
      min-block-size: 16px;
      margin-inline: 1px;
      padding: 0 4px;
      border: 0;
      border-radius: 8px;
      background: var(--_accent-soft);
      color: var(--_link);
      font-size: calc(var(--_size) * 0.76);
      font-weight: 600;
      vertical-align: 0.15em;
    }
    /* A larger target than the small mark itself. */
    .cite::after {
      content: '';
      position: absolute;
      inset: -5px -2px;
    }
    .md .cite:hover {
      background: var(--_accent);
      color: var(--_on-accent);
    }
  `,
];
