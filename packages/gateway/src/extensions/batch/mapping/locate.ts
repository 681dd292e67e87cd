// Finds the sheet, the header and the columns that a request names.
import type { BatchRequest } from '@agent-run/protocol';
import { headerLines, type Sheet, type Table } from '../../../shared/tables/sheet.ts';
import { isFilled, textOf, type Cell, type Line } from '../../../shared/tables/types.ts';
import { InputError } from '../../../core/tools/results.ts';
import { quoted } from './causes.ts';
import { folded, otherHeaders } from './layout.ts';

export const listed = (cells: Cell[]): string => cells.filter(isFilled).map(textOf).map(quoted).join(', ');
const namesOf = (sheets: Sheet[]): string => listed(sheets.map(({ origin }) => origin.name ?? ''));

/** The columns that a header or a position such as `#2` could mean. */
export function columnsNamed({ cells }: Line, title: string): number[] {
  const wanted = folded(title);
  const alike = [...cells.keys()].filter((index) => folded(cells[index]) === wanted);
  if (alike.length === 0) return /^#[1-9]\d{0,3}$/.test(title) ? [Number(title.slice(1)) - 1] : [];
  const exact = alike.filter((index) => textOf(cells[index]) === title);
  return exact.length > 0 ? exact : alike;
}

function sheetsNamed({ sheets, unread }: Table, name: string | undefined): Sheet[] {
  const named = sheets.filter(({ origin }) => !name || !origin.name || folded(origin.name) === folded(name));
  if (named.length > 0 || !name) return named;
  const other = unread.find((each) => folded(each.name) === folded(name));
  const cause = other
    ? `${quoted(name)} is not read, since ${other.error?.message ?? 'it is hidden.'}`
    : `there is no ${quoted(name)}.`;
  throw new InputError(`sheet: ${cause} Use one of: ${namesOf(sheets)}.`);
}

/** The indexes of the lines that head the sheet's tables. */
export function tablesOf({ lines, likelyHeader: first }: Sheet): number[] {
  return [first, ...otherHeaders(lines.slice(first)).map((at) => first + at)];
}

/** The one sheet that has a line with all these headers, and the index of that line. If `lenient`, else the nearest. */
export function locate(
  table: Table,
  { sheet: name, file, headerLine }: BatchRequest,
  titles: string[],
  lenient: boolean,
): { sheet: Sheet; at: number } {
  const nearest = sheetsNamed(table, name).flatMap((sheet) => {
    const { lines } = sheet;
    const top = [...lines.slice(0, headerLines).keys()].filter((at) => !lines[at]?.hidden);
    const tried = headerLine ? [lines.findIndex(({ n }) => n === headerLine)] : [...tablesOf(sheet), ...top];
    const places = tried
      .filter((at) => at !== -1)
      .map((at) => ({
        sheet,
        at,
        lacks: titles.filter((title) => columnsNamed(lines[at] as Line, title).length === 0),
      }));
    return places.toSorted((a, b) => a.lacks.length - b.lacks.length).slice(0, 1);
  });
  const [best] = nearest.toSorted((a, b) => a.lacks.length - b.lacks.length);
  if (!best) throw new InputError(`headerLine: line ${headerLine} is empty. Leave it out.`);
  const fitting = nearest.filter(({ lacks }) => lacks.length === 0).map(({ sheet }) => sheet);
  if (fitting.length > 1)
    throw new InputError(`sheet: ${namesOf(fitting)} all have these columns. Name one.`);
  if (fitting.length > 0 || lenient) return best;
  const { cells } = best.sheet.lines[best.at] as Line;
  throw new InputError(
    `columns: ${quoted(file)} has no column ${listed(best.lacks)}. Its columns are: ${listed(cells)}.`,
  );
}
