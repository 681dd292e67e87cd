import type { Budget } from '../results/groups.ts';
import type { Amount } from '../text/amounts.ts';
import { offerPairs, type Operand, operandOf } from './beside.ts';
import { offerDerived } from './derived.ts';
import type { Figure } from './figure.ts';
import { columnsFor, looksMistaken } from './found.ts';
import type { Layout } from './layout.ts';
import { factorsBetween, isRatio } from './likeness.ts';
import { countsOf, unshown, userOperands } from './neighbours.ts';
import { Search } from './search.ts';
import { partsOf, wholesOf } from './subjects.ts';

const SHORT_TABLE = 16;

/** Sums of rows that follow each other, such as a weekend or the open stages of a pipeline. */
function offerRuns(figure: Figure): void {
  if (isRatio(figure.amount)) return;
  for (const { sheet, rows } of figure.subjects.filter((subject) => subject.rows.rows.length <= SHORT_TABLE))
    for (const [column, factor] of columnsFor(figure, sheet)) {
      const values = rows.rows.flatMap((row) => column.values[row] ?? []);
      for (const [from, first] of values.entries()) {
        let sum = first;
        for (const value of values.slice(from + 1)) figure.search.offer((sum += value) * factor);
      }
    }
}

function offerMultiples({ amount, search }: Figure, operands: Operand[], counts: number[]): void {
  for (const operand of isRatio(amount) ? [] : operands)
    for (const factor of factorsBetween(amount, operand.amount))
      for (const count of counts)
        for (const value of [operand.exact * count, operand.exact / count]) search.offer(value * factor);
}

/**
 * The last resort for wording that no rule foresaw: arithmetic of any kind, with no cue needed. It is
 * safe because a match counts only where chance would give one less than one time in fifty.
 */
export function searchWidely(narrow: Figure, layout: Layout, userAmounts: Amount[], budget: Budget): void {
  if (looksMistaken(narrow)) return;
  const search = new Search(narrow, budget, true);
  const shown = [...layout.beside(narrow), ...layout.nearby(narrow)].slice(0, 8).map(operandOf);
  const stored = unshown(narrow);
  const given = [...shown, ...userOperands(userAmounts)];
  const wholes = isRatio(narrow.amount)
    ? narrow.subjects.flatMap((subject) => wholesOf(subject, () => true))
    : [];
  const totals = unshown({ ...narrow, subjects: [...narrow.subjects.flatMap(partsOf), ...wholes] }, true);
  const figure: Figure = { ...narrow, search, cues: { ...narrow.cues, total: true, result: true } };

  const stages = [
    () => offerMultiples(figure, [...given.slice(0, 3), ...stored], narrow.counts),
    () => offerRuns(figure),
    () => offerPairs(figure, [...given, ...countsOf(narrow)]),
    () => offerDerived(figure, figure.subjects, () => true),
    () => offerPairs(figure, given.slice(0, 2), totals),
    () => offerPairs(figure, [...layout.beside(narrow), ...layout.nearby(narrow)].map(operandOf)),
    () => offerPairs(figure, given, totals),
    () => offerMultiples(figure, [...given, ...stored], [7, 12, 30, 52, 365]),
    () => offerPairs(figure, totals),
  ];
  for (const stage of stages) {
    stage();
    if (search.settleRare()) return narrow.search.offer(search.trace?.value ?? NaN);
  }
}
