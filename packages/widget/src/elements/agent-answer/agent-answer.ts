import {
  answerOf,
  isUndoing,
  trustOf,
  usedNoTools,
  type Run,
  type Step,
  type Thread,
} from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { Lazy } from '../../controllers/lazy.ts';
import { copyText } from '../../markdown/copy.ts';
import { define } from '../../define.ts';
import { exportedParts } from '../../parts.ts';
import { changeList, changeListStyles } from '../../templates/changes.ts';
import { prose, proseStyles } from '../../templates/prose.ts';
import { button, commandButton, note, type RunScope } from '../../templates/scope.ts';
import { revealStep } from '../agent-tools/agent-tools.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-answer.styles.ts';

const loadSources = () => import('./sources.ts');
const loadComponents = () => import('../agent-component/embed.ts');
const loadEnding = () => import('./ending.ts');
const loadOutcomes = () => import('./outcomes.ts');
const loadActions = () => import('./actions.ts');

/**
 * The answer as it is written, with the run's components above it, and how the run ended.
 * @tag agent-answer
 * @fires {CustomEvent<Intent>} agent-command - `retry`, `feedback` or `reply`.
 * @csspart answer - The answer's text.
 * @csspart paragraph - A paragraph.
 * @csspart text-heading - A heading in the text.
 * @csspart list - A list.
 * @csspart list-item - An item of it.
 * @csspart task - The box of an item in a task list.
 * @csspart rule - A line across the text.
 * @csspart quote - A quotation.
 * @csspart inline-code - Code within a line.
 * @csspart code - A block of code.
 * @csspart code-bar - The line above it, with its language.
 * @csspart copy-code - Copies that code.
 * @csspart table - The box around a table.
 * @csspart table-head - A column's heading.
 * @csspart table-cell - A cell.
 * @csspart link - A link.
 * @csspart link-host - The host that a link really leads to.
 * @csspart image - An image.
 * @csspart untraced - A figure or link that is not proven.
 * @csspart proven - A figure that is, and shows its proof.
 * @csspart proof - Where that figure came from.
 * @csspart proof-working - Its formula, if it was computed.
 * @csspart sources - The pages that the answer cites.
 * @csspart source - A link to one of them.
 * @csspart citation - A number in the text, which opens the step or the page that it cites.
 * @csspart changes - The list of what the run changed, from the gateway's record.
 * @csspart changes-item - One of those changes.
 * @csspart handover-receipt - Says that a question has gone to a person, and where they will reply.
 * @csspart note - Says that the run was stopped, rejected or cut short, used no tool, or is out of date.
 * @csspart error - Why the run failed.
 * @csspart retry - Has the answer written again.
 * @csspart answer-actions - The row of buttons below the answer.
 * @csspart copy - Copies the answer's Markdown.
 * @csspart rewrite - Has a finished answer written again.
 * @csspart download - Saves it as a file.
 * @csspart rate - Each of the two thumbs.
 * @csspart rate-up - Also on the thumb for a good answer.
 * @csspart rate-down - Also on the thumb for a bad answer.
 * @csspart rate-chosen - Also on the thumb that was picked.
 * @csspart feedback - What follows a rating.
 * @csspart field - The comment's field.
 * @csspart feedback-send - Sends the comment.
 * @csspart component - A table, chart, form or other component, or its skeleton.
 * @csspart component-open - Also on it while it waits for a reply.
 * @csspart component-title - Its title, or what it asks.
 * @csspart component-footer - The row with its buttons.
 * @csspart component-reply - What the person replied.
 * @csspart skeleton - Stands in for what is on its way.
 * @csspart table-sort - Sorts by a column.
 * @csspart table-page - Shows the previous or the next rows.
 * @csspart table-download - Saves the rows as CSV.
 * @csspart chart - The drawing.
 * @csspart chart-series - The bars or the line of a series, and its key. `color` paints them.
 * @csspart chart-series-1 - Also on the first series.
 * @csspart chart-series-2 - Also on the second.
 * @csspart chart-series-3 - Also on the third.
 * @csspart chart-series-4 - Also on the fourth.
 * @csspart chart-series-5 - Also on the fifth.
 * @csspart chart-series-6 - Also on the sixth.
 * @csspart chart-grid - A line across the chart.
 * @csspart chart-label - Text in the chart.
 * @csspart chart-legend - The names of the series.
 * @csspart chart-tip - The values under the pointer.
 * @csspart chart-data - Shows a chart's data as a table.
 * @csspart figure - One key figure.
 * @csspart figure-label - Its name.
 * @csspart figure-value - Its value.
 * @csspart figure-change - Its change.
 * @csspart card - One card of a list.
 * @csspart card-title - Its title.
 * @csspart card-badge - The word or price beside the title.
 * @csspart card-text - Its text.
 * @csspart choice - One option of a choice.
 * @csspart choice-chosen - Also on it, once it is picked.
 * @csspart reply - Sends a form or a choice.
 */
export class AgentAnswer extends RunElement {
  static override styles = [RunElement.styles, proseStyles, changeListStyles, styles];
  static override properties = { source: { state: true }, copied: { state: true }, rated: { state: true } };

  /** A cited step that no other element on the page shows. */
  private source?: { run: Run; step: string };

  private copied?: boolean;
  /** The person has rated the answer here, and may add a comment. */
  private rated?: boolean;

  readonly #sources = new Lazy(this, loadSources);
  readonly #components = new Lazy(this, loadComponents);
  readonly #ending = new Lazy(this, loadEnding);
  readonly #outcomes = new Lazy(this, loadOutcomes);
  readonly #feedback = new Lazy(this, loadActions);

  protected override watched(run: Run, thread: Thread): unknown[] {
    return [run, !this.run && run.ended && isUndoing(thread)];
  }

  protected override answerGrew(): void {
    if (!this.run) this.requestUpdate();
  }

  protected override reset(): void {
    this.rated = false;
    this.source = undefined;
  }

  readonly #cite = (step: Step): void => {
    const run = this.view?.thread.runs.find(({ steps }) => steps.includes(step));
    this.source = revealStep(step) || !run ? undefined : { run, step: step.id };
  };

  protected override renderRun(scope: RunScope): unknown {
    const { run, t, plain } = scope;
    const answer = answerOf(run);
    const unusual =
      (run.ended && (run.ended.reason !== 'completed' || run.outdated)) ||
      (run.checked?.cutShort && !run.outdated);
    const { source } = this;
    const pages = !run.outdated && run.checked?.sources;
    const citePage = pages ? this.#sources.need()?.pageCitation : undefined;
    const prove = async ({ target }: Event): Promise<void> => {
      const figure = (target as Element).closest<HTMLElement>('[data-proof]');
      // If it cannot be loaded, the next touch tries again.
      if (figure) (await import('./proof.ts').catch(() => {}))?.showProof(figure, scope);
    };
    const shows =
      run.steps.some((step) => step.component || step.views) || run.questions.some(({ view }) => view);
    const hasOutcome = plain && run.steps.some(({ risk, error }) => risk === 'write' || error);
    return html`${hasOutcome ? this.#outcomes.render(t, ({ outcomes }) => outcomes(scope)) : nothing}
      ${shows ? this.#components.render(t, ({ components }) => components(scope)) : nothing}
      ${answer && html`<div part="answer" class="block" @pointerover=${prove} @focusin=${prove} @click=${prove}>${prose(answer, scope, this.#cite, citePage)}</div>`}
      ${pages ? this.#sources.render(t, ({ sources }) => sources(this, pages, scope)) : nothing}
      ${source && html`<agent-tools class="block" exportparts=${exportedParts} .run=${source.run} .step=${source.step}></agent-tools>`}
      ${plain ? nothing : changeList(scope)}
      <div role=${this.run ? nothing : 'status'} class=${answer ? 'after' : ''}>
        ${unusual ? this.#ending.render(t, ({ ending }) => ending(scope)) : this.#announcement(scope)}
        ${run.unread ? this.#ending.render(t, ({ unread }) => unread(scope)) : nothing}
        ${usedNoTools(run) ? note('note', 'info', t('answer.noTools')) : nothing}
      </div>
      ${answer && run.ended ? this.#actions(answer.text, scope) : nothing}`;
  }

  #actions(text: string, scope: RunScope): unknown {
    const { run, t, view } = scope;
    const look = 'icon small';
    const copy = (): Promise<void> =>
      copyText(text, this.renderRoot.querySelector('.md')!, (copied) => (this.copied = copied));
    const thumb = (rating: 'up' | 'down'): unknown => {
      const pressed = run.feedback?.rating === rating;
      const part = `rate rate-${rating}${pressed ? ' rate-chosen' : ''}`;
      const target = { type: 'feedback', run: run.id } as const;
      return button(
        {
          part,
          label: t(`answer.${rating}`),
          look,
          icon: `thumb-${rating}`,
          pressed,
          held: scope.busy(target),
        },
        () => {
          this.rated = true;
          if (!pressed) scope.ask({ ...target, rating });
        },
      );
    };
    return html`<div class="actions" part="answer-actions">
        ${button({ part: 'copy', label: t('answer.copy'), look, icon: this.copied ? 'check' : 'copy' }, copy)}
        ${scope.plain ? nothing : button({ part: 'download', label: t('answer.download'), look, icon: 'download' }, async () => (await loadActions()).download(text, run))}
        ${run.ended?.reason === 'completed' && !run.outdated ? commandButton(scope, { type: 'retry', run: run.id }, { part: 'rewrite', label: t('answer.rewrite'), look, icon: 'retry' }) : nothing}
        ${view.readOnly ? nothing : [thumb('up'), thumb('down')]}
        <span class="muted" role="status">${this.copied ? t('answer.copied') : nothing}</span>
      </div>
      ${this.rated && run.feedback ? this.#feedback.render(t, ({ comment }) => comment(scope)) : nothing}`;
  }

  /** The text itself is outside the live region, or a screen reader would announce each piece of it. */
  #announcement({ run, t }: RunScope): unknown {
    if (this.run || !run.ended || !answerOf(run)) return nothing;
    const trust = trustOf(run);
    return html`<span class="sr">${t('answer.ready')} ${trust && t(`trust.${trust}`)}</span>`;
  }
}

define('agent-answer', AgentAnswer);
