// Visits every number and text of a result, with the row that it stands in.
import { isRecord } from '../../util/json.ts';
import type { Work } from '../../util/slices.ts';
import { cellAmount, findAmounts, inAscii } from '../text/amounts.ts';
import { isPeriodWord } from '../text/periods.ts';
import { wordsOf } from '../text/words.ts';
import { isYear, mayBePacked, unpacked } from './shapes.ts';

const DEEPEST = 64;
const LONGEST_LABEL = 120;
const MOST_LABELS = 32;
const TEXT_SLICE = /[^]{1,4000}(?:\s|$)|[^]{1,4000}/g;
const ID_KEY = /(?:^|[_ ])(?:id|sku|code|zip|no|number)$|[a-z]Id$|^ID$/;
/** `order: 1042` is an id too, though `invoice: 1200` may also be money. */
const NUMBERED_KEY = /^(?:order|invoice|ticket|issue|case|room|flight|customer|account|user)(?: ?#)?$/i;
const YEAR_KEY = /year|period|fy|연도|년도|年|سنة|عام/i;

export interface Row {
  /** Rows of one table have the same path. */
  table: string;
  labels: string[];
  /** The row that it is nested in. */
  outer?: Row;
  record?: Record<string, unknown>;
}

export interface Cell {
  row: Row;
  key: string;
  /** The same for the cells that can be taken for one another. */
  column: string;
  value: number;
  unit?: string;
  /** An id or a year, which is never money or a percentage. */
  names?: boolean;
  /** For a number in prose: the text, its place in it, and its scale word's worth. */
  prose?: { text: string; start: number; end: number; scale: number };
}

export interface Visitor {
  row?(row: Row): void;
  cell(cell: Cell): void;
  text?(text: string): void;
}

interface Field {
  key: string;
  value: unknown;
  amount: ReturnType<typeof cellAmount>;
  names: boolean;
}

const fieldsOf = (record: Record<string, unknown>): Field[] =>
  Object.entries(record).map(([key, value]) => {
    const amount = cellAmount(value);
    const names = !!amount && (ID_KEY.test(key) || (YEAR_KEY.test(key) && isYear(value)));
    return { key, value, amount, names };
  });

function isLabel({ key, value, amount, names }: Field): boolean {
  if (amount) return amount.value > 99 && (names || (NUMBERED_KEY.test(key) && /^\d+$/.test(String(value))));
  return typeof value === 'string' && value.length <= LONGEST_LABEL && !/\n|:\/\/|^[[{]/.test(value);
}

const labelsAmong = (fields: Field[]): string[] =>
  fields
    .filter(isLabel)
    .slice(0, MOST_LABELS)
    .map(({ value }) => String(value));

/** What a record is called by: its short texts, ids and years. */
export const labelsIn = (record: Record<string, unknown>): string[] => labelsAmong(fieldsOf(record));

/**
 * The keys of `{North: 1, South: 2}` and of `{north: {revenue}, south: {revenue}}` name rows, not columns.
 * Those of `{order: {total}, refund: {amount}}` name parts of one thing, which have no column of figures in common.
 */
function isMap(fields: Field[]): boolean {
  if (fields.length < 2) return false;
  if (!fields.every(({ key, value, amount }) => (amount ? /^\p{Lu}|^\d{3}/u.test(key) : isRecord(value))))
    return false;
  if (!fields.every(({ key }) => /^[a-z]\w*$/.test(key))) return true;
  const columns = fields
    .slice(0, MOST_LABELS)
    .flatMap(({ value }) => fieldsOf(value as Record<string, unknown>))
    .filter((field) => !field.names && !isLabel(field));
  return new Set(columns.map(({ key }) => key)).size < columns.length;
}

export function walk(output: unknown, root: Row, visitor: Visitor): Work {
  /** Most texts of a large table are the same few names and dates. */
  const numberless = new Set<string>();
  const periodKeys = new Map<string, boolean>();
  function isPeriod(key: string): boolean {
    if (!periodKeys.has(key)) {
      visitor.text?.(key);
      periodKeys.set(
        key,
        wordsOf(key).some(({ word }) => isPeriodWord(word)),
      );
    }
    return periodKeys.get(key)!;
  }

  function open(table: string, labels: string[], outer: Row, record?: Row['record']): Row {
    const row = { table, labels, outer, record };
    visitor.row?.(row);
    return row;
  }

  function prose(text: string, row: Row, key: string): void {
    if (numberless.has(text)) return;
    visitor.text?.(text);
    const amounts = findAmounts(inAscii(text));
    if (amounts.length === 0) return void numberless.add(text);
    // "North: $48,210" is a row of a listing.
    const label = /^[-* ]*([^:\d][^:]{0,39})(?:(?<!\d):|: ) *\W?\d[\d.,]*\S*$/.exec(text)?.[1];
    const own = label ? open(`${row.table}:`, [label], row) : row;
    for (const { value, sign, unit, start, end, scale } of amounts)
      visitor.cell({
        row: own,
        key,
        column: key,
        value: sign < 0 ? -value : value,
        unit,
        prose: { text, start, end, scale },
      });
  }

  function* fields(record: Record<string, unknown>, parent: Row, table: string, depth: number): Work {
    const entries = fieldsOf(record);
    const row = open(table, labelsAmong(entries), parent, record);
    const keysAreRows = !table.endsWith('[]') && isMap(entries);
    for (const [index, { key, value, amount, names }] of entries.entries()) {
      const own = isPeriod(key) || keysAreRows ? open(`${table}.*`, [key], row) : row;
      if (amount)
        visitor.cell({
          row: own,
          key,
          column: own === row ? key : '*',
          value: amount.value,
          unit: amount.unit,
          names,
        });
      else if (typeof value === 'string' && value.length <= LONGEST_LABEL && !mayBePacked(value))
        prose(value, own, key);
      else yield* visit(value, own, own === row ? `${table}.${key}` : own.table, key, depth + 1);
      if (index % 256 === 0) yield;
    }
  }

  function* visit(packed: unknown, row: Row, table: string, key: string, depth: number): Work {
    if (depth > DEEPEST) return;
    const value = mayBePacked(packed) ? yield* unpacked(packed) : packed;
    if (Array.isArray(value)) {
      if (typeof packed !== 'string' || isRecord(value[0]))
        visitor.cell({ row, key: `${key} count`, column: '#', value: value.length, names: true });
      for (const item of value) yield* visit(item, row, `${table}[]`, key, depth + 1);
    } else if (isRecord(value)) yield* fields(value, row, table, depth);
    else if (typeof value === 'number') yield visitor.cell({ row, key, column: key, value });
    else if (typeof value === 'string')
      for (const [text] of value.matchAll(TEXT_SLICE)) yield prose(text, row, key);
  }

  return visit(output, root, root.table, '', 0);
}
