import {
  openApprovals,
  openQuestions,
  ownApprovals,
  type Approval,
  type BatchPreview,
  type Run,
} from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { belongsToIme } from '../../first-paint/index.ts';
import { Lazy } from '../../controllers/lazy.ts';
import { Ticker } from '../../controllers/ticker.ts';
import { define } from '../../define.ts';
import { icon } from '../../icons.ts';
import type { Translate } from '../../messages/translate.ts';
import { fields, fieldStyles, isBlank, visible } from '../../templates/fields.ts';
import type { SchemaForm } from '../../templates/form.ts';
import { button, editButton, refusal, typed, type Click, type RunScope } from '../../templates/scope.ts';
import { reversibilityOf, reversibilityTag, stepStyles } from '../../templates/step.ts';
import { loadBatch } from '../agent-batch/load.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-approval.styles.ts';

/** What the person has done to one card so far. */
interface Draft {
  seenAt: number;
  editing?: boolean;
  form?: SchemaForm;
  explaining?: boolean;
}

/** The longest gap between the clicks of a double click, on most systems. */
const doubleClickMs = 500;

function relativeTime(ms: number, t: Translate): string {
  const units = [
    ['day', 86_400_000],
    ['hour', 3_600_000],
    ['minute', 60_000],
  ] as const;
  const [unit, size] = units.find(([, each]) => ms >= each * 1.5) ?? ['second', 1000];
  return new Intl.RelativeTimeFormat(t.locale).format(Math.round(ms / size), unit);
}

const loadForms = () => import('../../templates/form.ts');
const loadQuestion = () => import('./question.ts');

/**
 * What the agent asks of the person: to allow a tool call before it runs, or to answer a question.
 * It is not modal, and never takes the focus.
 * @tag agent-approval
 * @fires {CustomEvent<Intent>} agent-command - `approve`, `reject` or `reply`.
 * @csspart cards - The frame around all that waits.
 * @csspart approval - The card of one call that waits.
 * @csspart approval-staff - Also on it, if staff decide and not the user.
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
 * @csspart approve - Allows the call.
 * @csspart reject - Refuses the call.
 * @csspart explain - Opens the field for a reason to refuse.
 * @csspart edit - Opens and closes the form for the input.
 * @csspart remember - The choice not to be asked again.
 * @csspart field - Each form control.
 * @csspart field-label - Its name.
 * @csspart field-hint - Its description.
 * @csspart field-action - Adds or removes an item.
 * @csspart choice - One possible answer to a question.
 * @csspart reply - Sends the answer to a question.
 * @csspart error - Why the gateway refused a decision.
 */
export class AgentApproval extends RunElement {
  static override styles = [RunElement.styles, fieldStyles, stepStyles, styles];
  static override properties = { settling: { state: true } };

  /** A decision was just made, so the next card may have moved in under the pointer. */
  private settling = false;

  #cardCount = 0;
  readonly #drafts = new Map<string, Draft>();
  readonly #clock = new Ticker(this);
  readonly #forms = new Lazy(this, loadForms);
  readonly #batch = new Lazy(this, loadBatch);
  readonly #questions = new Lazy(this, loadQuestion);

  protected override watched(run: Run): unknown[] {
    return [run.approvals, run.questions, run.steps];
  }

  protected override reset(): void {
    this.#drafts.clear();
  }

  protected override updated(): void {
    const cards = this.renderRoot.querySelector('.cards');
    const count = cards?.childElementCount ?? 0;
    // The next card is to be read from its start, not from where the last one was left.
    if (cards && count < this.#cardCount) cards.scrollTop = 0;
    this.#cardCount = count;
  }

  #draft(key: string): Draft {
    const draft = this.#drafts.get(key) ?? { seenAt: Date.now() };
    this.#drafts.set(key, draft);
    return draft;
  }

  protected override renderRun(scope: RunScope): unknown {
    const { run, t } = scope;
    const [approvals, asked] = [openApprovals(run), openQuestions(run)];
    // A component takes its reply where it stands, with the answer.
    const questions = asked.filter(({ view }) => !view);
    const describe = ({ step }: Approval): string =>
      run.steps.find(({ id }) => id === step)?.description ?? step;
    const [own] = ownApprovals(run);
    const announcement = own ? t('approval.announce', { step: describe(own) }) : asked[0]?.prompt;
    return html`<span class="sr" role="status">${announcement}</span> ${
        approvals.length + questions.length > 0
          ? html`<div
              class="cards"
              part="cards"
              role="group"
              tabindex="0"
              aria-label=${t(announcement ? 'status.waiting' : 'step.staff')}
            >
              ${repeat(
                approvals,
                ({ id }) => id,
                (each, index) => this.#approval(each, describe(each), index, approvals.length, scope),
              )}
              ${repeat(
                questions,
                ({ id }) => id,
                (each) =>
                  this.#questions.render(t, ({ question }) =>
                    question(each, scope, this.#forms, this.#draft(`question/${each.id}`)),
                  ),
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
    const left = this.#timeLeft(approval, draft);
    const expired = left !== undefined && left <= 0;
    const { approver } = approval;
    const open = scope.live && !expired && !approver;
    const heading = approver ? 'step.staff' : total > 1 ? 'approval.numbered' : 'approval.needed';
    // A batch shows its input itself, as the file and the columns that its rows come from.
    const isBatch = step?.source === 'batch';
    const batchPreview = isBatch ? (approval.preview as BatchPreview | undefined) : undefined;
    const input = draft.editing
      ? this.#forms.render(t, ({ SchemaForm }) =>
          (draft.form ??= new SchemaForm(this, approval.schema, approval.input)).render(t),
        )
      : fields(approval.input, t);
    return html`<div
      class="card"
      part="approval ${approver ? 'approval-staff' : ''}"
      role=${approver ? 'group' : 'dialog'}
      aria-label=${t('approval.announce', { step: description })}
    >
      <div class="head">
        <p class="kicker" part="card-label">
          ${icon('shield')}${t(expired ? 'step.expired' : heading, { n: index + 1, total })}
          ${left && !expired ? html`<span class="muted expiry" part="expiry">${t('approval.expires', { when: relativeTime(left, t) })}</span>` : nothing}
        </p>
        <p class="title">
          <b part="card-heading" dir="auto">${visible(description)}</b>
          ${reversibilityTag(approval.reversibility ?? (step && reversibilityOf(step)), t)}
        </p>
      </div>
      <form @submit=${(event: Event) => event.preventDefault()}>
        <div class="body">
          ${isBatch ? this.#batch.render(t, ({ batch }) => batch(step, scope)) : nothing}
          ${batchPreview?.source || (isBlank(approval.input) && !draft.editing) ? nothing : html`<div part="data">${input}</div>`}
          ${
            isBatch || isBlank(approval.preview)
              ? nothing
              : html`<div part="data preview" class="preview">
                  <p class="caption" part="caption">${t('approval.preview')}</p>
                  ${fields(approval.preview, t)}
                </div>`
          }
        </div>
        ${open ? this.#decision(approval, draft, scope, batchPreview?.rows === 0) : nothing}
      </form>
    </div>`;
  }

  #decision(
    { id, input, schema, canRemember }: Approval,
    draft: Draft,
    scope: RunScope,
    isEmpty: boolean,
  ): unknown {
    const { t } = scope;
    const target = { approval: id };
    const busy = scope.busy(target);
    const decide =
      (act: (form: HTMLFormElement | null) => void) =>
      (event: Click): void => {
        // `detail` counts the clicks in a row, and is 0 for a key. Not every touch screen counts, hence the timer.
        if (event.detail > 1 || (event.detail > 0 && this.settling)) return;
        act(event.currentTarget.form);
      };
    const approve = (form: HTMLFormElement | null): void => {
      if (!form?.reportValidity()) return;
      this.#settle();
      const edit = draft.form?.changed ? { input: draft.form.value } : {};
      scope.ask({ type: 'approve', ...target, ...edit, ...(typed(form, 'remember') && { remember: true }) });
    };
    const reject = (form: HTMLFormElement | null): void => {
      const reason = typed(form, 'reason');
      this.#settle();
      scope.ask({ type: 'reject', ...target, ...(reason && { reason }) });
    };
    const rejectOnEnter = (event: KeyboardEvent & { target: HTMLInputElement }): void => {
      if (event.key === 'Enter' && !belongsToIme(event) && !busy) reject(event.target.form);
    };
    const edit = (): void => {
      draft.editing = !draft.editing;
      draft.form = undefined;
      this.requestUpdate();
    };
    const explain = async ({ currentTarget: { form } }: Click): Promise<void> => {
      draft.explaining = !draft.explaining;
      this.requestUpdate();
      await this.updateComplete;
      form?.querySelector<HTMLElement>('[name=reason]')?.focus();
    };
    const hold = { held: busy, dimmed: this.settling };
    return html`<div class="foot" part="card-footer">
      ${refusal(scope, target)}
      ${
        canRemember
          ? html`<label class="remember muted" part="remember"
              ><input type="checkbox" name="remember" />${t('approval.remember')}</label
            >`
          : nothing
      }
      ${
        draft.explaining
          ? html`<input
              part="field"
              name="reason"
              dir="auto"
              maxlength="2000"
              autocomplete="off"
              aria-label=${t('approval.reason')}
              placeholder=${t('approval.reason')}
              @keydown=${rejectOnEnter}
            />`
          : nothing
      }
      <div class="actions">
        ${!schema || (isBlank(input) && isBlank(schema.properties)) ? nothing : editButton(draft.editing, t, edit)}
        ${button({ part: 'explain', label: t('approval.addReason'), look: 'icon', icon: 'comment', expanded: !!draft.explaining }, explain)}
        ${button({ part: 'reject', label: t('approval.reject'), look: '', ...hold }, decide(reject))}
        ${button({ part: 'approve', label: t('approval.approve'), look: 'primary', ...(isEmpty ? { held: true } : hold) }, decide(approve))}
      </div>
    </div>`;
  }

  #settle(): void {
    this.settling = true;
    setTimeout(() => (this.settling = false), doubleClickMs);
  }
}

define('agent-approval', AgentApproval);
