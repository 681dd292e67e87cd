// What the approval says of the file itself.
import { encodings, type BatchSource } from '@agent-run/protocol';
import type { Sheet, Table } from '../../../shared/tables/sheet.ts';
import { isFilled, textOf, type Line } from '../../../shared/tables/types.ts';
import { head } from '../../../core/util/json.ts';
import { cellChars } from './causes.ts';
import { otherHeaders } from './layout.ts';
import { tablesOf } from './locate.ts';

const sampleCells = 4;
const mostTables = 20;

/** The first cells that another encoding would change. */
function sampleOf({ lines }: Sheet): string[] {
  const sample = new Set<string>();
  for (const { cells } of lines) {
    for (const text of cells.map(textOf)) {
      const at = text.search(/\P{ASCII}/u);
      if (at !== -1) sample.add(head(text.slice(at > cellChars / 2 ? at - 10 : 0), cellChars));
      if (sample.size === sampleCells) return [...sample];
    }
  }
  return [...sample];
}

export function describeFile(
  { sheets, unread, encoding }: Table,
  sheet: Sheet,
  at: number,
): Omit<BatchSource, 'fields' | 'choices'> {
  const { lines, hiddenHeaders } = sheet;
  const header = lines[at] as Line;
  const known = tablesOf(sheet);
  const tables = known.includes(at) ? known : [at, ...otherHeaders(lines.slice(at)).map((each) => at + each)];
  const width = lines.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(isFilled) + 1), 0);
  const headers = Array.from({ length: width }, (_, index) =>
    lines.some(({ n, cells }) => n >= header.n && isFilled(cells[index]))
      ? head(textOf(header.cells[index]), cellChars)
      : null,
  );
  const name = Object.keys(encodings).find((each) => each.toLowerCase() === encoding?.toLowerCase());
  return {
    sheets: sheets.flatMap(({ origin }) => origin.name ?? []),
    unread: unread.map((each) => ({ name: each.name, cause: each.error ? 'too_large' : 'hidden' })),
    headerLine: header.n,
    tables: tables.slice(0, mostTables).map((each) => (lines[each] as Line).n),
    linesAbove: at,
    headers,
    hiddenColumns: [...hiddenHeaders.values()].map((text) => head(text, cellChars)),
    encoding: encoding === undefined ? undefined : { name: name ?? encoding, sample: sampleOf(sheet) },
  };
}
