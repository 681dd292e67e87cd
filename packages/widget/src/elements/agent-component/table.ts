import { html, nothing } from 'lit';
import { icon } from '../../all-icons.ts';
import { save } from '../../templates/save.ts';
import { button, note } from '../../templates/scope.ts';
import { csvOf } from './csv.ts';
import { heading, type Draw, type Drawing } from './drawing.ts';
import { sheetOf, sorted, writersOf, type Sheet } from './rows.ts';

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
          <button type="button" part="table-sort button" @click=${() => sort(at)}>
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

export { styles } from './table.styles.ts';
