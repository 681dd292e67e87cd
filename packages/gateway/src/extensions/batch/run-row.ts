import { randomUUID } from 'node:crypto';
import type { BatchRow, RowState } from '@agent-run/protocol';
import type { Progress, ToolContext } from '../../core/config/types.ts';
import { digest, head, shrink, toJson } from '../../core/util/json.ts';
import { within } from '../../core/util/deadline.ts';
import { isRefusal } from '../../core/tools/faults.ts';
import { Rich, type InnerContext, type InnerLookup } from '../../core/tools/inner.ts';
import { mayPass, waitToRetry } from '../../core/tools/retry.ts';
import { labelChars, type ReadyTool } from '../../core/tools/tool.ts';
import { rowStep, type RowWriter } from './row-writer.ts';
import { authoriseRow, rowFault, timeoutOf } from './row.ts';

const logLines = 20;
const shownBytes = 2000;

export interface Running {
  tool: ReadyTool;
  context: InnerContext;
  writer: RowWriter;
  report: (progress: Progress) => void;
  /** Called before a row is stored as done. */
  offerUndo: () => Promise<void>;
}

/** The tool has done its work by now, so a result that cannot be kept or shown is no failure. */
async function keptOf(
  { tool, context }: Running,
  output: unknown,
): Promise<{ json: string; shown?: unknown }> {
  const { definition } = tool;
  const { toolMs, outputBytes } = context.place.services.settings.limits;
  let json = 'null';
  try {
    json = toJson(output);
    if (json.length > outputBytes) json = toJson(shrink(JSON.parse(json), outputBytes));
    if (!definition.show && context.user.visitor) return { json };
    const picked = definition.show
      ? toJson(await within(toolMs, context.signal, () => definition.show?.(output)))
      : json;
    return {
      json,
      shown:
        (picked.length > shownBytes ? shrink(JSON.parse(picked), shownBytes) : JSON.parse(picked)) ??
        undefined,
    };
  } catch (error) {
    context.place.services.settings.log('error', "A row's result cannot be shown.", {
      tool: tool.name,
      error,
    });
    return { json };
  }
}

/** Runs one row and stores what came of it. Gives the state that it is left in. */
export async function runRow(running: Running, given: BatchRow): Promise<RowState> {
  const { tool, context, writer, report } = running;
  const { user, place, guard, signal: outer } = context;
  const { definition } = tool;
  const { retries = tool.repeatable ? 2 : 0 } = definition;
  const { line } = given;
  const log = given.problem ? [...(given.log ?? []), given.problem.message] : (given.log ?? []);
  const row = { ...given, problem: undefined };
  const ended = (fields: Partial<BatchRow>): BatchRow => ({
    ...row,
    log: log.length > 0 ? log.slice(-logLines) : undefined,
    ...fields,
  });
  const idempotencyKey = digest([place.thread, place.step, line, row.input]);
  const timeoutMs = timeoutOf(tool, context);

  const rowContext = (signal: AbortSignal): ToolContext & InnerLookup => ({
    user,
    signal,
    guard,
    idempotencyKey,
    place: { ...place, step: rowStep(place, row) },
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
      const key = tool.repeatable ? idempotencyKey : randomUUID();
      if (definition.undo) await writer.store(writer.undoData(row, { key, kept: toJson(kept) }, timeoutMs));
    },
  });

  let mayHaveActed = false;
  async function attempt(): Promise<unknown> {
    for (let failures = 0; ; failures++) {
      let entered = false;
      try {
        const value = await authoriseRow(tool, row, context);
        return await guard(() =>
          within(timeoutMs, outer, (signal) => ((entered = true), definition.run(value, rowContext(signal)))),
        );
      } catch (error) {
        mayHaveActed ||= entered && tool.risk === 'write' && !isRefusal(error);
        if (outer.aborted || !mayPass(error) || failures >= retries) throw error;
        await waitToRetry(error, failures, outer);
      }
    }
  }

  await writer.enter(row, 'running');
  let result: unknown;
  try {
    result = await attempt();
  } catch (error) {
    const problem = outer.aborted ? undefined : rowFault(tool, line, error, context);
    const state = mayHaveActed ? 'unknown' : problem ? 'failed' : 'ready';
    writer.settle(ended({ state, problem }));
    outer.throwIfAborted();
    return state;
  }
  const { output, extras } = result instanceof Rich ? result : new Rich(result, {});
  if (extras.images) report({ image: extras.images.at(-1) });
  const { json, shown } = await keptOf(running, output);
  if (definition.undo) await running.offerUndo();
  writer.settle(
    ended({ state: 'done', output: shown }),
    definition.undo && writer.undoData(row, { done: json }),
  );
  return 'done';
}
