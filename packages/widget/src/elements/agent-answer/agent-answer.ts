import { answerOf, trustOf, usedNoTools, type Run, type Step } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { define } from '../../define.ts';
import { icon, type IconName } from '../../icons.ts';
import { exportedParts } from '../../parts.ts';
import { prose, proseStyles } from '../../views/prose.ts';
import { commandButton, type RunScope } from '../../views/scope.ts';
import { revealStep } from '../agent-tools/agent-tools.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-answer.styles.ts';

interface Ending {
  text: string;
  icon: IconName;
  tone?: 'warn' | 'danger';
}

/** How the run ended, unless it was with a whole answer. */
function endingOf({ run, t }: RunScope): Ending | undefined {
  const { ended, checked } = run;
  const answer = answerOf(run);
  const cutShort = !run.outdated && checked?.cutShort;
  const unfinished = answer && (checked?.part !== answer.id || run.outdated || cutShort);
  const rest = unfinished ? ` ${t('answer.incomplete')}` : '';
  switch (ended?.reason) {
    case 'error':
      return {
        text: (ended.error ? t.fault(ended.error) : t('answer.failed')) + rest,
        icon: 'alert',
        tone: 'danger',
      };
    case 'stopped':
      return { text: t('answer.stopped') + rest, icon: 'skipped', tone: unfinished ? 'warn' : undefined };
    case 'rejected':
      return { text: t('answer.rejected'), icon: 'skipped' };
    default:
      return cutShort ? { text: t(`cut.${cutShort}`), icon: 'alert', tone: 'warn' } : undefined;
  }
}

/**
 * The answer as it is written, and how the run ended. It has the parts of the Markdown as well.
 * @tag agent-answer
 * @fires {CustomEvent<Intent>} agent-command - `retry`, after a run has failed.
 * @csspart answer - The answer's text.
 * @csspart citation - A number in the text, which opens the step that it cites.
 * @csspart note - Says that the run was stopped, rejected or cut short, or used no tool.
 * @csspart error - Why the run failed.
 * @csspart retry - Has the answer written again.
 */
export class AgentAnswer extends RunElement {
  static override styles = [RunElement.styles, proseStyles, styles];

  /** A cited step that no other element on the page shows. */
  @state() private source?: { run: Run; step: string };

  protected override reset(): void {
    this.source = undefined;
  }

  readonly #cite = (step: Step): void => {
    const run = this.view?.thread.runs.find(({ steps }) => steps.includes(step));
    this.source = revealStep(step) || !run ? undefined : { run, step: step.id };
  };

  protected override renderRun(scope: RunScope): unknown {
    const { run, t } = scope;
    const answer = answerOf(run);
    const ending = endingOf(scope);
    const failed = run.ended?.reason === 'error';
    const { source } = this;
    return html`${answer && html`<div part="answer" class="block">${prose(answer, scope, this.#cite)}</div>`}
      ${source && html`<agent-tools class="block" exportparts=${exportedParts} .run=${source.run} .step=${source.step}></agent-tools>`}
      <div role=${this.run ? nothing : 'status'} class=${answer ? 'after' : ''}>
        ${
          ending
            ? html`<p class="note ${ending.tone ?? ''}" part=${failed ? 'error' : 'note'}>
                ${icon(ending.icon)}<span>${ending.text}</span>
                ${failed ? commandButton(scope, { type: 'retry', run: run.id }, { part: 'retry', label: t('action.retry'), icon: 'retry' }) : nothing}
              </p>`
            : this.#announcement(scope)
        }
        ${usedNoTools(run) ? html`<p class="note" part="note">${icon('info')}<span>${t('answer.noTools')}</span></p>` : nothing}
      </div>`;
  }

  /** The text itself is outside the live region, or a screen reader would announce each piece of it. */
  #announcement({ run, t }: RunScope): unknown {
    if (this.run || !run.ended || !answerOf(run)) return nothing;
    const trust = trustOf(run);
    return html`<span class="sr">${t('answer.ready')} ${trust && t(`trust.${trust}`)}</span>`;
  }
}

define('agent-answer', AgentAnswer);
