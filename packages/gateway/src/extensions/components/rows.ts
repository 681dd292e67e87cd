// The data of a table or a chart.
import { z } from 'zod';
import { isRecord } from '../../core/util/json.ts';
import { InputError } from '../../core/tools/results.ts';
import { amount, markdownTable, paragraphs, plain } from './claims.ts';
import type { Lookup } from './component.ts';
import { cite, listed, path, valueAt } from './pointers.ts';

const mostColumns = 50;

export const title = z.string().max(200).optional();
export const unit = z
  .string()
  .max(20)
  .optional()
  .describe('A currency code such as "USD"; "%" where 12.5 means 12.5%; "id" for ids and years; or a word.');

const column = z.object({
  key: z.string().min(1).max(200).describe("The field's name in the rows."),
  label: z.string().max(200).optional(),
  unit,
});

export const rowsInput = z.object({
  title,
  from: z
    .object({
      cite,
      path: path.optional().describe('Where its list is, such as "sales.by_month".'),
      orderBy: z.string().optional(),
      descending: z.boolean().optional(),
      limit: z.int().min(1).optional(),
    })
    .optional()
    .describe("Takes the rows from a tool's result. Prefer this to typing them."),
  columns: z.array(column).min(1).max(mostColumns).optional().describe('By default, every field.'),
  rows: z
    .array(z.union([z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])), z.looseObject({})]))
    .optional()
    .describe('In place of "from": for each row, its values in the order of "columns".'),
});

type Input = z.infer<typeof rowsInput>;
type Row = Record<string, unknown>;

export interface Sheet {
  title?: string;
  columns: z.infer<typeof column>[];
  rows: unknown[][];
  /** How many rows there were before the list was cut to fit `limits.shownBytes`. */
  total: number;
}

function named(rows: unknown[], keys: string[] | undefined): Row[] {
  return rows.map((row, index) => {
    if (isRecord(row)) return row;
    if (!Array.isArray(row)) return { value: row };
    if (keys && row.length !== keys.length)
      throw new InputError(
        `Row ${index + 1} has ${row.length} values, and there are ${keys.length} columns.`,
      );
    return Object.fromEntries(row.map((cell, at) => [keys?.[at] ?? at, cell]));
  });
}

function rowsAt(result: unknown, where = ''): Row[] {
  const found = valueAt(result, where);
  // SQL drivers answer `{columns: ['a'], rows: [[1]]}`, and the path may name either that or its rows.
  const holder = Array.isArray(found) ? valueAt(result, where.replace(/(^|\.)rows$/, '')) : found;
  if (isRecord(holder) && Array.isArray(holder.rows) && Array.isArray(holder.columns)) {
    const keys = z.array(z.string()).safeParse(holder.columns).data;
    return named(holder.rows, keys);
  }
  if (Array.isArray(found)) return named(found, undefined);
  const lists = Object.entries(isRecord(found) ? found : {}).filter(([, item]) => Array.isArray(item));
  if (lists.length === 1) return named(lists[0]?.[1] as unknown[], undefined);
  throw new InputError(`from.path must name a list. The lists there: ${listed(lists.map(([key]) => key))}.`);
}

const cellOf = (row: Row, key: string): unknown => (Object.hasOwn(row, key) ? row[key] : null);

/** Database drivers hand out decimals as text. */
export const numberOf = (cell: unknown): unknown =>
  typeof cell === 'string' && /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(cell) ? Number(cell) : cell;

function ordered(rows: Row[], key: string, descending?: boolean): Row[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const filled = rows.filter((row) => cellOf(row, key) !== null);
  filled.sort((first, second) => {
    const [a, b] = [numberOf(first[key]), numberOf(second[key])];
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : compare(String(a), String(b));
    return descending ? -order : order;
  });
  return [...filled, ...rows.filter((row) => cellOf(row, key) === null)];
}

export async function sheetOf(
  { title: heading, from, columns: given, rows: typed }: Input,
  lookup: Lookup,
): Promise<Sheet> {
  if (!from === !typed) throw new InputError('Give either "from" or "rows".');
  const keys = given?.map(({ key }) => key);
  if (!keys && typed?.some(Array.isArray)) throw new InputError('"rows" needs "columns".');
  if (keys && new Set(keys).size < keys.length) throw new InputError('Two columns have the same key.');
  let rows = from ? rowsAt(await lookup(from.cite), from.path) : named(typed ?? [], keys);

  const fields = new Set<string>();
  for (const row of rows) for (const key of Object.keys(row)) fields.add(key);
  const missing = [...(keys ?? []), ...(from?.orderBy ? [from.orderBy] : [])].find((key) => !fields.has(key));
  if (rows.length > 0 && missing !== undefined)
    throw new InputError(`No row has the field "${missing}". The fields: ${listed([...fields])}.`);
  if (!keys && fields.size > mostColumns)
    throw new InputError(`The rows have ${fields.size} fields. Pick ${mostColumns} at most in "columns".`);

  if (from?.orderBy) rows = ordered(rows, from.orderBy, from.descending);
  rows = rows.slice(0, from?.limit);
  const columns: Sheet['columns'] = given ?? [...fields].map((key) => ({ key }));
  const cells = (row: Row): unknown[] =>
    columns.map(({ key, unit: of }) => (of && of !== 'id' ? numberOf(cellOf(row, key)) : cellOf(row, key)));
  return { title: heading, columns, rows: rows.map(cells), total: rows.length };
}

export function sheetClaims({ from }: Input, { title: heading, columns, rows }: Sheet): string {
  const head = columns.map(({ key, label }) => label ?? key);
  const written = (cell: unknown, at: number): string =>
    amount(cell && typeof cell === 'object' ? JSON.stringify(cell) : cell, columns[at]?.unit);
  return paragraphs(plain(heading), markdownTable(head, from ? [] : rows.map((row) => row.map(written))));
}
