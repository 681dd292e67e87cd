// The table of rows, of which only those in sight are in the DOM, and the one row that is open.
import type { BatchRow, RowState } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { icon, type IconName } from '../../icons.ts';
import type { batchMessages } from '../../messages/english/batch.ts';
import type { Translator } from '../../messages/translator.ts';
import type { Translate } from '../../messages/translate.ts';
import { fields, labelOf, visible } from '../../templates/fields.ts';
import type { Pager } from './pager.ts';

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

export interface Words {
  t: Translate;
  say: Translator<typeof batchMessages>;
}

function remarkOn({ state, problem, duplicateOf }: BatchRow, { t, say }: Words): string {
  if (problem && isProblem(state)) return t.fault(problem);
  if (isProblem(state)) return say('batch.cutOff');
  return duplicateOf ? say('batch.repeats', { line: String(duplicateOf) }) : '';
}

export interface Table {
  page: NonNullable<Pager['page']>;
  first: number;
  open?: number;
  onScroll: (first: number) => void;
  onOpen: (row: BatchRow) => void;
}

export function table({ page, first, open, onScroll, onOpen }: Table, words: Words): unknown {
  const { say } = words;
  const { rows, total, offset, only } = page;
  if (total === 0) return html`<p class="note" part="note">${say('batch.none')}</p>`;
  // Rows that were picked for what is wrong with them say what that is, on a second line.
  const remarks = isProblem(only) || only === 'duplicate';
  const from = Math.max(offset, Math.min(first, total - after) - before);
  const inSight = rows.slice(from - offset, from - offset + before + after);
  const numeric = page.fields.map((name) => (name in page.preview.totals ? 'number' : ''));

  const line = (row: BatchRow, index: number): unknown => {
    const cells = page.fields.map((name, column) => {
      const value = row.input[name];
      const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
      return html`<span role="cell" class=${numeric[column]}
        ><bdi>${visible(text.slice(0, cellChars))}</bdi></span
      >`;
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
          part="batch-line"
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
    .style=${`--total:${total};--from:${from};--fields:${page.fields.length}`}
    @scroll=${scrolled}
  >
    <div role="row" class="row header" part="batch-header" aria-rowindex="1">
      <span role="columnheader">${say('batch.line')}</span>
      ${page.fields.map((name, column) => html`<span role="columnheader" class=${numeric[column]}>${labelOf(name)}</span>`)}
    </div>
    <div class="rows">${repeat(inSight, (row) => row.line, line)}</div>
  </div>`;
}

/** All of one row: nothing of its input is cut. */
export function detail(row: BatchRow, words: Words): unknown {
  const { t, say } = words;
  const remark = remarkOn(row, words);
  const caption = (text: string): unknown => html`<p class="caption" part="caption">${text}</p>`;
  return html`<div class="detail" part="batch-detail">
    <div>
      ${caption(say('batch.open', { line: String(row.line), state: say(`batch.${row.state}`) }))}
      ${remark ? html`<p class="why ${row.state}" dir="auto">${visible(remark)}</p>` : nothing}
      ${fields(row.input, t)}
    </div>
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
