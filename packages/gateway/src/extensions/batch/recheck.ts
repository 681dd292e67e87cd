import type { BatchRequest, BatchRow } from '@agent-run/protocol';
import type { ExtensionLookup } from '../../core/tools/context.ts';
import { changedFacts } from '../../core/tools/facts.ts';
import { isRefusal } from '../../core/tools/faults.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { rowPreviewScope } from './check-row.ts';
import { rowsThatRan } from './earlier.ts';
import { inLanes } from './row.ts';
import { eachRow, readHead, type Head } from './rows.ts';

/**
 * Whether the approved rows are no longer as they were shown. All are looked at before any runs, since afterwards the
 * batch's own rows would change each other's facts.
 */
export async function isOutdated(
  tool: ReadyTool,
  { file, repeat }: BatchRequest,
  hadChanged: boolean,
  lookup: ExtensionLookup,
): Promise<boolean> {
  const { retries } = (await readHead(lookup)) as Head;
  if (!repeat && !(await rowsThatRan(tool, file, retries, lookup).next()).done) return true;
  if (!tool.definition.preview) return false;

  async function hasChanged({ line, input, preview: facts, previewedAt: at }: BatchRow): Promise<boolean> {
    if (facts === undefined || !at) return false;
    const look = async (): Promise<boolean> =>
      !!(await changedFacts(tool, input, { facts, at, hadChanged }, rowPreviewScope(lookup, line)));
    // Among many rows a passing fault is likely, and should not have the person asked again.
    return look()
      .catch((error: unknown) => isRefusal(error) || look())
      .catch(() => true);
  }
  const rows = eachRow(lookup, retries);
  let changed = false;
  await inLanes(lookup.limits.batchConcurrency, async () => {
    for (let next = await rows.next(); !next.done && !changed; next = await rows.next())
      if (await hasChanged(next.value)) changed = true;
  });
  return changed;
}
