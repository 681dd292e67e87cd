import { isDue, type Work } from '../../util/slices.ts';
import { cellAmount } from '../text/amounts.ts';
import type { ToolResult } from '../types.ts';
import { FormulaError, isFilter, parse, partsOf, type Formula } from './parse.ts';
import {
  compare,
  datePart,
  DATE_PARTS,
  fieldOf,
  tableFor,
  tablesOf,
  withoutTotals,
  type Entry,
  type Scope,
  type Tables,
} from './rows.ts';

/** How many parts of formulas one answer may work out: some twenty passes over 100,000 rows. */
const MOST_STEPS = 20_000_000;
export const LISTED_ROWS = 100;
/** How many rows are listed when a formula does not say. */
const USUAL_ROWS = { rows: 20, top: 5, bottom: 5 };
const RANKING = 'to rank groups, write top(sum(^1.amount, by(customer), region = "North"), 5)';

/** A percentage is held as its fraction, so that it can be reckoned with. */
export interface Value {
  value: number;
  percent?: boolean;
  /** As `round` asked. */
  decimals?: number;
  /** Which way a `change` went, even after `abs`. */
  direction?: number;
}

/** A filter that picks rows by a name: `region = "North"`, `name ~ "kettle"`, `month(date) = "2026-03"`. */
export interface Selector {
  column: Formula;
  sign: string;
  name: string;
  /** All the rows that it chose from. */
  rows: Scope[];
}

export interface Computed extends Value {
  formula: Formula;
  /** The results that it read, with how many rows of each went in. */
  read: { cite: number; rows: number }[];
  selectors: Selector[];
  /** What `by`, `top`, `bottom` and `rows` give in place of a value, and of how many. */
  list?: { rows: Record<string, unknown>[]; outOf: number };
}

type Call = Formula & { kind: 'call' };
type Field = Formula & { kind: 'field' };
type Trail = Pick<Computed, 'read' | 'selectors' | 'list'>;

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
export function inRow(formula: Formula, row: Scope, isName = false): unknown {
  if (formula.kind === 'number') return formula.value;
  if (formula.kind === 'text') return isName ? (fieldOf(row, [formula.value]) ?? null) : formula.value;
  if (formula.kind === 'field') {
    const word = formula.path.join('.');
    return /^(?:true|false|null)$/.test(word) ? word : fieldOf(row, formula.path);
  }
  if (formula.kind === 'call' && DATE_PARTS.has(formula.name))
    return datePart(formula.name, inRow(formula.args[0]!, row, true));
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
  // An empty discount is nothing, but an empty end is unknown. Leaving the row out, or taking zero, may each be wrong.
  if (formula.kind === 'operation' && '+-'.includes(formula.sign) && !args[0] !== !args[1])
    throw new FormulaError(
      'a row has a number on one side of + or - only. Sum each field by itself, or filter with field != null',
    );
  if (!args.every((arg) => !!arg)) return undefined;
  return (formula.kind === 'call' ? apply(formula.name, args) : operate(formula.sign, args[0]!, args[1]!))
    .value;
}

const literal = ({ value, percent }: Formula & { kind: 'number' }): Value => ({
  value: percent ? value / 100 : value,
  percent,
});

/** The first field that stands for each row in turn, and so none within `sum(^1.amount)`. */
function freeField(formula: Formula): Field | undefined {
  if (formula.kind === 'field') return formula;
  if (formula.kind === 'operation') return freeField(formula.left) ?? freeField(formula.right);
  if (formula.kind !== 'call' || takesRows(formula)) return undefined;
  return formula.args.map(freeField).find(Boolean);
}

/** Tells `max(^1.amount, paid = true)` from `max(^1.amount, 100)`. */
function takesRows({ name, args }: Call): boolean {
  const picksRows = (arg: Formula): boolean => isFilter(arg) || (arg.kind === 'call' && arg.name === 'by');
  return (
    /^(?:distinct|top|bottom|rows)$/.test(name) || (AGGREGATES.has(name) && args.slice(1).every(picksRows))
  );
}

const isOverRows = (call: Call): boolean => takesRows(call) && !!freeField(call.args[0]!);

/** `top(sum(^1.amount, by(customer)), 5)` */
const ranksGroups = ({ name, args: [first] }: Call): boolean =>
  (name === 'top' || name === 'bottom') && first?.kind === 'call' && isOverRows(first);

/** By value. A sort of 100,000 rows in one piece would hold up other requests, so their numbers are sorted instead. */
function* ranked<Item extends { value: number }>(items: Item[], largestFirst: boolean): Work<Item[]> {
  const byValue = new Map<number, Item[]>();
  for (const item of items) {
    if (!byValue.get(item.value)?.push(item)) byValue.set(item.value, [item]);
    yield;
  }
  const values = Float64Array.from(byValue.keys()).sort();
  const order: Item[] = [];
  for (const value of largestFirst ? values.reverse() : values)
    for (const item of byValue.get(value)!) yield void order.push(item);
  return order;
}

/** The stretch of a list that a call asks for: so many, after so many. */
function pageOf<Item>(items: Item[], { name, args }: Call): Item[] {
  const [count = USUAL_ROWS[name as keyof typeof USUAL_ROWS], after = 0] = args.flatMap((arg) =>
    arg.kind === 'number' ? arg.value : [],
  );
  return items.slice(after, after + Math.min(count, LISTED_ROWS));
}

/** The rows that a call lists: whole, or with the columns that it names after its first argument. */
function listOf(entries: Entry[], call: Call): Trail['list'] {
  const paths = call.args
    .slice(1)
    .flatMap((arg) => (arg.kind === 'field' ? [arg.path] : arg.kind === 'text' ? [[arg.value]] : []));
  const cellsOf = ({ row }: Entry): Record<string, unknown> =>
    paths.length > 0
      ? Object.fromEntries(paths.map((path) => [path.join('.'), fieldOf(row, path)]))
      : row.record;
  return { rows: pageOf(entries, call).map(cellsOf), outOf: entries.length };
}

function selectorOf(part: Formula, rows: Scope[]): Selector[] {
  if (part.kind !== 'operation' || !'=~'.includes(part.sign)) return [];
  const { left: column, sign, right } = part;
  return right.kind === 'text' || right.kind === 'number'
    ? [{ column, sign, name: String(right.value), rows }]
    : [];
}

/** A misspelt field would match no row, and pass for a true zero. */
function* requireField(part: Formula, rows: Scope[]): Work {
  const named = part.kind === 'operation' && part.left.kind === 'text' ? part.left : part;
  const name =
    named.kind === 'field' ? named.path.join('.') : named !== part && named.kind === 'text' && named.value;
  if (name === false || rows.length === 0) return;
  for (const row of rows) {
    if ((inRow(named, row, true) ?? undefined) !== undefined) return;
    yield;
  }
  throw new FormulaError(`no row has ${JSON.stringify(name)}. Put text in quotes`);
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
      const trail: Trail = { read: [], selectors: [] };
      result = { ...(yield* this.#value(formula, trail)), ...trail, formula };
      if (result.list && !(formula.kind === 'call' && (isOverRows(formula) || ranksGroups(formula))))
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

  *#rows({ cite = 0, path }: Field, wantsList: boolean): Work<Scope[]> {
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
    if (ranksGroups(formula)) {
      if (formula.args.slice(1).some(({ kind }) => kind !== 'number')) throw new FormulaError(RANKING);
      return yield* this.#overRows(formula.args[0] as Call, trail, formula);
    }
    const args: Value[] = [];
    for (const arg of formula.args) args.push(yield* this.#value(arg, trail));
    return apply(formula.name, args);
  }

  /** Works out once what is the same for each row of result `cite`: `mean(^1.amount)`, or another result's `^2.rate`. */
  *#settled(part: Formula, cite: number | undefined, trail: Trail): Work<Formula> {
    if (part.kind === 'call' ? isOverRows(part) : part.kind === 'field' && (part.cite ?? cite) !== cite)
      return { kind: 'number', value: (yield* this.#value(part, trail)).value, step: 0, percent: false };
    if (part.kind === 'operation')
      return {
        ...part,
        left: yield* this.#settled(part.left, cite, trail),
        right: yield* this.#settled(part.right, cite, trail),
      };
    if (part.kind !== 'call') return part;
    const args: Formula[] = [];
    for (const arg of part.args) args.push(yield* this.#settled(arg, cite, trail));
    return { ...part, args };
  }

  /** `ranking` is the `top` or `bottom` around a call that groups. */
  *#overRows(call: Call, trail: Trail, ranking?: Call): Work<Value> {
    const { name } = call;
    const field = freeField(call.args[0]!)!;
    const all = yield* this.#rows(field, true);
    if ((this.#steps += all.length * partsOf(call).length) > MOST_STEPS)
      throw new FormulaError('the answer has too much to compute');
    const args: Formula[] = [];
    for (const arg of call.args) args.push(yield* this.#settled(arg, field.cite, trail));
    if (trail.list) throw new FormulaError('it reckons with a list, and not with a number');
    const filters = args.filter(isFilter);
    const by = args.flatMap((arg) => (arg.kind === 'call' && arg.name === 'by' ? arg.args : []));
    const lists = name in USUAL_ROWS;
    if (ranking ? lists || by.length === 0 : lists && by.length > 0) throw new FormulaError(RANKING);
    const columns = args.slice(1).filter(({ kind }) => kind === 'field');
    for (const part of [...filters, ...by, ...columns].flatMap(partsOf)) yield* requireField(part, all);
    trail.selectors.push(...args.flatMap(partsOf).flatMap((part) => selectorOf(part, all)));

    const counts = name === 'count' || name === 'distinct' || name === 'rows';
    const entries: Entry[] = [];
    for (const row of all) {
      if (isDue()) yield;
      if (!filters.every((filter) => inRow(filter, row) === true)) continue;
      const cell = inRow(args[0]!, row);
      const value = counts ? 1 : cellAmount(cell)?.value;
      if (value === undefined && /\p{Nd}/u.test(String(cell)))
        throw new FormulaError(`${JSON.stringify(cell).slice(0, 40)} is no number`);
      // Of `count(^1.orders)` each row counts, and of `count(^1.paid = true)` each that passes.
      const isLeftOut = cell === null || cell === '' || (cell === false && name === 'count');
      if (value !== undefined && (name === 'rows' || !isLeftOut)) entries.push({ row, cell, value });
    }

    const kept = name === 'rows' ? entries : yield* withoutTotals(entries);
    const rows = kept.length;
    const groups = new Map<string, Entry[]>();
    for (const entry of by.length > 0 ? kept : []) {
      if (isDue()) yield;
      const key = by.map((part) => String(inRow(part, entry.row, true))).join(' · ');
      if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
    }
    trail.read.push({ cite: field.cite!, rows });
    if (rows === 0 && !counts && all.length > 0)
      throw new FormulaError('no row with a number passes its filters');
    const valueOf = (group: Entry[]): number =>
      name === 'distinct'
        ? new Set(group.map(({ cell }) => cell)).size
        : AGGREGATES.get(name)!(group.map(({ value }) => value));
    if (lists) {
      trail.list = listOf(name === 'rows' ? kept : yield* ranked(kept, name === 'top'), call);
    } else if (by.length > 0) {
      const listed: { group: string; value: number }[] = [];
      for (const [group, each] of groups)
        yield void listed.push({ group, value: Number(valueOf(each).toPrecision(12)) });
      const order = yield* ranked(listed, ranking?.name !== 'bottom');
      // Unless it is told which, the largest and the smallest.
      const ends = order.toSpliced(LISTED_ROWS - 5, Math.max(0, order.length - LISTED_ROWS));
      trail.list = { rows: ranking ? pageOf(order, ranking) : ends, outOf: order.length };
    }
    return { value: trail.list ? NaN : valueOf(kept) };
  }
}
