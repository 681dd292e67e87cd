import type { Column } from '../results/tables.ts';
import type { Work } from '../work.ts';
import type { Ranking } from './columns.ts';
import { COST, gradeOf } from './costs.ts';
import type { Figure } from './figure.ts';
import { COUNT, factorsFor, isRate, isRatio, readingsOf } from './likeness.ts';
import type { Odds } from './odds.ts';
import type { Scope } from './scopes.ts';
import { levelCost } from './stored.ts';
import { openDimensions } from './subjects.ts';
import type { Term } from './term.ts';

const MOST_COLUMNS = 24;
const FEW = 16;
const MOST_GROUPS = 200;
const LARGEST_SELECTION = 4;

/** A number that sums up a column over some rows. */
type Total = [name: string, value: number, cost: number];

const sumOf = (values: Iterable<number>): number => Iterator.from(values).reduce((a, b) => a + b, 0);

/** Offers the sums of groups that the answer makes up: values that follow each other, or any few of them. */
export function offerSelections(values: number[], cost: number, odds: Odds): void {
  const { length } = values;
  if (length > FEW || cost > odds.ceiling) return;
  const extend = (sum: number, last: number, size: number, ways: number, run: boolean): void => {
    if (size > 1) odds.offer(sum, cost + COST.usual + Math.log2(run ? length ** 2 / 2 : ways * 2));
    for (let next = last + 1; next < length; next++) {
      const goesOn = run && (size === 0 || next === last + 1);
      if (goesOn || size < LARGEST_SELECTION)
        extend(sum + (values[next] ?? 0), next, size + 1, (ways * (length - size)) / (size + 1), goesOn);
    }
  };
  extend(0, -1, 0, 1, true);
}

/** The column's subtotals, in each way that the rows can be grouped. */
function subtotalsOf({ subject }: Scope, column: Column): number[][] {
  const { rows } = subject;
  return openDimensions(subject)
    .filter((dimension) => rows.distinct(dimension) < Math.min(MOST_GROUPS, rows.rows.length))
    .map((dimension) =>
      rows.keys(dimension).map((key) => rows.where(dimension, [key]).summary(column).sum || 0),
    );
}

function totalsOf({ cues, words }: Figure, scope: Scope, column: Column): Total[] {
  const { rows, sheet } = scope.subject;
  const { count, sum, mean } = rows.summary(column);
  if (count < 2) return [['sum', sum, 0]];
  const adds = !isRate(column);
  const totals: Total[] = [
    ['sum', sum, adds ? 0 : COST.implied + gradeOf(cues.total)],
    ['mean', mean, cues.average || !adds ? 0 : gradeOf(column.measure)],
  ];
  if (scope.cost > COST.guessed) return totals;
  const sorted = rows.sorted(column);
  const middle = ((sorted[(count - 1) >> 1] ?? NaN) + (sorted[count >> 1] ?? NaN)) / 2;
  if (words.has('median') || words.has('중앙값')) totals.push(['median', middle, 0]);
  if (cues.extreme || cues.change)
    for (const end of [0, -1])
      totals.push(['end', sorted.at(end) ?? NaN, COST.implied + gradeOf(cues.extreme)]);
  if (cues.top)
    for (const values of [
      sorted,
      ...subtotalsOf(scope, column).map((each) => Float64Array.from(each).sort()),
    ])
      totals.push(['sum', sumOf(values.subarray(-cues.top)), 0]);
  // Prices by quantities, or deals by their chances.
  for (const other of column.kind === 'count' || !adds ? [] : sheet.columns.slice(0, FEW))
    if (other !== column && other.kind !== 'money') {
      const percent = isRate(other) && other.largest > 1 ? 100 : 1;
      const cost = column.kind === 'money' || column.kind === 'rate' ? COST.guessed : COST.unlikely;
      totals.push([`by ${other.key}`, rows.sumOfProducts(column, other) / percent, cost]);
    }
  return totals;
}

/** The terms that the rows give: each column summed up, and counts. Those that the figure may simply be are offered. */
export function* storedTerms(figure: Figure, scope: Scope, ranking: Ranking, odds: Odds): Work<Term[]> {
  const { amount } = figure;
  const { subject, cost, own } = scope;
  const { sheet, rows } = subject;
  const close = own && cost <= COST.guessed;
  const terms: Term[] = [];
  const add = (term: Omit<Term, 'thingCost'>): void =>
    void terms.push({ ...term, value: Math.abs(term.value), thing: rows, thingCost: cost, subject });

  for (const column of ranking.closest(sheet)) {
    yield odds.spend(50);
    const totals = totalsOf(figure, scope, column);
    const fieldOf = (name: string): string =>
      name === 'sum' || (name === 'mean' && isRate(column)) ? column.key : `${name} ${column.key}`;
    const readings = readingsOf(column, sheet);
    for (const [rank, [unit, scale]] of readings.entries())
      for (const [name, value, extra] of totals) {
        const fieldCost = ranking.cost(column) + extra + rank * COST.guessed;
        add({ value: value * scale, unit, field: fieldOf(name), fieldCost, column });
      }
    for (const factor of ranking.fitting(sheet).get(column) ?? []) {
      const base = cost + ranking.cost(column) + levelCost(figure, column, sheet);
      for (const [name, value, extra] of totals) {
        if (name === 'end') continue;
        if (!own) odds.offerMisplaced(value * factor, base + extra);
        else if (rows.summary(column).count > 1)
          odds.offer(value * factor, base + extra, { subject, column, field: fieldOf(name) });
      }
      if (!close || isRatio(amount) || !scope.deep) continue;
      const cells = rows.rows.length > FEW ? [] : rows.rows.flatMap((row) => column.values[row] ?? []);
      for (const values of [cells, ...subtotalsOf(scope, column)])
        offerSelections(
          values.map((value) => value * factor),
          base,
          odds,
        );
    }
  }

  // The fields of one record may be the parts of a whole.
  for (const [, like] of Map.groupBy(
    sheet.columns.slice(0, MOST_COLUMNS),
    (column) => `${isRate(column)} ${column.kind === 'count'} ${column.measure?.size} ${column.parent}`,
  )) {
    const [first] = like;
    if (!first || like.length < 2 || isRate(first)) continue;
    const values = like.map((column) => rows.summary(column).sum || 0);
    for (const [unit, scale] of readingsOf(first, sheet).slice(0, 1))
      add({ value: sumOf(values) * scale, unit, field: `all ${first.key}`, fieldCost: COST.guessed });
    for (const factor of close && !isRatio(amount) ? factorsFor(amount, first, sheet) : [])
      offerSelections(
        values.map((value) => value * factor),
        cost,
        odds,
      );
  }
  if (close && rows.rows.length <= FEW) {
    const { byValue } = yield* sheet.notes(rows);
    for (const { amount: unit } of byValue
      .values()
      .flatMap((notes) => notes)
      .take(MOST_COLUMNS * 2))
      add({ value: unit.value, unit, fieldCost: COST.implied + Math.log2(byValue.size) / 2 });
  }
  if (rows.rows.length < 2) return terms;

  const counts: Total[] = [['rows', rows.rows.length, subject.filter ? 0 : ranking.count]];
  for (const dimension of cost <= COST.guessed ? openDimensions(subject) : [])
    counts.push([
      `${dimension.field} ${dimension.grain}`,
      rows.distinct(dimension),
      ranking.count + COST.implied,
    ]);
  for (const [field, value, fieldCost] of counts) {
    add({ value, unit: COUNT, field, fieldCost, factor: true });
    // "97% on time over 63 shipments" counts the rows that the named ones are part of.
    if ((own || field === 'rows') && (amount.kind === 'count' || amount.kind === 'plain') && amount.step >= 1)
      odds.offer(value, cost + fieldCost, { subject, field });
  }
  return terms;
}
