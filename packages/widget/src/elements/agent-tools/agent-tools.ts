import { canRetry, type Run, type Step, type StepState } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { icon, type IconName } from '../../icons.ts';
import { fields, fieldStyles, isBlank, visible } from '../../views/fields.ts';
import { commandButton, type RunScope } from '../../views/scope.ts';
import { reversibilityOf, reversibilityTag, stateOf, stepStyles } from '../../views/step.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-tools.styles.ts';

const icons: Record<StepState, IconName> = {
  pending: 'pending',
  waiting: 'clock',
  running: 'spinner',
  done: 'done',
  failed: 'failed',
  skipped: 'skipped',
};

const wasCalled = (step: Step): boolean =>
  step.input !== undefined || (step.state !== 'pending' && step.state !== 'skipped');

/** Every list on the page, since a citation's step may be in any of them. */
const lists = new Set<AgentTools>();

/** Opens the step's card and goes to it. False if no element on the page shows that step. */
export function revealStep(step: Step): boolean {
  return [...lists].some((list) => list.reveal(step));
}

/**
 * The tool calls of a run, as cards that open to show their input and result.
 * @tag agent-tools
 * @fires {CustomEvent<Intent>} agent-command - `retry` or `skip`, for a step.
 * @csspart tools - The list.
 * @csspart step - One step. It also has one of `step-pending`, `step-waiting`, `step-running`, `step-done`, `step-failed` and `step-skipped`.
 * @csspart step-heading - A step's row, which opens its card.
 * @csspart step-detail - The open card.
 * @csspart reversibility - Says whether a write can be undone.
 * @csspart progress - The bar of a step that reports its progress.
 * @csspart error - Why a step failed.
 * @csspart retry - Runs a step again.
 * @csspart skip - Gives a step up.
 * @csspart data - An input or a result.
 * @csspart table - Rows in a result.
 * @csspart more - Shows more of a long result.
 * @csspart icon - Each icon.
 */
export class AgentTools extends RunElement {
  static override styles = [RunElement.styles, fieldStyles, stepStyles, styles];

  /** Also lists the steps that have not been called. */
  @property({ type: Boolean }) planned = false;

  /** Shows only the step with this id, open. */
  @property() step?: string;

  readonly #toggled = new Set<string>();
  readonly #pages = new Map<string, number>();
  readonly #data = new Lazy(this, () => import('../../views/data.ts'));

  override connectedCallback(): void {
    super.connectedCallback();
    lists.add(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    lists.delete(this);
  }

  /** @internal */
  reveal(step: Step): boolean {
    if (this.step || !this.shownRun || !this.#steps(this.shownRun).includes(step)) return false;
    this.#toggled.add(step.id);
    this.#opened();
    void this.updateComplete.then(() => {
      const row = this.renderRoot.querySelector<HTMLElement>(`[data-step="${CSS.escape(step.id)}"]`);
      row?.focus({ preventScroll: true });
      row?.parentElement?.scrollIntoView({ block: 'nearest' });
    });
    return true;
  }

  /** Lets a plan around this list unfold, or stay unfolded. */
  #opened(): void {
    this.dispatchEvent(new Event('step-open'));
    this.requestUpdate();
  }

  protected override watched(run: Run): unknown[] {
    return [run.steps, run.approvals, run.ended];
  }

  protected override reset(): void {
    this.#toggled.clear();
    this.#pages.clear();
  }

  #steps({ steps }: Run): Step[] {
    return steps.filter((step) => (this.step ? step.id === this.step : this.planned || wasCalled(step)));
  }

  protected override renderRun(scope: RunScope): unknown {
    const steps = this.#steps(scope.run);
    if (steps.length === 0) return nothing;
    return html`<ol part="tools" class=${this.planned ? '' : 'framed'}>
      ${repeat(
        steps,
        ({ id }) => id,
        (step) => this.#step(step, scope),
      )}
    </ol>`;
  }

  #step(step: Step, scope: RunScope): unknown {
    const { t, run } = scope;
    const { id, state, startedAt, endedAt } = step;
    const open = this.#toggled.has(id) !== !!this.step;
    const unknown = state === 'failed' && step.error?.outcomeUnknown;
    const toggle = (): void => {
      if (!this.#toggled.delete(id)) this.#toggled.add(id);
      this.#opened();
    };
    const undo = state === 'skipped' || state === 'failed' ? undefined : reversibilityOf(step);
    // The icon's shape tells the other states apart.
    const inWords = unknown || state === 'skipped' || (state === 'waiting' && !undo);
    const timed = state === 'done' && startedAt !== undefined && endedAt !== undefined;
    return html`<li part="step step-${state}" class="step ${unknown ? 'unknown' : state}">
      <button
        type="button"
        class="row"
        part="step-heading"
        data-step=${id}
        aria-expanded=${open}
        @click=${toggle}
      >
        ${icon(unknown ? 'question' : icons[state])}
        <span class="line">
          <span class="label" dir="auto">${visible(step.description)}</span>
          ${reversibilityTag(undo, t)}
          <span class=${inWords ? 'muted state' : 'sr'}>${stateOf(step, run, t)}</span>
        </span>
        ${timed ? html`<span class="muted time">${t.duration(Math.max(100, endedAt - startedAt))}</span>` : nothing}
        ${icon('chevron')}
      </button>
      ${state === 'running' ? this.#progress(step, scope) : this.#fault(step, scope)}
      ${open ? this.#card(step, scope) : nothing}
    </li>`;
  }

  #progress({ progress, description }: Step, { t }: RunScope): unknown {
    if (!progress) return nothing;
    const { label, target, done = 0, total } = progress;
    const words = [label, target, total && t('plan.progress', { done, total })].filter(Boolean).join(' · ');
    return html`<div class="under muted">
      ${words}
      ${total ? html`<progress part="progress" aria-label=${description} max=${total} value=${done}></progress>` : nothing}
    </div>`;
  }

  #fault(step: Step, scope: RunScope): unknown {
    const { t, run, live } = scope;
    const error = step.state === 'failed' ? step.error : undefined;
    const retry = live && canRetry(step);
    if (!error && !retry) return nothing;
    const target = { run: run.id, step: step.id };

    return html`<div class="under fault">
      ${error && html`<span part="error">${t.fault(error)}</span>`}
      <span class="actions">
        ${retry ? commandButton(scope, { type: 'retry', ...target }, { part: 'retry', label: t('action.retry'), icon: 'retry', heldBy: target }) : nothing}
        ${error && commandButton(scope, { type: 'skip', ...target }, { part: 'skip', label: t('action.skip'), look: 'small quiet', heldBy: target })}
      </span>
    </div>`;
  }

  #card(step: Step, { t, run }: RunScope): unknown {
    const approval = run.approvals.findLast((each) => each.step === step.id);
    const options = { t, pages: this.#pages, update: () => this.requestUpdate() };
    const section = (caption: string, content: unknown): unknown =>
      html`<div part="data">
        <p class="caption">${caption}</p>
        ${content}
      </div>`;
    const bounded = (side: 'input' | 'output', caption: string): unknown =>
      isBlank(step[side])
        ? nothing
        : section(
            caption,
            this.#data.render(t, ({ data }) => data(step[side], `${step.id}/${side}`, options)),
          );
    return html`<div class="under card" part="step-detail">
      ${bounded('input', t(approval?.edited ? 'step.editedInput' : 'step.input'))}
      ${bounded('output', t('step.output'))}
      ${approval?.reason ? section(t('step.reason'), fields(approval.reason, t)) : nothing}
      <p class="muted">${t('step.tool')} <code>${step.tool}</code></p>
    </div>`;
  }
}

define('agent-tools', AgentTools);
