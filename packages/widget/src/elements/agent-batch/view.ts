import {
  canRetry,
  rowStates,
  type Approval,
  type BatchPage,
  type BatchPreview,
  type BatchRequest,
  type BatchRow,
  type Step,
} from '@agent-run/protocol';
import { html, nothing, type ReactiveElement } from 'lit';
import type { Controls } from '../../context.ts';
import { icon } from '../../icons.ts';
import { batchMessages } from '../../messages/english/batch.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { isRecord, visible } from '../../templates/fields.ts';
import { save } from '../../templates/save.ts';
import { button, commandButton, note, refusal, type RunScope } from '../../templates/scope.ts';
import '../agent-picture/agent-picture.ts';
import { Pager } from './pager.ts';
import { detail, icons, table } from './rows.ts';
import { question, repeatBox, sourceOf, type Editor } from './source.ts';
import { cautions, facts, leftOut } from './summary.ts';
import type { Words } from './words.ts';

export { styles } from './agent-batch.styles.ts';

const ownParts =
  'batch batch-heading batch-facts batch-filter batch-filter-chosen batch-rows batch-header batch-row ' +
  'batch-row-problem batch-line batch-detail batch-log batch-download batch-source batch-setting batch-sample ' +
  'batch-question batch-left-out';

type Filter = keyof BatchPage['counts'] | 'retry' | 'all';

/** A change replaces the approval, and its controls with it. The keyboard goes on from the same one in the next. */
let changed: { approval: string; path: string; control: string } | undefined;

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
          part="batch-filter ${chosen ? 'batch-filter-chosen' : ''} button"
          aria-pressed=${chosen}
          @click=${() => (this.#choose(filter), this.#host.requestUpdate())}
        >
          ${name && icon(name)}${say(`batch.${filter}`)} <b>${(all[filter] ?? 0).toLocaleString(t.locale)}</b>
        </button>`;
      })}
    </div>`;
  }

  #table(page: NonNullable<Pager['page']>, withFacts: boolean, words: Words): unknown {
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
    return html`${table({ page, first: this.#first, open: this.#open?.line, withFacts, onScroll, onOpen }, words)}
    ${this.#open && detail(this.#open, withFacts, words)}`;
  }

  #editorOf({ id, input, approver }: Approval, scope: RunScope): Editor | undefined {
    if (!scope.live || approver || !isRecord(input)) return undefined;
    const request = input as unknown as BatchRequest;
    const busy = scope.busy({ approval: id });
    const revise: Editor['revise'] = (change, control) => {
      if (busy) return;
      changed = { approval: id, path: this.#path, control };
      scope.ask({ type: 'revise', approval: id, input: { ...request, ...change } });
      this.#host.requestUpdate();
    };
    if (changed?.path === this.#path && changed.approval !== id) void this.#refocus(changed.control);
    return { request, busy, revise };
  }

  async #refocus(control: string): Promise<void> {
    changed = undefined;
    await this.#host.updateComplete;
    const root = this.#host.getRootNode();
    // The approval holds the focus meanwhile, unless the person has moved on.
    if (root instanceof ShadowRoot && root.activeElement)
      this.#host.renderRoot.querySelector<HTMLElement>(`[name="${CSS.escape(control)}"]`)?.focus();
  }

  /** What the person is asked to approve. Once rows have run, how the file is read can no longer change. */
  #proposal(
    approval: Approval,
    preview: BatchPreview,
    begun: boolean,
    scope: RunScope,
    words: Words,
  ): unknown {
    const { source } = preview;
    const editor = begun || !source ? undefined : this.#editorOf(approval, scope);
    return html`${source && sourceOf(preview, source, editor, words)}
    ${source?.choices.map((choice) => question(choice, editor, words))} ${facts(preview, words)}
    ${leftOut(preview, words)} ${editor && repeatBox(preview, editor, words)} ${cautions(preview, words)}`;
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
    const noneValid = step.error?.code === 'no_valid_rows';
    if (!preview?.totals && !noneValid) return nothing;
    const root = host.getRootNode();
    const inCard = root instanceof ShadowRoot && root.host.localName.startsWith('agent-');
    exportParts(host, ownParts);

    const controls = (this.#controls = view.controls);
    const pager = controls?.threadId
      ? this.#pagerOf(`threads/${controls.threadId}/batches/${step.id}`)
      : undefined;
    const asking = !!approval && !approval.decision;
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
        version: `${approval?.id} ${step.state} ${step.undoError?.message}`,
      });

    const page = pager?.page;
    const failure = pager?.failure ?? (typeof this.#saving === 'object' ? this.#saving : undefined);
    const reload = pager?.failure && button({ part: 'reload', label: t('action.retry') }, pager.refresh);
    const target = { run: run.id, step: step.id };
    const retries = !inCard && canRetry(step) && page?.retries.some((state) => page.counts[state]);
    return html`<div class="batch" part="batch">
      ${inCard ? nothing : captions(step, scope, words)}
      ${preview && (asking ? this.#proposal(approval, preview, begun, scope, words) : pager ? nothing : facts(preview, words))}
      ${noneValid && page ? leftOut(page.preview, words) : nothing}
      <div role="status">
        ${page?.tripped && step.state === 'running' && !live ? note('note', 'pause', say('batch.tripped', { count: page.tripped }), 'warn') : nothing}
      </div>
      ${page && this.#filters(page, asking && begun, words)} ${page && this.#table(page, asking, words)}
      ${pager && !page && !failure ? html`<p class="note late" part="note">${t('lazy.loading')}</p>` : nothing}
      ${failure && html`<div role="alert">${note('error', 'alert', controls?.explain(failure.cause), 'danger', reload)}</div>`}
      ${inCard ? nothing : refusal(scope, { type: 'retry', ...target })}
      ${
        page && begun && !asking && !live
          ? html`<div class="actions">
              ${button({ part: 'batch-download', label: say('batch.download'), icon: 'download', held: this.#saving === 'going' }, () => this.#download(page.preview.file))}
              ${retries ? commandButton(scope, { type: 'retry', ...target }, { part: 'retry', label: say('batch.runAgain'), icon: 'retry' }) : nothing}
            </div>`
          : nothing
      }
    </div>`;
  }
}
