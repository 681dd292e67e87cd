import {
  contactKind,
  type Handover,
  type HandoverList,
  type Staff,
  type Utterance,
} from '@agent-run/protocol';
import { Task, TaskStatus } from '@lit/task';
import { css, html, LitElement, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { define } from '../../../define.ts';
import { icon } from '../../../all-icons.ts';
import type { Api } from '../api.ts';
import { agentName, empty, pager, pill, problem, theirs } from '../controls.ts';
import { deliveryView } from '../delivery.ts';
import { count, moment } from '../format.ts';
import { HeldPage, type Row } from '../held-page.ts';
import { href, type Route } from '../route.ts';
import { consoleStyles } from '../styles.ts';
import type { WaitingState } from '../waiting.ts';

/** Mail programs drop a link of more than about 2,000 characters. */
const longestLink = 1800;
const encoded = (text: string): string => encodeURIComponent(text.toWellFormed());

/** Every part is encoded, so that nothing that a visitor wrote can add a recipient or a header. */
function replyLink({ contact, question }: Handover): string {
  if (contactKind(contact) !== 'email')
    return `tel:${contact.replace('(0)', contact.includes('+') ? '' : '0').replace(/[^\d+]/g, '')}`;
  const link = `mailto:${contact.split('@').map(encoded).join('@')}?subject=${encoded('Re: Your question')}`;
  const quoting = `${link}&body=${encoded(['', '', ...question.split(/\r\n?|\n/).map((line) => `> ${line}`)].join('\r\n'))}`;
  return quoting.length > longestLink ? link : quoting;
}

const styles = css`
  :host {
    display: grid;
    grid-template-columns: minmax(0, 760px);
    gap: 12px;
  }
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li.panel {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 14px 16px;
  }
  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 10px;
    overflow-wrap: anywhere;
  }
  /* As tall with a pill as without. */
  li > .line {
    min-block-size: 24px;
  }
  .line > .end {
    margin-inline-start: auto;
  }
  /* It takes no room, so that nothing moves as it comes. */
  .new {
    position: sticky;
    z-index: 1;
    inset-block-start: 28px;
    display: flex;
    align-items: center;
    justify-content: center;
    block-size: 0;
    margin-block: 10px -4px;
  }
  .new button {
    border-radius: 20px;
    box-shadow: var(--_shadow);
  }
  .tabs {
    display: flex;
    gap: 4px;
  }
  .tabs [aria-current='page'] {
    background: var(--_hover);
    font-weight: 600;
  }
  .said {
    margin: 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  summary {
    inline-size: fit-content;
    color: var(--_link);
    cursor: pointer;
  }
  dl {
    align-items: baseline;
    row-gap: 8px;
    margin: 8px 0 0;
    padding: 10px 12px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
  }
  dt {
    color: var(--_muted);
    font-size: var(--_small);
  }
  .delivery > .muted {
    flex: 1 1 240px;
  }
  .delivery {
    padding-block-start: 10px;
    border-block-start: 1px solid var(--_border);
    font-size: var(--_small);
  }
`;

/** The questions that were left for a person. One that is marked here stays in its place, so that it can be put back. */
class Handovers extends LitElement {
  static override styles = [consoleStyles, styles];

  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) staff!: Staff;
  @property({ attribute: false }) route!: Route;
  @property({ attribute: false }) waiting!: WaitingState;
  @state() private failed?: { id: string; error: unknown };

  readonly #conversations = new Map<string, Utterance[]>();
  #shown?: HeldPage;

  readonly #list = new Task(this, {
    args: () => [this.route] as const,
    task: ([{ state: wanted, cursor }], { signal }) =>
      this.api.json<HandoverList>('admin/handovers', {
        query: { state: wanted, cursor },
        signal: AbortSignal.any([signal, AbortSignal.timeout(30_000)]),
      }),
    onComplete: (list) => (this.#shown?.rows.length ? this.#shown.follow(list) : this.#hold(list)),
  });

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('route')) this.#shown = undefined;
    // A new request gives up the last, so a slow reply would never come.
    else if (changed.has('waiting') && this.#list.status !== TaskStatus.PENDING) void this.#list.run();
  }

  #hold(list: HandoverList): void {
    this.#shown = new HeldPage(list, this.route.state === 'done');
    this.requestUpdate();
  }

  async #act(id: string, work: (path: string) => Promise<unknown>): Promise<void> {
    this.failed = undefined;
    await work(`admin/handovers/${id}`).catch((error: unknown) => (this.failed = { id, error }));
    this.requestUpdate();
    this.waiting.refresh();
  }

  #mark(item: Handover): Promise<void> {
    return this.#act(item.id, async (path) => {
      await this.api.call(path, { method: 'PATCH', body: { done: !item.done } });
      this.#shown?.set({ ...item, done: item.done ? undefined : { at: Date.now(), by: this.staff.user } });
      // A list that is on its way is from before the change.
      void this.#list.run();
    });
  }

  /** Fetched when it is opened, since reading it goes on record. */
  #conversation({ id, hasConversation }: Handover): unknown {
    if (!hasConversation) return nothing;
    if (!this.staff.operator)
      return html`<p class="muted">The conversation came with it. An operator can read it.</p>`;
    const load = ({ target }: { target: HTMLDetailsElement }): unknown =>
      target.open &&
      !this.#conversations.has(id) &&
      this.#act(id, async (path) => {
        const { conversation } = await this.api.json<{ conversation: Utterance[] }>(`${path}/conversation`);
        this.#conversations.set(id, conversation);
      });
    const said = this.#conversations.get(id)?.map(
      ({ role, text }) =>
        html`<dt>${role === 'user' ? 'User' : 'Assistant'}</dt>
          <dd class="said">${theirs(text)}</dd>`,
    );
    return html`<details @toggle=${load}>
      <summary>Conversation</summary>
      ${said && html`<dl>${said}</dl>`}
    </details>`;
  }

  #delivery({ id, delivery }: Handover): unknown {
    if (!delivery) return nothing;
    const retry = (): unknown =>
      this.#act(id, (path) => this.api.call(`${path}/delivery`, { method: 'POST' }));
    return html`<p class="line delivery">
      ${deliveryView(delivery)}
      ${delivery.cause ? html`<button class="small quiet end" @click=${retry}>${icon('retry')}Try now</button>` : nothing}
    </p>`;
  }

  #item(item: Row): unknown {
    const { id, agent, contact, question, createdAt, done, gone, origin } = item;
    const mark = (event: MouseEvent): unknown => event.detail > 1 || this.#mark(item);
    return html`<li class="panel">
      <p class="line">
        <b>${theirs(contact)}</b>
        ${gone ? pill(done ? 'Opened again or erased' : 'No longer open') : done ? pill(html`Done by ${theirs(done.by)}`, 'ok') : nothing}
        <span class="muted end">${agentName(this.staff, agent)} · ${moment(createdAt)}</span>
      </p>
      <p class="said" dir="auto">${theirs(question)}</p>
      ${this.#conversation(item)}
      <p class="line">
        <a class="button" href=${replyLink(item)}
          >${contactKind(contact) === 'email' ? 'Reply by email' : 'Call'}</a
        >
        <button ?disabled=${gone} @click=${mark}>
          ${done ? html`${icon('undo')}Open again` : html`${icon('check')}Mark as done`}
        </button>
        ${origin ? html`<a class="end" href=${href({ view: 'run', ...origin })}>Open run</a>` : nothing}
      </p>
      ${this.failed?.id === id ? problem(this.failed.error) : nothing} ${this.#delivery(item)}
    </li>`;
  }

  #items({ rows: items, next, newer }: HeldPage): unknown {
    const showNew = async (): Promise<void> => {
      this.#hold(newer!);
      await this.updateComplete;
      this.renderRoot.querySelector<HTMLElement>('h2')?.focus();
    };
    if (items.length > 0)
      return html`<div class="new" role="status">
          ${newer && html`<button class="primary" @click=${showNew}>${icon('up')}Show new questions</button>`}
        </div>
        <ul>
          ${repeat(
            items,
            ({ id }) => id,
            (item) => this.#item(item),
          )}
        </ul>
        ${pager(this.route, next)}`;
    return html`<div class="panel">
      ${
        this.route.state === 'done'
          ? empty('done', 'None is done yet', 'Questions that you mark as done are kept here.')
          : empty(
              'comment',
              'No open questions',
              'When someone leaves a question for a person, it appears here.',
            )
      }
    </div>`;
  }

  protected override render(): unknown {
    const { error } = this.#list;
    const tab = (name: string | undefined, label: string): unknown =>
      html`<a
        class="button"
        href=${href({ view: 'inbox', state: name })}
        aria-current=${this.route.state === name && 'page'}
        >${label}</a
      >`;
    return html`<div class="line">
        <h2 tabindex="-1">Questions for a person</h2>
        <nav class="tabs end" aria-label="Questions">
          ${tab(undefined, `Open (${count(this.waiting.handovers ?? 0)})`)}${tab('done', 'Done')}
        </nav>
      </div>
      ${this.#shown ? this.#items(this.#shown) : error ? nothing : html`<p class="note loading">${icon('spinner')}Loading…</p>`}
      ${error ? problem(error, () => this.#list.run()) : nothing}`;
  }
}

define('console-handovers', Handovers);
