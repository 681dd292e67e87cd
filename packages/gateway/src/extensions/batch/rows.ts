// How a batch is stored. Its rows are numbered by their line, and number 0 is about the batch as a whole.
import { setImmediate } from 'node:timers/promises';
import type { BatchPage, BatchRow, RowState } from '@agent-run/protocol';
import type { Db } from '../../core/store/database.ts';
import type { Tables } from '../../core/store/tables.ts';
import type { ExtensionLookup } from '../../core/tools/context.ts';

export type Where = Pick<ExtensionLookup, 'thread' | 'step' | 'read'>;
export type Counts = BatchPage['counts'];

export interface Head extends Pick<BatchPage, 'preview' | 'fields' | 'retries' | 'tripped'> {
  /** Approvals asked for, and the one of them whose rows have been let go. */
  asked: number;
  started?: number;
  /** The tool that each row runs. Format 2 may lack it. */
  tool?: string;
  /** Among all the rows. */
  duplicates: number;
  /** A digest of the input that the rows were read with, and whether a person has changed that input. */
  request?: string;
  revised?: boolean;
  /** Staff decide, so the rows' previews are for their eyes. */
  forStaff?: boolean;
}

const pageRows = 200;

/** `duplicateOf` comes first, which is how SQL finds duplicates with no JSON functions. */
const duplicatePattern = '{"duplicateOf":%';
export function stored(
  { thread, step }: Where,
  { line, state, duplicateOf, ...rest }: BatchRow,
): Tables['batch_rows'] {
  return { thread, step, n: line, state, json: JSON.stringify({ duplicateOf, ...rest }) };
}

export const rowOf = ({ n, state, json }: Pick<Tables['batch_rows'], 'n' | 'state' | 'json'>): BatchRow =>
  ({ line: n, state, ...JSON.parse(json) }) as BatchRow;

const all = (db: Db, { thread, step }: Where) =>
  db.selectFrom('batch_rows').where('thread', '=', thread).where('step', '=', step);

export const updateRows = (db: Db, { thread, step }: Where) =>
  db.updateTable('batch_rows').where('thread', '=', thread).where('step', '=', step);

export function updateRow(db: Db, where: Where, row: BatchRow) {
  const { state, json } = stored(where, row);
  return updateRows(db, where).set({ state, json }).where('n', '=', row.line);
}

export const rowsPerCommit = 200;

/** Stores what `revise` makes of these rows, a commit at a time. */
export async function reviseRows(
  lookup: ExtensionLookup,
  rows: AsyncIterable<BatchRow>,
  revise: (some: BatchRow[]) => BatchRow[] | Promise<BatchRow[]>,
): Promise<void> {
  const store = async (some: BatchRow[]): Promise<void> =>
    lookup.write((await revise(some)).map((row) => (db) => updateRow(db, lookup, row).execute()));
  const waiting: BatchRow[] = [];
  for await (const row of rows) if (waiting.push(row) === rowsPerCommit) await store(waiting.splice(0));
  if (waiting.length > 0) await store(waiting);
}

export function selectRows(db: Db, where: Where, only?: RowState[] | 'duplicate') {
  const rows = all(db, where).where('n', '>', 0);
  if (only === 'duplicate') return rows.where('json', 'like', duplicatePattern);
  return only ? rows.where('state', 'in', only) : rows;
}

export async function readHead(where: Where): Promise<Head | undefined> {
  const row = await where.read((db) => all(db, where).select('json').where('n', '=', 0).executeTakeFirst());
  return row && (JSON.parse(row.json) as Head);
}

export function writeHead(db: Db, { thread, step }: Where, head: Head): Promise<unknown> {
  const json = JSON.stringify(head);
  return db
    .insertInto('batch_rows')
    .values({ thread, step, n: 0, state: 'head', json })
    .onConflict((on) => on.columns(['thread', 'step', 'n']).doUpdateSet({ json }))
    .execute();
}

export async function countRows(where: Where): Promise<Counts> {
  const groups = await where.read((db) =>
    selectRows(db, where)
      .select(({ fn }) => ['state', fn.countAll().as('rows')])
      .groupBy('state')
      .execute(),
  );
  return Object.fromEntries(groups.map(({ state, rows }) => [state, Number(rows)]));
}

export const sumOf = (counts: Counts, states: (keyof Counts)[]): number =>
  states.reduce((sum, state) => sum + (counts[state] ?? 0), 0);

/** A page at a time, so that memory stays flat and other streams get their turn. */
export async function* eachRow(
  where: Where,
  states?: RowState[],
  order: 'asc' | 'desc' = 'asc',
): AsyncGenerator<BatchRow> {
  for (let last: number | undefined; ; await setImmediate()) {
    const page = await where.read((db) =>
      selectRows(db, where, states)
        .select(['n', 'state', 'json'])
        .$if(!!last, (query) => query.where('n', order === 'asc' ? '>' : '<', last as number))
        .orderBy('n', order)
        .limit(pageRows)
        .execute(),
    );
    yield* page.map(rowOf);
    if (page.length < pageRows) return;
    last = page.at(-1)?.n;
  }
}

/** What a row that was left in the middle of something really is. */
export const cutOff = { running: 'unknown', undoing: 'undo_unknown' } as const;

export async function markCutOff(db: Db, where: Where): Promise<void> {
  for (const [from, state] of Object.entries(cutOff))
    await updateRows(db, where).set({ state }).where('state', '=', from).execute();
}
