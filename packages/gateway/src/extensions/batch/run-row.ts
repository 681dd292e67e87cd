import type { BatchRow, RowState } from '@agent-run/protocol';
import type { Progress, ToolContext } from '../../core/config/types.ts';
import { attempt, type Outcome } from '../../core/tools/attempt.ts';
import { authorise } from '../../core/tools/authorise.ts';
import { contextFor, type ExtensionContext } from '../../core/tools/context.ts';
import { Rich } from '../../core/tools/results.ts';
import { maskSecrets } from '../../core/tools/secrets.ts';
import { labelChars, type ReadyTool } from '../../core/tools/tool.ts';
import { copyKept, keepDone, UndoKeeper } from '../../core/tools/undo-store.ts';
import { within } from '../../core/util/deadline.ts';
import { digest, head, shrink, toJson } from '../../core/util/json.ts';
import type { RowWriter } from './row-writer.ts';
import { rowFault, rowLookup } from './row.ts';

const logLines = 20;
const shownBytes = 2000;

export interface Running {
  tool: ReadyTool;
  context: ExtensionContext;
  writer: RowWriter;
  report: (progress: Progress) => void;
  /** Called before a row is stored as done. */
  offerUndo: () => Promise<void>;
  /** From `unsettledRows`. */
  unsettled: Map<string, string>;
}

/** The tool has done its work by now, so a result that cannot be kept or shown is no failure. */
async function keptOf(
  { tool, context }: Running,
  output: unknown,
): Promise<{ json: string; shown?: unknown }> {
  const { definition } = tool;
  const { toolMs, outputBytes } = context.limits;
  let json = 'null';
  try {
    json = toJson(output);
    if (json.length > outputBytes) json = toJson(shrink(JSON.parse(json), outputBytes));
    if (!definition.show && context.user.visitor) return { json };
    const picked = maskSecrets(
      definition.show ? toJson(await within(toolMs, context.signal, () => definition.show?.(output))) : json,
      definition,
    );
    return {
      json,
      shown:
        (picked.length > shownBytes ? shrink(JSON.parse(picked), shownBytes) : JSON.parse(picked)) ??
        undefined,
    };
  } catch (error) {
    context.log('error', "A row's result cannot be shown.", {
      tool: tool.name,
      error,
    });
    return { json };
  }
}

/** Runs one row and stores what came of it. Gives the state that it is left in, or nothing if it gave way to the person. */
export async function runRow(running: Running, given: BatchRow): Promise<RowState | undefined> {
  const { tool, context, writer, report } = running;
  const { thread, step, signal: outer } = context;
  const { definition } = tool;
  const { line } = given;
  const log = given.problem ? [...(given.log ?? []), given.problem.message] : (given.log ?? []);
  const row = { ...given, problem: undefined };
  const ended = (fields: Partial<BatchRow>): BatchRow => ({
    ...row,
    log: log.length > 0 ? log.slice(-logLines) : undefined,
    ...fields,
  });
  const lookup = rowLookup(context, line);
  const idempotencyKey = digest([thread, step, line, row.input]);
  const undoData = new UndoKeeper(lookup, idempotencyKey);

  const rowContext = (signal: AbortSignal): ToolContext =>
    contextFor({
      ...lookup,
      signal,
      idempotencyKey,
      // The person has been asked once, for all rows.
      ask: async () => undefined,
      progress({ label, target, image }) {
        if (signal.aborted) return;
        const text = head([label, target].filter(Boolean).join(': '), labelChars);
        if (text && text !== log.at(-1) && log.push(text) > logLines) log.shift();
        report({ row: line, label, target, image });
      },
      async keepForUndo(kept) {
        signal.throwIfAborted();
        if (definition.undo) await writer.store(...undoData.keep(kept, signal, definition.timeoutMs));
      },
    });

  const earlier = running.unsettled.size > 0 && running.unsettled.get(digest(row.input));
  if (earlier) await writer.store(copyKept(earlier, lookup, idempotencyKey));
  await writer.enter(row, 'running');
  const outcome = await authorise(tool, row.input, lookup).then(
    async (call) =>
      // They may have written while the row was being stored and allowed.
      (await context.interruption())
        ? undefined
        : attempt(call, lookup, {
            enter: (value, signal) => definition.run(value, rowContext(signal)),
            isHeld: async () => (await context.interruption()) === 'message',
          }),
    (error: unknown): Outcome => ({ error }),
  );
  if (!outcome) {
    writer.settle(given);
    return undefined;
  }
  if ('error' in outcome) {
    const problem = outer.aborted ? undefined : rowFault(tool, line, outcome.error, context);
    const state = outcome.mayHaveActed ? 'unknown' : problem ? 'failed' : 'ready';
    writer.settle(ended({ state, problem }), outcome.mayHaveActed ? [] : undoData.discard());
    outer.throwIfAborted();
    return state;
  }
  const { output, extras } = outcome.result instanceof Rich ? outcome.result : new Rich(outcome.result, {});
  if (extras.images) report({ image: extras.images.at(-1) });
  const { json, shown } = await keptOf(running, output);
  if (definition.undo) await running.offerUndo();
  // The row holds its input, so its undo data needs only the output.
  writer.settle(ended({ state: 'done', output: shown }), definition.undo && [keepDone(lookup, json).write]);
  return 'done';
}
