import { css, html, nothing } from 'lit';
import { icon } from '../icons.ts';
import { save } from '../views/save.ts';
import { button, note } from '../views/scope.ts';
import { csvOf } from './csv.ts';
import { heading, type Draw, type Drawing } from './drawing.ts';
import { sheetOf, sorted, writersOf, type Sheet } from './sheet.ts';

/** Only one page is ever in the DOM, so a long table costs no more to show than a short one. */
const pageRows = 10;
const directions = { 1: 'ascending', '-1': 'descending' } as const;

export function tableOf(sheet: Sheet): Drawing {
  const { columns, total } = sheet;
  const size = sheet.rows.length <= pageRows + 2 ? sheet.rows.length : pageRows;
  let { rows } = sheet;
  let order: { at: number; direction: 1 | -1 } | undefined;
  let start = 0;

  return ({ host, say, scope: { t }, label }) => {
    if (rows.length === 0) return html`<p class="muted empty" part="note">${say('table.empty')}</p>`;
    const writers = writersOf(sheet, t);
    const name = sheet.title ?? label;
    const end = Math.min(rows.length, start + size);
    const turn = (to: number): void => {
      start = to;
      host.requestUpdate();
    };
    // Amounts start with the largest, and a third click brings back the order that the rows came in.
    const sort = (at: number): void => {
      const first = columns[at]?.numeric ? -1 : 1;
      if (order?.at !== at) order = { at, direction: first };
      else order = order.direction === first ? { at, direction: first === 1 ? -1 : 1 } : undefined;
      rows = order ? sorted(sheet.rows, at, order.direction, t.locale) : sheet.rows;
      turn(0);
    };
    const download = (): void => save(`${name.slice(0, 80)}.csv`, 'text/csv', csvOf(sheet, rows));
    const pager = (way: 'previous' | 'next', to: number): unknown =>
      button(
        {
          part: 'table-page',
          label: say(`table.${way}`),
          look: `icon small ${way}`,
          icon: 'chevron',
          held: to < 0 || to >= rows.length,
        },
        () => turn(to),
      );
    const head = columns.map(
      (column, at) =>
        html`<th
          part="table-head"
          scope="col"
          class=${column.numeric ? 'amount' : ''}
          aria-sort=${order?.at === at ? directions[order.direction] : nothing}
        >
          <button type="button" part="table-sort" @click=${() => sort(at)}>
            <bdi>${column.label}</bdi>${icon(order?.at === at && order.direction === 1 ? 'up' : 'down')}
          </button>
        </th>`,
    );
    const cells = (row: unknown[]): unknown =>
      columns.map(({ numeric }, at) => {
        const words = writers[at]?.(row[at]) ?? '';
        return html`<td
          part="table-cell"
          class=${numeric ? 'amount' : words.length > 32 ? 'long' : words.includes(' ') ? 'words' : ''}
        >
          <bdi>${words}</bdi>
        </td>`;
      });
    return html`<div class="sheet" part="table" role="group" tabindex="0" aria-label=${name}>
        <table>
          <thead>
            <tr>
              ${head}
            </tr>
          </thead>
          <tbody>
            ${rows.slice(start, end).map(
              (row) =>
                html`<tr>
                  ${cells(row)}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>
      <div class="actions pager" part="component-footer">
        ${button({ part: 'table-download', label: say('table.download'), look: 'small quiet', icon: 'download' }, download)}
        ${
          size < rows.length
            ? html`<span class="actions">
                <span class="muted" role="status"
                  >${say('table.range', { from: start + 1, to: end, total: rows.length })}</span
                >
                ${pager('previous', start - size)}${pager('next', start + size)}
              </span>`
            : nothing
        }
      </div>
      ${total > rows.length ? note('note', 'info', say('table.cut', { shown: rows.length, total })) : nothing}`;
  };
}

export const draw: Draw = (props) => {
  const sheet = sheetOf(props);
  const table = tableOf(sheet);
  return (frame) => html`${heading(sheet.title)}${table(frame)}`;
};

export const styles = css`
  .sheet {
    position: relative;
    margin-inline: -12px;
    overflow-x: auto;
    border-block: 1px solid var(--_border);
    outline-offset: -2px;
    contain: inline-size;
  }
  .sheet:first-child {
    margin-block-start: -12px;
    border-block-start: 0;
    border-radius: calc(var(--_radius) - 1px) calc(var(--_radius) - 1px) 0 0;
  }
  .sheet table {
    font-size: calc(var(--_size) * 0.93);
  }
  .sheet th {
    position: static;
    padding: 0;
  }
  .sheet th button {
    justify-content: flex-start;
    gap: 3px;
    inline-size: 100%;
    padding: 4px 12px;
    padding-inline-end: 0;
    border: 0;
    border-radius: 0;
    background: none;
    color: inherit;
    white-space: nowrap;
    outline-offset: -2px;
  }
  .sheet .amount button {
    flex-direction: row-reverse;
    padding-inline-start: 0;
  }
  .sheet th svg {
    inline-size: 12px;
    opacity: 0;
  }
  .sheet th:is(:hover, :focus-within) svg {
    opacity: 0.5;
  }
  .sheet th[aria-sort],
  .sheet th[aria-sort] svg {
    color: var(--_text);
    opacity: 1;
  }
  .sheet td {
    padding-block: 6px;
    padding-inline: 12px 0;
    overflow-wrap: normal;
    white-space: nowrap;
  }
  .sheet td:last-child,
  .sheet th:last-child button {
    padding-inline-end: 12px;
  }
  .sheet .amount + :not(.amount) {
    padding-inline-start: 24px;
  }
  .sheet .amount + th:not(.amount) {
    padding-inline-start: 12px;
  }
  .sheet .words {
    white-space: normal;
  }
  .sheet td > * {
    display: inline;
  }
  .sheet .long {
    min-inline-size: 16em;
    overflow-wrap: anywhere;
    white-space: normal;
  }
  .sheet .amount {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .sheet tbody tr:hover {
    background: var(--_raised);
  }
  .box > .pager {
    justify-content: space-between;
    margin: -4px -6px -6px;
  }
  .pager > .actions {
    gap: 2px;
  }
  .pager [role] {
    padding-inline: 6px;
  }
  .previous svg {
    rotate: 180deg;
  }
`;
