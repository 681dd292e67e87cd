import type { Measures, MeasuresReport } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { css, html, nothing } from 'lit';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import {
  agentChoices,
  agentName,
  pill,
  select,
  table,
  toolChoices,
  type Choice,
  type Column,
} from '../controls.ts';
import '../elements/measure-card.ts';
import { compact, count, duration, money, percent } from '../format.ts';
import { costs, outcomes, usage, type Measure } from '../measures.ts';
import { href, refine, type Route } from '../route.ts';
import { Screen } from './screen.ts';

const day = 86_400_000;
const periods: Choice[] = [
  ['1', 'Last 24 hours'],
  ['7', 'Last 7 days'],
  ['', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['365', 'Last 365 days'],
  ['custom', 'Custom'],
];

const dateOf = (at: number): string => new Date(at).toISOString().slice(0, 10);
const customDates = ({ from, to }: Route): { from: string; to: string } => ({
  from: from ?? dateOf(Date.now() - 29 * day),
  to: to ?? dateOf(Date.now()),
});

/** Up to the end of the hour or day that is now running. */
function spanOf(route: Route): { from: number; to: number } {
  if (route.days === 'custom') {
    const dates = customDates(route);
    const [from, last] = [Date.parse(dates.from), Date.parse(dates.to)];
    if (from <= last) return { from, to: last + day };
    throw new Error('Choose a first day that is no later than the last.');
  }
  const days = Number(route.days) || 30;
  const step = days > 3 ? day : day / 24;
  const to = (Math.floor(Date.now() / step) + 1) * step;
  return { from: to - days * day, to };
}

const figure = <Row = Measures>(name: string, cell: (row: Row) => unknown): Column<Row> => ({
  name,
  look: 'number',
  cell,
});
const calls = ({ toolFailureRate }: Measures): number => toolFailureRate.of;
const failures = ({ toolFailureRate }: Measures): number => toolFailureRate.count;

const styles = css`
  .cards {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 12px;
    margin-block-start: 10px;
  }
  .hint {
    padding: 10px 16px;
    border-block-start: 1px solid var(--_border);
  }
  section + section {
    margin-block-start: 8px;
  }
  .pair {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  @media (width < 1240px) {
    .cards {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
  @media (width < 520px) {
    .cards {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;

class Overview extends Screen {
  static override styles = [Screen.styles, styles];

  readonly #report = new Task(this, {
    args: () => [this.route] as const,
    task: ([route], { signal }) => {
      const query = { ...spanOf(route), agent: route.agent, tool: route.tool };
      return this.api.json<MeasuresReport>('admin/measures', { query, signal });
    },
  });

  #date(name: 'from' | 'to', label: string): unknown {
    const pick = ({ target }: Event & { target: HTMLInputElement }): void => {
      if (target.value && target.validity.valid) refine({ [name]: target.value });
    };
    return html`<label class="field">
      <span>${label}</span>
      <input
        type="date"
        min="2000-01-01"
        max="2200-01-01"
        value=${customDates(this.route)[name]}
        @change=${pick}
      />
    </label>`;
  }

  #cards(title: string, measures: Measure[], report: MeasuresReport): unknown {
    return html`<section>
      <h2>${title}</h2>
      <div class="cards ${measures.length === 2 ? 'pair' : ''}">
        ${measures.map(
          (measure) =>
            html`<console-measure
              .measure=${measure}
              .report=${report}
              ?unfiltered=${!!this.route.tool && !measure.byTool}
            ></console-measure>`,
        )}
      </div>
    </section>`;
  }

  #tools({ tools }: MeasuresReport): unknown {
    if (tools.length === 0) return nothing;
    const columns: Column<MeasuresReport['tools'][number]>[] = [
      {
        name: 'Tool',
        look: 'main',
        cell: ({ agent, tool }) =>
          html`<code>${tool}</code> <span class="muted">${agentName(this.staff, agent)}</span>`,
      },
      figure('Calls', (row) => count(calls(row))),
      {
        name: 'Failed',
        look: 'number',
        cell: (row) =>
          failures(row) === 0
            ? '0'
            : html`<a href=${href({ view: 'runs', agent: row.agent, failed: row.tool })}>
                ${pill(`${count(failures(row))} · ${percent(row.toolFailureRate.value)}`, 'danger')} See
                runs<span class="sr"> in which ${row.tool} failed</span>
              </a>`,
      },
      figure('Retries', ({ retries }) => count(retries.tool + retries.user)),
      figure('Mean time', ({ toolDuration }) => duration(toolDuration.value)),
      figure('p95', ({ toolDuration }) => duration(toolDuration.p95)),
      figure('Approved', ({ approvalRate }) => percent(approvalRate.value)),
      figure('Undone', ({ rollbackRate }) => percent(rollbackRate.value)),
    ];
    const rows = tools.toSorted((a, b) => failures(b) - failures(a) || calls(b) - calls(a));
    return html`<section class="panel">
      <h2>Tools <span class="muted">most failures first</span></h2>
      ${table('Tools', columns, rows)}
    </section>`;
  }

  #agents({ agents }: MeasuresReport): unknown {
    if (agents.length === 0) return nothing;
    const columns: Column<MeasuresReport['agents'][number]>[] = [
      {
        name: 'Agent',
        look: 'main',
        cell: ({ agent }) =>
          html`<a href=${href({ view: 'runs', agent })}>${agentName(this.staff, agent)}</a>`,
      },
      figure('Runs', ({ runs }) => count(runs)),
      figure('Completed', ({ runCompletionRate }) => percent(runCompletionRate.value)),
      figure('Intervened', ({ userInterventionRate }) => percent(userInterventionRate.value)),
      figure('Tool failures', ({ toolFailureRate }) => percent(toolFailureRate.value)),
      figure('First progress', ({ timeToFirstProgress }) => duration(timeToFirstProgress.value)),
      figure('Completion', ({ timeToCompletion }) => duration(timeToCompletion.value)),
      figure('Tokens', ({ tokens }) => compact(tokens)),
      figure('Cost', ({ cost }) => money(cost)),
    ];
    return html`<section class="panel">
      <h2>Agents</h2>
      ${table(
        'Agents',
        columns,
        agents.toSorted((a, b) => b.runs - a.runs),
      )}
    </section>`;
  }

  #models({ models }: MeasuresReport): unknown {
    if (models.length === 0) return nothing;
    const columns: Column<MeasuresReport['models'][number]>[] = [
      { name: 'Model', look: 'main', cell: ({ model }) => html`<code>${model}</code>` },
      figure('Input', ({ input }) => compact(input)),
      figure('Of it cached', ({ cachedInput }) => compact(cachedInput)),
      figure('Output', ({ output }) => compact(output)),
      figure('Of it reasoning', ({ reasoning }) => compact(reasoning)),
      figure('Cost', ({ cost }) => money(cost)),
    ];
    return html`<section class="panel">
      <h2>Models <span class="muted">in tokens</span></h2>
      ${table('Models', columns, models)}
      ${
        models.some(({ cost }) => cost.usd === null)
          ? html`<p class="muted hint">
              To know a model’s cost, give its price under <code>prices</code> in the gateway’s config.
            </p>`
          : nothing
      }
    </section>`;
  }

  protected override render(): unknown {
    const { route, staff } = this;
    return html`${this.heading('Overview', 'How the agents are doing. A run counts in the period in which it started.', this.refresh(this.#report))}
      <div class="filters">
        ${select(route, 'days', 'Period', periods)}
        ${route.days === 'custom' ? [this.#date('from', 'First day (UTC)'), this.#date('to', 'Last day (UTC)')] : nothing}
        ${select(route, 'agent', 'Agent', agentChoices(staff))}
        ${select(route, 'tool', 'Tool', [['', 'All tools'], ...toolChoices(staff, route.agent)])}
      </div>
      ${this.loaded(this.#report, (report) => [
        report.total.runs === 0
          ? html`<p class="note warn">
              ${icon('info')}<span
                >No run started in this period. The numbers appear as people use the agents.</span
              >
            </p>`
          : nothing,
        this.#cards('Outcomes', outcomes, report),
        this.#cards('Usage', usage, report),
        this.#cards('Spending', costs, report),
        this.#tools(report),
        this.#agents(report),
        this.#models(report),
      ])}`;
  }
}

define('console-overview', Overview);
