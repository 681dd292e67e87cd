import type { InboxItem, Intent } from '@agent-run/protocol';
import { css, html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { agentName, empty, pill, problem, theirs } from '../controls.ts';
import '../elements/decision.ts';
import { moment } from '../format.ts';
import { href } from '../route.ts';
import type { WaitingState } from '../waiting.ts';
import { Screen } from './screen.ts';

interface Row {
  item: InboxItem;
  /** What this person decided. */
  outcome?: [label: string, tone: string];
  gone?: boolean;
}

const keyOf = ({ thread, approval }: InboxItem): string => `${thread}/${approval.id}`;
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
  .note {
    margin-block: 16px;
  }
`;

/** The calls that wait for staff. One that is settled stays in its place, as a line that says so. */
class Inbox extends Screen {
  static override styles = [Screen.styles, styles];

  @property({ attribute: false }) waiting!: WaitingState;
  /** A card has just closed, so another's Approve may have moved under the pointer. */
  @state() private settling?: ReturnType<typeof setTimeout>;

  readonly #rows = new Map<string, Row>();

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('waiting')) return;
    const { items = [], more } = this.waiting;
    const open = new Map(items.map((item) => [keyOf(item), item]));
    const horizon = (more && items.at(-1)?.requestedAt) || Infinity;
    for (const [key, item] of open) if (!this.#rows.has(key)) this.#rows.set(key, { item });
    for (const [key, row] of this.#rows) {
      if (row.gone || open.has(key) || row.item.requestedAt >= horizon) continue;
      row.gone = true;
      if (!row.outcome) this.#settle();
    }
  }

  #settle(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => (this.settling = undefined), settleMs);
  }

  async #decided(row: Row, intent: Intent): Promise<void> {
    const edited = 'input' in intent ? ' with changes' : '';
    row.outcome = intent.type === 'approve' ? [`Approved${edited}`, 'ok'] : ['Rejected', 'danger'];
    this.#settle();
    this.waiting.refresh();
    await this.updateComplete;
    this.renderRoot.querySelectorAll('li')[[...this.#rows.values()].indexOf(row)]?.focus();
  }

  #row(row: Row): unknown {
    const { item, outcome, gone } = row;
    const { thread, run } = item;
    const link = this.staff.operator
      ? html`<a href=${href({ view: 'run', thread, run })}>Open run</a>`
      : nothing;
    if (outcome || gone) {
      return html`<p class="panel settled">
        ${outcome ? pill(...outcome) : pill('No longer waiting')} ${theirs(item.label)}
        <span class="muted"
          >${outcome ? nothing : 'Decided by someone else, stopped or expired.'} ${link}</span
        >
      </p>`;
    }
    return html`<p class="about muted">
        <span><b>${agentName(this.staff, item.agent)}</b>, for ${theirs(item.user)}</span>
        <code>${item.tool}</code> ${moment(item.requestedAt)} ${link}
      </p>
      <console-decision
        .api=${this.api}
        .item=${item}
        ?held=${!!this.settling}
        @decided=${({ detail }: CustomEvent<Intent>) => this.#decided(row, detail)}
      ></console-decision>`;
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
    const roles = this.staff.approverRoles.join(', ') || 'staff';
    return html`${this.heading('Inbox', `Calls that wait for ${roles}, oldest first.`)}${this.#list()}`;
  }
}

define('console-inbox', Inbox);
