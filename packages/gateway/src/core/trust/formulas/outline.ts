// What a model is told of a result whose lists are too long to read, so that it can write formulas over them.
import { isRecord, shrink } from '../../util/json.ts';
import { isDue, type Work } from '../../util/slices.ts';
import { mayBePacked, unpacked } from '../results/shapes.ts';
import { cellAmount } from '../text/amounts.ts';
import { LISTED_ROWS } from './evaluate.ts';
import { DEEPEST, mayBeTotal, tablesOf, withoutTotals, type Entry, type Scope } from './rows.ts';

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

/** The rows that a formula over this column reads: a table's own total is not its largest value, nor one more row. */
function* partsOf(rows: Scope[], key?: string): Work<Scope[]> {
  const entries: Entry[] = [];
  for (const row of rows) {
    if (isDue()) yield;
    const cell = key === undefined ? undefined : row.record[key];
    entries.push({ row, cell, value: cellAmount(cell)?.value ?? 1 });
  }
  return (yield* withoutTotals(entries)).map(({ row }) => row);
}

function* hasTotals(rows: Scope[]): Work<boolean> {
  for (const row of rows) {
    if (isDue()) yield;
    if (mayBeTotal(row)) return true;
  }
  return false;
}

interface Column {
  values?: unknown[];
  min?: number | string;
  max?: number | string;
  empty?: number;
}

/** All of a column's values if they are few, or else the range of its numbers or dates. */
function* describe(rows: Scope[], key: string): Work<Column> {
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
  const lists: Record<string, object> = Object.create(null);
  const described: Column[] = [];
  for (const [path, { rows, keys }] of long.slice(0, MOST_LISTS)) {
    const isTotalled = yield* hasTotals(rows);
    const columns: [string, Column][] = [];
    for (const key of [...keys].slice(0, MOST_COLUMNS))
      columns.push([key, yield* describe(isTotalled ? yield* partsOf(rows, key) : rows, key)]);
    described.push(...columns.map(([, column]) => column));
    const { length: count } = isTotalled ? yield* partsOf(rows) : rows;
    lists[path] = { count, columns: Object.fromEntries(columns) };
  }
  // Some of a column's values would pass for all of them, so where room is short the longest lists go whole.
  const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));
  let over = bytesOf(lists) - room * 0.3;
  for (const column of described.sort((a, b) => bytesOf(b) - bytesOf(a))) {
    if (over <= 0 || !column.values) continue;
    over -= bytesOf(column.values);
    delete column.values;
  }
  return { lists: shrink({ ...lists }, room * 0.3), start: shrink(start, room * 0.6) };
}
