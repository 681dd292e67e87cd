// What an approval says of the stored rows.
import { createHash } from 'node:crypto';
import type { BatchPreview, RowState } from '@agent-run/protocol';
import { rounded } from '../../shared/tables/types.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { keyOf } from './request.ts';
import { eachRow, type Where } from './rows.ts';
import { canonical } from '../../core/util/json.ts';

const mostCauses = 20;
const mostLines = 3;

export async function summarise(
  tool: ReadyTool,
  states: RowState[],
  where: Where,
): Promise<Pick<BatchPreview, 'rows' | 'totals' | 'duplicates' | 'rounded' | 'digest'>> {
  const isName = (field: string): boolean => !!keyOf(tool)?.includes(field) || /(^|_)id$|Id$/.test(field);
  const sums = new Map<string, { sum: number; lost: number }>();
  let [rows, duplicates] = [0, 0];
  const hash = createHash('sha256');
  let asShown: BatchPreview['rounded'];
  for await (const { input, duplicateOf, exact = {} } of eachRow(where, states)) {
    rows++;
    hash.update(canonical(input));
    if (duplicateOf) duplicates++;
    const [first] = Object.entries(exact);
    if (first) (asShown ??= { rows: 0, exact: first[1], value: input[first[0]] as number }).rows++;
    for (const [field, value] of Object.entries(input)) {
      if (typeof value !== 'number' || isName(field)) continue;
      // Neumaier's sum: a plain one is visibly off after some thousand prices.
      const { sum = 0, lost = 0 } = sums.get(field) ?? {};
      const next = sum + value;
      const error = Math.abs(sum) >= Math.abs(value) ? sum - next + value : value - next + sum;
      sums.set(field, { sum: next, lost: lost + error });
    }
  }
  const totals = Object.fromEntries([...sums].map(([field, { sum, lost }]) => [field, rounded(sum + lost)]));
  return { rows, totals, duplicates, rounded: asShown, digest: hash.digest('base64url') };
}

/** The commonest cause comes first. A tool can word each refusal anew, so the list may not cover every row. */
export async function leftOutOf(where: Where): Promise<BatchPreview['leftOut']> {
  const groups = new Map<string, NonNullable<BatchPreview['leftOut']>[number]>();
  for await (const { line, problem } of eachRow(where, ['invalid'])) {
    if (!problem) continue;
    const kind = problem.causes?.map(({ code, column }) => `${code} ${column}`).join() ?? problem.message;
    const group = groups.get(kind) ?? { rows: 0, lines: [], problem };
    if (++group.rows <= mostLines) group.lines.push(line);
    groups.set(kind, group);
  }
  return [...groups.values()].toSorted((a, b) => b.rows - a.rows).slice(0, mostCauses);
}
