import {
  canRetry,
  rowStates,
  type BatchPage,
  type BatchPreview,
  type BatchRow,
  type Step,
} from '@agent-run/protocol';
import { html, nothing, type ReactiveElement } from 'lit';
import type { Controls } from '../../context.ts';
import { icon } from '../../icons.ts';
import { batchMessages } from '../../messages/english/batch.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { labelOf, visible } from '../../templates/fields.ts';
import { save } from '../../templates/save.ts';
import { button, commandButton, note, refusal, type RunScope } from '../../templates/scope.ts';
import '../agent-picture/agent-picture.ts';
import { Pager } from './pager.ts';
import { detail, icons, table, type Words } from './rows.ts';

export { styles } from './agent-batch.styles.ts';

const ownParts =
  'batch batch-heading batch-facts batch-filter batch-filter-chosen batch-rows batch-header batch-row ' +
  'batch-row-problem batch-line batch-detail batch-log batch-download';

type Filter = keyof BatchPage['counts'] | 'retry' | 'all';

function facts({ rows, totals }: BatchPreview, { t, say }: Words): unknown {
  const { format } = new Intl.NumberFormat(t.locale, { maximumSignificantDigits: 15 });
  const fact = (label: string, value: number): unknown =>
    html`<p><span class="muted">${label}</span> <b>${format(value)}</b></p>`;
  return html`<div class="facts" part="batch-facts">
    ${fact(say('batch.toRun'), rows)}
    ${Object.entries(totals).map(([field, sum]) => fact(say('batch.total', { field: labelOf(field) }), sum))}
  </div>`;
}

function cautions({ invalid, duplicates }: BatchPreview, { say }: Words): unknown {
  const said = [invalid && say('batch.invalidNote'), duplicates && say('batch.duplicateNote')].filter(
    Boolean,
  );
  return said.length > 0 ? note('note', 'alert', said.join(' '), 'warn') : nothing;
}

/** What a step's card shows by itself. */
function captions(step: Step, { t, view }: RunScope, { say }: Words): unknown {
  const { done = 0, total, image } = step.progress ?? {};
  return html`<b part="batch-heading" dir="auto">${visible(step.description)}</b> ${
      total
        ? html`<div class="muted">
            ${t('plan.progress', { done, total })}
            <progress part="progress" aria-label=${step.description} max=${total} value=${done}></progress>
          </div>`
        : nothing
    }
    ${image && html`<agent-picture .file=${image} .label=${say('batch.screenshot')} .controls=${view.controls}></agent-picture>`}`;
}

export class BatchView {
  readonly #host: ReactiveElement;
  #controls?: Controls;
  #pager?: Pager;
  #path = '';
  /** The approval that the filter was chosen under. */
  #approval?: string;
  #filter: Filter = 'all';
  #first = 0;
  #open?: BatchRow;
  #saving?: 'going' | { cause: unknown };

  constructor(host: ReactiveElement) {
    this.#host = host;
  }

  #choose(filter: Filter): void {
    [this.#filter, this.#first, this.#open] = [filter, 0, undefined];
    this.#host.renderRoot.querySelector('.area')?.scrollTo({ top: 0 });
  }

  #pagerOf(path: string): Pager {
    if (this.#pager && path === this.#path) return this.#pager;
    if (this.#pager) {
      this.#pager.hostDisconnected();
      this.#host.removeController(this.#pager);
    }
    this.#path = path;
    this.#choose('all');
    const get = async (query: string): Promise<BatchPage> => {
      const page = (await (await this.#controls?.get(`${path}?${query}`))?.json()) as BatchPage | undefined;
      if (!page?.rows) throw new TypeError('The reply is not a page of rows.');
      return page;
    };
    return (this.#pager = new Pager(this.#host, get));
  }

  #filters({ counts, retries }: BatchPage, retrying: boolean, { t, say }: Words): unknown {
    const sum = (states: readonly (keyof typeof counts)[]): number =>
      states.reduce((total, state) => total + (counts[state] ?? 0), 0);
    const all = { all: sum(rowStates), retry: retrying ? sum(retries) : 0, ...counts };
    // Rows at work come and go too quickly to be picked.
    const offered = (['all', 'retry', ...rowStates, 'duplicate'] as const).filter(
      (filter) =>
        filter === this.#filter ||
        (all[filter] &&
          !filter.endsWith('ing') &&
          (filter !== 'ready' || sum(['ready', 'invalid']) < all.all)),
    );
    return html`<div class="filters" role="group" aria-label=${say('batch.filters')}>
      ${offered.map((filter) => {
        const chosen = filter === this.#filter;
        const name = filter === 'duplicate' ? 'copy' : icons[filter as keyof typeof icons];
        return html`<button
          type="button"
          class="small ${filter}"
          part="batch-filter ${chosen ? 'batch-filter-chosen' : ''}"
          aria-pressed=${chosen}
          @click=${() => (this.#choose(filter), this.#host.requestUpdate())}
        >
          ${name && icon(name)}${say(`batch.${filter}`)} <b>${(all[filter] ?? 0).toLocaleString(t.locale)}</b>
        </button>`;
      })}
    </div>`;
  }

  #table(page: NonNullable<Pager['page']>, words: Words): unknown {
    // The open row stays open when it is scrolled away, and follows its state while it is in the page.
    this.#open = page.rows.find(({ line }) => line === this.#open?.line) ?? this.#open;
    const onScroll = (first: number): void => {
      if (first !== this.#first) this.#host.requestUpdate();
      this.#first = first;
    };
    const onOpen = (row: BatchRow): void => {
      this.#open = row.line === this.#open?.line ? undefined : row;
      this.#host.requestUpdate();
    };
    return html`${table({ page, first: this.#first, open: this.#open?.line, onScroll, onOpen }, words)}
    ${this.#open && detail(this.#open, words)}`;
  }

  async #download(file: string): Promise<void> {
    this.#saving = 'going';
    this.#host.requestUpdate();
    try {
      const blob = await (await this.#controls?.get(`${this.#path}/result.csv`))?.blob();
      if (blob) save(`${file.replace(/\.\w+$/, '')}-result.csv`, 'text/csv', blob);
      this.#saving = undefined;
    } catch (cause) {
      this.#saving = { cause };
    }
    this.#host.requestUpdate();
  }

  render(step: Step, given: RunScope): unknown {
    const host = this.#host;
    const { run, view, t } = given;
    const scope = { ...given, live: !view.readOnly && run.id === view.thread.runs.at(-1)?.id };
    const words = { t, say: translator(t, batchMessages) };
    const { say } = words;
    const approvals = run.approvals.filter((approval) => approval.step === step.id);
    const approval = approvals.at(-1);
    const preview = approval?.preview as BatchPreview | undefined;
    if (!approval || !preview?.totals) return nothing;
    const root = host.getRootNode();
    const inCard = root instanceof ShadowRoot && root.host.localName.startsWith('agent-');
    exportParts(host, ownParts);

    const controls = (this.#controls = view.controls);
    const pager = controls?.threadId
      ? this.#pagerOf(`threads/${controls.threadId}/batches/${step.id}`)
      : undefined;
    const asking = !approval.decision;
    const begun = approvals.some(({ decision }) => decision === 'approved');
    // An approval opens on exactly the rows that it is for.
    const phase = asking ? approval.id : undefined;
    if (phase !== this.#approval) this.#choose(asking && begun ? 'retry' : 'all');
    this.#approval = phase;
    const live = (step.state === 'running' && run.pause !== 'paused') || !!step.undoing;
    const only = this.#filter === 'all' ? undefined : this.#filter;
    if (host.isConnected)
      pager?.want({
        only,
        first: this.#first,
        live,
        version: `${approval.id} ${step.state} ${step.undoError?.message}`,
      });

    const page = pager?.page;
    const failure = pager?.failure ?? (typeof this.#saving === 'object' ? this.#saving : undefined);
    const reload = pager?.failure && button({ part: 'reload', label: t('action.retry') }, pager.refresh);
    const target = { run: run.id, step: step.id };
    const retries = !inCard && canRetry(step) && page?.retries.some((state) => page.counts[state]);
    return html`<div class="batch" part="batch">
      ${inCard ? nothing : captions(step, scope, words)} ${asking || !pager ? facts(preview, words) : nothing}
      ${asking ? cautions(preview, words) : nothing}
      <div role="status">
        ${page?.tripped && step.state === 'running' && !live ? note('note', 'pause', say('batch.tripped', { count: page.tripped }), 'warn') : nothing}
      </div>
      ${page && this.#filters(page, asking && begun, words)} ${page && this.#table(page, words)}
      ${pager && !page && !failure ? html`<p class="note late" part="note">${t('lazy.loading')}</p>` : nothing}
      ${failure && html`<div role="alert">${note('error', 'alert', controls?.explain(failure.cause), 'danger', reload)}</div>`}
      ${inCard ? nothing : refusal(scope, { type: 'retry', ...target })}
      ${
        page && begun && !asking && !live
          ? html`<div class="actions">
              ${button({ part: 'batch-download', label: say('batch.download'), icon: 'download', held: this.#saving === 'going' }, () => this.#download(preview.file))}
              ${retries ? commandButton(scope, { type: 'retry', ...target }, { part: 'retry', label: say('batch.runAgain'), icon: 'retry' }) : nothing}
            </div>`
          : nothing
      }
    </div>`;
  }
}
