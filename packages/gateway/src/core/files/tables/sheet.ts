import type { Limits } from '../../config/limits.ts';

/** Only a workbook has numbers. Text is never guessed to be one, so that `007` stays as it is. */
export type Cell = string | number;

export interface Line {
  /** As a spreadsheet numbers it. */
  n: number;
  cells: Cell[];
}

/** The message says what is wrong with the file and how to mend it, as the end of a sentence. */
export class TableError extends Error {
  override name = 'TableError';
}

/** How far down a header is looked for. */
export const headerLines = 50;

export const isFilled = (cell: Cell | undefined): cell is Cell => cell !== undefined && cell !== '';

/** Takes out the differences that nobody can see. */
const tidy = (text: string): string =>
  text
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/\r\n?/g, '\n')
    .trim()
    .normalize();

/** The commonest of some numbers, the larger on a tie, and how often it comes. */
export function commonest(numbers: number[]): { value: number; times: number } {
  const counted = [...Map.groupBy(numbers, (number) => number)].map(([value, { length: times }]) => ({
    value,
    times,
  }));
  return counted.toSorted((a, b) => b.times - a.times || b.value - a.value)[0] ?? { value: 0, times: 0 };
}

export const tooManyRows = ({ batchRows }: Limits): TableError =>
  new TableError(`it has more than ${batchRows} rows. Split it into several files (limits.batchRows).`);

/** The lines of a CSV file or of one sheet that have something in them. */
export class Sheet {
  readonly lines: Line[] = [];
  readonly #limits: Limits;
  /** A workbook's sheet has a name, and a CSV file a separator. */
  readonly origin: { name?: string; separator?: string };

  constructor(limits: Limits, origin: Sheet['origin']) {
    this.#limits = limits;
    this.origin = origin;
  }

  add(n: number, given: Cell[]): void {
    const { batchColumns, batchRows } = this.#limits;
    // One more than the limit is enough to tell that a line is longer than its header.
    const cells = given
      .slice(0, batchColumns + 1)
      .map((cell) => (typeof cell === 'string' ? tidy(cell) : cell));
    if (given.findLastIndex(isFilled) >= batchColumns)
      throw new TableError(
        `line ${n} has more than ${batchColumns} columns. Remove those that are not needed (limits.batchColumns).`,
      );
    if (!cells.some(isFilled)) return;
    if (this.lines.push({ n, cells }) > batchRows + headerLines) throw tooManyRows(this.#limits);
  }

  /** The index of the first line that is as wide as most: titles and notes above a table are narrower. */
  get likelyHeader(): number {
    const widths = this.lines.slice(0, headerLines).map(({ cells }) => cells.filter(isFilled).length);
    const usual = commonest(widths).value;
    return widths.findIndex((width) => width >= usual);
  }
}
