import type { Work } from '../../util/slices.ts';
import { cellAmount } from '../text/amounts.ts';
import type { ToolResult } from '../types.ts';
import { FormulaError, isFilter, parse, partsOf, type Formula } from './parse.ts';
import { compare, fieldOf, tableFor, tablesOf, type Scope, type Tables } from './rows.ts';

/** How many parts of formulas one answer may work out: some twenty passes over 100,000 rows. */
const MOST_STEPS = 20_000_000;
export const LISTED_ROWS = 30;

/** A percentage is held as its fraction, so that it can be reckoned with. */
export interface Value {
  value: number;
  percent?: boolean;
  /** As `round` asked. */
  decimals?: number;
  /** Which way a `change` went, even after `abs`. */
  direction?: number;
}

export interface Computed extends Value {
  formula: Formula;
  /** The results that it read, with how many rows of each went in. */
  read: { cite: number; rows: number }[];
  /** What `by`, `top` and `bottom` give in place of a value, and of how many. */
  list?: { rows: Record<string, unknown>[]; outOf: number };
}

type Call = Formula & { kind: 'call' };
type Trail = Pick<Computed, 'read' | 'list'>;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const AGGREGATES = new Map<string, (values: number[]) => number>([
  ['sum', sum],
  ['count', (values) => values.length],
  ['min', (values) => values.reduce((a, b) => Math.min(a, b), Infinity)],
  ['max', (values) => values.reduce((a, b) => Math.max(a, b), -Infinity)],
  ...['mean', 'avg', 'average'].map(
    (name) => [name, (values: number[]) => sum(values) / values.length] as const,
  ),
  [
    'median',
    (values) => {
      const sorted = Float64Array.from(values).sort();
      return (sorted[values.length >> 1]! + sorted[(values.length - 1) >> 1]!) / 2;
    },
  ],
]);
const DATE_PARTS = new Map([
  ['year', 4],
  ['month', 7],
  ['day', 10],
]);

function operate(sign: string, left: Value, right: Value): Value {
  if (sign === '*') return { value: left.value * right.value, percent: left.percent && right.percent };
  if (sign === '/') return { value: left.value / right.value, percent: left.percent && !right.percent };
  if (!'+-'.includes(sign)) throw new FormulaError('a filter belongs in a function over rows');
  const percent = left.percent || right.percent;
  // Beside a percentage, the 100 of `100 - share(…)` is one too, and the 1 of `1 + 10%` is the whole.
  const [a, b] = [left, right].map((side) =>
    percent && !side.percent && side.value !== 1 ? side.value / 100 : side.value,
  );
  return { value: sign === '+' ? a! + b! : a! - b!, percent };
}

function apply(name: string, args: Value[]): Value {
  const [first, second] = args as [Value, Value?];
  const aggregate = AGGREGATES.get(name);
  if (aggregate)
    return {
      value: aggregate(args.map(({ value }) => value)),
      percent: args.every(({ percent }) => percent),
    };
  if (name === '-') return { ...first, value: -first.value };
  if (name === 'abs' && !second) return { ...first, value: Math.abs(first.value) };
  if (name === 'round' && args.length <= 2) {
    const decimals = Math.min(10, Math.trunc(second?.value ?? 0));
    const factor = 10 ** (decimals + (first.percent ? 2 : 0));
    const value =
      (Math.sign(first.value) * Math.round(Number((Math.abs(first.value) * factor).toPrecision(15)))) /
      factor;
    return { ...first, value, decimals: Math.max(0, decimals) };
  }
  if ((name === 'ceil' || name === 'floor') && !second)
    return { value: Math[name](Number(first.value.toPrecision(15))) };
  if (name === 'mod' && args.length === 2) return { value: first.value % second!.value };
  if (name === 'share' && args.length === 2) return { value: first.value / second!.value, percent: true };
  if (name !== 'change' || args.length !== 2)
    throw new FormulaError(`there is no function ${name} of ${args.length} arguments`);
  const value = (second!.value - first.value) / Math.abs(first.value);
  return { value, percent: true, direction: Math.sign(value) };
}

/** A part of a formula within one row. A cell that is empty gives `undefined`. */
function inRow(formula: Formula, row: Scope, isName = false): unknown {
  if (formula.kind === 'number') return formula.value;
  if (formula.kind === 'text') return isName ? (fieldOf(row, [formula.value]) ?? null) : formula.value;
  if (formula.kind === 'field') {
    const word = formula.path.join('.');
    return /^(?:true|false|null)$/.test(word) ? word : fieldOf(row, formula.path);
  }
  if (formula.kind === 'call' && DATE_PARTS.has(formula.name))
    return String(inRow(formula.args[0]!, row, true)).slice(0, DATE_PARTS.get(formula.name));
  if (formula.kind === 'operation' && isFilter(formula)) {
    const [left, right] = [inRow(formula.left, row, true), inRow(formula.right, row)];
    return formula.sign === 'and'
      ? left && right
      : formula.sign === 'or'
        ? left || right
        : compare(formula.sign, left, right);
  }
  const args = (formula.kind === 'call' ? formula.args : [formula.left, formula.right]).map(
    (arg): Value | undefined => (arg.kind === 'number' ? literal(arg) : cellAmount(inRow(arg, row))),
  );
  if (!args.every((arg) => !!arg)) return undefined;
  return (formula.kind === 'call' ? apply(formula.name, args) : operate(formula.sign, args[0]!, args[1]!))
    .value;
}

const literal = ({ value, percent }: Formula & { kind: 'number' }): Value => ({
  value: percent ? value / 100 : value,
  percent,
});

/** Tells `max(^1.amount, paid = true)` from `max(sum(^1.amount), 100)`. */
function isOverRows({ name, args: [first, ...rest] }: Call): boolean {
  const parts = partsOf(first!);
  if (!parts.some(({ kind }) => kind === 'field')) return false;
  if (/^(?:distinct|top|bottom)$/.test(name)) return true;
  const picksRows = (arg: Formula): boolean => isFilter(arg) || (arg.kind === 'call' && arg.name === 'by');
  const isNested = first!.kind === 'call' && AGGREGATES.has(first!.name) && first!.args.length === 1;
  return AGGREGATES.has(name) && !isNested && rest.every(picksRows);
}

/** Works out the formulas of one answer. It keeps what it has read and computed. */
export class Calculator {
  readonly sources = new Map<number, ToolResult>();
  readonly #tables = new Map<number, Tables>();
  readonly #known = new Map<string, Computed | FormulaError>();
  #steps = 0;

  *compute(source: string): Work<Computed | FormulaError> {
    let result = this.#known.get(source);
    if (result) return result;
    try {
      const formula = parse(source);
      const trail: Trail = { read: [] };
      result = { ...(yield* this.#value(formula, trail)), ...trail, formula };
      if (result.list && !(formula.kind === 'call' && isOverRows(formula)))
        throw new FormulaError('it reckons with a list, and not with a number');
      if (!result.list && !Number.isFinite(result.value))
        throw new FormulaError('it divides by zero, or no row has a number for it');
    } catch (error) {
      if (!(error instanceof FormulaError)) throw error;
      result = error;
    }
    this.#known.set(source, result);
    return result;
  }

  *#rows({ cite = 0, path }: Formula & { kind: 'field' }, wantsList: boolean): Work<Scope[]> {
    const source = this.sources.get(cite);
    if (!source?.succeeded)
      throw new FormulaError(
        cite
          ? `there is no result ^${cite}`
          : `"${path.join('.')}" names no result, as ^1.${path.join('.')} would`,
      );
    if (!this.#tables.has(cite)) this.#tables.set(cite, yield* tablesOf(source.output));
    return tableFor(this.#tables.get(cite)!, path, wantsList);
  }

  *#value(formula: Formula, trail: Trail): Work<Value> {
    if (formula.kind === 'number') return literal(formula);
    if (formula.kind === 'text') throw new FormulaError('a text is no number');
    if (formula.kind === 'operation')
      return operate(
        formula.sign,
        yield* this.#value(formula.left, trail),
        yield* this.#value(formula.right, trail),
      );
    if (formula.kind === 'field') {
      const rows = yield* this.#rows(formula, false);
      const amount = rows.length === 1 && cellAmount(fieldOf(rows[0], formula.path));
      if (!amount)
        throw new FormulaError(
          `${formula.path.join('.')} is not one number. Use sum, mean, min or max, with filters`,
        );
      trail.read.push({ cite: formula.cite!, rows: 1 });
      return { value: amount.value };
    }
    if (isOverRows(formula)) return yield* this.#overRows(formula, trail);
    const args: Value[] = [];
    for (const arg of formula.args) args.push(yield* this.#value(arg, trail));
    return apply(formula.name, args);
  }

  /** `amount > mean(^1.amount)` works the mean out once. */
  *#settled(filter: Formula, trail: Trail): Work<Formula> {
    if (filter.kind === 'operation')
      return {
        ...filter,
        left: yield* this.#settled(filter.left, trail),
        right: yield* this.#settled(filter.right, trail),
      };
    if (filter.kind !== 'call' || !AGGREGATES.has(filter.name)) return filter;
    return { kind: 'number', value: (yield* this.#value(filter, trail)).value, step: 0, percent: false };
  }

  *#overRows(call: Call, trail: Trail): Work<Value> {
    const { name, args } = call;
    const field = partsOf(call).find((part) => part.kind === 'field')!;
    const all = yield* this.#rows(field, true);
    if ((this.#steps += all.length * partsOf(call).length) > MOST_STEPS)
      throw new FormulaError('the answer has too much to compute');
    const filters: Formula[] = [];
    for (const filter of args.filter(isFilter)) filters.push(yield* this.#settled(filter, trail));
    const by = args.flatMap((arg) => (arg.kind === 'call' && arg.name === 'by' ? arg.args : []));
    // A misspelt field would match no row, and pass for a true zero.
    for (const part of [...filters, ...by].flatMap(partsOf)) {
      const named = part.kind === 'operation' && part.left.kind === 'text' ? part.left : part;
      if (
        (named !== part || part.kind === 'field') &&
        all.length > 0 &&
        all.every((row) => (inRow(named, row, true) ?? undefined) === undefined)
      )
        throw new FormulaError(
          `no row has ${JSON.stringify(named.kind === 'field' ? named.path.join('.') : (named as { value: string }).value)}. Put text in quotes`,
        );
    }

    const counts = name === 'count' || name === 'distinct';
    const groups = new Map<string, { values: number[]; seen: Set<unknown> }>();
    const ranked: { row: Scope; value: number }[] = [];
    let rows = 0;
    for (const row of all) {
      yield;
      if (!filters.every((filter) => inRow(filter, row) === true)) continue;
      const cell = inRow(args[0]!, row);
      const value = counts ? 1 : cellAmount(cell)?.value;
      if (value === undefined && /\p{Nd}/u.test(String(cell)))
        throw new FormulaError(`${JSON.stringify(cell).slice(0, 40)} is no number`);
      if (value === undefined || (counts && (cell === null || cell === ''))) continue;
      rows++;
      const key = by.map((part) => String(inRow(part, row, true))).join(' · ');
      const group = groups.get(key) ?? groups.set(key, { values: [], seen: new Set() }).get(key)!;
      if (name === 'distinct') group.seen.add(cell);
      else if (AGGREGATES.has(name)) group.values.push(value);
      else ranked.push({ row, value });
    }
    trail.read.push({ cite: field.cite!, rows });
    if (rows === 0 && !counts && all.length > 0)
      throw new FormulaError('no row with a number passes its filters');
    const valueOf = ({ values, seen } = { values: [] as number[], seen: new Set() }): number =>
      name === 'distinct' ? seen.size : AGGREGATES.get(name)!(values);
    if (name === 'top' || name === 'bottom') {
      const most = Math.min(LISTED_ROWS, args.find((arg) => arg.kind === 'number')?.value ?? 5);
      ranked.sort((a, b) => (name === 'top' ? b.value - a.value : a.value - b.value));
      trail.list = { rows: ranked.slice(0, most).map(({ row }) => row.record), outOf: rows };
    } else if (by.length > 0) {
      const listed = [...groups].map(([group, each]) => ({
        group,
        value: Number(valueOf(each).toPrecision(12)),
      }));
      listed.sort((a, b) => b.value - a.value);
      // The largest and the smallest.
      trail.list = {
        rows: listed.toSpliced(LISTED_ROWS - 5, Math.max(0, listed.length - LISTED_ROWS)),
        outOf: listed.length,
      };
    }
    return { value: trail.list ? NaN : valueOf(groups.get('')) };
  }
}
