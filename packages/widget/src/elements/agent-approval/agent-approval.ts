import {
  openApprovals,
  openQuestions,
  ownApprovals,
  type Approval,
  type BatchPreview,
  type Intent,
  type Run,
} from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { Lazy } from '../../controllers/lazy.ts';
import { Ticker } from '../../controllers/ticker.ts';
import { define } from '../../define.ts';
import { icon } from '../../icons.ts';
import type { Translate } from '../../messages/translate.ts';
import { fields, fieldStyles, isBlank, visible } from '../../templates/fields.ts';
import {
  button,
  doubleClickMs,
  editButton,
  isRepeat,
  refusal,
  typed,
  type Click,
  type RunScope,
} from '../../templates/scope.ts';
import { reversibilityOf, reversibilityTag, stepLabel, stepStyles } from '../../templates/step.ts';
import { loadBatch } from '../agent-batch/load.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-approval.styles.ts';
import type { CardChanges, Draft } from './card-state.ts';

function relativeTime(ms: number, t: Translate): string {
  const units = [
    ['day', 86_400_000],
    ['hour', 3_600_000],
    ['minute', 60_000],
  ] as const;
  const [unit, size] = units.find(([, each]) => ms >= each * 1.5) ?? ['second', 1000];
  return new Intl.RelativeTimeFormat(t.locale).format(Math.round(ms / size), unit);
}

const loadRevision = () => import('./revision.ts');
const loadTogether = () => import('./together.ts');
const loadQuestion = () => import('./question.ts');

/**
 * What the agent asks of the person: to allow a tool call before it runs, or to answer a question.
 * It is not modal, and never takes the focus.
 * @tag agent-approval
 * @fires {CustomEvent<Intent>} agent-command - `approve`, `revise`, `reject`, `withdraw` or `reply`.
 * @csspart cards - The frame around all that waits.
 * @csspart approval - The card of one call that waits.
 * @csspart approval-staff - Also on it, if staff decide and not the user.
 * @csspart handover - Also on it, if it is the form that leaves a question for a person.
 * @csspart handover-transcript - In that form, the conversation as it would be sent.
 * @csspart question - The card of one question.
 * @csspart card-label - The small line that says what kind of card it is.
 * @csspart card-heading - What will happen, or what is asked.
 * @csspart card-footer - The bar with a card's buttons.
 * @csspart expiry - When the approval expires.
 * @csspart data - An input, a result, or facts that were looked up.
 * @csspart caption - The line above such data.
 * @csspart data-label - The name of a field.
 * @csspart data-value - The value of a field.
 * @csspart invisible - The code of a character that could not otherwise be seen.
 * @csspart reversibility - Says whether a write can be undone.
 * @csspart reversibility-restore - Also on it, if the old value can be put back.
 * @csspart reversibility-compensate - Also on it, if the change can only be made up for.
 * @csspart reversibility-irreversible - Also on it, if there is no way back.
 * @csspart preview - Also on the facts that were looked up.
 * @csspart approval-notice - Says why a call is asked about again, or what its undo will do.
 * @csspart change-before - A value as an earlier card showed it.
 * @csspart change-after - That value now.
 * @csspart restore-edit - Brings back an edit that a message interrupted.
 * @csspart review-all - Shows several calls as one list, and goes back from it.
 * @csspart approval-item - A call in that list.
 * @csspart approve-all - Allows all the calls in that list.
 * @csspart withdraw - Takes a request back from staff.
 * @csspart approve - Allows the call. After an edit to a call with facts, it has those looked up first.
 * @csspart reject - Refuses the call.
 * @csspart explain - Opens the field for a reason to refuse.
 * @csspart edit - Opens and closes the form for the input.
 * @csspart remember - The choice not to be asked again.
 * @csspart remember-box - Its checkbox.
 * @csspart field - Each form control.
 * @csspart field-label - Its name.
 * @csspart field-hint - Its description.
 * @csspart field-error - What is wrong with its value.
 * @csspart field-action - Adds or removes an item.
 * @csspart choice - One possible answer to a question.
 * @csspart reply - Sends the answer to a question.
 * @csspart error - Why the gateway refused a decision.
 */
export class AgentApproval extends RunElement {
  static override styles = [RunElement.styles, fieldStyles, stepStyles, styles];
  static override properties = { settling: { state: true }, together: { state: true } };

  /** A decision was just made or the cards have changed, so another may have moved in under the pointer. */
  private settling?: ReturnType<typeof setTimeout>;
  /** The calls that wait are shown as one list. */
  private together?: boolean;

  #cardCount = 0;
  #shown = '';
  readonly #drafts = new Map<string, Draft>();
  readonly #clock = new Ticker(this);
  readonly #revision = new Lazy(this, loadRevision);
  readonly #list = new Lazy(this, loadTogether);
  readonly #batch = new Lazy(this, loadBatch);
  readonly #questions = new Lazy(this, loadQuestion);

  protected override watched(run: Run): unknown[] {
    return [run.approvals, run.questions, run.steps];
  }

  protected override reset(): void {
    this.#drafts.clear();
    this.together = false;
  }

  protected override willUpdate(): void {
    const all = this.shownRun?.approvals ?? [];
    const open = all.flatMap(({ id, decision }) => (decision ? [] : id));
    if (open.join() !== this.#shown && (this.#shown || all.length > 1 || all[0]?.again)) this.#settle();
    this.#shown = open.join();
    this.together &&= open.length > 1;
  }

  protected override updated(): void {
    const cards = this.renderRoot.querySelector('.cards');
    const count = cards?.childElementCount ?? 0;
    // The next card is to be read from its start, not from where the last one was left.
    if (cards && count < this.#cardCount) cards.scrollTop = 0;
    this.#cardCount = count;
    // For the default layout, which makes room.
    this.toggleAttribute('data-waiting', count > 0);
  }

  #draft(key: string): Draft {
    const draft = this.#drafts.get(key) ?? { seenAt: Date.now() };
    this.#drafts.set(key, draft);
    return draft;
  }

  protected override renderRun(scope: RunScope): unknown {
    const { run, t } = scope;
    // An undo that waits for staff shows with its step.
    const approvals = openApprovals(run).filter(({ undo, approver }) => !(undo && approver));
    const asked = openQuestions(run);
    // A component takes its reply where it stands, with the answer.
    const questions = asked.filter(({ view }) => !view);
    const describe = ({ step }: Approval): string =>
      stepLabel(
        run.steps.find(({ id }) => id === step),
        t,
      );
    const [own, another] = ownApprovals(run);
    const announcement = own ? t('approval.announce', { step: describe(own) }) : asked[0]?.prompt;
    // A run only ever adds to these lists, so each card keeps its place, and with it what was typed into it.
    // The key keeps a tick, a text or the focus from passing to the card that a later run has in that place.
    const cards = run.approvals.map((each) =>
      approvals.includes(each)
        ? keyed(
            each.id,
            this.#approval(each, describe(each), approvals.indexOf(each), approvals.length, scope),
          )
        : nothing,
    );
    const list = {
      open: !!this.together,
      toggle: () => (this.together = !this.together),
      settling: !!this.settling,
      editing: approvals.some(({ id }) => this.#draft(`approval/${id}`).editing),
    };
    return html`<span class="sr" role="status">${announcement}</span> ${
        approvals.length + questions.length > 0
          ? html`<div
              class="cards"
              part="cards"
              role="group"
              tabindex="0"
              aria-label=${t(announcement ? 'status.waiting' : 'step.staff')}
            >
              ${another && scope.live ? this.#list.render(t, ({ together }) => together(scope, list)) : nothing}
              ${this.together ? nothing : cards}
              ${run.questions.map((each) =>
                questions.includes(each)
                  ? this.#questions.render(t, ({ question }) =>
                      keyed(each.id, question(each, scope, this.#draft(`question/${each.id}`))),
                    )
                  : nothing,
              )}
            </div>`
          : nothing
      }`;
  }

  /** Absent if the approval came long expired: the gateway holds it open, so it is this device's clock that is wrong. */
  #timeLeft({ expiresAt }: Approval, { seenAt }: Draft): number | undefined {
    return expiresAt !== undefined && expiresAt > seenAt - 60_000 ? expiresAt - this.#clock.now() : undefined;
  }

  #approval(approval: Approval, description: string, index: number, total: number, scope: RunScope): unknown {
    const { t, run } = scope;
    const draft = this.#draft(`approval/${approval.id}`);
    const step = run.steps.find(({ id }) => id === approval.step);
    if (step?.source === 'handover')
      return this.#revision.render(t, ({ handover }) => handover(approval, draft, scope));
    const left = this.#timeLeft(approval, draft);
    const expired = left !== undefined && left <= 0;
    const { approver } = approval;
    const open = scope.live && !expired && !approver;
    const heading = approver ? 'step.staff' : total > 1 ? 'approval.numbered' : 'approval.needed';
    // A batch shows its input itself, as the file and the columns that its rows come from.
    const isBatch = step?.source === 'batch';
    const batchPreview = isBatch ? (approval.preview as BatchPreview | undefined) : undefined;
    const { kept, threadId = '' } = scope.view.controls ?? {};
    let changes: CardChanges = {};
    const loading =
      (approval.again ||
        approval.undo ||
        (approval.input as { body?: unknown } | null)?.body ||
        approver ||
        draft.editing ||
        draft.explaining ||
        kept?.get(threadId)) &&
      this.#revision.render(t, ({ revision }) => void (changes = revision(approval, draft, scope)));
    const {
      title = description,
      notice,
      input = fields(approval.input, t),
      facts = fields(approval.preview, t),
    } = changes;
    const noInput = batchPreview?.source || (isBlank(approval.input ?? undefined) && !draft.editing);
    return html`<div
      class="card"
      part="approval ${approver ? 'approval-staff' : ''}"
      role=${approver ? 'group' : 'dialog'}
      aria-label=${t('approval.announce', { step: title })}
    >
      <div class="head">
        <p class="kicker" part="card-label">
          ${icon('shield')}${t(expired ? 'step.expired' : heading, { n: index + 1, total })}
          ${left && !expired ? html`<span class="muted expiry" part="expiry">${t('approval.expires', { when: relativeTime(left, t) })}</span>` : nothing}
        </p>
        <p class="title">
          <b part="card-heading" dir="auto">${visible(title)}</b>
          ${approval.undo ? nothing : reversibilityTag(approval.reversibility ?? (step && reversibilityOf(step)), t)}
        </p>
      </div>
      <form @submit=${(event: Event) => event.preventDefault()}>
        <div class="body">
          ${loading || notice} ${isBatch ? this.#batch.render(t, ({ batch }) => batch(step, scope)) : nothing}
          ${noInput ? nothing : html`<div part="data">${input}</div>`}
          ${
            isBatch || draft.editing || isBlank(approval.preview)
              ? nothing
              : html`<div part="data preview" class="preview">
                  <p class="caption" part="caption">${t('approval.preview')}</p>
                  ${facts}
                </div>`
          }
        </div>
        ${open ? this.#decision(approval, draft, scope, changes, !!loading || batchPreview?.rows === 0) : changes.footer}
      </form>
    </div>`;
  }

  #decision(
    { id, input, schema, canRemember }: Approval,
    draft: Draft,
    scope: RunScope,
    changes: CardChanges,
    blocked: boolean,
  ): unknown {
    const { t } = scope;
    const target = { approval: id };
    const busy = scope.busy(target);
    const decide =
      (act: (form: HTMLFormElement | null) => void) =>
      (event: Click): void => {
        // `detail` is 0 for a key, whose focus does not pass to another card.
        if (isRepeat(event) || (event.detail > 0 && this.settling)) return;
        act(event.currentTarget.form);
      };
    const approve = (form: HTMLFormElement | null): void => {
      if (!form?.reportValidity()) return;
      this.#settle();
      scope.ask({
        type: 'approve',
        ...target,
        ...(typed(form, 'remember') && { remember: true }),
        ...changes.edit,
      } as Intent);
    };
    const reject = (form: HTMLFormElement | null): void => {
      const reason = typed(form, 'reason');
      this.#settle();
      scope.ask({ type: 'reject', ...target, ...(reason && { reason }) });
    };
    const edit = (): void => {
      draft.editing = !draft.editing;
      changes.onCancel?.();
      this.requestUpdate();
    };
    const explain = (): void => {
      draft.explaining = !draft.explaining;
      this.requestUpdate();
    };
    const hold = { held: busy, dimmed: !!this.settling };
    return html`<div class="foot" part="card-footer">
      ${refusal(scope, target)}
      ${
        canRemember
          ? html`<label class="remember muted" part="remember"
              ><input type="checkbox" part="remember-box" name="remember" />${t('approval.remember')}</label
            >`
          : nothing
      }
      ${changes.reason?.(reject)}
      <div class="actions">
        ${!schema || (isBlank(input) && isBlank(schema.properties)) ? nothing : editButton(draft.editing, t, edit)}
        ${button({ part: 'explain', label: t('approval.addReason'), look: 'icon', icon: 'comment', expanded: !!draft.explaining }, explain)}
        <span class="actions">
          ${button({ part: 'reject', label: t('approval.reject'), look: '', ...hold }, decide(reject))}
          ${button({ part: 'approve', label: changes.action ?? t('approval.approve'), look: 'primary', ...(blocked ? { held: true } : hold) }, decide(approve))}
        </span>
      </div>
    </div>`;
  }

  #settle(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => (this.settling = undefined), doubleClickMs);
  }
}

define('agent-approval', AgentApproval);
