// Tools return tables in many shapes. Here they all become lists of records.
import { parse } from 'csv-parse/sync';
import { isRecord } from '../../util/json.ts';
import { parseInSlices, type Work } from '../../util/slices.ts';
import { cellAmount } from '../text/amounts.ts';
import { cellsOf, TABLE_RULE } from '../text/sentences.ts';

const CSV_SLICE = 20_000;
const DECIMAL_COMMA = /^\W{0,3}(?:[\d.]{1,20},\d\d?|\d{1,3}(?:\.\d{3}){2,5})\W{0,3}$/;
const ONE_POINT = /^\W{0,3}\d{1,3}\.\d{3}\W{0,3}$/;

const matches = (pattern: RegExp, cell: unknown): cell is string =>
  typeof cell === 'string' && pattern.test(cell);
export const isYear = (value: unknown): boolean => /^(?:19|20)\d\d$/.test(String(value));
const isFigure = (cell: unknown): boolean => !isYear(cell) && !!cellAmount(cell);

function* records(names: string[], rows: unknown[][]): Work<object[]> {
  const keys = names.map((name, column) =>
    name && names.indexOf(name) === column ? name : `${name} (${column + 1})`.trim(),
  );
  // Beside "2.500,50", "1.200" is twelve hundred.
  const hasDecimalComma = keys.map(() => false);
  for (const row of rows) {
    for (const column of keys.keys()) hasDecimalComma[column] ||= matches(DECIMAL_COMMA, row[column]);
    yield;
  }
  const read = (cell: unknown, column: number): unknown =>
    hasDecimalComma[column] && matches(ONE_POINT, cell) ? cell.replace('.', '') : cell;
  const list: object[] = [];
  for (const row of rows)
    yield void list.push(Object.fromEntries(keys.map((key, column) => [key, read(row[column], column)])));
  return list;
}

/** A printed table has several rows of headings, and rows that only open a section. */
function* printed(grid: string[][]): Work<unknown[]> {
  const body = Math.max(
    1,
    grid.slice(0, 12).findIndex((row) => row.slice(1).some(isFigure)),
  );
  const heads = grid.slice(0, 1).concat(grid.slice(1, body).filter((row) => row.slice(1).some(Boolean)));
  const named = (rows: string[][]): string[] =>
    grid[0]!.map((_, column) =>
      rows
        .map((row) => row[column])
        .join(' ')
        .trim(),
    );
  // A heading that spans columns stands in one of them only, so it is used only where the others do not tell them apart.
  const whole = named(heads.filter((row) => row.slice(1).every(Boolean)));
  const names = new Set(whole.slice(1)).size === whole.length - 1 && whole[1] ? whole : named(heads);
  const times = new Map<string | undefined, number>();
  for (const [label] of grid) yield void times.set(label, (times.get(label) ?? 0) + 1);
  let section = '';
  const rows: string[][] = [];
  for (const row of grid.slice(1)) {
    const [label = '', ...rest] = row;
    if (label && !rest.some(Boolean)) section = label;
    else if (!heads.includes(row))
      rows.push([times.get(label)! > 1 ? `${section} ${label}`.trim() : label, ...rest]);
    yield;
  }
  return [heads.flat().join(' | '), yield* records(names, rows)];
}

function* markdown(text: string): Work<unknown[]> {
  const parts: unknown[] = [];
  for (const [block] of text.matchAll(/(?:^[^|\n]*\|[^\n]*\n?)+|(?:^[^|\n]*(?:\n|$(?![^])))+/gm)) {
    const lines = block.trim().split(/\r?\n/);
    const grid: string[][] = [];
    if (TABLE_RULE.test(lines[1] ?? '') && lines[0]!.includes('|'))
      for (const line of lines.toSpliced(1, 1))
        yield void grid.push(cellsOf(line).map(([cell]) => cell.trim()));
    parts.push(grid.length > 0 ? yield* printed(grid) : lines);
  }
  return parts.flat();
}

function* delimited(text: string): Work<object[] | undefined> {
  const line = text.slice(0, text.indexOf('\n')).trim();
  const delimiter = ['\t', ',', ';'].find((each) => line.includes(each));
  // A sentence has a space after its commas.
  if (!delimiter || /[,;] |[.!?]$/.test(line)) return undefined;
  const rows: string[][] = [];
  try {
    for (let from = 0, to = 0; from < text.length; from = to) {
      // A slice ends at a line break outside quotes.
      for (let quotes = 0; to < text.length && (to === from || quotes % 2);) {
        const end = text.indexOf('\n', to + (to === from ? CSV_SLICE : 0)) + 1 || text.length;
        quotes += text.slice(to, end).split('"').length - 1;
        to = end;
      }
      yield void rows.push(...parse(text.slice(from, to), { delimiter, bom: true, skip_empty_lines: true }));
    }
  } catch {
    return undefined;
  }
  return rows.length > 1 && !rows[0]!.some(isFigure) ? yield* records(rows[0]!, rows.slice(1)) : undefined;
}

/** Whether `unpacked` may make something else of it. It is asked of every value, so it is quick. */
export const mayBePacked = (value: unknown): boolean =>
  typeof value === 'string' ? /^\s*[[{]|\n/.test(value) : typeof value === 'object' && value !== null;

/** Opens JSON, CSV and Markdown in a string, `{columns, rows}`, a grid and parallel lists. Anything else comes back as it is. */
export function* unpacked(value: unknown): Work<unknown> {
  if (typeof value === 'string') {
    try {
      if (/^\s*[[{]/.test(value)) return yield* unpacked(yield* parseInSlices(value));
    } catch {
      // It only began like JSON.
    }
    if (/^[ \t|:]{0,8}-[- :]{0,200}\|/m.test(value)) return yield* markdown(value);
    return value.includes('\n') ? ((yield* delimited(value)) ?? value.split('\n')) : value;
  }
  const isGrid = (list: unknown): list is unknown[][] =>
    Array.isArray(list) && list.length > 0 && list.every(Array.isArray);
  if (
    isGrid(value) &&
    value.length > 1 &&
    value[0]!.every((cell) => typeof cell === 'string' && !isFigure(cell))
  )
    return yield* records(value[0] as string[], value.slice(1));
  if (!isRecord(value)) return value;
  const columns = value.columns ?? value.headers ?? value.fields;
  const key =
    Array.isArray(columns) &&
    Object.keys(value).find((name) => value[name] !== columns && isGrid(value[name]));
  if (key) {
    const names = (columns as unknown[]).map((column) => String(isRecord(column) ? column.name : column));
    return { ...value, [key]: yield* records(names, value[key] as unknown[][]) };
  }
  const lists = Object.values(value);
  const [first] = lists;
  if (!Array.isArray(first) || lists.length < 2) return value;
  if (
    !lists.every((list) => Array.isArray(list) && list.length === first.length && typeof list[0] !== 'object')
  )
    return value;
  return yield* records(
    Object.keys(value),
    first.map((_, row) => lists.map((list) => (list as unknown[])[row])),
  );
}
