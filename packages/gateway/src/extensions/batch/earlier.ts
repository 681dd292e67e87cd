// A row runs once in a conversation, however often its file is proposed, unless the person asks for it again.
import type { BatchRow, RowState } from '@agent-run/protocol';
import type { ExtensionLookup } from '../../core/tools/context.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { digest } from '../../core/util/json.ts';
import { problemOf } from './mapping/causes.ts';
import { eachRow, stored, updateRows, type Head } from './rows.ts';

const rowsPerCommit = 200;

export const ranBefore = ({ problem }: Pick<BatchRow, 'problem'>): boolean =>
  problem?.causes?.[0]?.code === 'ran_before';

/** How often each input has taken effect, or may have, in the thread's other batches of this tool. */
async function finishedElsewhere(
  tool: ReadyTool,
  file: string,
  lookup: ExtensionLookup,
): Promise<Map<string, number>> {
  const { thread, step, read } = lookup;
  const heads = await read((db) =>
    db
      .selectFrom('batch_rows')
      .select(['step', 'json'])
      .where('thread', '=', thread)
      .where('n', '=', 0)
      .where('step', '!=', step)
      .execute(),
  );
  const unsure: RowState[] = tool.repeatable ? [] : ['running', 'unknown', 'undoing', 'undo_unknown'];
  const times = new Map<string, number>();
  for (const other of heads) {
    const head = JSON.parse(other.json) as Head;
    if (!head.started || (head.tool ? head.tool !== tool.name : head.preview.file !== file)) continue;
    for await (const { input } of eachRow({ thread, step: other.step, read }, [
      'done',
      'undo_failed',
      ...unsure,
    ])) {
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
  const store = (some: BatchRow[]): Promise<void> =>
    lookup.write(
      some.map((row) => (db) => {
        const { state, json } = stored(lookup, { ...row, state: 'invalid', problem, preview: undefined });
        return updateRows(db, lookup).set({ state, json }).where('n', '=', row.line).execute();
      }),
    );
  const waiting: BatchRow[] = [];
  for await (const row of rows) if (waiting.push(row) === rowsPerCommit) await store(waiting.splice(0));
  if (waiting.length > 0) await store(waiting);
}
