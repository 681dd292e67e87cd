import type { AuditAction, AuditEntry, AuditPage } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { save } from '../../../templates/save.ts';
import { empty, pager, problem, searchField, select, table, type Choice, type Column } from '../controls.ts';
import '../elements/verify.ts';
import { entryStyles, entryView } from '../entry.ts';
import { count, moment } from '../format.ts';
import { href } from '../route.ts';
import { Screen } from './screen.ts';

/** Pruning belongs to no site, so it is in no site's list. */
const actions: Record<Exclude<AuditAction, 'trail.pruned'>, string> = {
  'approval.requested': 'Approval asked for',
  'approval.resolved': 'Approval decided',
  'batch.started': 'Batch started',
  'batch.settled': 'Batch rows settled',
  'call.refused': 'Call refused',
  'content.changed': 'Draft changed',
  'content.discarded': 'Draft discarded',
  'content.published': 'Draft published',
  'content.restored': 'Version brought back',
  'message.queued': 'Instruction added',
  'message.resolved': 'Instruction taken back',
  'plan.updated': 'Plan made',
  'review.resolved': 'Plan reviewed',
  'question.resolved': 'Question answered',
  'handover.done': 'Hand-over marked as done',
  'handover.reopened': 'Hand-over opened again',
  'request.refused': 'Request refused',
  'run.started': 'Run started',
  'run.paused': 'Run paused',
  'run.resumed': 'Run resumed',
  'run.reopened': 'Run reopened',
  'run.finished': 'Run ended',
  'run.accepted': 'Run accepted',
  'run.rated': 'Run rated',
  'runs.searched': 'Runs searched',
  'step.started': 'Step started',
  'step.finished': 'Step finished',
  'step.failed': 'Step failed',
  'step.skipped': 'Step skipped',
  'step.reopened': 'Step retried',
  'step.undone': 'Step undone',
  'thread.opened': 'Thread opened by staff',
  'rounds.opened': 'Rounds opened by staff',
  'thread.erased': 'Thread erased',
  'trail.exported': 'Trail exported',
  'undo.requested': 'Undo asked for',
  'undo.failed': 'Undo failed',
  'user.revoked': 'Access revoked',
  'user.restored': 'Revocation lifted',
  'user.erased': 'User erased',
};

const columns: Column<AuditEntry>[] = [
  { name: 'No.', look: 'tight', cell: ({ n }) => html`<span class="muted">${count(n)}</span>` },
  { name: 'Time', look: 'tight', cell: ({ at }) => moment(at) },
  { name: 'What happened', look: 'main', cell: entryView },
  {
    name: 'Run',
    look: 'tight',
    cell: ({ thread, run, n }) =>
      thread && run
        ? html`<a href=${href({ view: 'run', thread, run })}
            >Open run<span class="sr"> of entry ${n}</span></a
          >`
        : nothing,
  },
];

class Trail extends Screen {
  static override styles = [Screen.styles, entryStyles];

  @state() private exporting?: string;
  @state() private exportError?: unknown;

  readonly #page = new Task(this, {
    args: () => [this.route] as const,
    task: async ([{ thread = '', action, cursor }], { signal }): Promise<AuditPage> =>
      // What cannot be a thread's id has no entries, which is no error.
      /^[\w-]{0,64}$/.test(thread)
        ? this.api.json('admin/audit', { query: { thread, action, cursor, limit: 50 }, signal })
        : { entries: [] },
  });

  /** A link cannot carry the token, so the file is fetched first. Browsers keep a large blob on disk. */
  async #export(format: string): Promise<void> {
    if (this.exporting) return;
    this.exporting = format;
    this.exportError = undefined;
    try {
      const file = await this.api.blob('admin/audit/export', { query: { format } });
      save(`audit-${new Date().toISOString().slice(0, 10)}.${format}`, file.type, file);
      void this.#page.run();
    } catch (error) {
      this.exportError = error;
    } finally {
      this.exporting = undefined;
    }
  }

  #list({ entries, next }: AuditPage): unknown {
    const none =
      this.route.thread || this.route.action
        ? empty(
            'search',
            'No entry matches',
            html`Give a thread’s whole id, or <a href=${href({ view: 'trail' })}>clear the filters</a>.`,
          )
        : empty(
            'history',
            'Nothing on record yet',
            'The gateway writes an entry for each thing that an agent or a person does.',
          );
    return html`<div class="panel">
        ${entries.length > 0 ? table('Entries, newest first', columns, entries) : none}
      </div>
      ${pager(this.route, next)}`;
  }

  protected override render(): unknown {
    const { route } = this;
    const exports = ['csv', 'ndjson'].map(
      (format) =>
        html`<button aria-disabled=${!!this.exporting} @click=${() => this.#export(format)}>
          ${icon(this.exporting === format ? 'spinner' : 'down')}Export all as ${format.toUpperCase()}
        </button>`,
    );
    const choices: Choice[] = [['', 'Any action'], ...Object.entries(actions)];
    return html`${this.heading('Audit trail', 'Who asked, approved, ran and undid what. It holds no conversation text.', exports)}
      ${this.exportError ? html`<div class="filters">${problem(this.exportError)}</div>` : nothing}
      <console-verify .api=${this.api}></console-verify>
      <div class="filters" role="search">
        ${searchField(route, 'thread', 'Thread', 'A thread’s id')}
        ${select(route, 'action', 'Action', choices)} ${this.refresh(this.#page)}
      </div>
      ${this.loaded(this.#page, (page) => this.#list(page))}`;
  }
}

define('console-trail', Trail);
