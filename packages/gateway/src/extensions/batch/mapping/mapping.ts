// From a table and a request to one input for each row, or the cause why a row has none.
import type { BatchChoice, BatchRequest, BatchRow, BatchSource, RowCause } from '@agent-run/protocol';
import type { Table } from '../../../shared/tables/sheet.ts';
import { isFilled, textOf, type Cell, type Line } from '../../../shared/tables/types.ts';
import { InputError } from '../../../core/tools/results.ts';
import type { ReadyTool } from '../../../core/tools/tool.ts';
import { head } from '../../../core/util/json.ts';
import { propertiesOf } from '../request.ts';
import { cellChars, problemOf, quoted } from './causes.ts';
import { amountOf, convert, type Conventions, type Converted } from './cells.ts';
import { survey } from './conventions.ts';
import { brokenRule, fieldOf, type Field } from './fields.ts';
import { strayLines } from './layout.ts';
import { columnsNamed, listed, locate } from './locate.ts';
import { describeFile } from './source.ts';

export type Candidate = Pick<BatchRow, 'line' | 'input' | 'problem' | 'exact'>;

export interface Mapped {
  sheet?: string;
  /** Those that the rows fill. */
  fields: string[];
  lines: Line[];
  /** Its `choices` are whole once every line has been read. */
  source: BatchSource;
  read(line: Line): Candidate;
  /** Why the tool's schema has refused this line's input, where a plain rule is the cause. */
  explain(line: Line, input: Candidate['input']): RowCause[];
}

interface Column extends Field {
  name: string;
  header: string;
  /** -1 if the sheet has none for it. */
  index: number;
  required: boolean;
}

const shortText = (cell: Cell | undefined): string => head(textOf(cell), cellChars);

function constantsOf(request: BatchRequest, field: (name: string) => Field): Record<string, unknown> {
  const given = Object.entries(request.constants ?? {}).map(([name, value]): [string, unknown] => {
    if (request.columns[name] !== undefined)
      throw new InputError(`constants.${name}: it has a column too. Give it one or the other.`);
    const cell = typeof value === 'number' ? value : String(value);
    const converted = convert(cell, field(name), { decimal: '.' });
    if ('value' in converted) return [name, converted.value];
    const cause = { ...converted.cause, column: `constants.${name}`, cell: textOf(cell) };
    throw new InputError(problemOf([cause]).message);
  });
  return Object.fromEntries(given);
}

/** A file may have no header, and its first row must not vanish as one. A year does head a column. */
function isValue(cell: Cell | undefined, field: Field): boolean {
  if (!isFilled(cell) || !['number', 'date'].includes(field.kind)) return false;
  const converted = convert(cell, field, {});
  return ('value' in converted || !!converted.choice) && !/^(19|20)\d\d$/.test(textOf(cell));
}

/** A tool takes a bare number, so a column of several currencies runs only once one of them is picked. */
function inOneCurrency(
  converted: Converted,
  cell: Cell,
  currencies: Map<string, string>,
  chosen: string | undefined,
): Converted {
  const values = [...new Set(currencies.values())];
  if (values.length < 2 || 'cause' in converted) return converted;
  const choice = { name: 'currency' as const, options: values.map((value) => ({ value, gives: value })) };
  if (!chosen || !values.includes(chosen)) return { cause: { code: 'which_currency', values }, choice };
  const { currency = chosen } = amountOf(cell);
  return (currencies.get(currency) ?? currency) === chosen
    ? { ...converted, choice: converted.choice ?? choice }
    : { cause: { code: 'other_currency', values: [chosen] }, choice };
}

/**
 * Throws an `InputError` if the request does not fit the file or the tool. If `lenient`, a field may lack its column:
 * a person who has picked another sheet is to pick its columns next.
 */
export async function mapRows(
  table: Table,
  request: BatchRequest,
  tool: ReadyTool,
  lenient = false,
): Promise<Mapped> {
  const { json } = tool.schema;
  const properties = propertiesOf(tool);
  const required = (json.required ?? []) as string[];
  const field = (name: string): Field => fieldOf(properties[name], json);
  const constants = constantsOf(request, field);
  const titleOf = (name: string): string | undefined => request.columns[name]?.trim() || undefined;
  const isConstant = (name: string): boolean => Object.hasOwn(constants, name);
  const missing = required.filter((name) => !titleOf(name) && !isConstant(name));
  const fields = Object.keys(properties).filter(
    (name) => titleOf(name) || isConstant(name) || missing.includes(name),
  );
  const titles = fields.flatMap((name) => titleOf(name) ?? []);
  if (missing.length > 0 && !lenient)
    throw new InputError(`columns: the tool needs ${listed(missing)}. Give each a column or a constant.`);
  if (titles.length === 0 && !lenient)
    throw new InputError('columns: name the column of at least one field.');

  const { sheet, at } = locate(table, request, titles, lenient);
  const headed = sheet.lines.slice(at);
  const [header, ...below] = headed as [Line, ...Line[]];
  const columns = fields
    .filter((name) => !isConstant(name))
    .map((name): Column => {
      const title = titleOf(name);
      const found = title ? columnsNamed(header, title) : [];
      if (found.length > 1 && !lenient)
        throw new InputError(
          `columns.${name}: several columns are headed ${quoted(title ?? '')}. Ask the user which, and give its position: ${found.map((index) => `#${index + 1}`).join(' or ')}.`,
        );
      const index = found.length === 1 ? (found[0] as number) : -1;
      const shown = shortText(header.cells[index]) || name;
      return { ...field(name), name, header: shown, index, required: required.includes(name) };
    });
  const stray = strayLines(headed, !!sheet.origin.separator);
  if (columns.some((column) => isValue(header.cells[column.index], column))) stray.set(header, 'header');
  const lines = stray.has(header) ? headed : below;
  const rows = lines.filter((line) => !stray.has(line));
  const { conventions: settled, currencies } = await survey(sheet, rows, columns, request);
  const conventions: Conventions = {
    ...settled,
    decimal: request.decimal ?? settled.decimal,
    dates: request.dates ?? settled.dates,
    percent: request.percent,
  };
  const choices: BatchChoice[] = [];

  function valueOf(column: Column, cell: Cell): Converted {
    const inColumn = (column.kind === 'number' && currencies.get(column.index)) || new Map<string, string>();
    const converted = inOneCurrency(convert(cell, column, conventions), cell, inColumn, request.currency);
    const { choice } = converted;
    // What the file settles is no question. What the request settles stays in view, since the model may have guessed.
    const isOpen = choice && ('cause' in converted || request[choice.name]);
    if (isOpen && !choices.some(({ name }) => name === choice.name))
      choices.push({ ...choice, column: column.header, cell: shortText(cell), chosen: request[choice.name] });
    return converted;
  }

  function read(line: Line): Candidate {
    const row: Candidate = { line: line.n, input: { ...constants } };
    const code = stray.get(line);
    const causes: RowCause[] = code ? [{ code }] : [];
    for (const column of columns) {
      const { name, header: title, index } = column;
      const cell = line.cells[index];
      if (isFilled(cell)) row.input[name] = textOf(cell);
      if (code) continue;
      if (index === -1) causes.push({ code: 'no_column', column: title });
      else if (isFilled(cell)) {
        const converted = valueOf(column, cell);
        if ('cause' in converted) causes.push({ ...converted.cause, column: title, cell: shortText(cell) });
        else {
          row.input[name] = converted.value;
          if (converted.exact !== undefined) row.exact = { ...row.exact, [name]: converted.exact };
        }
      } else if (column.required && column.nullable) row.input[name] = null;
      else if (column.required) causes.push({ code: 'empty', column: title });
    }
    // Its cells are all in other columns, as a note's beside the table are.
    if (causes.length === 0 && !columns.some(({ index }) => isFilled(line.cells[index])))
      causes.push({ code: 'empty', column: columns[0]?.header ?? fields[0] });
    return causes.length > 0 ? { ...row, problem: problemOf(causes) } : row;
  }

  const explain: Mapped['explain'] = ({ cells }, input) =>
    columns.flatMap((column) => {
      const cause = brokenRule(column, input[column.name]);
      return cause ? [{ ...cause, column: column.header, cell: shortText(cells[column.index]) }] : [];
    });

  const described = Object.keys(properties).map((name) => {
    const { index = -1, kind } = columns.find((column) => column.name === name) ?? {};
    const all = [...new Set(kind === 'number' ? currencies.get(index)?.values() : [])];
    return {
      name,
      required: required.includes(name),
      index: index === -1 ? undefined : index,
      constant: isConstant(name) ? constants[name] : undefined,
      currency: all.find((each) => all.length === 1 || each === request.currency),
    };
  });
  const source = { ...describeFile(table, sheet, at), fields: described, choices };
  return { sheet: sheet.origin.name, fields, lines, source, read, explain };
}
