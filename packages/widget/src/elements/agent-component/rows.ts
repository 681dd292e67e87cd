// The rows of a table or a chart.
import type { Translate } from '../../messages/translate.ts';
import { isName } from '../../templates/data.ts';
import { isRecord, labelOf } from '../../templates/fields.ts';
import { formatOf } from './amounts.ts';
import { list, record, text } from './drawing.ts';

export interface Column {
  label: string;
  unit?: string;
  /** It holds amounts, which line up at their end. */
  numeric: boolean;
  /** No amount in it has a fraction. */
  whole: boolean;
}

export interface Sheet {
  title?: string;
  columns: Column[];
  rows: unknown[][];
  /** With those that the gateway had to leave out. */
  total: number;
}

/** Rows may be lists or objects, and objects need no `columns`. */
export function sheetOf(props: unknown): Sheet {
  const given = Array.isArray(props) ? { rows: props } : record(props);
  const raw = list(given.rows);
  const named = given.columns
    ? list(given.columns).map(record)
    : [...new Set(raw.flatMap((row) => Object.keys(record(row))))].map((key): Record<string, unknown> => ({
        key,
      }));
  const keys = named.map(({ key }) => text(key) ?? '');
  const rows = raw.map((row) =>
    isRecord(row) ? keys.map((key) => (Object.hasOwn(row, key) ? row[key] : null)) : list(row),
  );
  const columns = keys.map((key, at): Column => {
    const unit = text(named[at]?.unit) ?? (isName(key) ? 'id' : undefined);
    const cells = rows.map((row) => row[at]).filter((cell) => cell != null);
    return {
      label: text(named[at]?.label) ?? labelOf(key),
      unit,
      numeric: unit !== 'id' && cells.length > 0 && cells.every((cell) => typeof cell === 'number'),
      whole: cells.every(Number.isInteger),
    };
  });
  return { title: text(given.title), columns, rows, total: Number(given.total) || rows.length };
}

export const rawText = (cell: unknown): string =>
  cell == null ? '' : typeof cell === 'string' ? cell : JSON.stringify(cell);

/** How each column's cells read. */
export function writersOf({ columns }: Sheet, t: Translate): ((cell: unknown) => string)[] {
  return columns.map(({ unit, whole }) => {
    const format = formatOf(t.locale, unit, whole);
    return (cell) =>
      typeof cell === 'number'
        ? format(cell)
        : typeof cell === 'boolean'
          ? t(cell ? 'data.yes' : 'data.no')
          : rawText(cell);
  });
}

/** Empty cells come last, whichever the direction. */
export function sorted(rows: unknown[][], at: number, direction: 1 | -1, locale: string): unknown[][] {
  const { compare } = new Intl.Collator(locale, { numeric: true });
  // Database drivers hand out decimals as text, and a collator would put 1.5 before 1.25.
  const keyed = rows.map((row) => {
    const words = rawText(row[at]);
    return { row, words, amount: words.trim() ? Number(words) : NaN };
  });
  keyed.sort((a, b) => {
    if (!a.words || !b.words) return Number(!a.words) - Number(!b.words);
    const [first, second] = [Number.isNaN(a.amount), Number.isNaN(b.amount)];
    return (
      direction *
      (first && second ? compare(a.words, b.words) : Number(first) - Number(second) || a.amount - b.amount)
    );
  });
  return keyed.map(({ row }) => row);
}
