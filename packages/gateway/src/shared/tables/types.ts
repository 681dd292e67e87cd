/** A workbook's cell whose text does not say all that is known of it. */
export interface Formatted {
  /** What the sheet shows. Dates and times of day are in ISO form, since their look depends on who opens the file. */
  text: string;
  /** The number that it shows: 21.99 for 21.989 with two decimals, and 15 for 15%. Absent if it shows none. */
  value?: number;
  /** The number behind `value`, where the format has rounded it. */
  exact?: number;
  /** The day behind `text`, where that shows a time too, or only a month. */
  date?: string;
  /** Why it has no value of its own. */
  flaw?: 'formula_error' | 'not_calculated' | 'merged';
}

/** Only a workbook has numbers. Text is never guessed to be one, so that `007` stays as it is. */
export type Cell = string | number | Formatted;

export interface Line {
  /** As a spreadsheet numbers it. */
  n: number;
  cells: Cell[];
  /** By hand, by a filter or in a closed group. */
  hidden?: boolean;
  /** A formula in it adds up its own column. */
  sums?: boolean;
}

/** What the workbook reader prints: a sheet, and then its lines. */
export type Printed = { name: string; hidden?: boolean; hiddenColumns?: number[] } | Line;

/** A spreadsheet keeps this many digits of a number. */
export const precision = 15;
export const rounded = (value: number): number =>
  Number.isInteger(value) ? value : Number(value.toPrecision(precision));

export const textOf = (cell: Cell = ''): string =>
  typeof cell === 'object' ? cell.text : typeof cell === 'number' ? String(rounded(cell)) : cell;

export const isFilled = (cell: Cell | undefined): cell is Cell => cell !== undefined && cell !== '';
