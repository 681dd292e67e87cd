import { parse } from 'csv-parse/sync';
import { isRecord } from '../../util/json.ts';
import { periodsOfLabel } from '../text/dates.ts';

export type Entries = Record<string, unknown>;

/** This many keys tell what kind of object it is. */
const SAMPLE = 100;

const isStrings = (value: unknown): value is string[] =>
  Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');

function zip(header: string[], rows: unknown[][]): Entries[] {
  return rows.map((row) => {
    const record: Entries = {};
    // The space keeps a header such as `__proto__` an ordinary key.
    for (const [index, cell] of row.entries()) record[header[index]?.replace('__', ' ') ?? index] = cell;
    return record;
  });
}

/** Rows as arrays, under a header row or without one. */
export function fromMatrix(rows: unknown[][]): Entries[] {
  const [first] = rows;
  const headed =
    rows.length > 1 &&
    isStrings(first) &&
    !first.some((cell) => /^[-$]?[\d.,]+%?$/.test(cell) && !/^20\d\d$/.test(cell));
  return headed ? zip(first, rows.slice(1)) : zip([], rows);
}

/** Turns `{columns, rows}` and parallel arrays into a record with a list of records. */
export function withRows(record: Entries): Entries {
  const lists = Object.entries(record).filter((entry): entry is [string, unknown[]] =>
    Array.isArray(entry[1]),
  );
  if (lists.length < 2) return record;
  const without = (used: typeof lists, rows: Entries[]): Entries => {
    const keys = new Set(used.map(([key]) => key));
    return { ...Object.fromEntries(Object.entries(record).filter(([key]) => !keys.has(key))), ' rows': rows };
  };
  const header = lists.find(([key]) => /^(?:col(?:umn)?s|headers?|fields)$/i.test(key));
  const body = lists.find(([, list]) => list.length > 0 && list.every(Array.isArray));
  if (header && body) {
    const names = header[1].map((column) => String(isRecord(column) ? column.name : column));
    return without([header, body], zip(names, body[1].filter(Array.isArray)));
  }
  const flat = lists.filter(([, list]) => list.every((item) => item === null || typeof item !== 'object'));
  const first = flat[0]?.[1] ?? [];
  if (flat.length < 2 || first.length < 2 || flat.some(([, list]) => list.length !== first.length))
    return record;
  const rows = first.map((_, index) => flat.map(([, list]) => list[index]));
  return without(
    flat,
    zip(
      flat.map(([key]) => key),
      rows,
    ),
  );
}

/** Whether an object's keys are names of things, as in `{North: 120, South: 130}`, rather than fields. */
export function isKeyedByName(record: Entries, key: string): boolean {
  const keys = Object.keys(record).slice(0, SAMPLE);
  const values = keys.map((name) => record[name]);
  const [first] = values;
  if (keys.length < 2) return false;
  if (isRecord(first)) {
    const shape = Object.keys(first).join();
    return values.every((value) => isRecord(value) && Object.keys(value).join() === shape);
  }
  if (!values.every((value) => typeof value === 'number')) return false;
  const named = keys.every((name) => /^[A-Z\d]/.test(name)) && (key !== '' || keys.length > 2);
  return (
    named ||
    keys.length > 30 ||
    /(?:^|_)by_|_per_|By[A-Z]|^by[A-Z]|별/.test(key) ||
    !!periodsOfLabel(keys[0] ?? '')
  );
}

function fromDelimited(lines: string[]): Entries[] | undefined {
  const [header = ''] = lines;
  for (const delimiter of ['\t', '|', ';', ',']) {
    // A comma with a space after it, or inside a number, is punctuation.
    if (!header.includes(delimiter) || (delimiter === ',' && /\d,\d{3}|[.:] /.test(header))) continue;
    const body = lines.filter((line) => !/^[-|: +]+$/.test(line));
    const lenient = { relax_quotes: true, relax_column_count: true, skip_records_with_error: true };
    const rows = parse(body.join('\n'), { delimiter, ...lenient }).map((row) =>
      row.map((cell) => cell.trim()),
    );
    if (rows.length > 1 && rows.every((row) => row.length === rows[0]?.length)) return fromMatrix(rows);
  }
  return undefined;
}

/** Lines of one pattern, such as `North: 120 orders, $4,300`. */
function fromListing(lines: string[]): Entries[] | undefined {
  if (lines.length < 2) return undefined;
  const figure = /([-+]?[$€£¥₩]?\d+(?:[.,]\d+){0,8}%?)/;
  const rows: Entries[] = [];
  let pattern: string | undefined;
  for (const line of lines) {
    const [, name, rest = ''] = /^(?:[-*] |\d{1,6}\. )?([^:]{1,60}): (.{1,300})$/.exec(line) ?? [];
    const parts = rest.split(figure);
    const words = parts.filter((_, index) => index % 2 === 0);
    pattern ??= words.join('#');
    if (!name || parts.length < 3 || words.join('#') !== pattern || /\d[-:/]\d|\d ?[kKMB만억천]/.test(rest))
      return undefined;
    const row: Entries = { name };
    for (let index = 1; index < parts.length; index += 2) {
      const around = `${parts[index - 1]?.split(/[,;(]/).at(-1)} ${parts[index + 1]?.split(/[,;(]/)[0]}`;
      row[`${' '.repeat(index)}${around}`] = parts[index];
    }
    rows.push(row);
  }
  return rows;
}

/** The data inside a string that holds JSON, CSV, a Markdown table or a listing, with any text around it. */
export function fromText(text: string): unknown {
  if (/^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      // Prose can start with a bracket too.
    }
  }
  if (!text.includes('\n')) return undefined;
  const parts: unknown[] = [];
  for (const block of text.split(/\n[ \r]*\n/)) {
    const lines = block.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith('```'));
    const read = (from: number): Entries[] | undefined =>
      fromDelimited(lines.slice(from)) ?? fromListing(lines.slice(from));
    const whole = read(0);
    const titled = whole ? undefined : read(1);
    parts.push(...(titled ? [lines[0], titled] : [whole ?? block]));
  }
  return parts.some(Array.isArray)
    ? Object.fromEntries(parts.map((part, index) => [`part ${index}`, part]))
    : undefined;
}
