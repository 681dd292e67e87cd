import type { BatchRow, Fault, RowState } from '@agent-run/protocol';
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { note } from '../../core/runs/loop/wording.ts';
import type { Db } from '../../core/store/database.ts';
import { within } from '../../core/util/deadline.ts';
import { isRefusal } from '../../core/tools/faults.ts';
import type { InnerLookup } from '../../core/tools/inner.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { RowWriter, rowStep } from './row-writer.ts';
import { authoriseRow, mostFailures, rowCount, rowFault, timeoutOf, withProgress } from './row.ts';
import { commit, countRows, eachRow, markCutOff, sumOf } from './rows.ts';
import { noteStates, type Batch } from './trail.ts';

const standing: RowState[] = ['done', 'undo_failed'];

/** Gives the state that the row is left in. */
async function undoRow(
  tool: ReadyTool,
  row: BatchRow,
  writer: RowWriter,
  lookup: InnerLookup,
): Promise<RowState> {
  const { place, guard, signal: outer } = lookup;
  const step = rowStep(place, row);
  const forget = (db: Db): Promise<unknown> =>
    db.deleteFrom('undo').where('thread', '=', place.thread).where('step', '=', step).execute();
  const data = await place.services.threads.patiently(() =>
    place.services.store.db
      .selectFrom('undo')
      .selectAll()
      .where('thread', '=', place.thread)
      .where('step', '=', step)
      .executeTakeFirst(),
  );

  await writer.enter(row, 'undoing');
  let entered = false;
  try {
    if (!data?.done || data.expires_at <= Date.now()) throw new ToolError('It is too late to undo this.');
    const [output, kept] = [data.done, data.kept].map((json): unknown =>
      json === null ? undefined : JSON.parse(json),
    );
    const input = await authoriseRow(tool, row, lookup);
    await guard(() =>
      within(timeoutOf(tool, lookup), outer, (signal) => {
        const own: InnerLookup = { ...lookup, signal, place: { ...place, step }, progress() {} };
        entered = true;
        return tool.definition.undo?.run({ input, output, kept }, own);
      }),
    );
  } catch (error) {
    const state = entered && !isRefusal(error) ? 'undo_unknown' : 'undo_failed';
    writer.settle({ ...row, state, problem: rowFault(tool, row.line, error, lookup) });
    outer.throwIfAborted();
    return state;
  }
  writer.settle({ ...row, state: 'undone', problem: undefined }, forget);
  return 'undone';
}

/** Takes the done rows back, last first. Asked again, it goes on with those that it could not. */
export async function undo(batch: Batch, lookup: InnerLookup): Promise<void> {
  const { place } = lookup;
  const writer = new RowWriter(place);
  await commit(place, [(db) => markCutOff(db, place)]);
  const total = sumOf(await countRows(place), standing);
  try {
    await withProgress(lookup, async (report) => {
      let [done, breakdowns] = [0, 0];
      for await (const row of eachRow(place, standing, 'desc')) {
        breakdowns = (await undoRow(batch.tool, row, writer, lookup)) === 'undo_unknown' ? breakdowns + 1 : 0;
        report({ done: ++done, total, row: row.line });
        // A service that is down would otherwise leave every row unknown, and none of those is tried again.
        if (breakdowns >= mostFailures) break;
      }
    });
    await writer.store();
  } finally {
    await writer.saveKnown();
    await place.services.threads.patiently(() => noteStates(batch, lookup));
  }

  const counts = await countRows(place);
  const [left, unknown] = [sumOf(counts, standing), sumOf(counts, ['unknown', 'undo_unknown'])];
  if (left + unknown === 0) return;
  const message = [
    `${rowCount(counts.undone ?? 0)} taken back.`,
    left > 0 && `${left} could not be.`,
    unknown > 0 && `The outcome of ${unknown} is unknown: check them.`,
  ]
    .filter(Boolean)
    .join(' ');
  const told = note(`The user undid a part of the batch of ${batch.tool.name}. ${message}`);
  const fault: Fault = { kind: 'tool_error', message, outcomeUnknown: unknown > 0 || undefined };
  if (!counts.undone) throw new FaultError(fault);
  await place.change((draft) => void draft.work.notes.push(told));
  throw new FaultError({ ...fault, inPart: true });
}
