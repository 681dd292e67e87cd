import type { Limits } from '../../core/config/limits.ts';
import { isFilled, textOf, type Cell, type Line } from './types.ts';

/** The message says what is wrong with the file and how to mend it, as the end of a sentence. */
export class TableError extends Error {
  override name = 'TableError';
}

export interface Table {
  /** Those that can be seen and have something in them. */
  sheets: Sheet[];
  /** A workbook's other sheets. One that is past a limit has the error that says which. */
  unread: { name: string; error?: TableError }[];
  /** Of a text file, where the bytes do not prove it. */
  encoding?: string;
}

/** How far down a header is looked for. */
export const headerLines = 50;

/** Takes out the differences that nobody can see. */
const tidy = (text: string): string =>
  text
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/\r\n?/g, '\n')
    .replace(/^[\u200b\u200e\u200f\u061c]+|[\u200b\u200e\u200f\u061c]$/g, '')
    .trim()
    .normalize();

function tidyCell(cell: Cell): Cell {
  if (typeof cell === 'object') return { ...cell, text: tidy(cell.text) };
  return typeof cell === 'string' ? tidy(cell) : cell;
}

/** The commonest of some numbers, the larger on a tie, and how often it comes. */
export function commonest(numbers: number[]): { value: number; times: number } {
  const counted = [...Map.groupBy(numbers, (number) => number)].map(([value, { length: times }]) => ({
    value,
    times,
  }));
  return counted.toSorted((a, b) => b.times - a.times || b.value - a.value)[0] ?? { value: 0, times: 0 };
}

export const widthOf = ({ cells }: Line): number => cells.filter(isFilled).length;

/** A number, an amount or a date, by its look. */
export const isFigure = (cell: Cell | undefined): boolean =>
  typeof cell === 'string'
    ? /^(?:[A-Z]{3} |[A-Z]{0,2}\p{Sc})?[^\p{L}\d]*\d\P{L}*(?:[A-Z]{3}|[원円])?$/u.test(cell.slice(0, 40))
    : cell !== undefined;

/** The lines of a CSV file or of one sheet that have something in them. */
export class Sheet {
  readonly lines: Line[] = [];
  readonly #limits: Limits;
  /** A workbook's sheet has a name, and a CSV file a separator. */
  readonly origin: { name?: string; hiddenColumns?: number[]; separator?: string };
  /** The first text in each hidden column, which is all that is kept of it. */
  readonly hiddenHeaders = new Map<number, string>();

  constructor(limits: Limits, origin: Sheet['origin']) {
    this.#limits = limits;
    this.origin = origin;
  }

  add(line: Line): void {
    const { batchColumns, batchRows } = this.#limits;
    if (line.cells.findLastIndex(isFilled) >= batchColumns)
      throw new TableError(
        `line ${line.n} has more than ${batchColumns} columns. Remove those that are not needed (limits.batchColumns).`,
      );
    // One more than the limit is enough to tell that a line is longer than its header.
    const cells = line.cells.slice(0, batchColumns + 1).map(tidyCell);
    for (const index of this.origin.hiddenColumns ?? []) {
      if (!isFilled(cells[index])) continue;
      if (!this.hiddenHeaders.has(index)) this.hiddenHeaders.set(index, textOf(cells[index]));
      cells[index] = '';
    }
    if (!cells.some(isFilled)) return;
    if (this.lines.push({ ...line, cells }) > batchRows + headerLines) throw this.#tooManyRows();
  }

  /** Called after the last line, when it is known how many stand above the header. */
  end(): void {
    if (this.lines.length - this.likelyHeader - 1 > this.#limits.batchRows) throw this.#tooManyRows();
  }

  #tooManyRows(): TableError {
    return new TableError(
      `it has more than ${this.#limits.batchRows} rows. Split it into several files (limits.batchRows).`,
    );
  }

  /** The index of the first line that is as wide as most, since titles above a table are narrower. */
  get likelyHeader(): number {
    const lines = this.lines.slice(0, headerLines);
    const usual = commonest(lines.map(widthOf)).value;
    const first = Math.max(
      0,
      lines.findIndex((line) => !line.hidden && widthOf(line) >= usual),
    );
    const figures = lines[first]?.cells.flatMap((cell, index) => (isFigure(cell) ? [index] : [])) ?? [];
    // Notes beside the rows make them wider than their header, which is then the line of words above their figures.
    for (let at = first - 1; figures.length > 0 && at >= 0; at--) {
      const line = lines[at] as Line;
      if (line.hidden || widthOf(line) < 2 || line.n + 1 !== lines[at + 1]?.n) break;
      if (!line.cells.some(isFigure))
        return figures.some((index) => isFilled(line.cells[index])) ? at : first;
    }
    return first;
  }
}
