import type { RunList, RunSummary } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { css, html } from 'lit';
import { define } from '../../../define.ts';
import { labelOf } from '../../../templates/fields.ts';
import {
  agentChoices,
  agentName,
  empty,
  pager,
  pill,
  searchField,
  select,
  statuses,
  statusPill,
  table,
  theirs,
  toolChoices,
  type Choice,
  type Column,
} from '../controls.ts';
import { counted, duration, moment, money, nothingYet } from '../format.ts';
import { href, type Route } from '../route.ts';
import { Screen } from './screen.ts';

const pageSize = 25;

const filtersOf = ({ q, agent, status, trust, rating, error, failed }: Route): Route => ({
  q,
  agent,
  status,
  trust,
  rating,
  error,
  failed,
});

const marks = ['final', 'verified', 'partial', 'draft'].map((mark): Choice => [mark, labelOf(mark)]);
const ratings: Choice[] = [
  ['', 'Any or none'],
  ['down', 'Unhelpful'],
  ['up', 'Helpful'],
];
const errors: Choice[] = [
  ['', 'Any or none'],
  ['any', 'Any error'],
  ['run', 'The run failed'],
  ['tool', 'A tool failed'],
];

const styles = css`
  .main > a {
    color: var(--_text);
    font-weight: 500;
  }
  .field:not(.search) {
    flex: 1 1 130px;
  }
  /* Where the filters do not fit on one line, the search takes its own, and none is left alone on the next. */
  @media (width < 1420px) {
    .field.search {
      flex-basis: 100%;
    }
  }
  blockquote {
    margin: 6px 0 0;
    padding-inline-start: 10px;
    border-inline-start: 2px solid var(--_outline);
    white-space: pre-line;
  }
  .main p {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 8px;
  }
`;

class Runs extends Screen {
  static override styles = [Screen.styles, styles];

  readonly #page = new Task(this, {
    args: () => [this.route] as const,
    task: ([route], { signal }) => this.#search(route, signal),
  });

  /** The gateway looks through a limited number of runs for each request, so a rare match takes several. */
  async #search({ cursor, ...route }: Route, signal: AbortSignal): Promise<RunList> {
    const runs: RunSummary[] = [];
    let next = cursor;
    do {
      const query = { ...filtersOf(route), cursor: next, limit: pageSize - runs.length };
      const page = await this.api.json<RunList>('admin/runs', { query, signal });
      runs.push(...page.runs);
      next = page.next;
    } while (next && runs.length < pageSize);
    return { runs, next };
  }

  readonly #columns: Column<RunSummary>[] = [
    {
      name: 'Goal',
      look: 'main',
      cell: ({ thread, run, goal, user, failed, error, rating, comment }) =>
        html`<a href=${href({ view: 'run', thread, run })}>${theirs(goal || 'Untitled')}</a>
          <p class="muted">
            ${theirs(user)} ${error && pill(error, 'danger')}
            ${failed.map((tool) => pill(`${tool} failed`, 'danger'))}
            ${rating && (rating === 'up' ? pill('Rated helpful', 'ok') : pill('Rated unhelpful', 'warn'))}
          </p>
          ${comment && html`<blockquote>${theirs(comment)}</blockquote>`}`,
    },
    {
      name: 'Status',
      look: 'tight',
      cell: ({ status, waitsFor }) =>
        waitsFor ? pill(`Waiting for ${waitsFor}`, 'warn') : statusPill(status),
    },
    { name: 'Trust', look: 'word', cell: ({ trust }) => (trust ? labelOf(trust) : nothingYet) },
    { name: 'Agent', look: 'tight', cell: ({ agent }) => agentName(this.staff, agent) },
    {
      name: 'Took',
      look: 'number',
      cell: ({ startedAt, endedAt }) => duration(endedAt === undefined ? null : endedAt - startedAt),
    },
    { name: 'Cost', look: 'number', cell: ({ cost }) => money(cost) },
    { name: 'Started', look: 'tight', cell: ({ startedAt }) => moment(startedAt) },
  ];

  #list({ runs, next }: RunList): unknown {
    const { cursor } = this.route;
    const none = Object.values(filtersOf(this.route)).some(Boolean)
      ? empty(
          'search',
          cursor ? 'No more runs match' : 'No run matches',
          html`Try other words, or <a href=${href({ view: 'runs' })}>clear the filters</a>.`,
        )
      : empty('comment', 'No runs yet', 'Each message that someone sends to an agent appears here.');
    return html`<span class="sr" role="status">${counted(runs.length, 'run')} on this page</span>
      <div class="panel">${runs.length > 0 ? table('Runs, newest first', this.#columns, runs) : none}</div>
      ${pager(this.route, next)}`;
  }

  protected override render(): unknown {
    const { route, staff } = this;
    const states = Object.entries(statuses).map(([status, [label]]): Choice => [status, label]);
    return html`${this.heading('Runs', 'Newest first. Searching, and opening a run, are on record in the audit trail.', this.refresh(this.#page))}
      <div class="filters" role="search">
        ${searchField(route, 'q', 'Search', 'Goal, user or thread id')}
        ${select(route, 'agent', 'Agent', agentChoices(staff))}
        ${select(route, 'status', 'Status', [['', 'Any status'], ...states])}
        ${select(route, 'rating', 'Rating', ratings)}
        ${select(route, 'trust', 'Trust', [['', 'Any mark'], ...marks])}
        ${select(route, 'error', 'Error', errors)}
        ${select(route, 'failed', 'Failed tool', [['', 'Any or none'], ...toolChoices(staff, route.agent)])}
      </div>
      ${this.loaded(this.#page, (page) => this.#list(page))}`;
  }
}

define('console-runs', Runs);
