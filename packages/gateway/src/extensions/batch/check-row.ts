// Holds a row to what a single call is held to before its approval: the tool's schema, its `allow` and its `preview`.
import type { BatchRow } from '@agent-run/protocol';
import type { Line } from '../../shared/tables/types.ts';
import { authorise, SchemaError, type Authorised } from '../../core/tools/authorise.ts';
import { lookupFor, type ExtensionLookup } from '../../core/tools/context.ts';
import { isRefusal } from '../../core/tools/faults.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { problemOf } from './mapping/causes.ts';
import type { Mapped } from './mapping/mapping.ts';
import { mostFailures, rowFault, rowLookup } from './row.ts';
import { lookUpFacts, type PreviewScope } from '../../core/tools/facts.ts';

const previewBytes = 1000;

export const rowPreviewScope = (lookup: ExtensionLookup, line: number): PreviewScope => ({
  limits: { ...lookup.limits, shownBytes: previewBytes },
  signal: lookup.signal,
  hide: lookup.hide,
  contextOf: (signal) => lookupFor(rowLookup(lookup, line), signal),
});

async function previewOf(
  { tool, input }: Authorised,
  line: number,
  lookup: ExtensionLookup,
): Promise<Pick<BatchRow, 'preview' | 'previewedAt'>> {
  const preview = (await lookUpFacts(tool, input, rowPreviewScope(lookup, line))) ?? undefined;
  return { preview, previewedAt: preview === undefined ? undefined : Date.now() };
}

export function rowChecker(
  tool: ReadyTool,
  mapped: Mapped,
  lookup: ExtensionLookup,
): (line: Line) => Promise<BatchRow> {
  let breakdowns = 0;
  return async (line) => {
    const row: BatchRow = { ...mapped.read(line), state: 'invalid' };
    if (row.problem) return row;
    try {
      const allowed = await authorise(tool, row.input, lookup);
      const preview = await previewOf(allowed, line.n, lookup);
      breakdowns = 0;
      return { ...row, state: 'ready', input: allowed.input as BatchRow['input'], ...preview };
    } catch (error) {
      if (error instanceof SchemaError) {
        const causes = mapped.explain(line, row.input);
        return { ...row, problem: causes.length > 0 ? problemOf(causes) : { message: error.problem } };
      }
      const problem = rowFault(tool, line.n, error, lookup);
      if (lookup.signal.aborted || (!isRefusal(error) && ++breakdowns >= mostFailures)) throw error;
      return { ...row, problem };
    }
  };
}

/**
 * For the rest of a batch. A row that is refused now is left out, unless its own earlier attempt may be the cause. Old
 * facts would mislead, so a row whose `preview` fails has none. Staff's approval may still stand, and rests on the
 * facts that they saw, so such a row is left out of their batch.
 */
export async function previewAgain(
  tool: ReadyTool,
  row: BatchRow,
  lookup: ExtensionLookup,
): Promise<BatchRow> {
  try {
    return { ...row, ...(await previewOf(await authorise(tool, row.input, lookup), row.line, lookup)) };
  } catch (error) {
    lookup.signal.throwIfAborted();
    const isLeftOut = isRefusal(error) || !!tool.definition.approver;
    const state = isLeftOut && row.state !== 'unknown' ? 'invalid' : row.state;
    return { ...row, state, preview: undefined, problem: rowFault(tool, row.line, error, lookup) };
  }
}
