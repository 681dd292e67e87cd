import type { Sheet } from '../results/sheets.ts';
import type { Column } from '../results/tables.ts';
import type { Bounds } from '../text/bounds.ts';
import type { Ranking } from './columns.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsFor } from './likeness.ts';
import type { Odds } from './odds.ts';
import type { Setting } from './setting.ts';
import type { Subject } from './subjects.ts';

/** A way to choose rows by their numbers. */
export interface Filter {
  key: string;
  cost: number;
  keeps(row: number): boolean;
}

const MOST_COLUMNS = 8;
const LIMIT =
  /^(?:target|goal|quota|budget|plan|limit|min|max|threshold|capacity|sla|reorder|safety|par$|prev|prior|expected|promised|due)|목표|예산|계획|한도|기준|안전|적정|전[월년기]/;

/** The rows within some bounds, with and without those on them. A debit is over $500 when it is under −500. */
function within({ low, high }: Bounds, column: Column, sheet: Sheet, cost: number): Filter[] {
  const bound = high ?? low;
  return (bound ? factorsFor(bound, column, sheet) : []).flatMap((factor) =>
    (column.signed ? [factor, -factor] : [factor]).flatMap((by) =>
      [1 + 1e-9, 1 - 1e-9].map((edge) => {
        const from = low ? low.value / (high ? 1 + 1e-9 : edge) : by > 0 ? -Infinity : 0;
        const to = (high?.value ?? Infinity) * edge;
        const keeps = (row: number, value = (column.values[row] ?? NaN) * by): boolean =>
          value > from && value < to;
        return { key: `${column.key} × ${by} in ${from} ${to}`, cost, keeps };
      }),
    ),
  );
}

/**
 * The filters that the text gives as bounds, and those that a word such as "overdue" or "short" may imply: a
 * column is above, at or below zero, or above or below a column that holds its limit.
 */
export function filtersFor(figure: Figure, setting: Setting, sheet: Sheet, ranking: Ranking): Filter[] {
  const columns = ranking.closest(sheet).slice(0, MOST_COLUMNS);
  const bounds = [...figure.bounds, ...setting.asked.bounds].slice(0, 4);
  const filters = columns.flatMap((column) => {
    const cost = COST.implied + ranking.cost(column) / 2;
    const limits = columns.filter(
      (other) => other !== column && other.words.some((word) => LIMIT.test(word)) && isNear(column, other),
    );
    const signs = [...(column.signed || column.zero ? [undefined] : []), ...limits].flatMap((limit) =>
      [[1], [-1], limit ? [0, 1] : [0], ...(limit ? [[0, -1]] : [])].map((kept) => ({
        key: `${column.key} - ${limit?.key} is ${kept.join()}`,
        cost: cost + COST.implied,
        keeps: (row: number) =>
          kept.includes(Math.sign((column.values[row] ?? NaN) - (limit ? (limit.values[row] ?? NaN) : 0))),
      })),
    );
    return [...bounds.flatMap((each) => within(each, column, sheet, cost)), ...signs];
  });
  return filters.map((filter) => (setting.used.has(filter.key) ? { ...filter, cost: 0 } : filter));
}

const isNear = (a: Column, b: Column): boolean =>
  a.measure === b.measure && a.largest < b.largest * 20 && b.largest < a.largest * 20;

export const filtered = (subject: Subject, filter: Filter): Subject => ({
  ...subject,
  rows: subject.rows.keeping(filter.key, filter.keeps),
  filter: filter.key,
});

/** In "18 students scored under 60" the writer chose the bound, and it stands if what is said of those rows does. */
export function offerBound(figure: Figure, { used }: Setting, ranking: Ranking, odds: Odds): void {
  const { amount, bounds, subjects, counts, passed } = figure;
  const own = bounds.filter(({ low, high }) => low?.value === amount.value || high?.value === amount.value);
  for (const subject of own.length > 0 ? subjects : [])
    for (const column of ranking.closest(subject.sheet).slice(0, MOST_COLUMNS))
      for (const filter of own.flatMap((each) => within(each, column, subject.sheet, 0))) {
        const { length } = filtered(subject, filter).rows.rows;
        if (used.has(filter.key)) odds.offer(amount.value, 0);
        else if (counts.includes(length) || (passed && length > 1 && length === subject.rows.rows.length))
          odds.offer(amount.value, COST.implied + ranking.cost(column));
      }
}
