// What a model is told of a result whose lists are too long to read, so that it can write formulas over them.
import { isRecord, shrink } from '../../util/json.ts';
import { isDue, type Work } from '../../util/slices.ts';
import { mayBePacked, unpacked } from '../results/shapes.ts';
import { cellAmount } from '../text/amounts.ts';
import { LISTED_ROWS } from './evaluate.ts';
import { DEEPEST, tablesOf, type Scope } from './rows.ts';

const FIRST_ROWS = 5;
const MOST_LISTS = 10;
const MOST_COLUMNS = 100;
const MOST_VALUES = 20;
const LONGEST_VALUE = 80;

export interface Outline {
  /** By the path that a formula takes. */
  lists: unknown;
  /** The result, with only the first rows of those lists. */
  start: unknown;
}

const orderOf = (cell: unknown): number | string | undefined =>
  typeof cell === 'string' && /^\d{4}-\d\d/.test(cell) ? cell : cellAmount(cell)?.value;

/** All of a column's values if they are few, or else the range of its numbers or dates. */
function* describe(rows: Scope[], key: string): Work<object> {
  let values: Set<unknown> | undefined = new Set();
  let range: { min?: number | string; max?: number | string } | undefined = {};
  let empty = 0;
  for (const { record } of rows) {
    if (isDue()) yield;
    const cell = record[key] ?? '';
    if (cell === '') {
      empty++;
      continue;
    }
    if (values && (values.add(cell).size > MOST_VALUES || JSON.stringify(cell).length > LONGEST_VALUE))
      values = undefined;
    if (!range) continue;
    const order = orderOf(cell);
    if (order === undefined || typeof order !== typeof (range.min ?? order)) range = undefined;
    else if (range.min === undefined) range = { min: order, max: order };
    else if (order < range.min) range.min = order;
    else if (order > range.max!) range.max = order;
  }
  return { ...(values ? { values: [...values] } : range), ...(empty > 0 && { empty }) };
}

/** What holds no long list stays as it is. */
function* startOf(packed: unknown, room: number, depth = 0): Work<unknown> {
  if (!mayBePacked(packed) || depth > DEEPEST) return packed;
  const value = yield* unpacked(packed);
  if (typeof value !== 'object' || value === null) return packed;
  const isList = Array.isArray(value);
  if (isList && value.length > LISTED_ROWS && (isRecord(value[0]) || typeof value[0] === 'number'))
    return shrink(value.slice(0, FIRST_ROWS), room);
  const entries = Object.entries(value);
  const cut: [string, unknown][] = [];
  for (const [key, item] of entries) yield void cut.push([key, yield* startOf(item, room, depth + 1)]);
  if (cut.every(([, item], at) => item === entries[at]![1])) return packed;
  return isList ? cut.map(([, item]) => item) : Object.fromEntries(cut);
}

/** In about `room` characters at most. Nothing, for a result without a long list. */
export function* outlineOf(output: unknown, room: number): Work<Outline | undefined> {
  const start = yield* startOf(output, room / 10);
  if (start === output) return undefined;
  const long = [...(yield* tablesOf(output))].filter(([, { rows }]) => rows.length > LISTED_ROWS);
  const lists: [string, object][] = [];
  for (const [path, { rows, keys }] of long.slice(0, MOST_LISTS)) {
    const columns: [string, object][] = [];
    for (const key of [...keys].slice(0, MOST_COLUMNS)) columns.push([key, yield* describe(rows, key)]);
    lists.push([path, { count: rows.length, columns: Object.fromEntries(columns) }]);
  }
  return { lists: shrink(Object.fromEntries(lists), room * 0.3), start: shrink(start, room * 0.6) };
}
