import type { BatchRow, Fault, RowState } from '@agent-run/protocol';
import { FaultError } from '../../core/util/errors.ts';
import { Suspension } from '../../core/tools/results.ts';
import { RowWriter } from './row-writer.ts';
import { describe, groupOf, inLanes, mostFailures, rowCount, withProgress } from './row.ts';
import {
  countRows,
  eachRow,
  markCutOff,
  readHead,
  sumOf,
  updateRows,
  writeHead,
  type Counts,
  type Head,
} from './rows.ts';
import { runRow, type Running } from './run-row.ts';
import { noteStart, noteStates } from './trail.ts';
import type { ExtensionContext, ExtensionLookup } from '../../core/tools/context.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { ranBefore, unsettledRows } from './earlier.ts';

const namedRows = 10;

async function firstRows(
  context: ExtensionContext,
  states: RowState[],
  most = namedRows,
): Promise<BatchRow[]> {
  const rows: BatchRow[] = [];
  for await (const row of eachRow(context, states)) if (!ranBefore(row) && rows.push(row) === most) break;
  return rows;
}

/** Lets the approved rows go, once: after a pause or a restart, only those that are still waiting run. */
async function begin(tool: ReadyTool, context: ExtensionContext): Promise<Head> {
  const stored = (await readHead(context)) as Head;
  const head = { ...stored, started: stored.asked, tripped: undefined };
  const isNew = stored.started !== stored.asked;
  await context.checkpoint(true);
  if (isNew) await noteStart(tool, head.retries, context);
  await context.write([
    (db) => markCutOff(db, context),
    async (db) =>
      isNew && updateRows(db, context).set({ state: 'ready' }).where('state', 'in', head.retries).execute(),
    (db) => writeHead(db, context, head),
  ]);
  return head;
}

/** Runs rows until none is left, the person pauses or writes, the gateway closes, or too many fail in a row. Gives true for the last of these. */
async function runRows(running: Running, { preview, retries }: Head, left: number): Promise<boolean> {
  const { context, writer, report } = running;
  const { limits, signal } = context;
  const rows = eachRow(context, ['ready']);
  /** Duplicates wait for each other, so that the file's order decides and undo can retrace it. */
  const busy = new Map<number, Promise<unknown>>();
  /** The line that a group waits for, because a retry would otherwise run it after its later duplicates. */
  const held = new Map<number, number>();
  for await (const row of eachRow(
    context,
    retries.filter((state) => state !== 'ready'),
    'desc',
  ))
    held.set(groupOf(row), row.line);
  const total = preview.rows;
  let [done, failures, halted] = [total - left, 0, false];

  async function take(row: BatchRow): Promise<void> {
    if ((halted ||= failures >= mostFailures || context.isLeaving() || !!(await context.interruption())))
      return;
    const earlier = held.get(groupOf(row));
    if (earlier) {
      const message = `It repeats line ${earlier}, which has to succeed first.`;
      await writer.pass({ ...row, state: 'failed', problem: { message } });
    } else {
      const state = await runRow(running, row);
      if (!state) return void (halted = true);
      failures = state === 'done' ? 0 : failures + 1;
      if (retries.includes(state)) held.set(groupOf(row), row.line);
    }
    report({ done: ++done, total, row: row.line });
  }
  await inLanes(limits.batchConcurrency, async () => {
    for (let next = await rows.next(); !next.done && !halted; next = await rows.next()) {
      signal.throwIfAborted();
      const row = next.value;
      const group = groupOf(row);
      const turn = (busy.get(group) ?? Promise.resolve()).then(() => take(row));
      busy.set(group, turn);
      await turn;
      if (busy.get(group) === turn) busy.delete(group);
    }
  });
  await writer.store();
  return halted && failures >= mostFailures;
}

/** The rows that were left out, apart from those that an earlier batch had run. */
function leftOutIn({ preview: { leftOut } }: Head, counts: Counts): { earlier?: number; invalid: number } {
  const earlier = leftOut?.find(ranBefore)?.rows;
  return { earlier, invalid: (counts.invalid ?? 0) - (earlier ?? 0) };
}

/** How a batch ends that has not done all of its rows. */
async function shortfall(head: Head, context: ExtensionContext): Promise<Fault> {
  const counts = await countRows(context);
  const { done = 0, failed = 0, unknown = 0, ready = 0 } = counts;
  const { earlier, invalid } = leftOutIn(head, counts);
  const [first] = await firstRows(context, ['failed'], 1);
  const message = [
    `${done} of ${rowCount(done + failed + unknown + ready)} done.`,
    first && `${failed} failed. ${describe(first)}`,
    unknown > 0 && `The outcome of ${unknown} is unknown: check whether they took effect.`,
    earlier && `${rowCount(earlier)} had run in an earlier batch.`,
    invalid > 0 && `${rowCount(invalid)} of the file could not be run.`,
  ];
  return {
    kind: ready > 0 ? 'interrupted' : 'tool_error',
    message: message.filter(Boolean).join(' '),
    outcomeUnknown: unknown > 0 || undefined,
    inPart: done > 0 || undefined,
  };
}

async function outcome(head: Head, context: ExtensionContext): Promise<unknown> {
  const counts = await countRows(context);
  if (sumOf(counts, ['failed', 'unknown']) > 0) throw new FaultError(await shortfall(head, context));
  // As done, it would be listed as a change, with an undo that takes nothing back.
  if (Object.keys(counts).every((state) => state === 'invalid'))
    throw new FaultError({
      ...(await shortfall(head, context)),
      kind: 'invalid_input',
      code: 'no_valid_rows',
    });
  const { file, sheet } = head.preview;
  const { earlier, invalid } = leftOutIn(head, counts);
  const left = invalid > 0 ? (await firstRows(context, ['invalid'])).map(describe) : undefined;
  return { file, sheet, done: counts.done ?? 0, ran_earlier: earlier, invalid, not_run: left };
}

/** For the model, after the batch or its undo was cut off. */
export async function standing(lookup: ExtensionLookup): Promise<string> {
  const counts = await countRows(lookup);
  const rows = {
    done: sumOf(counts, ['done', 'undo_failed']),
    undone: counts.undone,
    failed: counts.failed,
    outcome_unknown: sumOf(counts, ['running', 'unknown', 'undoing', 'undo_unknown']),
    not_run_yet: sumOf(counts, ['ready']),
    left_out: counts.invalid,
  };
  return `Its rows are ${JSON.stringify(rows)}. Calling it again leaves out those that have run.`;
}

export async function run(tool: ReadyTool, context: ExtensionContext): Promise<unknown> {
  const head = await begin(tool, context);
  const writer = new RowWriter(context);
  const total = head.preview.rows;
  const waiting = async (): Promise<number> => sumOf(await countRows(context), ['ready']);
  const unsettled = await unsettledRows(tool, head.preview.file, context);
  let offered: Promise<void> | undefined;
  const offerUndo = (): Promise<void> => (offered ??= context.offerUndo());

  try {
    // It goes round again if the person took a pause back before it had taken hold.
    for (let left = await waiting(), tripped = false; left > 0; left = await waiting()) {
      if (tripped) await context.write([(db) => writeHead(db, context, { ...head, tripped: mostFailures })]);
      const interruption = tripped ? 'pause' : await context.interruption();
      if (interruption || context.isLeaving())
        return new Suspension(undefined, {
          handsOver: interruption !== 'pause',
          soFar: await shortfall(head, context),
        });
      context.progress({ done: total - left, total });
      tripped = await withProgress(context, (report) =>
        runRows({ tool, context, writer, report, offerUndo, unsettled }, head, left),
      );
    }
    // The time for an undo counts from the end.
    if (offered) await context.offerUndo();
  } finally {
    await writer.saveKnown();
    await noteStates(tool, writer.states, context);
  }
  return outcome(head, context);
}
