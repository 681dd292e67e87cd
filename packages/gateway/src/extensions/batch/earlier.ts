// A row runs once in a conversation, however often its file is proposed, unless the person asks for it again.
import { changesOf, type BatchRow, type RowState } from '@agent-run/protocol';
import { readRuns } from '../../core/store/reads.ts';
import type { ExtensionLookup } from '../../core/tools/context.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { digest, isRecord } from '../../core/util/json.ts';
import { problemOf } from './mapping/causes.ts';
import { identityOf } from './request.ts';
import { rowLookup } from './row.ts';
import { eachRow, reviseRows, type Head } from './rows.ts';

export const ranBefore = ({ problem }: Pick<BatchRow, 'problem'>): boolean =>
  problem?.causes?.[0]?.code === 'ran_before';

/** The steps of the thread's other batches of this tool that have started, oldest first. */
async function otherBatches(
  tool: ReadyTool,
  file: string,
  { thread, step, read }: ExtensionLookup,
): Promise<string[]> {
  const heads = await read((db) =>
    db
      .selectFrom('batch_rows')
      .select(['step', 'json'])
      .where('thread', '=', thread)
      .where('n', '=', 0)
      .where('step', '!=', step)
      .execute(),
  );
  return heads
    .filter(({ json }) => {
      const head = JSON.parse(json) as Head;
      return head.started && (head.tool ? head.tool === tool.name : head.preview.file === file);
    })
    .map((other) => other.step)
    .toSorted(new Intl.Collator('en', { numeric: true }).compare);
}

/** The identities of what single calls of the tool have changed, or may have, since the lookup's step. */
async function changedSince(tool: ReadyTool, { thread, step, read }: ExtensionLookup): Promise<Set<string>> {
  const { runs } = await read((db) => readRuns(db, thread, 2 ** 31 - 1));
  const standing = new Set(
    runs.flatMap(changesOf).flatMap((change) => (change.state === 'undone' ? [] : change.step)),
  );
  const steps = runs.flatMap((run) => run.steps);
  const since = steps.find(({ id }) => id === step)?.startedAt ?? 0;
  return new Set(
    steps.flatMap(({ id, tool: name, startedAt = 0, input }) =>
      name === tool.name && standing.has(id) && startedAt >= since && isRecord(input)
        ? identityOf(tool, input)
        : [],
    ),
  );
}

/**
 * The rows of the batch before this one whose outcome is unknown, as steps by their input's digest. If such a row took
 * effect, only it saw the value from before. What still older batches saw may be out of date, and so is what a
 * single call has changed since.
 */
export async function unsettledRows(
  tool: ReadyTool,
  file: string,
  lookup: ExtensionLookup,
): Promise<Map<string, string>> {
  const rows = new Map<string, string>();
  const step = tool.definition.undo && (await otherBatches(tool, file, lookup)).at(-1);
  if (!step) return rows;
  const earlier = { ...lookup, step };
  let changed: Set<string> | undefined;
  for await (const { input, line } of eachRow(earlier, ['running', 'unknown'], 'desc')) {
    changed ??= await changedSince(tool, earlier);
    if (!changed.has(identityOf(tool, input))) rows.set(digest(input), rowLookup(earlier, line).step);
  }
  return rows;
}

/** How often each input has taken effect, or may have, in the thread's other batches of this tool. */
async function finishedElsewhere(
  tool: ReadyTool,
  file: string,
  lookup: ExtensionLookup,
): Promise<Map<string, number>> {
  const unsure: RowState[] = tool.repeatable ? [] : ['running', 'unknown', 'undoing', 'undo_unknown'];
  const times = new Map<string, number>();
  for (const step of await otherBatches(tool, file, lookup)) {
    for await (const { input } of eachRow({ ...lookup, step }, ['done', 'undo_failed', ...unsure])) {
      const key = digest(input);
      times.set(key, (times.get(key) ?? 0) + 1);
    }
  }
  return times;
}

/** Those of this batch's rows in `states` that another has run. Of identical rows, only as many as it ran. */
export async function* rowsThatRan(
  tool: ReadyTool,
  file: string,
  states: RowState[],
  lookup: ExtensionLookup,
): AsyncGenerator<BatchRow> {
  if (tool.risk === 'read') return;
  const times = await finishedElsewhere(tool, file, lookup);
  if (times.size === 0) return;
  for await (const row of eachRow(lookup, ['invalid', ...states])) {
    const key = digest(row.input);
    const left = times.get(key) ?? 0;
    if (left === 0) continue;
    times.set(key, left - 1);
    // A tool's `preview` may refuse a row just because it has run.
    if (!ranBefore(row)) yield row;
  }
}

export async function leaveOut(rows: AsyncIterable<BatchRow>, lookup: ExtensionLookup): Promise<void> {
  const problem = problemOf([{ code: 'ran_before' }]);
  await reviseRows(lookup, rows, (some) =>
    some.map((row) => ({ ...row, state: 'invalid', problem, preview: undefined })),
  );
}
