import { progressOf, statusOf, type Run } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { icon } from '../../icons.ts';
import { exportedParts } from '../../parts.ts';
import type { PlanDraft } from '../../templates/plan-editor.ts';
import {
  button,
  commandButton,
  editButton,
  isRepeat,
  type Click,
  type RunScope,
} from '../../templates/scope.ts';
import { stepStyles } from '../../templates/step.ts';
import '../agent-tools/agent-tools.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-plan.styles.ts';

/**
 * The steps of a run as they are planned and carried out, and the review of a plan that must be accepted first.
 * It has the parts of `<agent-tools>` as well.
 * @tag agent-plan
 * @fires {CustomEvent<Intent>} agent-command - `review`, `retry`, `skip` or `undo`.
 * @csspart plan - The frame.
 * @csspart plan-review - Also on it while the plan awaits review.
 * @csspart plan-heading - The line that folds and unfolds the plan.
 * @csspart review - The bar with the review's buttons.
 * @csspart review-accept - Accepts the plan.
 * @csspart review-reject - Rejects the plan.
 * @csspart edit - Opens and closes the plan's editor.
 * @csspart review-step - A step in the editor.
 * @csspart review-action - Moves, removes or restores that step.
 * @csspart field - A step's words in the editor.
 */
export class AgentPlan extends RunElement {
  static override styles = [RunElement.styles, stepStyles, styles];
  static override properties = { fold: { type: Boolean }, open: { state: true }, editing: { state: true } };

  /** Folds once the run has succeeded: to one line, and the changes that can be undone. */
  fold = false;

  /** The person's own choice, which outranks `fold`. */
  private open?: boolean;
  private editing = false;

  #draft?: PlanDraft;
  readonly #editor = new Lazy(this, () => import('../../templates/plan-editor.ts'));

  protected override watched(run: Run): unknown[] {
    return [run.steps, run.review, run.ended];
  }

  protected override reset(): void {
    this.open = undefined;
    this.#stopEditing();
  }

  #stopEditing(): void {
    this.editing = false;
    this.#draft = undefined;
  }

  protected override willUpdate(): void {
    const run = this.shownRun;
    const { kept, threadId = '' } = this.view?.controls ?? {};
    if (run?.review === 'accepted' || run?.review === 'rejected') this.#draft?.forget();
    if (run?.review !== 'open') this.#stopEditing();
    else this.editing ||= !!kept?.get<Record<string, unknown>>(threadId)?.[run.id];
  }

  protected override renderRun(scope: RunScope): unknown {
    const { run, t } = scope;
    const reviewing = run.review === 'open';
    if (run.steps.length === 0 && !reviewing) return nothing;
    const { total } = progressOf(run);
    const count = run.steps.filter((step) => step.state === 'done' || step.state === 'undone').length;
    const succeeded = statusOf(run) === 'done' && count > 0 && count === total;
    const open = reviewing || (this.open ?? !(this.fold && succeeded));
    const heading = succeeded
      ? html`${icon('done')}<b>${t('plan.done', { count })}</b>`
      : html`<b>${t('plan.heading')}</b>
          ${count > 0 || !run.ended ? html`<span class="muted">${t('plan.progress', { done: count, total })}</span>` : nothing}`;
    return html`<div
      part="plan ${reviewing ? 'plan-review' : ''}"
      class="plan ${reviewing ? 'reviewing' : ''}"
    >
      ${
        reviewing
          ? html`<div class="heading" part="plan-heading">
              <b>${t('review.heading')}</b><span class="muted">${t('review.hint')}</span>
            </div>`
          : html`<button
              type="button"
              class="heading"
              part="plan-heading button"
              aria-expanded=${open}
              @click=${() => (this.open = !open)}
            >
              ${heading}${icon('chevron')}
            </button>`
      }
      ${
        this.editing
          ? html`<div class="editor">
              ${this.#editor.render(t, ({ PlanDraft }) => (this.#draft ??= new PlanDraft(this, scope)).render(run.steps, t))}
            </div>`
          : html`<agent-tools
              planned
              exportparts=${exportedParts}
              ?brief=${!open}
              .run=${this.run}
              @step-open=${() => reviewing || (this.open = true)}
            ></agent-tools>`
      }
      ${reviewing && scope.live ? this.#review(scope) : nothing}
    </div>`;
  }

  #review(scope: RunScope): unknown {
    const { t, run } = scope;
    const review = { type: 'review', run: run.id } as const;
    const steps = this.#draft?.edited();
    const held = scope.busy(review) || steps?.length === 0 || (this.editing && !this.#draft);
    const accept = (event: Click): unknown =>
      isRepeat(event) || scope.ask({ ...review, accept: true, ...(steps && { steps }) });
    const cancel = (): void => {
      this.#draft?.forget();
      this.#stopEditing();
    };
    return html`<div class="review actions" part="review">
      ${editButton(this.editing, t, () => (this.editing ? cancel() : (this.editing = true)))}
      <span class="actions">
        ${commandButton(scope, { ...review, accept: false }, { part: 'review-reject', label: t('review.reject'), look: '' }, review)}
        ${button({ part: 'review-accept', label: t('review.accept'), look: 'primary', held }, accept)}
      </span>
    </div>`;
  }
}

define('agent-plan', AgentPlan);
