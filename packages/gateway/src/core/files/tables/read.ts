import type { Limits } from '../../config/limits.ts';
import { utf8, xlsxType, type Outline } from '../files.ts';
import { head, shrink } from '../../util/json.ts';
import { readCsv } from './csv.ts';
import { TableError, tooManyRows, type Line, type Sheet } from './sheet.ts';

const firstRows = 20;
const cellChars = 200;
/** For all of a file's sheets together. */
const outlineRoom = 12_000;

/** The sheets that have something in them. Throws a `TableError`, or what `utf8` does. */
export async function readTable(type: string, bytes: Uint8Array, limits: Limits): Promise<Sheet[]> {
  const all =
    type === xlsxType
      ? await (await import('./xlsx.ts')).readXlsx(bytes, limits)
      : [await readCsv(utf8(bytes), limits)];
  const sheets = all.filter(({ lines }) => lines.length > 0);
  if (sheets.length === 0) throw new TableError('it is empty.');
  if (sheets.some(({ lines, likelyHeader }) => lines.length - likelyHeader - 1 > limits.batchRows))
    throw tooManyRows(limits);
  return sheets;
}

const shown = ({ cells }: Line): unknown[] =>
  cells.map((cell) =>
    typeof cell === 'string' && cell.length > cellChars ? `${head(cell, cellChars)}…` : cell,
  );

/** What the model is shown of a table. */
export function outlineOf(sheets: Sheet[]): Outline['sheets'] {
  return sheets.map(({ origin, lines, likelyHeader: at }) => {
    const outline = {
      sheet: origin.name,
      rows: lines.length - at - 1,
      linesAbove: at > 0 ? lines.slice(0, at).map(shown) : undefined,
      header: shown(lines[at] as Line),
      firstRows: lines.slice(at + 1, at + 1 + firstRows).map(shown),
    };
    return shrink(JSON.parse(JSON.stringify(outline)), outlineRoom / sheets.length);
  });
}
