import type { AuditEntry, AuditPage } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { css, html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { labelled } from '../../../templates/fields.ts';
import { agentName, empty, theirs } from '../controls.ts';
import { controlsFor } from '../controls-for.ts';
import '../elements/erase.ts';
import '../elements/replay.ts';
import '../elements/revoke.ts';
import { entryStyles, entryView } from '../entry.ts';
import { moment } from '../format.ts';
import { href } from '../route.ts';
import { Screen } from './screen.ts';

interface Opened {
  /** Absent once the thread is erased. */
  src?: string;
  /** Oldest first. */
  entries: AuditEntry[];
}

const styles = css`
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    align-items: start;
    gap: 16px;
  }
  agent-run {
    position: sticky;
    inset-block-start: 16px;
    block-size: max(480px, 100dvh - 150px);
  }
  .side {
    display: grid;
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
      block-size: min(600px, 80dvh);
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
      const path = `admin/threads/${encodeURIComponent(thread)}/runs/${encodeURIComponent(run)}/events`;
      const events = this.erased
        ? undefined
        : await this.api.blob(path, { signal }).catch((error: { code?: string }) => {
            if (error.code === 'thread_not_found') return undefined;
            throw error;
          });
      // Second, so that it already holds this reading.
      const entries = await this.#trail(thread, run, signal);
      URL.revokeObjectURL(this.#src);
      return { src: events && (this.#src = URL.createObjectURL(events)), entries };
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

  #show({ src, entries }: Opened): unknown {
    const { thread = '' } = this.route;
    const { user, agent } = entries.find((entry) => entry.user) ?? {};
    const name = agent && agentName(this.staff, agent);
    return html`<div class="columns">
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
        <div class="panel facts">
          ${labelled([
            ['User', user ? html`<a href=${href({ view: 'runs', q: user })}>${theirs(user)}</a>` : 'Unknown'],
            ['Agent', name ?? 'Unknown'],
            ['Thread', html`<a href=${href({ view: 'runs', q: thread })}>${theirs(thread)}</a>`],
            ['Trail', html`<a href=${href({ view: 'trail', thread })}>All of the thread’s entries</a>`],
          ])}
        </div>
        <section class="panel">
          <h2>This run’s trail</h2>
          <ol>
            ${entries.map((entry) => html`<li>${moment(entry.at)}${entryView(entry)}</li>`)}
          </ol>
        </section>
      </div>
    </div>`;
  }

  protected override render(): unknown {
    const { src, entries = [] } = this.#opened.value ?? {};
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
    return html`${this.heading('Run', 'As its user saw it. That you opened it is on record.', [revoke, erase('thread', this.route.thread), erase('user', user)])}
    ${this.loaded(this.#opened, (opened) => this.#show(opened))}`;
  }
}

define('console-run', RunView);
