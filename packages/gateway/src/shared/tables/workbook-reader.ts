// A program of its own: `workbook-reader MOST_LINES MOST_COLUMNS` reads an xlsx file from stdin, and prints a line of
// JSON for each `Printed`. It fails if the file is no workbook.
//
// The parts are read here because readers of xlsx give values alone, and a row must run with what the sheet shows:
// that takes each cell's format, and which rows, columns and sheets are hidden.
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { strFromU8, unzipSync } from 'fflate';
import { getFormatFromId } from 'numfmt';
import { showerOf, type Show } from './formats.ts';
import type { Printed } from './types.ts';
import { readWorksheet, textRuns, type Workbook } from './worksheet.ts';
import { elements, isTrue, walk } from './xml.ts';

const zip = await buffer(process.stdin);

function part(path: string): string {
  const [bytes] = Object.values(
    unzipSync(zip, { filter: ({ name }) => name.toLowerCase() === path.toLowerCase() }),
  );
  if (!bytes) throw new Error(`The workbook has no ${path}.`);
  return strFromU8(bytes);
}

/** The parts that a part refers to. `kind` is the last word of the relationship's type. */
function relatedTo(path: string): { id?: string; kind: string; path: string }[] {
  const { dir, base } = posix.parse(path);
  return elements(part(posix.join(dir, '_rels', `${base}.rels`)), 'Relationship').map(
    ({ Id: id, Type = '', Target = '' }) => ({
      id,
      kind: posix.basename(Type),
      path: posix.resolve('/', dir, Target).slice(1),
    }),
  );
}

function stringsOf(xml: string): string[] {
  const strings: string[] = [];
  const runs = textRuns();
  walk(xml, {
    open: runs.open,
    close: (name, text) => (name === 'si' ? strings.push(runs.take()) : runs.close(name, text)),
  });
  return strings;
}

function stylesOf(xml: string, is1904: boolean): Show[] {
  const custom = new Map(elements(xml, 'numFmt', 'numFmts').map((each) => [each.numFmtId, each.formatCode]));
  const showers = new Map<string, Show>();
  return elements(xml, 'xf', 'cellXfs').map(({ numFmtId: id = '0' }) => {
    const show = showers.get(id) ?? showerOf(custom.get(id) || getFormatFromId(Number(id)), is1904);
    showers.set(id, show);
    return show;
  });
}

function* read(mostLines: number, mostColumns: number): Generator<Printed> {
  const main = relatedTo('').find(({ kind }) => kind === 'officeDocument')?.path ?? '';
  const [xml, related] = [part(main), relatedTo(main)];
  const ofKind = (wanted: string): string[] =>
    related.filter(({ kind }) => kind === wanted).map(({ path }) => part(path));
  const is1904 = elements(xml, 'workbookPr').some(({ date1904 }) => isTrue(date1904));
  const book: Workbook = {
    strings: ofKind('sharedStrings').flatMap(stringsOf),
    styles: ofKind('styles').flatMap((styles) => stylesOf(styles, is1904)),
    is1904,
    mostLines,
    mostColumns,
  };
  for (const { name = '', state = 'visible', id } of elements(xml, 'sheet', 'sheets')) {
    const sheet = related.find((each) => each.id === id && each.kind === 'worksheet');
    if (state !== 'visible') yield { name, hidden: true };
    else if (sheet) {
      const { lines, hiddenColumns } = readWorksheet(part(sheet.path), book);
      yield { name, hiddenColumns };
      yield* lines;
    }
  }
}

/** A write for each line would cost more than reading it. */
function* inChunks(items: Iterable<Printed>): Generator<string> {
  let chunk = '';
  for (const item of items) {
    if ((chunk += `${JSON.stringify(item)}\n`).length < 32_000) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

await pipeline(inChunks(read(Number(process.argv[2]), Number(process.argv[3]))), process.stdout);
