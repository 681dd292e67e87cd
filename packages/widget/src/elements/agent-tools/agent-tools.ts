import {
  canRetry,
  changeOf,
  isBetweenRuns,
  standingWrites,
  type Run,
  type Step,
  type StepState,
  type Thread,
} from '@agent-run/protocol';
import { html, nothing, type PropertyValues } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { Lazy } from '../../controllers/lazy.ts';
import { Ticker } from '../../controllers/ticker.ts';
import { define } from '../../define.ts';
import { icon, type IconName } from '../../icons.ts';
import { fieldStyles, visible } from '../../templates/fields.ts';
import { commandButton, type RunScope } from '../../templates/scope.ts';
import {
  awaitsStaff,
  isStopped,
  isUnknown,
  reversibilityOf,
  reversibilityTag,
  stateOf,
  stepLabel,
  stepStyles,
} from '../../templates/step.ts';
import { loadBatch } from '../agent-batch/load.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-tools.styles.ts';
import { undoAll, undoRow, undoStyles } from './undo.ts';

const icons: Record<StepState, IconName> = {
  pending: 'pending',
  waiting: 'clock',
  running: 'spinner',
  done: 'done',
  failed: 'failed',
  skipped: 'skipped',
  undone: 'undo',
};

const wasCalled = (step: Step): boolean =>
  step.input !== undefined || (step.state !== 'pending' && step.state !== 'skipped');

/** A change that could be taken back, or that someone tried to. */
const isUndoable = (step: Step): boolean => !!(step.undoUntil || step.undoError) || step.state === 'undone';

/** Staff decided on it, or someone gave a reason. */
const hasRemark = ({ id }: Step, { approvals }: Run): boolean =>
  approvals.some(({ step, by, reason }) => step === id && (by || reason));

const loadCard = () => import('./card.ts');
const loadConsent = () => import('./consent.ts');
const loadWork = () => import('./progress.ts');

/** Every list on the page, since a citation's step may be in any of them. */
const lists = new Set<AgentTools>();

/** Opens the step's card and goes to it. False if no element on the page shows that step. */
export function revealStep(step: Step): boolean {
  return [...lists].some((list) => list.reveal(step));
}

/**
 * The tool calls of a run, as cards that open to show their input and result.
 * @tag agent-tools
 * @fires {CustomEvent<Intent>} agent-command - `retry`, `skip`, `undo` or `withdraw`.
 * @csspart tools - The list.
 * @csspart step - One step.
 * @csspart step-pending - Also on a step that has not started.
 * @csspart step-waiting - Also on a step that waits for an approval or a reply.
 * @csspart step-running - Also on a step at work.
 * @csspart step-done - Also on a step that succeeded.
 * @csspart step-failed - Also on a step that failed.
 * @csspart step-skipped - Also on a step that was rejected, dropped or not needed.
 * @csspart step-undone - Also on a step that was taken back.
 * @csspart step-heading - A step's row, which opens its card.
 * @csspart step-label - What the step does.
 * @csspart step-state - Its state in words. Where the icon says it, this is for screen readers only.
 * @csspart step-time - How long it took.
 * @csspart step-progress - What a running step reports.
 * @csspart progress - The bar of a step that reports its progress.
 * @csspart step-text - What a step writes as it works.
 * @csspart step-image - A picture that a step gave.
 * @csspart step-source - Says that a result came from the page, or from the user's computer.
 * @csspart skeleton - Stands in for what another agent has yet to write.
 * @csspart step-detail - The open card.
 * @csspart step-tool - The tool's name in the card.
 * @csspart data - An input, a result, or facts that were looked up.
 * @csspart caption - The line above such data.
 * @csspart data-label - The name of a field.
 * @csspart data-value - The value of a field.
 * @csspart invisible - The code of a character that could not otherwise be seen.
 * @csspart reversibility - Says whether a write can be undone.
 * @csspart reversibility-restore - Also on it, if the old value can be put back.
 * @csspart reversibility-compensate - Also on it, if the change can only be made up for.
 * @csspart reversibility-irreversible - Also on it, if there is no way back.
 * @csspart reversibility-late - Also on it, once the time to undo has passed.
 * @csspart change - What a write changed.
 * @csspart change-before - The old value.
 * @csspart change-after - The new value.
 * @csspart undo - Takes one change back.
 * @csspart undo-question - Says what an undo will do, and who must approve it, before it is sent.
 * @csspart undo-confirm - Sends that undo.
 * @csspart undo-cancel - Leaves it.
 * @csspart withdraw - Takes a request for an undo back from staff.
 * @csspart step-decision - What staff decided, and the reason for a rejection.
 * @csspart undo-all - Takes all of a run's changes back.
 * @csspart undo-left - What "Undo all" could not take back.
 * @csspart error - Why a step or its undo failed.
 * @csspart note - Says that a result was cut, or a change taken back.
 * @csspart retry - Runs a step again.
 * @csspart skip - Gives a step up.
 * @csspart table - Rows in a result.
 * @csspart table-head - A column's heading.
 * @csspart table-cell - A cell.
 * @csspart more - Shows more of a long result.
 * @csspart reload - Tries again to load a view that did not come.
 */
export class AgentTools extends RunElement {
  static override styles = [RunElement.styles, fieldStyles, stepStyles, styles, undoStyles];
  static override properties = {
    planned: { type: Boolean },
    step: {},
    brief: { type: Boolean },
    confirming: { state: true },
  };

  /** Also lists the steps that have not been called. */
  planned = false;

  /** Shows only the step with this id, open. */
  step?: string;

  /** Lists only the changes that can be taken back, and those that staff decided on. */
  brief = false;

  /** The step whose undo awaits the person's second look. Empty for "Undo all". */
  private confirming?: string;

  readonly #toggled = new Set<string>();
  readonly #pages = new Map<string, number>();
  readonly #card = new Lazy(this, loadCard);
  readonly #work = new Lazy(this, loadWork);
  readonly #batch = new Lazy(this, loadBatch);
  readonly #consent = new Lazy(this, loadConsent);
  readonly #confirm = (id?: string): void => void (this.confirming = id);
  readonly #clock = new Ticker(this);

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
    void this.updateComplete.then(() =>
      this.#focus(step.id)?.parentElement?.scrollIntoView({ block: 'nearest' }),
    );
    return true;
  }

  #focus(id: string): HTMLElement | null {
    const row = this.renderRoot.querySelector<HTMLElement>(`[data-step="${CSS.escape(id)}"]`);
    row?.focus({ preventScroll: true });
    return row;
  }

  /** A new plan may move the step that has the focus, whose row is then made anew. */
  protected override update(changed: PropertyValues): void {
    const row = this.shadowRoot?.activeElement?.closest('.step')?.querySelector('button');
    const id = row?.dataset.step;
    super.update(changed);
    if (id && !row.isConnected) this.#focus(id);
  }

  /** Lets a plan around this list unfold, or stay unfolded. */
  #opened(): void {
    this.dispatchEvent(new Event('step-open'));
    this.requestUpdate();
  }

  protected override watched(run: Run, thread: Thread): unknown[] {
    const undo = run.steps.some(isUndoable) && `${!thread.runs.at(-1)?.ended}${isBetweenRuns(thread)}`;
    return [run.steps, run.approvals, run.ended, undo];
  }

  protected override reset(): void {
    this.#toggled.clear();
    this.#pages.clear();
    this.confirming = undefined;
  }

  #steps({ steps }: Run): Step[] {
    return steps.filter((step) => (this.step ? step.id === this.step : this.planned || wasCalled(step)));
  }

  protected override renderRun(scope: RunScope): unknown {
    const steps = this.#steps(scope.run).filter(
      (step) => !this.brief || isUndoable(step) || hasRemark(step, scope.run),
    );
    if (steps.length === 0) return nothing;
    // Steps that are not listed keep their places, so that no row shifts as they appear.
    // The key keeps a click that began on one step from ending on another, which a new plan has put there.
    return html`<div part="tools" class=${this.planned ? '' : 'framed'}>
      <ol>
        ${scope.run.steps.map((step) => (steps.includes(step) ? keyed(step.id, this.#step(step, scope)) : nothing))}
      </ol>
      ${!this.step && steps.some(isUndoable) ? this.#all(scope) : nothing}
    </div>`;
  }

  #all(scope: RunScope): unknown {
    const { run, t } = scope;
    const left = run.undoAll ? standingWrites(run).filter((step) => step.undoError) : [];
    const instead =
      (left.length > 0 || this.confirming === '') &&
      this.#consent.render(t, ({ leftOver, undoConsent }) =>
        left.length > 0 ? leftOver(left, scope) : undoConsent(scope, this.#confirm),
      );
    return html`<div class="all actions">
      <div role="status">${instead || nothing}</div>
      ${instead ? nothing : undoAll(scope, this.#confirm)}
    </div>`;
  }

  #step(step: Step, scope: RunScope): unknown {
    const { t, run } = scope;
    const { id, state, startedAt, endedAt } = step;
    const open = this.#toggled.has(id) !== !!this.step;
    const unknown = isUnknown(step);
    const look = isStopped(step) ? 'skipped' : state;
    const confirming = this.confirming === id;
    const toggle = (): void => {
      if (!this.#toggled.delete(id)) this.#toggled.add(id);
      // Unfolding the plan would move the row from under the pointer.
      if (this.brief) this.requestUpdate();
      else this.#opened();
    };
    const late = step.undoUntil && this.#clock.now(step.undoUntil) >= step.undoUntil;
    const over = state === 'skipped' || state === 'failed' || state === 'undone';
    const undo = over ? undefined : late ? 'late' : reversibilityOf(step);
    // The icon's shape tells the other states apart.
    const inWords =
      unknown || (over && look !== 'failed') || (state === 'waiting' && (!undo || awaitsStaff(step, run)));
    const outcome =
      step.undoError || state === 'undone'
        ? this.#consent.render(t, ({ undoOutcome }) => undoOutcome(step, scope))
        : nothing;
    const timed = state === 'done' && startedAt !== undefined && endedAt !== undefined;
    return html`<li part="step step-${state}" class="step ${unknown ? 'unknown' : look}">
      <button
        type="button"
        class="row"
        part="step-heading button"
        data-step=${id}
        aria-expanded=${open}
        @click=${toggle}
      >
        ${icon(unknown ? 'question' : icons[look])}
        <span class="line">
          <span class="label" part="step-label" dir="auto">${visible(stepLabel(step, t))}</span>
          ${reversibilityTag(undo, t)}
          <span part="step-state" class=${inWords ? 'muted state' : 'sr'}>${stateOf(step, run, t)}</span>
        </span>
        ${timed ? html`<span class="muted time" part="step-time">${t.duration(Math.max(100, endedAt - startedAt))}</span>` : nothing}
        ${icon('chevron')}
      </button>
      ${state === 'running' && (step.progress || step.text || step.source === 'a2a') ? this.#work.render(t, ({ work }) => work(step, scope)) : this.#fault(step, scope)}
      ${step.source === 'batch' && (startedAt || step.error?.code === 'no_valid_rows') ? this.#batch.render(t, ({ batch }) => batch(step, scope)) : nothing}
      ${hasRemark(step, run) ? this.#consent.render(t, ({ decision }) => decision(step, scope)) : nothing}
      ${isUndoable(step) || changeOf(step) ? undoRow(step, scope, this.#confirm, confirming, outcome) : nothing}
      ${confirming || step.undoApproval ? this.#consent.render(t, ({ undoConsent }) => undoConsent(scope, this.#confirm, step)) : nothing}
      ${open ? this.#card.render(t, ({ card }) => card(step, scope, this.#pages)) : nothing}
    </li>`;
  }

  #fault(step: Step, scope: RunScope): unknown {
    const { t, run, live } = scope;
    const failed = step.state === 'failed';
    const error = (failed && !isStopped(step)) || isUnknown(step) ? step.error : undefined;
    const retry = live && canRetry(step);
    if (!error && !retry) return nothing;
    const target = { run: run.id, step: step.id };

    return html`<div class="under fault">
      ${error && html`<span part="error">${t.fault(error)}</span>`}
      <span class="actions">
        ${retry ? commandButton(scope, { type: 'retry', ...target }, { part: 'retry', label: t('action.retry'), icon: 'retry' }, target) : nothing}
        ${error && failed ? commandButton(scope, { type: 'skip', ...target }, { part: 'skip', label: t('action.skip'), look: 'small quiet' }, target) : nothing}
      </span>
    </div>`;
  }
}

define('agent-tools', AgentTools);
