// How a component points at an earlier step's result, so that the model need not type it again.
import { z } from 'zod';
import { isRecord } from '../../core/util/json.ts';
import { readEvidence } from '../../core/store/reads.ts';
import { InputError } from '../../core/tools/results.ts';
import type { Lookup } from './component.ts';
import type { ExtensionLookup } from '../../core/tools/context.ts';

export const cite = z.int().min(1).max(1e9).describe('The N of a result [^N] that you already have.');
export const path = z.string().max(300);

export function lookupIn(context: ExtensionLookup): Lookup {
  const read = async (n: number): Promise<unknown> => {
    const { sources } = await context.read((db) => readEvidence(db, context.thread, [n]));
    const source = sources.find((each) => each.cite === n);
    if (!source?.succeeded)
      throw new InputError(
        `There is no result [^${n}]. Call the tool first, and point at it in a later turn.`,
      );
    const seen =
      source.shown === 'all' ? source.output : source.shown === 'picked' ? source.picked : undefined;
    if (seen === undefined || seen === null)
      throw new InputError(`Result [^${n}] cannot be pointed at. Leave "from" out, and give the values.`);
    return seen;
  };
  const known = new Map<number, Promise<unknown>>();
  return (n) => known.get(n) ?? (known.set(n, read(n)).get(n) as Promise<unknown>);
}

/** MCP and HTTP tools often answer with JSON inside a string. */
function unpacked(value: unknown): unknown {
  try {
    return typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export const listed = (names: string[]): string => names.slice(0, 30).join(', ') || 'none';

/** Follows `total.revenue`, `rows.0.units` or `rows[0].units`. */
export function valueAt(root: unknown, where = ''): unknown {
  let value = unpacked(root);
  for (const key of where.split(/[.[\]]/).filter(Boolean)) {
    // The model is sent a long list as its `$columns` and `$rows`.
    if (key === '$rows' && Array.isArray(value)) continue;
    const holder = isRecord(value) || Array.isArray(value) ? value : {};
    if (!Object.prototype.propertyIsEnumerable.call(holder, key))
      throw new InputError(
        `"${where}" is not in what the user may see of that result. In place of "${key}" there is: ${listed(Object.keys(holder))}.`,
      );
    value = unpacked(Reflect.get(holder, key));
  }
  return value;
}
