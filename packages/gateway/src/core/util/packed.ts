// JSON in which a list of records names its columns once. In a long list, the keys are a third of a model's tokens.
import { isRecord, nestsDeeperThan } from './json.ts';

type Row = Record<string, unknown>;
/** A column of records has columns of its own: `{"customer": ["name", "city"]}`. */
type Column = string | Record<string, unknown[]>;

/** A shorter list saves little, and keys are easier to read. */
const FEWEST_ROWS = 10;
/** In a wider row, a reader loses count of which value is which. */
const MOST_COLUMNS = 24;
/** Packing takes more of the stack than `JSON.stringify` does. */
const DEEPEST = 200;
/** A result's own key of this form gets one more `$`. */
const MARK = /^\$+columns$/;

const nameOf = (column: Column): string => (typeof column === 'string' ? column : Object.keys(column)[0]!);
const innerOf = (column: Column): Column[] | undefined =>
  typeof column === 'string' ? undefined : (Object.values(column)[0] as Column[]);

/** Nothing, for rows that would gain nothing. Columns that some rows lack come last, so that those rows just end sooner. */
function columnsOf(rows: Row[]): Column[] | undefined {
  const cells = Map.groupBy(rows.flatMap(Object.entries), ([name]) => name);
  const common = [...cells].filter(([, { length }]) => length * 10 >= rows.length);
  if (rows.length < FEWEST_ROWS || common.length === 0 || common.length > MOST_COLUMNS) return undefined;
  return common
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, entries]) => {
      const values = entries.map(([, value]) => value as unknown);
      const inner = !values.some(Array.isArray) && columnsOf(values.filter(isRecord));
      return inner ? { [name]: inner } : name;
    });
}

/** A row that does not fit the columns keeps its keys. */
function cellsOf(row: unknown, columns: Column[] | undefined): unknown {
  if (!columns || !isRecord(row)) return packed(row);
  const { length } = Object.keys(row);
  const own = columns.slice(0, length);
  return own.length === length && own.every((column) => Object.hasOwn(row, nameOf(column)))
    ? own.map((column) => cellsOf(row[nameOf(column)], innerOf(column)))
    : packed(row);
}

function packed(value: unknown): unknown {
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [MARK.test(key) ? `$${key}` : key, packed(item)]),
    );
  if (!Array.isArray(value)) return value;
  const columns = value.every(isRecord) && columnsOf(value);
  return columns
    ? { $columns: columns, $rows: value.map((row) => cellsOf(row, columns)) }
    : value.map(packed);
}

/** A JSON value as a model is sent it. */
export const writeResult = (value: unknown): string =>
  JSON.stringify(nestsDeeperThan(value, DEEPEST) ? value : packed(value));

/** Where a text may go on after a cut: past the rows whose columns the cut takes, which would be read under another list's. */
export function pastHeadlessRows(text: string, from: number, to: number): number {
  const [opening, ending] = ['{"$columns":', ']]}'];
  if (text.lastIndexOf(opening, to - 1) + opening.length <= Math.max(from, opening.length)) return to;
  const next = text.indexOf(opening, to);
  return Math.max(to, text.lastIndexOf(ending, next < 0 ? Infinity : next) + ending.length);
}

function rowOf(cells: unknown, columns: Column[] | undefined): unknown {
  if (!columns || !Array.isArray(cells)) return unpacked(cells);
  return Object.fromEntries(
    cells.map((cell, index) => [nameOf(columns[index]!), rowOf(cell, innerOf(columns[index]!))]),
  );
}

function unpacked(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unpacked);
  if (!isRecord(value)) return value;
  if (value.$columns) return (value.$rows as unknown[]).map((row) => rowOf(row, value.$columns as Column[]));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [MARK.test(key) ? key.slice(1) : key, unpacked(item)]),
  );
}

/** For a scripted model: what a tool returned, from the JSON that follows `[^1]` in its prompt. */
export const readResult = (json: string): unknown => unpacked(JSON.parse(json));
