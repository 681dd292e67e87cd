import type { Amount } from '../text/amounts.ts';
import { conversions } from '../text/units.ts';
import { mayBeShare, offerChange, offerComparison } from './arithmetic.ts';
import type { Figure } from './figure.ts';
import { factorsBetween, isPrecise, isRatio } from './likeness.ts';

/** A traced figure, or a sum of some. Writers work from the unrounded values or from the ones that they showed. */
export interface Operand {
  amount: Amount;
  exact: number;
  shown: number;
}

export function operandOf({ amount, search }: Figure): Operand {
  return { amount, exact: search.trace?.value ?? NaN, shown: amount.value };
}

const fits = (figure: Figure, { amount }: Operand): boolean =>
  factorsBetween(figure.amount, amount).length > 0;

function offerFromRatios(figure: Figure, x: number, y: number): void {
  const { amount, cues, search } = figure;
  if (amount.kind === 'money' || amount.kind === 'count' || cues.level) return;
  if (amount.kind === 'multiple') return offerComparison(figure, x, y);
  if (amount.kind !== 'percent' || cues.change) search.offer(x - y);
  if (amount.kind === 'percent' && cues.change) offerChange(figure, x, y);
  if (cues.total) search.offer(x + y);
}

function offerFromPair(figure: Figure, a: Operand, b: Operand, x: number, y: number): void {
  const { amount, search } = figure;
  if (isRatio(a.amount) && isRatio(b.amount)) return offerFromRatios(figure, x, y);
  if (isRatio(a.amount)) return offerFromPair(figure, b, a, y, x);
  if (isRatio(b.amount)) {
    if (!isRatio(amount) && b.amount.kind === 'percent' && fits(figure, a))
      for (const factor of [y, 100 - y, 100 + y]) search.offer((x * factor) / 100);
    return;
  }
  const [toA] = factorsBetween(a.amount, b.amount);
  if (toA !== undefined) {
    offerComparison(figure, x, y * toA);
    if (!isRatio(amount) && fits(figure, b))
      for (const factor of factorsBetween(amount, a.amount))
        for (const sign of [1, -1]) search.offer((x + sign * y * toA) * factor);
  }
  if (toA === undefined && [amount, a.amount, b.amount].every(({ kind }) => kind === 'money')) {
    // One of two currencies is an exchange rate.
    for (const converted of [x * y, x / y, y / x]) search.offer(converted);
  }
  const prices = [a, b].filter((operand) => operand.amount.kind === 'money').length;
  if (
    isRatio(amount) ||
    amount.kind === 'multiple' ||
    ((amount.kind === 'money') !== (prices === 1) && prices === 1)
  )
    return;
  if (prices === 1 || (prices === 0 && isPrecise(amount))) search.offer(x * y);
  if (amount.kind === 'money' ? prices === 2 : amount.step >= 1 && !figure.cues.average && !figure.cues.hedge)
    return;
  if (b.amount.kind !== 'money' || prices === 2) search.offer(x / y);
  if (a.amount.kind !== 'money' || prices === 2) search.offer(y / x);
}

/** Offers the sums, differences, ratios, changes and products of each of `these` with each of `those`. */
export function offerPairs(figure: Figure, these: Operand[], those?: Operand[]): void {
  for (const [index, a] of these.entries())
    for (const b of those ?? these.slice(0, index)) {
      offerFromPair(figure, a, b, a.exact, b.exact);
      if (a.exact !== a.shown || b.exact !== b.shown) offerFromPair(figure, a, b, a.shown, b.shown);
    }
}

const PERIODS: [words: string[], factors: number[]][] = [
  [
    ['year', 'annual', 'annually', 'yearly', 'annualized', 'annualised', 'arr', '연간', '연', '년'],
    [12, 4],
  ],
  [
    ['month', 'monthly', '월', '매달'],
    [1 / 12, 1 / 3],
  ],
  [
    ['day', 'daily', '하루', '일평균'],
    [1 / 7, 1 / 28, 1 / 30, 1 / 31],
  ],
];

/** What one figure gives alone: the rest of 100%, another unit, or the same per year, month or day. */
export function offerRestated(figure: Figure, operands: Operand[]): void {
  const { amount, cues, search, words } = figure;
  for (const operand of operands.filter((each) => fits(figure, each))) {
    const { measure } = operand.amount;
    if (isRatio(amount)) {
      if (cues.other || !cues.change) search.offer(100 - operand.exact);
    } else if (measure && amount.measure && measure !== amount.measure) {
      for (const factor of conversions(measure, amount.measure)) search.offer(operand.exact * factor);
    } else
      for (const [names, factors] of PERIODS)
        if (names.some((name) => words.has(name)))
          for (const factor of factors) search.offer(operand.exact * factor);
  }
}

export function sumOf(operands: Operand[]): Operand | undefined {
  const [first] = operands;
  if (!first || operands.length < 2) return undefined;
  const add = (key: 'exact' | 'shown'): number =>
    operands.reduce((sum, each) => sum + each[key] * (each.amount.sign || 1), 0);
  return { amount: first.amount, exact: Math.abs(add('exact')), shown: Math.abs(add('shown')) };
}

/** Offers the total and the mean of a run of like figures, such as a table's column. */
export function offerSeries(figure: Figure, sum: Operand, count: number): void {
  for (const factor of factorsBetween(figure.amount, sum.amount))
    for (const value of [sum.exact, sum.shown]) {
      figure.search.offer(value * factor);
      if (figure.cues.average) figure.search.offer((value * factor) / count);
    }
}

export function offerShare(figure: Figure, part: Operand, whole: number): void {
  if (figure.amount.kind === 'percent' && !isRatio(part.amount) && mayBeShare(figure))
    figure.search.offer((part.exact / whole) * 100);
}
