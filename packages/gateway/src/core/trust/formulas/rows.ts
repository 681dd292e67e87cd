// Finds the rows that a formula means, and reads their fields.
import { isRecord } from '../../util/json.ts';
import type { Work } from '../../util/slices.ts';
import { mayBePacked, unpacked } from '../results/shapes.ts';
import { cellAmount } from '../text/amounts.ts';
import { FormulaError } from './parse.ts';

/** A record, with the one that it is nested in. */
export interface Scope {
  record: Record<string, unknown>;
  outer?: Scope;
}

/** A result's lists of records, and its single records, by path. */
export type Tables = Map<string, { rows: Scope[]; keys: Set<string>; isList: boolean }>;

const DEEPEST = 16;
const loosely = (name: string): string => name.toLowerCase().replace(/[\s_]/g, '');

export function* tablesOf(output: unknown): Work<Tables> {
  const tables: Tables = new Map();
  function* visit(packed: unknown, path: string[], outer: Scope | undefined, isList: boolean): Work {
    const value = mayBePacked(packed) ? yield* unpacked(packed) : packed;
    if (path.length > DEEPEST) return;
    if (Array.isArray(value)) {
      const inner = isList ? [...path, ''] : path;
      if (value.length === 0 && !tables.has(path.join('.')))
        tables.set(path.join('.'), { rows: [], keys: new Set(), isList: true });
      for (const item of value)
        yield* visit(
          typeof item === 'number' ? { [path.at(-1) ?? 'value']: item } : item,
          Array.isArray(item) ? inner : path,
          outer,
          true,
        );
    } else if (isRecord(value)) {
      const name = path.filter(Boolean).join('.');
      const table = tables.get(name) ?? { rows: [], keys: new Set(), isList };
      const scope = { record: value, outer };
      tables.set(name, table);
      yield void table.rows.push(scope);
      for (const key in value) {
        if (mayBePacked(value[key])) yield* visit(value[key], [...path, key], scope, false);
        if (typeof value[key] !== 'object' || value[key] === null) table.keys.add(key);
      }
    }
  }
  yield* visit(output, [], undefined, false);
  return tables;
}

/** The table that `^1.orders.amount`, `^1.amount` or `^1.orders` points to. A path may leave out what is not in doubt. */
export function tableFor(tables: Tables, path: string[], wantsList: boolean): Scope[] {
  const endsWith = (name: string, tail: string[]): boolean =>
    tail.length === 0 || `.${loosely(name)}`.endsWith(`.${loosely(tail.join('.'))}`);
  const key = path.at(-1);
  const fitting = [...tables].filter(
    ([name, { keys, isList, rows }]) =>
      (wantsList && isList && endsWith(name, path)) ||
      (key !== undefined &&
        endsWith(name, path.slice(0, -1)) &&
        ((wantsList && rows.length === 0) || [...keys].some((each) => loosely(each) === loosely(key)))),
  );
  const suited = fitting.filter(
    ([, { isList, rows }]) => rows.length > 0 && (wantsList ? isList || rows.length > 1 : !isList),
  );
  const depth = (name: string): number => (name ? name.split('.').length : 0);
  const [first, second] = (suited.length > 0 ? suited : fitting).sort(([a], [b]) => depth(a) - depth(b));
  if (first && (!second || depth(second[0]) > depth(first[0]))) return first[1].rows;
  const known = [...tables]
    .slice(0, 8)
    .map(([name, { keys }]) => `${name || 'the top level'} (${[...keys].slice(0, 20).join(', ')})`);
  throw new FormulaError(
    `${first ? 'several lists fit' : 'nothing fits'} "${path.join('.')}". Give the whole path. The result has: ${known.join('; ')}`,
  );
}

/** `undefined` where the row has no such field. */
export function fieldOf(scope: Scope | undefined, path: string[]): unknown {
  const read = (value: unknown, key: string): unknown =>
    isRecord(value)
      ? value[
          Object.hasOwn(value, key)
            ? key
            : (Object.keys(value).find((each) => loosely(each) === loosely(key)) ?? '')
        ]
      : undefined;
  for (let from = 0; from < path.length; from++) {
    for (let at = scope; at; at = at.outer) {
      const value = path.slice(from).reduce(read, at.record);
      if (value !== undefined) return value;
    }
  }
  return undefined;
}

export function compare(sign: string, left: unknown, right: unknown): boolean {
  const text = (value: unknown): string =>
    String((value as string | null) ?? 'null')
      .trim()
      .toLowerCase();
  if (sign === '~') return text(left).includes(text(right));
  if (/[<>]/.test(sign) && (left ?? '') === '') return false;
  const [x, y] = [cellAmount(left)?.value, cellAmount(right)?.value];
  // A date is compared as far as the other side goes, so that "2025-12" is the whole month.
  const isDate = /^\d{4}-\d\d/.test(text(left)) && /^\d{4}(?:-|$)/.test(text(right));
  const [a, b] =
    x !== undefined && y !== undefined
      ? [x, y]
      : [text(left).slice(0, isDate ? text(right).length : undefined), text(right)];
  return a === b ? sign.endsWith('=') && sign !== '!=' : sign === '!=' || sign.startsWith(a < b ? '<' : '>');
}
