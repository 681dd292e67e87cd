import { isRecord } from '../../util/json.ts';
import { findAmounts } from '../text/amounts.ts';
import { periodsOfLabel } from '../text/dates.ts';
import { CURRENCIES } from '../text/units.ts';
import type { Source } from '../types.ts';
import type { Work } from '../work.ts';
import type { Passed } from './echo.ts';
import { type Field, fieldOf } from './fields.ts';
import { cached } from './groups.ts';
import { type Entries, fromMatrix, fromText, isKeyedByName, withRows } from './shapes.ts';

export interface Column extends Field {
  key: string;
  /** The path of the object that holds it. */
  parent: string;
  /** By row, with holes. */
  values: (number | undefined)[];
  signed: boolean;
  /** Some value is 0. */
  zero: boolean;
  whole: boolean;
  largest: number;
}

/** Records of one shape, from all calls: two calls of a tool fill one table, so that their rows can be told apart. */
export interface Table {
  /** By row, the call that it came from. */
  cites: number[];
  columns: Map<string, Column>;
  /** What the rows are called, by path and row. A row also bears the labels of its parents and of its call's input. */
  labels: Map<string, (string | undefined)[]>;
  /** By row, its text that has digits in it. */
  notes: Map<number, string[]>;
}

type Label = [path: string, text: string];
/** What a row holds that is read after its own fields: lists, and records with more fields. */
type Inner = [path: string, value: unknown[] | Entries, depth: number];

const DEEPEST = 64;
const LONGEST_LABEL = 80;
const MOST_INHERITED = 12;
const NUMERIC = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;
const ONE_AMOUNT = /^[-−+(]?(?:[A-Z]{0,3}[$€£¥₩₹]|USD |EUR |KRW )?-?\d[\d.,]{0,24} ?[^\d\s]{0,10}$/;
/** Long text is read in pieces, which end with a sentence where they can. */
const PIECE = /[^]{1,8000}$|[^]{4000,8000}(?:[.!?] |\n)|[^]{4000,8000}\s|[^]{1,8000}/g;
const TOTAL_ROW = /^(?:(?:grand )?total|all|합계|총계|전체)$/i;

const leafOf = (path: string): string => path.slice(path.lastIndexOf('\0') + 1);

/** Reads the results of calls into tables, leaving out the numbers that only repeat a call's input. */
export class TableReader {
  readonly tables = new Map<string, Table>();
  #cite = 0;
  #fields = 0;
  #passed: Passed | undefined;
  /** For each column, how many numbers this call gave, and the rows whose number is also in its input. */
  #seen = new Map<Column, { count: number; echoes: number[] }>();

  *read({ cite, input, output }: Source, passed: Passed): Work {
    [this.#cite, this.#passed, this.#seen] = [cite, passed, new Map()];
    yield* this.#list('', Array.isArray(output) ? output : [output], inputLabels(input), 0);
    for (const [column, { count, echoes }] of this.#seen) {
      // Among many other values, one that equals a filter's bound is the tool's own.
      const coincidence = echoes.length * 2 <= count;
      for (const row of echoes)
        if (!coincidence || passed.hasUnder(column.values[row] ?? NaN, column.key))
          column.values[row] = undefined;
    }
  }

  #table(key: string): Table {
    let table = this.tables.get(key);
    if (!table)
      this.tables.set(key, (table = { cites: [], columns: new Map(), labels: new Map(), notes: new Map() }));
    return table;
  }

  *#list(path: string, list: unknown[], inherited: Label[], depth: number): Work {
    if (list.length === 0 || depth > DEEPEST) return;
    const items = list.every(Array.isArray) ? fromMatrix(list) : list;
    const [first] = items;
    const shape = `${path}\n${isRecord(first) ? Object.keys(first).slice(0, 20).join() : ''}`;
    const rows = this.#table(shape);
    for (const [index, item] of items.entries()) {
      // A closing total is kept apart, or the column's sum would count everything twice.
      const closes =
        index > 1 &&
        index === items.length - 1 &&
        isRecord(item) &&
        Object.values(item).some((value) => typeof value === 'string' && TOTAL_ROW.test(value));
      const table = closes ? this.#table(`${shape}\ntotal`) : rows;
      const row = table.cites.push(this.#cite) - 1;
      const labels = [...inherited];
      const inner: Inner[] = [];
      this.#value(table, row, isRecord(item) ? '' : leafOf(path), item, labels, inner, depth);
      for (const [key, record, level] of inner)
        for (const name in Array.isArray(record) ? undefined : record) {
          if (++this.#fields % 256 === 0) yield;
          const value = (record as Entries)[name];
          this.#value(table, row, key ? `${key}\0${name}` : name, value, labels, inner, level + 1);
        }
      if (row % 256 === 0) yield;
      for (const [key, text] of labels) {
        let texts = table.labels.get(key);
        if (!texts) table.labels.set(key, (texts = []));
        texts[row] = text;
      }
      const lists = inner.filter(([, value]) => Array.isArray(value));
      if (lists.length === 0) continue;
      const parents = labels.slice(0, MOST_INHERITED).map(([key, text]): Label => [`^\0${key}`, text]);
      for (const [key, children] of lists)
        yield* this.#list(`${path}\0${key}`, children as unknown[], parents, depth + 1);
    }
  }

  #value(
    table: Table,
    row: number,
    path: string,
    value: unknown,
    labels: Label[],
    inner: Inner[],
    depth: number,
  ): void {
    if (typeof value === 'number') this.#number(table, row, path, value, labels);
    else if (typeof value === 'boolean') labels.push([path, value ? leafOf(path) : 'no']);
    else if (Array.isArray(value)) inner.push([path, value, depth]);
    else if (depth > DEEPEST) return;
    else if (isRecord(value))
      inner.push([
        path,
        isKeyedByName(value, leafOf(path)) ? namedRows(value, leafOf(path)) : withRows(value),
        depth,
      ]);
    else if (typeof value === 'string' && !this.#numeral(table, row, path, value, labels)) {
      const data = value.length > 6 ? fromText(value) : undefined;
      if (data) return this.#value(table, row, path, data, labels, inner, depth + 1);
      if (value.length <= LONGEST_LABEL) labels.push([path, value]);
      if (!/\d/.test(value) || !/[\s%가-힣]/.test(value)) return;
      for (const [piece] of value.matchAll(PIECE)) cached(table.notes, row, (): string[] => []).push(piece);
    }
  }

  /** Takes a string that is one number, with or without a unit. */
  #numeral(table: Table, row: number, path: string, text: string, labels: Label[]): boolean {
    if (NUMERIC.test(text)) {
      this.#number(table, row, path, Number(text), labels);
      return true;
    }
    const [amount] = ONE_AMOUNT.test(text) ? findAmounts(text) : [];
    if (!amount || (amount.kind === 'plain' && !amount.measure && amount.end < text.length - 1)) return false;
    if (amount.step > 1 && this.#passed?.explains(amount)) return true;
    const { kind, currency, measure } = amount;
    const unit = kind === 'percent' || kind === 'points' ? '%' : (currency ?? '');
    const negative = amount.sign < 0 || text.startsWith('(');
    // One key may hold several units, as in a list of metrics, and each makes a column of its own.
    const key = `${path}${unit && ` ${unit}`}${measure ? ' '.repeat(Math.log2(measure.size) + 12) : ''}`;
    const column = this.#number(
      table,
      row,
      key,
      negative ? -amount.value : amount.value,
      labels,
      leafOf(path),
    );
    if (measure) column.measure = measure;
    if (unit) column.scale = 1;
    if (unit === '%') column.signed ||= amount.sign !== 0;
    if (this.#passed?.explains(amount) && unit) column.values[row] = undefined;
    return true;
  }

  #number(table: Table, row: number, path: string, value: number, labels: Label[], key?: string): Column {
    let column = table.columns.get(path);
    if (!column) {
      column = {
        ...fieldOf(path),
        key: key ?? leafOf(path),
        parent: path.slice(0, path.lastIndexOf('\0') + 1),
        values: [],
        signed: false,
        zero: false,
        whole: true,
        largest: 0,
      };
      table.columns.set(path, column);
    }
    if (column.kind === 'id') labels.push([path, String(value)]);
    if (column.kind === 'id' || !Number.isFinite(value)) return column;
    column.values[row] = value;
    column.signed ||= value < 0;
    column.zero ||= value === 0;
    column.whole &&= Number.isInteger(value);
    column.largest = Math.max(column.largest, Math.abs(value));

    let seen = this.#seen.get(column);
    if (!seen) this.#seen.set(column, (seen = { count: 0, echoes: [] }));
    seen.count++;
    const passed = this.#passed;
    const inUnits =
      column.scale !== 1 && passed?.has(Number((value * column.scale).toPrecision(12)), column.key);
    if (inUnits || passed?.has(value, column.key)) seen.echoes.push(row);
    return column;
  }
}

function namedRows(record: Entries, key: string): Entries[] {
  return Object.keys(record).map((name) => {
    const value = record[name];
    return isRecord(value) ? { ' name': name, ...value } : { ' name': name, [key]: value };
  });
}

/** An input is no evidence, but it says what a result is about. Of a date range, the start stands for the whole. */
function inputLabels(input: unknown): Label[] {
  const labels = Object.entries(isRecord(input) ? input : {})
    .filter((entry): entry is Label => typeof entry[1] === 'string' && entry[1].length <= 40)
    .slice(0, MOST_INHERITED);
  const [, ...laterDates] = labels.filter(([, text]) => periodsOfLabel(text));
  return labels.filter((label) => !laterDates.includes(label)).map(([key, text]) => [`<\0${key}`, text]);
}

/** The one currency that a table's `currency` field names, if there is just one. */
export function currencyOf(table: Table): string | undefined {
  for (const [path, texts] of table.labels) {
    if (leafOf(path) !== 'currency') continue;
    const codes = new Set(texts);
    return codes.size === 1 ? CURRENCIES.get(texts[0]?.toLowerCase() ?? '') : undefined;
  }
  return undefined;
}
