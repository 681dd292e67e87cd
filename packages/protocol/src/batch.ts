/** `unknown` and `undo_unknown`: it was entered, and may or may not have taken effect. */
export const rowStates = [
  'ready',
  'invalid',
  'running',
  'done',
  'failed',
  'unknown',
  'undoing',
  'undone',
  'undo_failed',
  'undo_unknown',
] as const;
export type RowState = (typeof rowStates)[number];

/** Why a whole line is no row of the table. */
export type LineCause =
  | 'hidden'
  | 'total'
  | 'note'
  | 'other_table'
  | 'header'
  | 'repeated_header'
  | 'extra_cells'
  | 'ran_before';

/** What is wrong with one cell. Those that start with `which_` end when a `BatchChoice` is made. */
export type CellCause =
  | 'no_column'
  | 'empty'
  | 'garbled'
  | 'formula_error'
  | 'not_calculated'
  | 'merged'
  | 'lost_digits'
  | 'too_large'
  | 'not_number'
  | 'not_date'
  | 'not_boolean'
  | 'not_json'
  | 'which_number'
  | 'which_date'
  | 'which_currency'
  | 'other_currency'
  | 'not_listed'
  | 'not_whole'
  | 'at_least'
  | 'more_than'
  | 'at_most'
  | 'less_than'
  | 'too_short'
  | 'too_long'
  | 'wrong_form';

export interface RowCause {
  code: LineCause | CellCause;
  /** The column's header, and the cell as the sheet shows it. */
  column?: string;
  cell?: string;
  /** What the cell could mean, or the limit that it misses. */
  values?: (string | number)[];
}

export interface RowProblem {
  /** In English, or in the tool's own words. */
  message: string;
  kind?: string;
  code?: string;
  /** The same for programs and other languages, where the file is the cause. */
  causes?: RowCause[];
}

export interface BatchRow {
  /** As a spreadsheet numbers it. */
  line: number;
  state: RowState;
  /** What runs. An invalid row has what could be read of it. */
  input: Record<string, unknown>;
  /** The line of the first row with the same input, or the same `key`. */
  duplicateOf?: number;
  /** Why it is invalid, or why it or its undo failed. */
  problem?: RowProblem;
  /** The numbers behind those fields that run rounded, as the sheet shows them. */
  exact?: Record<string, number>;
  /** What the tool's `preview` gave for it. */
  preview?: unknown;
  previewedAt?: number;
  /** The last of what the tool reported as its progress. */
  log?: string[];
  output?: unknown;
}

/** The input of a batch: which file, and where each of the tool's fields comes from. */
export interface BatchRequest {
  file: string;
  sheet?: string;
  /** Picks one of several tables in a sheet. */
  headerLine?: number;
  /** A header, or a position such as `#2`. */
  columns: Record<string, string | undefined>;
  constants?: Record<string, string | number | boolean | undefined>;
  encoding?: string;
  decimal?: '.' | ',';
  dates?: 'day-first' | 'month-first' | 'year-first';
  /** Whether 15% runs as 15 or as 0.15. */
  percent?: 'points' | 'fraction';
  /** The one to run, where a column has several. */
  currency?: string;
  /** Also run the rows that an earlier batch of this conversation has run. */
  repeat?: boolean;
}

/** Those that a batch's `encoding` may name, by the languages that each is for. */
export const encodings = {
  'UTF-8': [],
  'UTF-16': [],
  'Windows-1252': ['en', 'fr', 'de', 'es'],
  CP949: ['ko'],
  CP932: ['ja'],
  'Windows-1256': ['ar'],
  GB18030: ['zh-Hans'],
  Big5: ['zh-Hant'],
  'Windows-1250': ['pl', 'cs', 'hu'],
  'Windows-1251': ['ru', 'uk'],
  'Windows-1253': ['el'],
  'Windows-1254': ['tr'],
  'Windows-1255': ['he'],
  'Windows-1257': ['et', 'lv', 'lt'],
  'Windows-1258': ['vi'],
  'Windows-874': ['th'],
  Macintosh: ['en', 'fr', 'de', 'es'],
} as const;

/** Something that the file leaves open, with a cell that shows it. */
export interface BatchChoice {
  /** The request's field that settles it. */
  name: 'decimal' | 'dates' | 'percent' | 'currency';
  column: string;
  cell: string;
  /** What the cell would be with each value of that field. */
  options: { value: string; gives: string | number }[];
  chosen?: string;
}

/** How the file was read. */
export interface BatchSource {
  /** A workbook's sheets that could be used, and those that could not. */
  sheets: string[];
  unread: { name: string; cause: 'hidden' | 'too_large' }[];
  headerLine: number;
  /** The header lines of all the sheet's tables. */
  tables: number[];
  /** Lines above the header that have something in them. */
  linesAbove: number;
  /** By position. A column without a header has `''`, and one that is hidden or empty has null. */
  headers: (string | null)[];
  hiddenColumns: string[];
  /** Each of the tool's fields. `index` is into `headers`. */
  fields: { name: string; required: boolean; index?: number; constant?: unknown; currency?: string }[];
  /** Where it is a guess, or was picked. */
  encoding?: { name: string; sample: string[] };
  choices: BatchChoice[];
}

/** The `preview` of a batch's approval. It is about the rows that the approval would run. */
export interface BatchPreview {
  file: string;
  sheet?: string;
  rows: number;
  /** The sum of each field that is a number. */
  totals: Record<string, number>;
  /** Differs whenever their inputs do. */
  digest?: string;
  duplicates: number;
  invalid: number;
  source?: BatchSource;
  /** The invalid rows by their cause, each with its first few lines and the problem of the first. */
  leftOut?: { rows: number; lines: number[]; problem: RowProblem }[];
  /** How many rows run with a number that is rounded as the sheet shows it, and the first such number. */
  rounded?: { rows: number; exact: number; value: number };
}

/** `GET /v1/threads/:thread/batches/:step`. */
export interface BatchPage {
  /** Of the latest approval. */
  preview: BatchPreview;
  /** The tool's fields that the rows fill. */
  fields: string[];
  counts: Partial<Record<RowState | 'duplicate', number>>;
  /** The states of the rows that a retry would run. */
  retries: RowState[];
  /** It paused itself after this many failures in a row. */
  tripped?: number;
  /** How many rows pass the filter. */
  total: number;
  rows: BatchRow[];
}
