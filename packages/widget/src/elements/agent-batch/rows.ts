// The table of rows, of which only those in sight are in the DOM, and the one row that is open.
import type { BatchPage, BatchRow, RowState } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { icon, type IconName } from '../../icons.ts';
import { fields, isRecord, labelOf, visible } from '../../templates/fields.ts';
import type { Pager } from './pager.ts';
import { problemText, type Words } from './words.ts';

export const icons: Record<RowState, IconName> = {
  ready: 'pending',
  invalid: 'alert',
  running: 'spinner',
  done: 'done',
  failed: 'failed',
  unknown: 'question',
  undoing: 'spinner',
  undone: 'undo',
  undo_failed: 'failed',
  undo_unknown: 'question',
};

const isProblem = (state?: string): boolean => /invalid|failed|unknown/.test(state ?? '');
/** Rows drawn before and after the first in sight. The styles keep the area lower than that. */
const [before, after] = [3, 14];
const cellChars = 200;

function remarkOn({ state, problem, duplicateOf }: BatchRow, words: Words): string {
  const { say } = words;
  if (problem && isProblem(state)) return problemText(problem, words);
  if (isProblem(state)) return say('batch.cutOff');
  return duplicateOf ? say('batch.repeats', { line: String(duplicateOf) }) : '';
}

interface Column {
  label: string;
  classes: string;
  of: (row: BatchRow) => unknown;
}

const mostFacts = 3;
/** `current_price`, `oldPrice` and `price` are all about the field `price`. */
const stemOf = (name: string): string =>
  name.toLowerCase().replace(/^(current|old|previous|existing)|(before|was|now)$|[_ ]/g, '');

/** The tool's fields. What its `preview` says of one stands before it, and the preview's other facts come last. */
function columnsOf(
  { fields: names, preview, rows }: BatchPage,
  withFacts: boolean,
  { say }: Words,
): Column[] {
  const factsOf = ({ preview: facts }: BatchRow): Record<string, unknown> =>
    isRecord(facts) ? facts : facts === undefined ? {} : { [say('batch.preview')]: facts };
  const keys = withFacts ? [...new Set(rows.flatMap((row) => Object.keys(factsOf(row))))] : [];
  const fact = (key: string, classes: string): Column => ({
    label: fieldOf(key) ? say('batch.preview') : labelOf(key),
    classes: `fact ${classes}`,
    of: (row) => factsOf(row)[key],
  });
  const fieldOf = (key: string): string | undefined => names.find((name) => stemOf(name) === stemOf(key));
  // A preview that only repeats a field, such as the product's name, says nothing new.
  const telling = keys.filter((key) =>
    rows.some((row) => row.preview !== undefined && factsOf(row)[key] !== row.input[key]),
  );
  const paired = names.flatMap((name): Column[] => {
    const classes = name in preview.totals ? 'number' : '';
    const old = telling.filter((key) => fieldOf(key) === name).map((key) => fact(key, `old ${classes}`));
    return [...old, { label: labelOf(name), classes, of: ({ input }) => input[name] }];
  });
  const others = telling.filter((key) => !fieldOf(key)).slice(0, mostFacts);
  return [...paired, ...others.map((key) => fact(key, 'number'))];
}

const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '');

/** In `ch`. A text may be cut, since its row opens, but a number that is cut reads as another. */
function widthOf({ of, classes }: Column, rows: BatchRow[]): number {
  const lengths = classes.includes('number') ? rows.map((row) => textOf(of(row)).length) : [8];
  return Math.min(20, Math.max(classes.includes('old') ? 4 : 6, ...lengths)) + 2;
}

export interface Table {
  page: NonNullable<Pager['page']>;
  first: number;
  open?: number;
  /** The rows' previews are about the time before they ran. */
  withFacts: boolean;
  onScroll: (first: number) => void;
  onOpen: (row: BatchRow) => void;
}

export function table({ page, first, open, withFacts, onScroll, onOpen }: Table, words: Words): unknown {
  const { say } = words;
  const { rows, total, offset, only } = page;
  if (total === 0) return html`<p class="note" part="note">${say('batch.none')}</p>`;
  // Rows that were picked for what is wrong with them say what that is, on a second line.
  const remarks = isProblem(only) || only === 'duplicate';
  const from = Math.max(offset, Math.min(first, total - after) - before);
  const inSight = rows.slice(from - offset, from - offset + before + after);
  const columns = columnsOf(page, withFacts, words);
  const widths = columns.map((column) => widthOf(column, rows));
  const tracks = columns.map(
    ({ classes }, at) => `minmax(${widths[at]}ch,${classes.includes('number') ? 1 : 3}fr)`,
  );
  const chars = widths.reduce((sum, width) => sum + width, 0);

  const line = (row: BatchRow, index: number): unknown => {
    const cells = columns.map(({ of, classes }) => {
      const text = textOf(of(row));
      return html`<span role="cell" class=${classes}><bdi>${visible(text.slice(0, cellChars))}</bdi></span>`;
    });
    return html`<div
      role="row"
      part="batch-row ${isProblem(row.state) ? 'batch-row-problem' : ''}"
      class="row ${row.state} ${row.line === open ? 'open' : ''}"
      aria-rowindex=${from + index + 2}
      @click=${() => onOpen(row)}
    >
      <span role="rowheader">
        <button
          type="button"
          part="batch-line button"
          aria-expanded=${row.line === open}
          aria-label=${say('batch.open', { line: String(row.line), state: say(`batch.${row.state}`) })}
        >
          ${icon(row.duplicateOf && row.state === 'ready' ? 'copy' : icons[row.state])}${row.line}
        </button>
      </span>
      ${cells}
      ${remarks ? html`<span role="cell" class="remark"><bdi>${remarkOn(row, words)}</bdi></span>` : nothing}
    </div>`;
  };
  const scrolled = ({ currentTarget: area }: Event & { currentTarget: HTMLElement }): void =>
    onScroll(
      Math.floor((Math.max(0, area.scrollTop) * total) / (area.querySelector('.rows')?.clientHeight || 1)),
    );

  // Set as a property, which a strict CSP allows.
  return html`<div
    class="area ${remarks ? 'remarks' : ''}"
    part="batch-rows"
    role="table"
    tabindex="0"
    aria-label=${say('batch.rows', { file: page.preview.file })}
    aria-rowcount=${total + 1}
    .style=${`--total:${total};--from:${from};--fields:${columns.length};--tracks:${tracks.join(' ')};--chars:${chars}`}
    @scroll=${scrolled}
  >
    <div role="row" class="row header" part="batch-header" aria-rowindex="1">
      <span role="columnheader">${say('batch.line')}</span>
      ${columns.map(({ label, classes }) => html`<span role="columnheader" class=${classes} title=${label}>${label}</span>`)}
    </div>
    <div class="rows">${repeat(inSight, (row) => row.line, line)}</div>
  </div>`;
}

/** All of one row: nothing of its input is cut. */
export function detail(row: BatchRow, withFacts: boolean, words: Words): unknown {
  const { t, say } = words;
  const remark = remarkOn(row, words);
  const caption = (text: string): unknown => html`<p class="caption" part="caption">${text}</p>`;
  return html`<div class="detail" part="batch-detail">
    <div>
      ${caption(say('batch.open', { line: String(row.line), state: say(`batch.${row.state}`) }))}
      ${remark ? html`<p class="why ${row.state}" dir="auto">${visible(remark)}</p>` : nothing}
      ${fields(row.input, t)}
      ${Object.entries(row.exact ?? {}).map(([field, exact]) => html`<p class="why">${say('batch.rounded', { field: labelOf(field), exact: String(exact) })}</p>`)}
    </div>
    ${withFacts && row.preview !== undefined ? html`<div>${caption(t('approval.preview'))}${fields(row.preview, t)}</div>` : nothing}
    ${
      row.log &&
      html`<div>
        ${caption(say('batch.log'))}
        <ol part="batch-log">
          ${row.log.map((entry) => html`<li dir="auto">${visible(entry)}</li>`)}
        </ol>
      </div>`
    }
    ${row.output === undefined ? nothing : html`<div>${caption(say('batch.result'))}${fields(row.output, t)}</div>`}
  </div>`;
}
