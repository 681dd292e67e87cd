import type { InboxItem, Intent } from '@agent-run/protocol';
import { css, html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { createStore } from '../../../client/storage.ts';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { agentName, empty, pill, problem, theirs } from '../controls.ts';
import { controlsFor } from '../controls-for.ts';
import { deliveryView } from '../delivery.ts';
import '../elements/decision.ts';
import '../elements/handovers.ts';
import { moment } from '../format.ts';
import { href } from '../route.ts';
import { StaffRequest } from '../staff-request.ts';
import type { WaitingState } from '../waiting.ts';
import { Screen } from './screen.ts';

/** A step that is asked about again keeps its place. */
const keyOf = ({ thread, approval }: InboxItem): string => `${thread}/${approval.step}/${approval.undo}`;
const messageIds = ({ messages = [] }: InboxItem): string => messages.map(({ id }) => id).join();

function outcomeOf({ sent, item }: StaffRequest): [label: string, tone: string, detail?: string] {
  if (!sent) return ['No longer waiting', '', 'Withdrawn, decided by someone else, stopped or expired.'];
  const { state, command } = sent;
  if (state === 'going') return ['Sending…', ''];
  if (state === 'lost')
    return ['No longer waiting', 'warn', 'It is not known whether your decision arrived.'];
  if (command.type === 'reject') return ['Rejected', 'danger'];
  if (command.type === 'revise') return ['Edited', '', 'It comes back here if it can still run.'];
  const held = item.messages?.length && !item.approval.undo;
  const edited = 'input' in command || item.approval.again === 'edited';
  return [
    edited ? 'Approved with changes' : 'Approved',
    'ok',
    held ? 'It runs only if the user confirms.' : '',
  ];
}

const settleMs = 800;

const styles = css`
  ul {
    display: grid;
    grid-template-columns: minmax(0, 760px);
    gap: 18px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .about,
  .settled {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 10px;
  }
  .about {
    padding-inline: 2px;
  }
  .settled {
    padding: 10px 12px;
  }
  .about time,
  .settled .muted {
    margin-inline-start: auto;
  }
  .since {
    display: grid;
    gap: 4px;
    margin-block: 6px;
    padding: 8px 12px;
    border-radius: var(--_radius-small);
    background: var(--_warn-soft);
  }
  .since b {
    display: flex;
    align-items: center;
    gap: 6px;
    color: var(--_warn);
  }
  blockquote {
    margin: 0;
    padding-inline-start: 10px;
    border-inline-start: 2px solid var(--_warn);
    white-space: pre-wrap;
  }
  .calls {
    max-inline-size: 760px;
    margin-block-end: 32px;
  }
  .note {
    margin-block: 16px;
  }
`;

/** The calls that wait for staff, and the hand-overs. A call that is settled stays in its place, as a line that says so. */
class Inbox extends Screen {
  static override styles = [Screen.styles, styles];

  @property({ attribute: false }) waiting!: WaitingState;
  /** A card has just closed or changed, so another's Approve may have moved under the pointer. */
  @state() private settling?: ReturnType<typeof setTimeout>;

  /** An agent's config may have dropped `handover` since they were left. */
  #hadQuestions = false;
  readonly #rows = new Map<string, StaffRequest>();

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('waiting')) return;
    const { items = [], more, handovers } = this.waiting;
    this.#hadQuestions ||= !!handovers;
    const open = new Map(items.map((item) => [keyOf(item), item]));
    const horizon = (more && items.at(-1)?.requestedAt) || Infinity;
    for (const [key, item] of open) {
      const row = this.#rows.get(key);
      const same = row?.item.approval.id === item.approval.id;
      if (row && (!same || messageIds(row.item) !== messageIds(item))) this.#settle();
      if (same) row.item = item;
      else this.#rows.set(key, new StaffRequest(item, this.api, () => this.requestUpdate()));
    }
    for (const [key, row] of this.#rows) {
      if (row.gone || open.has(key) || (row.item.requestedAt >= horizon && row.sent?.state !== 'accepted'))
        continue;
      row.leave();
      this.#settle();
    }
  }

  #settle(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => (this.settling = undefined), settleMs);
  }

  /** The next list tells whether the decision stands, or a new approval has taken this one's place. */
  async #decide(row: StaffRequest, { detail }: CustomEvent<Intent>): Promise<void> {
    const index = [...this.#rows.values()].indexOf(row);
    await row.decide(detail);
    this.waiting.refresh();
    if (row.sent?.state === 'accepted')
      this.renderRoot.querySelectorAll<HTMLElement>('ul > li')[index]?.focus();
  }

  #row(row: StaffRequest): unknown {
    const { item, gone, sent } = row;
    const { thread, run, messages = [] } = item;
    const link = this.staff.operator
      ? html`<a href=${href({ view: 'run', thread, run })}>Open run</a>`
      : nothing;
    if (gone) {
      const [label, tone, detail] = outcomeOf(row);
      return html`<p class="panel settled">
        ${pill(label, tone)} <span>${item.approval.undo ? 'Undo: ' : ''}${theirs(item.label)}</span>
        <span class="muted">${detail} ${link}</span>
      </p>`;
    }
    const kept = createStore('sessionStorage', ['console', location.pathname, this.staff.user]);
    return html`<p class="about muted">
        <span><b>${agentName(this.staff, item.agent)}</b>, for ${theirs(item.user)}</span>
        <code>${item.tool}</code> ${moment(item.requestedAt)} ${link}
      </p>
      <div role="status">
        ${
          messages.length > 0
            ? html`<div class="since">
                <b>${icon('comment')}The user has written since</b>
                ${messages.map(({ text }) => html`<blockquote>${theirs(text)}</blockquote>`)}
              </div>`
            : nothing
        }
      </div>
      <console-decision
        .controls=${controlsFor(this.api, thread, kept)}
        .item=${item}
        .problem=${row.problem}
        ?held=${!!this.settling || (!!sent && sent.state !== 'lost')}
        @agent-command=${(event: CustomEvent<Intent>) => this.#decide(row, event)}
      ></console-decision>
      ${item.delivery && html`<p class="about">${deliveryView(item.delivery)}</p>`}`;
  }

  #list(): unknown {
    const { items, more, error, refresh } = this.waiting;
    if (this.staff.approverRoles.length === 0) {
      return html`<div class="panel">
        ${empty('shield', 'Your token has no approver’s role', 'A tool that sets “approver” waits for someone with that role. Being an operator is not enough.')}
      </div>`;
    }
    return html`${
      this.#rows.size > 0
        ? html`<ul>
            ${repeat(
              this.#rows,
              ([key]) => key,
              ([, row]) => html`<li tabindex="-1">${this.#row(row)}</li>`,
            )}
          </ul>`
        : items &&
          html`<div class="panel">
            ${empty('done', 'Nothing waits for you', 'New requests appear here by themselves.')}
          </div>`
    }
    ${more ? html`<p class="note">${icon('info')}More are waiting, and appear as these are decided.</p>` : nothing}
    ${error ? problem(error, refresh) : items ? nothing : html`<p class="note loading">${icon('spinner')}Loading…</p>`}`;
  }

  protected override render(): unknown {
    const { api, staff, route, waiting } = this;
    const calls = `Calls that wait for ${staff.approverRoles.join(', ') || 'staff'}, oldest first.`;
    const isApprover = staff.approverRoles.length > 0;
    const getsQuestions =
      staff.roles.includes('editor') ||
      (staff.operator &&
        (this.#hadQuestions || staff.agents.some(({ tools }) => tools.includes('hand_over'))));
    if (!getsQuestions) return html`${this.heading('Inbox', calls)}${this.#list()}`;
    return html`${this.heading('Inbox', isApprover ? `${calls} Below them, questions for a person.` : 'What the assistant could not help with, newest first.')}
      ${isApprover ? html`<div class="calls">${this.#list()}</div>` : nothing}
      <console-handovers
        .api=${api}
        .staff=${staff}
        .route=${route}
        .waiting=${waiting}
      ></console-handovers>`;
  }
}

define('console-inbox', Inbox);
