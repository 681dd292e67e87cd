import { openApprovals, openQuestions, type Reversibility, type Run, type Step } from '@agent-run/protocol';
import { css, html } from 'lit';
import type { AgentView } from '../context.ts';
import type { Translate } from '../messages/translate.ts';

export const awaitsStaff = ({ id }: Step, run: Run): boolean =>
  openApprovals(run).some(({ step, approver }) => approver && step === id);

/** It may have taken effect, which giving it up does not change. */
export const isUnknown = ({ state, error }: Step): boolean =>
  !!error?.outcomeUnknown && (state === 'failed' || state === 'skipped');

/** A read that the person stopped has not gone wrong. */
export const isStopped = ({ state, error }: Step): boolean =>
  state === 'failed' && error?.code === 'step_stopped';

/** A hand-over's label is the gateway's own, so it is translated. */
export const stepLabel = (step: Step | undefined, t: Translate): string =>
  step?.source === 'handover' ? t('step.handover') : (step?.description ?? '');

/** A question to a help desk reads as a conversation, with no plan or rounds. A record shows all, and so does a write. */
export const isPlain = ({ controls, readOnly }: AgentView, { steps, review }: Run): boolean =>
  !readOnly &&
  !review &&
  (steps.length > 0 || !!controls?.helpOnly) &&
  steps.every(({ source, risk }) => source === 'handover' || (controls?.helpOnly && risk === 'read'));

/** A step's state in a word or two. For one that did not run, that is the reason. */
export function stateOf(step: Step, run: Run, t: Translate): string {
  if (isUnknown(step)) return t('step.unknown');
  if (isStopped(step)) return t('step.halted');
  if (step.state === 'undone' && step.reversibility === 'compensate') return t('step.corrected');
  if (awaitsStaff(step, run)) return t('step.staff');
  if (openQuestions(run).some((question) => question.step === step.id)) return t('status.waiting');
  if (step.state !== 'skipped') return t(`step.${step.state}`);
  if (step.skipCause === 'held') return t('step.held');
  if (step.skipCause === 'withdrawn' || step.skipCause === 'retry') return t('step.withdrawn');
  if (step.skipped === 'cancelled' && !step.startedAt && run.ended?.reason === 'stopped')
    return t('step.stopped');
  return t(`step.${step.skipped ?? 'not_needed'}`);
}

/** A write that does not say how it is undone cannot be. */
export function reversibilityOf(step: Step): Reversibility | undefined {
  return step.reversibility ?? (step.risk === 'write' ? 'irreversible' : undefined);
}

export function reversibilityTag(kind: Reversibility | 'late' | undefined, t: Translate): unknown {
  return (
    kind && html`<span class="tag" part="reversibility reversibility-${kind}">${t(`undo.${kind}`)}</span>`
  );
}

export const stepStyles = css`
  .tag {
    padding: 1px 8px;
    border-radius: var(--_radius);
    background: var(--_hover);
    color: var(--_muted);
    font-size: calc(var(--_size) * 0.84);
    font-weight: 500;
  }
  [part~='reversibility-irreversible'] {
    background: var(--_warn-soft);
    color: var(--_warn);
  }
  progress {
    display: block;
    inline-size: 100%;
    block-size: 3px;
    overflow: hidden;
    border: 0;
    border-radius: 2px;
    background: var(--_border);
    appearance: none;
  }
  ::-webkit-progress-bar {
    background: none;
  }
  ::-webkit-progress-value {
    background: var(--_link);
  }
  ::-moz-progress-bar {
    background: var(--_link);
  }
  @media (forced-colors: active) {
    progress {
      --_link: Highlight;
      block-size: 6px;
      border: 1px solid CanvasText;
      background: Canvas;
      forced-color-adjust: none;
    }
  }
`;
