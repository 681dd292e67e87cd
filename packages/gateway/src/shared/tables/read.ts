import type { Limits } from '../../core/config/limits.ts';
import { shortened, shrink } from '../../core/util/json.ts';
import { TableError, type Sheet, type Table } from './sheet.ts';
import { xlsxType } from '../../core/files/types.ts';
import { textOf, type Line } from './types.ts';

const firstRows = 20;
const cellChars = 200;
/** For all of a file's sheets together. */
const outlineRoom = 12_000;

async function readText(bytes: Uint8Array, limits: Limits, chosen?: string): Promise<Table> {
  const [{ decodeText, isGuess }, { readCsv }] = await Promise.all([
    import('../text.ts'),
    import('./csv.ts'),
  ]);
  const decoded = decodeText(bytes, chosen);
  if (decoded.text.includes('\0'))
    throw new TableError('it is not text, since it holds a NUL byte. Save it again as xlsx or CSV.');
  const encoding = chosen || isGuess(decoded) ? decoded.encoding : undefined;
  return { sheets: [await readCsv(decoded.text, limits)], unread: [], encoding };
}

/** Throws a `TableError` if no sheet can be read. */
export async function readTable(
  type: string,
  bytes: Uint8Array,
  limits: Limits,
  encoding?: string,
): Promise<Table> {
  const table =
    type === xlsxType
      ? await (await import('./xlsx.ts')).readXlsx(bytes, limits)
      : await readText(bytes, limits, encoding);
  const sheets = table.sheets.filter(({ lines }) => lines.length > 0);
  if (sheets.length > 0) return { ...table, sheets };
  throw (
    table.unread.find(({ error }) => error)?.error ??
    new TableError(table.unread.length > 0 ? 'only its hidden sheets have rows. Unhide one.' : 'it is empty.')
  );
}

const shown = ({ cells }: Line): unknown[] =>
  cells.map((cell) => {
    const text = textOf(cell);
    if (typeof cell === 'number') return Number(text);
    return shortened(text, cellChars);
  });

function outlineOfSheet({ origin, lines, likelyHeader: at, hiddenHeaders }: Sheet): object {
  const rows = lines.slice(at + 1).filter(({ hidden }) => !hidden);
  const above = lines.slice(0, at).filter(({ hidden }) => !hidden);
  return {
    sheet: origin.name,
    rows: rows.length,
    hiddenRows: lines.length - at - 1 - rows.length || undefined,
    hiddenColumns: hiddenHeaders.size || undefined,
    linesAbove: above.length > 0 ? above.map(shown) : undefined,
    header: shown(lines[at] as Line),
    firstRows: rows.slice(0, firstRows).map(shown),
  };
}

/** What the model is shown of a table. */
export function outlineOf({ sheets, unread, encoding }: Table): unknown[] {
  const outlines = [
    ...sheets.map((sheet) => ({ guessedEncoding: encoding, ...outlineOfSheet(sheet) })),
    ...unread.map(({ name, error }) => ({
      sheet: name,
      notRead: error?.message ?? 'it is hidden.',
      header: [],
    })),
  ];
  return outlines.map((outline) => shrink(JSON.parse(JSON.stringify(outline)), outlineRoom / sheets.length));
}
