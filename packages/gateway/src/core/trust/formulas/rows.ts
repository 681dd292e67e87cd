// Finds the rows that a formula means, and reads their fields.
import { isRecord } from '../../util/json.ts';
import { isDue, type Work } from '../../util/slices.ts';
import { mayBePacked, unpacked } from '../results/shapes.ts';
import { cellAmount } from '../text/amounts.ts';
import { FormulaError } from './parse.ts';

/** A record, with the one that it is nested in. */
export interface Scope {
  record: Record<string, unknown>;
  outer?: Scope;
}

/** A result's lists of records, and its single records, by path. */
export type Tables = Map<string, { rows: Scope[]; keys: Set<string>; isList: boolean }>;

export const DEEPEST = 16;
const loosely = (name: string): string => name.toLowerCase().replace(/[\s_]/g, '');

export function* tablesOf(output: unknown): Work<Tables> {
  const tables: Tables = new Map();
  function add(record: Scope['record'], name: string, outer: Scope | undefined, isList: boolean): Scope {
    const table = tables.get(name) ?? { rows: [], keys: new Set(), isList };
    const scope = { record, outer };
    tables.set(name, table);
    table.rows.push(scope);
    for (const key in record)
      if (typeof record[key] !== 'object' || record[key] === null) table.keys.add(key);
    return scope;
  }

  function* visit(packed: unknown, path: string[], outer: Scope | undefined, isList: boolean): Work {
    const value = mayBePacked(packed) ? yield* unpacked(packed) : packed;
    if (path.length > DEEPEST) return;
    const name = path.filter(Boolean).join('.');
    if (Array.isArray(value)) {
      const inner = isList ? [...path, ''] : path;
      if (value.length === 0 && !tables.has(path.join('.')))
        tables.set(path.join('.'), { rows: [], keys: new Set(), isList: true });
      for (const item of value) {
        if (isDue()) yield;
        if (typeof item === 'number') add({ [path.at(-1) ?? 'value']: item }, name, outer, true);
        // A generator for each row would cost more than all the rest.
        else if (isRecord(item) && !Object.values(item).some(mayBePacked)) add(item, name, outer, true);
        else yield* visit(item, Array.isArray(item) ? inner : path, outer, true);
      }
    } else if (isRecord(value)) {
      const scope = add(value, name, outer, isList);
      if (isDue()) yield;
      for (const key in value)
        if (mayBePacked(value[key])) yield* visit(value[key], [...path, key], scope, false);
    }
  }
  yield* visit(output, [], undefined, false);
  return tables;
}

/** The table that `^1.orders.amount`, `^1.amount` or `^1.orders` points to. A path may leave out what is not in doubt. */
export function tableFor(tables: Tables, path: string[], wantsList: boolean): Scope[] {
  const endsWith = (name: string, tail: string[]): boolean =>
    tail.length === 0 || `.${loosely(name)}`.endsWith(`.${loosely(tail.join('.'))}`);
  const key = path.at(-1);
  const fitting = [...tables].filter(
    ([name, { keys, isList, rows }]) =>
      (wantsList && isList && endsWith(name, path)) ||
      (key !== undefined &&
        endsWith(name, path.slice(0, -1)) &&
        ((wantsList && rows.length === 0) || [...keys].some((each) => loosely(each) === loosely(key)))),
  );
  const suited = fitting.filter(
    ([, { isList, rows }]) => rows.length > 0 && (wantsList ? isList || rows.length > 1 : !isList),
  );
  const depth = (name: string): number => (name ? name.split('.').length : 0);
  const [first, second] = (suited.length > 0 ? suited : fitting).sort(([a], [b]) => depth(a) - depth(b));
  if (first && (!second || depth(second[0]) > depth(first[0]))) return first[1].rows;
  const known = [...tables]
    .slice(0, 8)
    .map(([name, { keys }]) => `${name || 'the top level'} (${[...keys].slice(0, 20).join(', ')})`);
  throw new FormulaError(
    `${first ? 'several lists fit' : 'nothing fits'} "${path.join('.')}". Give the whole path. The result has: ${known.join('; ')}`,
  );
}

/** `undefined` where the row has no such field. */
export function fieldOf(scope: Scope | undefined, path: string[]): unknown {
  const read = (value: unknown, key: string): unknown =>
    isRecord(value)
      ? value[
          Object.hasOwn(value, key)
            ? key
            : (Object.keys(value).find((each) => loosely(each) === loosely(key)) ?? '')
        ]
      : undefined;
  for (let from = 0; from < path.length; from++) {
    for (let at = scope; at; at = at.outer) {
      const value = path.slice(from).reduce(read, at.record);
      if (value !== undefined) return value;
    }
  }
  return undefined;
}

/** A row that went into a function, with what it gave. */
export interface Entry {
  row: Scope;
  cell: unknown;
  value: number;
}

const TOTAL = /^\W*(?:(?:grand |sub-?)?totals?\b|합계|소계|총계|合計|小計|総計|(?:ال)?(?:إجمالي|مجموع))(.*)/i;

const labelOf = ({ row }: Pick<Entry, 'row'>): string =>
  Object.values(row.record).find((cell): cell is string => typeof cell === 'string' && !!cell) ?? '';

export const mayBeTotal = (row: Scope): boolean => TOTAL.test(labelOf({ row }));

/**
 * A printed table carries its own total, which must not be added to its parts.
 * Unless it is their sum, it must be called just that and stand first or last: "Total Wireless" is a customer.
 */
export function* withoutTotals(entries: Entry[]): Work<Entry[]> {
  const isAlone = (entry: Entry): boolean =>
    entries.every((other) => other === entry || labelOf(other) !== labelOf(entry));
  const parts: Entry[] = [];
  let [whole, section] = [0, 0];
  for (const entry of entries) {
    if (isDue()) yield;
    const { value } = entry;
    const rest = TOTAL.exec(labelOf(entry))?.[1];
    const isSum =
      parts.length > 1 && [whole, section].some((sum) => Math.abs(sum - value) <= Math.abs(sum) / 500);
    const isAtEnd = entry === entries[0] || entry === entries.at(-1);
    if (rest !== undefined && (isSum || (isAtEnd && isAlone(entry) && !/\p{L}/u.test(rest)))) section = 0;
    else {
      parts.push(entry);
      whole += value;
      section += value;
    }
  }
  return parts.length > 0 ? parts : entries;
}

export const DATE_PARTS = new Map([
  ['year', 4],
  ['month', 7],
  ['day', 10],
]);

const MONTH = /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?: \d{4})?$/;

/** "3/1/2026" is in March or in January, and does not sort as text. */
const notIso = (cell: unknown): FormulaError =>
  new FormulaError(
    `${JSON.stringify(cell).slice(0, 40)} is neither a number nor a date like "2026-03-01". Filter with = or ~`,
  );

export function datePart(name: string, cell: unknown): string | null {
  if ((cell ?? '') === '') return null;
  if (!/^\d{4}(?:[-/.]\d\d|$)/.test(String(cell))) throw notIso(cell);
  return String(cell).slice(0, DATE_PARTS.get(name));
}

const textOf = (value: unknown): string =>
  String((value as string | null) ?? 'null')
    .trim()
    .toLowerCase();

const holds = (sign: string, a: number | string, b: number | string): boolean =>
  a === b ? sign.endsWith('=') && sign !== '!=' : sign === '!=' || sign.startsWith(a < b ? '<' : '>');

export function compare(sign: string, left: unknown, right: unknown): boolean {
  const [cell, bound] = [textOf(left), textOf(right)];
  if (sign === '~') return cell.includes(bound);
  const orders = /[<>]/.test(sign);
  if (orders && (left ?? '') === '') return false;
  if (/^\d{4}-\d\d/.test(cell)) {
    // A date is compared as far as the other side goes, so that "2025-12" is the whole month.
    if (/^\d{4}(?:-(?:\d\d|$)|$)/.test(bound)) return holds(sign, cell.slice(0, bound.length), bound);
    // It would match no row, and pass for a true zero.
    if (MONTH.test(bound)) throw new FormulaError('write a month as "2026-03"');
    // The 3 of `month(date) = 3`.
    if (/^\d{4}-\d\d(?:-\d\d)?$/.test(cell) && /^\d\d?$/.test(bound))
      return holds(sign, Number(cell.slice(-2)), Number(right));
  }
  // As numbers, two long ids may be rounded to the same one.
  if (!orders && /^\d{16,}$/.test(cell)) return holds(sign, cell, bound);
  const [x, y] = [cellAmount(left)?.value, cellAmount(right)?.value];
  if (x !== undefined && y !== undefined) return holds(sign, x, y);
  if (orders && /\d/.test(bound)) {
    // "N/A" is neither more nor less than 100.
    if (!/\d/.test(cell)) return false;
    for (const side of [left, right])
      if (!/^\d{4}(?:[-/.](?:\d\d|[qw]\d)|$)|^\d\d:\d\d/.test(textOf(side))) throw notIso(side);
  }
  return holds(sign, cell, bound);
}
