// The XML of one sheet, as lines of what it shows.
import { dateToSerial } from 'numfmt';
import { daysTo1904, type Show } from './formats.ts';
import { isFilled, textOf, type Cell, type Line } from './types.ts';
import { isTrue, walk, type Attributes, type Visitor } from './xml.ts';

export interface Workbook {
  strings: string[];
  /** By the index of a cell's style. */
  styles: Show[];
  is1904: boolean;
  /** Reading goes just past these, to show that they are passed. */
  mostLines: number;
  mostColumns: number;
}

/** "AB12" gives [27, 12]. */
function addressOf(reference: string): [column: number, row: number] {
  const [, letters = '', row] = /^\$?([A-Z]{1,3})\$?(\d*)/i.exec(reference) ?? [];
  const column = letters.split('').reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
  return [column - 1, Number(row)];
}

/** Gathers a text from its runs, without the reading aids that Japanese Excel adds. */
export function textRuns(): Required<Visitor> & { take: () => string } {
  let [text, phonetic] = ['', false];
  return {
    open: (name) => void (phonetic ||= name === 'rPh'),
    close(name, part) {
      if (name === 'rPh') phonetic = false;
      if (name === 't' && !phonetic) text += part;
    },
    take() {
      const whole = text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
        String.fromCharCode(parseInt(code, 16)),
      );
      text = '';
      return whole;
    },
  };
}

interface RawCell {
  attributes: Attributes;
  value?: string;
  formula?: string;
}

function cellOf({ attributes: { t: type, s: style }, value, formula }: RawCell, book: Workbook): Cell {
  const show = book.styles[Number(style ?? 0)] ?? ((same) => same);
  // A program that writes formulas leaves their results to the next spreadsheet that opens the file.
  if (formula !== undefined && (value === undefined || (!value && type !== 'str')))
    return { text: `=${formula}`, flaw: 'not_calculated' };
  if (!value) return '';
  if (type === 's') return show(book.strings[Number(value)] ?? '');
  if (type === 'str' || type === 'inlineStr') return show(value);
  if (type === 'b') return String(isTrue(value));
  if (type === 'e') return { text: value, flaw: 'formula_error' };
  if (type !== 'd') return Number.isFinite(Number(value)) ? show(Number(value)) : value;
  const serial = /^\d{4}-/.test(value) && dateToSerial(value.split(/\D/, 6).map(Number));
  const shown = serial && show(serial - (book.is1904 ? daysTo1904 : 0));
  return typeof shown === 'object' && shown ? shown : value;
}

function sumsOwnColumn(formula: string, column: number): boolean {
  const [, from, to] = /^(?:SUM\(|SUBTOTAL\(\d+,)([$\w]+):([$\w]+)\)$/i.exec(formula) ?? [];
  if (from && to) return addressOf(from)[0] === column && addressOf(to)[0] === column;
  // The totals row of a formatted table.
  return /^SUBTOTAL\(\d+,\s*\w*\[/i.test(formula);
}

/** A text that spans rows is about each of them. An amount may be theirs together, so only the first row gets it. */
function fillMerged(lines: Line[], ranges: string[]): void {
  const indexOf = new Map(lines.map(({ n }, index) => [n, index]));
  for (const range of ranges) {
    const [first = '', last = ''] = range.split(':');
    const [[column, top], [, bottom]] = [addressOf(first), addressOf(last)];
    const start = indexOf.get(top) ?? -1;
    const cell = lines[start]?.cells[column];
    if (!isFilled(cell)) continue;
    const isAmount = typeof cell === 'number' || (typeof cell === 'object' && cell.value !== undefined);
    for (let at = start + 1, line; (line = lines[at]) && line.n <= bottom; at++)
      line.cells[column] = isAmount ? { text: textOf(cell), flaw: 'merged' } : cell;
  }
}

export function readWorksheet(xml: string, book: Workbook): { lines: Line[]; hiddenColumns: number[] } {
  const lines: Line[] = [];
  const hiddenColumns = new Set<number>();
  const merged: string[] = [];
  const runs = textRuns();
  let line: Line = { n: 0, cells: [] };
  let raw: RawCell = { attributes: {} };
  let column = -1;

  function open(name: string, attributes: Attributes): void {
    const { r, hidden, ht, width, min, max, ref } = attributes;
    if (name === 'c') {
      raw = { attributes };
      column = r ? addressOf(r)[0] : column + 1;
    } else if (name === 'row') {
      line = { n: Math.max(Number(r) || 0, line.n + 1), cells: [] };
      if (isTrue(hidden) || Number(ht) === 0) line.hidden = true;
      column = -1;
    } else if (name === 'col' && (isTrue(hidden) || Number(width) === 0)) {
      for (let at = Math.max(1, Number(min)); at <= Math.min(Number(max), book.mostColumns); at++)
        hiddenColumns.add(at - 1);
    } else if (name === 'mergeCell' && ref) merged.push(ref);
    else runs.open(name, attributes);
  }
  function close(name: string, text: string): void {
    if (name === 'v') raw.value = text;
    else if (name === 'f') raw.formula = text;
    else if (name === 'is') raw.value = runs.take();
    else if (name === 'c' && lines.length <= book.mostLines) {
      const cell = cellOf(raw, book);
      if (isFilled(cell)) line.cells[Math.min(column, book.mostColumns)] = cell;
      if (raw.formula && sumsOwnColumn(raw.formula, column)) line.sums = true;
    } else if (name === 'row' && line.cells.length > 0) lines.push(line);
    else runs.close(name, text);
  }
  walk(xml, { open, close });
  fillMerged(lines, merged);
  for (const each of lines) each.cells = Array.from(each.cells, (cell) => cell ?? '');
  return { lines, hiddenColumns: [...hiddenColumns] };
}
