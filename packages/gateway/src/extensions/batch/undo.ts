import type { BatchRow, RowState } from '@agent-run/protocol';
import { attempt, type Outcome } from '../../core/tools/attempt.ts';
import { authorise } from '../../core/tools/authorise.ts';
import { lookupFor, type ExtensionLookup } from '../../core/tools/context.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { forgetUndo, readUndo } from '../../core/tools/undo-store.ts';
import { FaultError } from '../../core/util/errors.ts';
import { RowWriter } from './row-writer.ts';
import { groupOf, mostFailures, rowCount, rowFault, rowLookup, withProgress } from './row.ts';
import { countRows, eachRow, markCutOff, sumOf } from './rows.ts';
import { noteStates } from './trail.ts';
import { Suspension } from '../../core/tools/results.ts';

const standing: RowState[] = ['done', 'undo_failed'];

async function takeBack(tool: ReadyTool, row: BatchRow, lookup: ExtensionLookup): Promise<Outcome> {
  const { done: output, kept } = await readUndo(lookup);
  return attempt(await authorise(tool, row.input, lookup), lookup, {
    isUndo: true,
    enter: (input, signal) => tool.definition.undo?.run({ input, output, kept }, lookupFor(lookup, signal)),
  });
}

/** Gives the state that the row is left in. */
async function undoRow(
  tool: ReadyTool,
  row: BatchRow,
  writer: RowWriter,
  batch: ExtensionLookup,
): Promise<RowState> {
  const lookup = rowLookup(batch, row.line);
  await writer.enter(row, 'undoing');
  const outcome = await takeBack(tool, row, lookup).catch((error: unknown): Outcome => ({ error }));
  if ('result' in outcome) {
    writer.settle({ ...row, state: 'undone', problem: undefined }, [forgetUndo(lookup)]);
    return 'undone';
  }
  const state = outcome.mayHaveActed ? 'undo_unknown' : 'undo_failed';
  writer.settle({ ...row, state, problem: rowFault(tool, row.line, outcome.error, batch) });
  lookup.signal.throwIfAborted();
  return state;
}

/** Takes the done rows back, last first. Asked again, it goes on with those that it could not. */
export async function undo(tool: ReadyTool, lookup: ExtensionLookup): Promise<Suspension | undefined> {
  const writer = new RowWriter(lookup);
  await lookup.write([(db) => markCutOff(db, lookup)]);
  const total = sumOf(await countRows(lookup), standing);
  let handsOver = false;
  try {
    await withProgress(lookup, async (report) => {
      let [done, breakdowns] = [0, 0];
      // A row that is restored after its earlier duplicate would bring that one's value back.
      const held = new Set<number>();
      for await (const row of eachRow(lookup, standing, 'desc')) {
        if ((handsOver = lookup.isLeaving())) break;
        if (held.has(groupOf(row))) continue;
        const state = await undoRow(tool, row, writer, lookup);
        if (state === 'undo_failed' && tool.reversibility === 'restore') held.add(groupOf(row));
        breakdowns = state === 'undo_unknown' ? breakdowns + 1 : 0;
        report({ done: ++done, total, row: row.line });
        // A service that is down would otherwise leave every row unknown, and none of those is tried again.
        if (breakdowns >= mostFailures) break;
      }
    });
    await writer.store();
  } finally {
    await writer.saveKnown();
    await noteStates(tool, writer.states, lookup);
  }
  if (handsOver) return new Suspension(undefined, { handsOver });

  const counts = await countRows(lookup);
  const [left, unknown] = [sumOf(counts, standing), sumOf(counts, ['unknown', 'undo_unknown'])];
  if (left + unknown === 0) return undefined;
  const message = [
    `${rowCount(counts.undone ?? 0)} taken back.`,
    left > 0 && `${left} could not be.`,
    unknown > 0 && `The outcome of ${unknown} is unknown: check them.`,
  ]
    .filter(Boolean)
    .join(' ');
  throw new FaultError({
    kind: 'tool_error',
    message,
    outcomeUnknown: unknown > 0 || undefined,
    inPart: !!counts.undone || undefined,
  });
}
