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

export interface BatchRow {
  /** As a spreadsheet numbers it. */
  line: number;
  state: RowState;
  /** What runs. An invalid row has what could be read of it. */
  input: Record<string, unknown>;
  /** The line of the first row with the same input, or the same `key`. */
  duplicateOf?: number;
  /** Why it is invalid, or why it or its undo failed. */
  problem?: { message: string; kind?: string; code?: string };
  /** The last of what the tool reported as its progress. */
  log?: string[];
  output?: unknown;
}

/** The `preview` of a batch's approval. It is about the rows that the approval would run. */
export interface BatchPreview {
  file: string;
  sheet?: string;
  rows: number;
  /** The sum of each field that is a number. */
  totals: Record<string, number>;
  duplicates: number;
  invalid: number;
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
