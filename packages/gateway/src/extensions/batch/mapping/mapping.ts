// From a sheet and a request to one input for each row, or the cause why a row has none.
import { setImmediate as breathe } from 'node:timers/promises';
import { InputError } from '../../../core/tools/results.ts';
import type { ReadyTool } from '../../../core/tools/tool.ts';
import { propertiesOf, type Request } from '../request.ts';
import { convert, fieldOf, quoted, type Conventions, type Field } from './cells.ts';
import { currencyOf, readDate, readNumber } from './numbers.ts';
import { headerLines, isFilled, type Cell, type Line, type Sheet } from '../../../core/files/tables/sheet.ts';

export interface Candidate {
  line: number;
  input: Record<string, unknown>;
  problem?: string;
}

interface Column extends Field {
  name: string;
  header: string;
  index: number;
  required: boolean;
  /** The first currency sign in it. */
  currency?: string;
}

const folded = (cell: Cell): string =>
  String(cell).normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
const listed = (cells: Cell[]): string => cells.filter(isFilled).map(quoted).join(', ');
const totalWords =
  /^((grand|sub) ?)?totals?:?$|^(sum|summe|gesamt|합계|총계|소계|合計|小計|合计|المجموع|الإجمالي):?$/i;

/** The one sheet that has a line with all these headers, and the index of that line. */
function locate(sheets: Sheet[], { sheet: name, file }: Request, headers: string[]): [Sheet, number] {
  const names = (some: Sheet[]): string => listed(some.map(({ origin }) => origin.name ?? ''));
  const named = sheets.filter(({ origin }) => !name || !origin.name || folded(origin.name) === folded(name));
  if (named.length === 0)
    throw new InputError(`sheet: there is no ${quoted(name ?? '')}. Use one of: ${names(sheets)}.`);
  const lacks = ({ cells }: Line): string[] => {
    const present = new Set(cells.map(folded));
    return headers.filter((header) => !present.has(folded(header)));
  };
  const found = named.flatMap((sheet): [Sheet, number][] => {
    const fits = sheet.lines.slice(0, headerLines).map((line) => lacks(line).length === 0);
    const at = fits[sheet.likelyHeader] ? sheet.likelyHeader : fits.indexOf(true);
    return at === -1 ? [] : [[sheet, at]];
  });
  if (found.length > 1)
    throw new InputError(`sheet: ${names(found.map(([sheet]) => sheet))} all have these columns. Name one.`);
  if (found[0]) return found[0];
  const nearest = named
    .map(({ lines, likelyHeader }) => lines[likelyHeader] as Line)
    .reduce((best, line) => (lacks(line).length < lacks(best).length ? line : best));
  throw new InputError(
    `columns: ${quoted(file)} has no column ${listed(lacks(nearest))}. Its columns are: ${listed(nearest.cells)}.`,
  );
}

/** Settles "1,234" and "01/02/2025" by the cells that can be read in only one way, if those agree. */
async function conventionsOf(
  sheet: Sheet,
  lines: Line[],
  columns: Column[],
  request: Request,
): Promise<Conventions> {
  const seen = { number: new Set<string>(), date: new Set<string>() };
  const telling = columns.filter(({ kind }) => kind in seen);
  let commas = false;
  for (const [count, { cells }] of lines.entries()) {
    if (count % 500 === 0) await breathe();
    for (const column of telling) {
      const cell = cells[column.index];
      if (typeof cell !== 'string') continue;
      const isNumber = column.kind === 'number';
      const possible = Object.entries(isNumber ? readNumber(cell) : readDate(cell)).filter(
        ([, value]) => value !== undefined,
      );
      if (possible.length === 1) seen[isNumber ? 'number' : 'date'].add(possible[0]?.[0] as string);
      if (!isNumber || possible.length === 0) continue;
      commas ||= cell.includes(',');
      column.currency ??= currencyOf(cell);
    }
  }
  // Where commas are the decimal mark, spreadsheets separate cells with something else.
  if (sheet.origin.separator === ',' && !commas) seen.number.add('.');
  const [decimal, dates] = [seen.number, seen.date].map((set) => (set.size === 1 ? [...set][0] : undefined));
  return { decimal: request.decimal ?? decimal, dates: request.dates ?? dates } as Conventions;
}

function constantsOf(request: Request, field: (name: string) => Field): Record<string, unknown> {
  const given = Object.entries(request.constants ?? {}).map(([name, value]): [string, unknown] => {
    if (request.columns[name] !== undefined)
      throw new InputError(`constants.${name}: it has a column too. Give it one or the other.`);
    const converted = convert(typeof value === 'number' ? value : String(value), field(name), {
      decimal: '.',
    });
    if ('problem' in converted) throw new InputError(`constants.${name}: ${converted.problem}.`);
    return [name, converted.value];
  });
  return Object.fromEntries(given);
}

/** What makes a whole line no row of the table. */
function flawOf({ cells }: Line, header: Line, isCsv: boolean, isLast: boolean): string | undefined {
  const named = header.cells.findLastIndex(isFilled);
  if (isCsv && cells.length > header.cells.length && cells.findLastIndex(isFilled) > named)
    return 'It has more cells than the header. Put quotes around a value that holds the separator';
  if (header.cells.every((cell, index) => cell === (cells[index] ?? ''))) return 'It repeats the header';
  const first = String(cells.find(isFilled));
  if (totalWords.test(first) && (isLast || /^(sub|소|小)/i.test(first)))
    return 'It looks like a row of totals';
  return undefined;
}

export interface Mapped {
  sheet?: string;
  fields: string[];
  lines: Line[];
  read(line: Line): Candidate;
}

/** Throws an `InputError` if the request does not fit the file or the tool. */
export async function mapRows(sheets: Sheet[], request: Request, tool: ReadyTool): Promise<Mapped> {
  const { json } = tool.schema;
  const properties = propertiesOf(tool);
  const required = (json.required ?? []) as string[];
  const field = (name: string): Field => fieldOf(properties[name], json);
  const constants = constantsOf(request, field);
  const wanted = Object.entries(request.columns).filter(
    (entry): entry is [string, string] => !!entry[1]?.trim(),
  );
  const fields = Object.keys(properties).filter(
    (name) => Object.hasOwn(constants, name) || wanted.some(([other]) => other === name),
  );
  const missing = required.filter((name) => !fields.includes(name));
  if (missing.length > 0)
    throw new InputError(`columns: the tool needs ${listed(missing)}. Give each a column or a constant.`);
  if (wanted.length === 0) throw new InputError('columns: name the column of at least one field.');

  const [sheet, at] = locate(
    sheets,
    request,
    wanted.map(([, header]) => header),
  );
  const [header, ...lines] = sheet.lines.slice(at) as [Line, ...Line[]];
  const columns = wanted.map(([name, title]): Column => {
    const alike = [...header.cells.keys()].filter(
      (index) => folded(header.cells[index] ?? '') === folded(title),
    );
    const [index, twin] = alike.length > 1 ? alike.filter((each) => header.cells[each] === title) : alike;
    if (index === undefined || twin !== undefined)
      throw new InputError(
        `columns.${name}: several columns are headed ${quoted(title)}. Ask the user to rename one.`,
      );
    return { ...field(name), name, header: title, index, required: required.includes(name) };
  });
  const conventions = await conventionsOf(sheet, lines, columns, request);

  function read(line: Line): Candidate {
    const input = { ...constants };
    const problems: string[] = [];
    for (const column of columns) {
      const { name, header: title, kind } = column;
      const cell = line.cells[column.index];
      if (!isFilled(cell)) {
        if (column.required && column.nullable) input[name] = null;
        else if (column.required) problems.push(`${title} is empty`);
        continue;
      }
      const converted = convert(cell, column, conventions);
      input[name] = 'value' in converted ? converted.value : cell;
      if ('problem' in converted) problems.push(`${title}: ${converted.problem}`);
      else if (kind === 'number' && (currencyOf(String(cell)) ?? column.currency) !== column.currency)
        problems.push(`${title}: ${quoted(cell)} is not in ${column.currency}, as those above it are`);
    }
    const problem =
      flawOf(line, header, !!sheet.origin.separator, line === lines.at(-1)) ?? problems.join('; ');
    return { line: line.n, input, problem: problem ? `${problem}.` : undefined };
  }
  return { sheet: sheet.origin.name, fields, lines, read };
}
