import { css, html, nothing } from 'lit';
import type { Translate } from '../messages/translate.ts';
import { cardMessages } from '../messages/english/card.ts';
import { translator } from '../messages/translator.ts';
import { button } from './scope.ts';
import { fields, isRecord, labelled, labelOf, lacksCent } from './fields.ts';

export interface DataOptions {
  t: Translate;
  /** How often "Show more" was pressed, by the path of the value. */
  pages: Map<string, number>;
  update: () => void;
}

const firstRows = 8;
const firstFields = 24;
const firstCharacters = 600;

/** A tool's result for people: rows as a table, objects as labelled fields, and a bounded amount of each. */
export function data(raw: unknown, path: string, options: DataOptions, key = ''): unknown {
  const { t } = options;
  const value = unpacked(raw);
  if (typeof value === 'number') return figure(value, key, t);
  if (typeof value === 'string' && value) {
    if (/^(data:[^,]{0,100};base64,)?[\w+/=-]{400}/.test(value)) {
      return html`<i class="muted"
        >${translator(t, cardMessages)('data.binary', { count: value.length })}</i
      >`;
    }
    const { shown, more } = page(value.length, firstCharacters, path, options);
    const text = shown < value.length ? `${value.slice(0, shown).replace(/\p{Cs}$/u, '')}…` : value;
    return html`<span class="text" dir="auto">${text}</span>${more}`;
  }
  if (Array.isArray(value) && value.length > 0) {
    if (value.every(isRecord)) return table(value, path, options);
    const { shown, more } = page(value.length, firstRows, path, options);
    const items = value.slice(0, shown).map((item, index) => data(item, `${path}/${index}`, options, key));
    return html`<ul class="items">
        ${items.map((item) => html`<li>${item}</li>`)}
      </ul>
      ${more}`;
  }
  const entries = isRecord(value) ? Object.entries(withNamedRows(value)) : [];
  if (entries.length === 0) return fields(value, t);
  const { shown, more } = page(entries.length, firstFields, path, options);
  const list = labelled(
    entries
      .slice(0, shown)
      .map(([name, item]) => [labelOf(name), data(item, `${path}/${name}`, options, name)]),
  );
  return html`${list}${more}`;
}

/** Many tools answer with JSON inside a string. */
function unpacked(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** SQL drivers answer `{columns: ['a'], rows: [[1]]}`. */
function withNamedRows(value: Record<string, unknown>): Record<string, unknown> {
  const { columns, rows, ...rest } = value;
  if (!Array.isArray(columns) || !Array.isArray(rows) || new Set(columns).size < columns.length) return value;
  const fits = (row: unknown): row is unknown[] => Array.isArray(row) && row.length === columns.length;
  if (!columns.every((name) => typeof name === 'string') || !rows.every(fits)) return value;
  return { ...rest, rows: rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]]))) };
}

export const isName = (key: string): boolean =>
  /\b(id|year|code|number|no|zip|sku|phone|order|port)$/i.test(labelOf(key));

/** Amounts are grouped. Years and ids are not, and no digit is dropped. */
function figure(value: number, key: string, t: Translate): string {
  const minimumFractionDigits = lacksCent(value, key) ? 2 : 0;
  return isName(key)
    ? String(value)
    : value.toLocaleString(t.locale, { minimumFractionDigits, maximumFractionDigits: 20 });
}

function page(total: number, first: number, path: string, { t, pages, update }: DataOptions) {
  const turned = pages.get(path) ?? 0;
  const shown = Math.min(total, first * (1 + turned * 6));
  const turn = (): void => {
    pages.set(path, turned + 1);
    update();
  };
  const more =
    shown < total
      ? html`<div class="more">
          ${button({ part: 'more', label: translator(t, cardMessages)('data.more'), look: 'small quiet' }, turn)}
          <span class="muted">${t('plan.progress', { done: shown, total })}</span>
        </div>`
      : nothing;
  return { shown, more };
}

function table(all: Record<string, unknown>[], path: string, options: DataOptions): unknown {
  const { shown, more } = page(all.length, firstRows, path, options);
  const rows = all.slice(0, shown);
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const across = page(names.length, firstFields, `${path}#columns`, options);
  const columns = names.slice(0, across.shown).map((name) => ({
    name,
    look:
      !isName(name) && rows.every((row) => row[name] == null || typeof row[name] === 'number')
        ? 'number'
        : '',
  }));
  const cell = (row: Record<string, unknown>, index: number, name: string): unknown =>
    Object.hasOwn(row, name) ? data(row[name], `${path}/${index}/${name}`, options, name) : nothing;
  return html`<div
      class="table"
      part="table"
      role="group"
      tabindex="0"
      aria-label=${translator(options.t, cardMessages)('data.rows', { count: all.length })}
    >
      <table>
        <thead>
          <tr>
            ${columns.map(({ name, look }) => html`<th part="table-head" scope="col" class=${look}>${labelOf(name)}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row, index) =>
              html`<tr>
                ${columns.map(({ name, look }) => html`<td part="table-cell" class=${look}>${cell(row, index, name)}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${more}${across.more}`;
}

export const dataStyles = css`
  .table {
    max-block-size: 340px;
    overflow: auto;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
  }
  table {
    inline-size: 100%;
    border-spacing: 0;
    font: inherit;
    color: inherit;
  }
  th,
  td {
    padding: 4px 10px;
    text-align: start;
    vertical-align: top;
  }
  th {
    position: sticky;
    inset-block-start: 0;
    background: var(--_raised);
    color: var(--_muted);
    font-weight: 500;
    white-space: nowrap;
  }
  td {
    border-block-start: 1px solid var(--_border);
  }
  td > * {
    display: block;
    inline-size: max-content;
    max-inline-size: 24em;
  }
  .number {
    font-variant-numeric: tabular-nums;
    text-align: end;
    white-space: nowrap;
  }
  .number > * {
    display: inline;
  }
  .more {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-block-start: 2px;
  }
  .more button {
    color: var(--_link);
    font-size: inherit;
  }
`;
