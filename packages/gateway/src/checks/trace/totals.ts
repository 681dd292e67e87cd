import { lowerBound } from '../results/sorted.ts';
import type { Column } from '../results/tables.ts';
import type { Amount } from '../text/amounts.ts';
import { type ColumnCost, columnsFor } from './columns.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsFor, isRate, isRatio, unitCost, unitOf } from './likeness.ts';
import type { Odds } from './odds.ts';
import type { Scope } from './scopes.ts';
import { openDimensions } from './subjects.ts';
import type { Term } from './term.ts';

const MOST_COLUMNS = 24;
const SHORT_RUN = 16;
/** Rows that cost more get only their sums and means. */
const CLOSE = 3;

/** A number that sums up a column over some rows. */
type Total = [name: string, value: number, cost: number];

const unless = (cued: unknown): number => (cued ? 0 : COST.uncued);

/** The sums of values that follow each other, such as a weekend's sales or a payslip's deductions. */
function runsOf(values: number[]): Total[] {
  if (values.length > SHORT_RUN) return [];
  const cost = COST.stretch + Math.log2(values.length ** 2 / 2);
  return values.flatMap((first, from) => {
    let sum = first;
    return values.slice(from + 1).map((value): Total => ['sum', (sum += value), cost]);
  });
}

function totalsOf(
  { cues, words }: Figure,
  { subject: { rows, sheet }, cost }: Scope,
  column: Column,
): Total[] {
  const { count, sum, mean } = rows.summary(column);
  if (count < 2) return [['sum', sum, 0]];
  const adds = !isRate(column);
  const totals: Total[] = [
    ['sum', sum, adds ? 0 : COST.uncued + unless(cues.total)],
    ['mean', mean, cues.average || !adds ? 0 : column.measure ? COST.cued : COST.meanUncued],
  ];
  if (cost > CLOSE) return totals;
  const sorted = rows.sorted(column);
  const middle = ((sorted[(count - 1) >> 1] ?? NaN) + (sorted[count >> 1] ?? NaN)) / 2;
  if (words.has('median') || words.has('중앙값')) totals.push(['median', middle, 0]);
  if (cues.extreme || cues.change)
    for (const end of [0, -1])
      totals.push([
        'end',
        sorted.at(end) ?? NaN,
        cues.extreme ? COST.extremeTerm : COST.extremeTerm + COST.uncued,
      ]);
  if (cues.top) totals.push(['sum', sorted.subarray(-cues.top).reduce((a, b) => a + b, 0), 0]);
  if (column.kind === 'money')
    for (const other of sheet.columns.slice(0, MOST_COLUMNS))
      if (other.kind === 'count' || other.kind === 'unknown')
        totals.push([`by ${other.key}`, rows.sumOfProducts(column, other), COST.weighted]);
  return totals;
}

/** How many rows lie below a bound and above it, with and without those that equal it. */
function sidesOf({ subject: { sheet, rows } }: Scope, column: Column, bound: Amount): number[] {
  return factorsFor(bound, column, sheet).flatMap((factor) => {
    const sorted = rows.sorted(column);
    const below = [1 - 1e-9, 1 + 1e-9].map((edge) => lowerBound(sorted, (bound.value / factor) * edge));
    return [...below, ...below.map((count) => sorted.length - count)];
  });
}

/** The terms that the rows give: each column summed up, and counts. Those that the figure may simply be are offered. */
export function storedTerms(figure: Figure, scope: Scope, columnCost: ColumnCost, odds: Odds): Term[] {
  const { amount, cues } = figure;
  const { subject, cost, own } = scope;
  const { sheet, rows } = subject;
  const many = rows.rows.length > 1;
  const terms: Term[] = [];
  const add = (term: Pick<Term, 'value' | 'unit' | 'field' | 'fieldCost' | 'column'>): void =>
    void terms.push({ ...term, thing: rows, thingCost: cost, subject });

  const columns = sheet.columns.toSorted((a, b) => columnCost(a) - columnCost(b)).slice(0, MOST_COLUMNS);
  const fitting = columnsFor(figure, sheet);
  for (const column of columns) {
    const [unit, scale] = unitOf(column, sheet);
    const totals = totalsOf(figure, scope, column);
    for (const [name, value, extra] of totals) {
      const field =
        name === 'sum' || (name === 'mean' && isRate(column)) ? column.key : `${name} ${column.key}`;
      add({ value: value * scale, unit, field, fieldCost: columnCost(column) + extra, column });
    }
    for (const [each, factor] of fitting) {
      if (each !== column) continue;
      if (own && many && cost <= CLOSE && rows.rows.length <= SHORT_RUN && !isRatio(amount))
        totals.push(...runsOf(rows.rows.flatMap((row) => column.values[row] ?? [])));
      for (const [name, value, extra] of totals) {
        if (name === 'end') continue;
        const whole =
          cost +
          columnCost(column) +
          unitCost(amount, unit) +
          extra +
          (cues.change && !cues.level ? COST.levelAsChange : 0);
        if (!own) odds.offerMisplaced(value * factor, whole);
        else if (rows.summary(column).count > 1)
          odds.offer(value * factor, whole, { subject, columns: [column] });
      }
    }
  }

  // The fields of one record may be the parts of a whole.
  for (const [, like] of Map.groupBy(
    sheet.columns.slice(0, MOST_COLUMNS),
    (column) => `${isRate(column)} ${column.kind === 'count'} ${column.measure?.size} ${column.parent}`,
  )) {
    const [first] = like;
    if (!first || like.length < 2 || isRate(first)) continue;
    const [unit, scale] = unitOf(first, sheet);
    const values = like.map((column) => rows.summary(column).sum || 0);
    add({
      value: values.reduce((a, b) => a + b) * scale,
      unit,
      field: `all ${first.key}`,
      fieldCost: COST.fieldSum,
    });
    for (const factor of own && !isRatio(amount) ? factorsFor(amount, first, sheet) : [])
      for (const [, value, extra] of runsOf(values)) odds.offer(value * factor, cost + extra);
  }
  const { notes } = own && cost <= CLOSE && rows.rows.length <= SHORT_RUN ? sheet.notes(rows) : { notes: [] };
  for (const { amount: unit } of notes.slice(0, MOST_COLUMNS * 2))
    add({ value: unit.value, unit, field: undefined, fieldCost: COST.note + Math.log2(notes.length) / 2 });
  if (!many) return terms;

  const counts: Total[] = [['rows', rows.rows.length, scope.bounded ? 0 : columnCost() + COST.rowCount]];
  if (cost <= CLOSE) {
    for (const dimension of openDimensions(subject))
      counts.push([
        `${dimension.field} ${dimension.grain}`,
        rows.distinct(dimension),
        columnCost() + COST.distinctCount,
      ]);
    for (const column of columns) {
      // In "18 students scored under 60" the writer chose the bound, and it stands if the count is right.
      if (!own || !cues.bound) continue;
      const said = [
        ...figure.counts,
        ...figure.others.map((other) => other.amount.value),
        figure.passed ? rows.rows.length : NaN,
      ];
      if (sidesOf(scope, column, amount).some((side) => said.includes(side)))
        odds.offer(amount.value, cost + columnCost(column) + COST.cued);
    }
  }
  for (const [field, value, fieldCost] of counts) {
    add({ value, unit: { kind: 'count' }, field, fieldCost });
    if (own && (amount.kind === 'count' || amount.kind === 'plain') && amount.step >= 1)
      odds.offer(value, cost + fieldCost);
  }
  return terms;
}
