import type { AuditEntry, AuditPage, RunRounds } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { css, html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { labelled } from '../../../templates/fields.ts';
import { agentName, empty, theirs } from '../controls.ts';
import { controlsFor } from '../controls-for.ts';
import '../elements/erase.ts';
import '../elements/export-case.ts';
import '../elements/replay.ts';
import '../elements/revoke.ts';
import '../elements/rounds.ts';
import { entryStyles, entryView } from '../entry.ts';
import { counted, moment, money } from '../format.ts';
import { href } from '../route.ts';
import { Screen } from './screen.ts';

interface Opened {
  /** Absent once the thread is erased. */
  src?: string;
  /** For a debugger. */
  rounds?: RunRounds;
  /** For an operator, oldest first. */
  entries?: AuditEntry[];
}

const styles = css`
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    align-items: start;
    gap: 16px;
  }
  .with-rounds {
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
  }
  agent-run {
    position: sticky;
    inset-block-start: 16px;
    block-size: max(480px, 100dvh - 150px);
  }
  .side {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 16px;
  }
  .facts {
    padding: 14px 16px;
  }
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  ol > li {
    padding: 8px 16px;
    border-block-start: 1px solid var(--_border);
  }
  ol > li > time {
    font-size: 12px;
  }
  @media (width < 1100px) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
    agent-run {
      position: static;
      block-size: auto;
    }
    console-replay {
      max-block-size: min(600px, 80dvh);
    }
  }
`;

/** One run, replayed in the widget, beside its part of the trail. */
class RunView extends Screen {
  static override styles = [Screen.styles, entryStyles, styles];

  @state() private erased?: string;
  #src = '';

  readonly #opened = new Task(this, {
    args: () => [this.route.thread ?? '', this.route.run ?? ''] as const,
    task: async ([thread, run], { signal }): Promise<Opened> => {
      const path = `admin/threads/${encodeURIComponent(thread)}/runs/${encodeURIComponent(run)}`;
      const { operator, roles } = this.staff;
      const events = this.erased
        ? undefined
        : await this.api.blob(`${path}/events`, { signal }).catch((error: { code?: string }) => {
            if (error.code === 'thread_not_found') return undefined;
            throw error;
          });
      const rounds =
        events && roles.includes('debugger')
          ? await this.api.json<RunRounds>(`${path}/rounds`, { signal })
          : undefined;
      // Last, so that it already holds this reading.
      const entries = operator ? await this.#trail(thread, run, signal) : undefined;
      URL.revokeObjectURL(this.#src);
      return { src: events && (this.#src = URL.createObjectURL(events)), rounds, entries };
    },
  });

  async #trail(thread: string, run: string, signal: AbortSignal): Promise<AuditEntry[]> {
    const entries: AuditEntry[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.api.json<AuditPage>('admin/audit', {
        query: { thread, cursor, limit: 100 },
        signal,
      });
      entries.push(...page.entries.filter((entry) => (entry.run ?? run) === run));
      const started = entries.some(({ action }) => action === 'run.started');
      cursor = started ? undefined : page.next;
    } while (cursor);
    return entries.toReversed();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#opened.abort();
    URL.revokeObjectURL(this.#src);
  }

  readonly #onErased = async ({ detail }: CustomEvent<string>): Promise<void> => {
    this.erased = detail;
    await this.#opened.run();
    this.renderRoot.querySelector<HTMLElement>('h1')?.focus();
  };

  #facts({ rounds, entries }: Opened): unknown {
    const { thread = '' } = this.route;
    const { user, agent } = rounds ?? entries?.find((entry) => entry.user) ?? {};
    const facts: [string, unknown][] = [
      ['User', user ? html`<a href=${href({ view: 'runs', q: user })}>${theirs(user)}</a>` : 'Unknown'],
      ['Agent', agent ? agentName(this.staff, agent) : 'Unknown'],
      ['Thread', html`<a href=${href({ view: 'runs', q: thread })}>${theirs(thread)}</a>`],
    ];
    if (rounds?.calls.length)
      facts.push(['Cost', `${money(rounds.cost)}, in ${counted(rounds.calls.length, 'call')} to a model`]);
    if (entries)
      facts.push(['Trail', html`<a href=${href({ view: 'trail', thread })}>All of the thread’s entries</a>`]);
    return html`<div class="panel facts">${labelled(facts)}</div>`;
  }

  #show(opened: Opened): unknown {
    const { src, rounds, entries } = opened;
    const { thread = '' } = this.route;
    return html`<div class="columns ${rounds ? 'with-rounds' : ''}">
      ${
        src
          ? html`<agent-run .src=${src}
              ><console-replay .controls=${controlsFor(this.api, thread)}></console-replay
            ></agent-run>`
          : html`<div class="panel" role="status">
              ${empty('trash', this.erased ?? 'This thread is gone', this.erased ? 'The audit trail stays.' : 'It was erased or has expired, or the link is wrong.')}
            </div>`
      }
      <div class="side">
        ${this.#facts(opened)} ${rounds && html`<console-rounds .rounds=${rounds}></console-rounds>`}
        ${
          entries &&
          html`<section class="panel">
            <h2>This run’s trail</h2>
            <ol>
              ${entries.map((entry) => html`<li>${moment(entry.at)}${entryView(entry)}</li>`)}
            </ol>
          </section>`
        }
        ${src && !rounds ? html`<p class="muted">With the role <code>debugger</code>, this page also shows what the model was sent.</p>` : nothing}
      </div>
    </div>`;
  }

  protected override render(): unknown {
    const { src, rounds, entries = [] } = this.#opened.value ?? {};
    const user = entries.find((entry) => entry.user)?.user;
    const revoke =
      src && user ? html`<console-revoke .api=${this.api} .subject=${user}></console-revoke>` : nothing;
    const erase = (kind: string, subject?: string): unknown =>
      src && subject
        ? html`<console-erase
            kind=${kind}
            .api=${this.api}
            .subject=${subject}
            @erased=${this.#onErased}
          ></console-erase>`
        : nothing;
    const actions = this.staff.operator
      ? [revoke, erase('thread', this.route.thread), erase('user', user)]
      : [];
    if (rounds)
      actions.unshift(
        html`<console-export-case
          .api=${this.api}
          .subject=${this.route.thread}
          .run=${this.route.run}
        ></console-export-case>`,
      );
    const lead = `As its user${this.staff.roles.includes('debugger') ? ' and its model' : ''} saw it. That you opened it is on record.`;
    return html`${this.heading('Run', lead, actions)}
    ${this.loaded(this.#opened, (opened) => this.#show(opened))}`;
  }
}

define('console-run', RunView);
