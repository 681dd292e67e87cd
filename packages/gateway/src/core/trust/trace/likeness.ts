import type { Sheet } from '../results/sheets.ts';
import type { Column } from '../results/tables.ts';
import { conversions, type Unit } from '../text/units.ts';
import { COST } from './costs.ts';

export const PERCENT: Unit = { kind: 'percent' };
export const PLAIN: Unit = { kind: 'plain' };
export const COUNT: Unit = { kind: 'count' };

export const isRatio = ({ kind }: Unit): boolean => kind === 'percent' || kind === 'points';

export const isRate = ({ kind, largest, whole, measure }: Column): boolean =>
  kind === 'percent' ||
  (kind === 'rate' && largest <= 100) ||
  (kind === 'unknown' && largest <= 1 && !whole && !measure);

/** The units that a column may be in, the likeliest first, each with the factor that brings its values into it. */
export function readingsOf(column: Column, { priced }: Sheet): [Unit, number][] {
  const { kind, currency, measure, scale, whole, largest, values } = column;
  const unit: Unit = { kind: kind === 'money' || kind === 'count' ? kind : 'plain', currency, measure };
  const fractions = largest < (kind === 'rate' ? 10 : 1.001) && !(whole && largest > 1);
  const percents = (fractions ? (largest <= 1 ? [100, 1] : [1, 100]) : [1]).map((factor): [Unit, number] => [
    PERCENT,
    factor,
  ]);
  if (kind === 'percent') return percents;
  const plain: [Unit, number][] = [[unit, scale]];
  if (priced && whole && scale === 1 && kind !== 'count' && currency !== '₩' && currency !== '¥')
    plain.push([{ kind: 'money', currency }, 0.01]);
  if (currency || measure || largest > 1000) return plain;
  if (isRate(column)) return [...percents, ...plain];
  return kind === 'rate' || (kind === 'unknown' && (!whole || values.length === 1))
    ? [...plain, [PERCENT, 1]]
    : plain;
}

/** The factors by which a number in one unit could become an amount in another: none if they are unlike things. */
export function factorsBetween(amount: Unit, from: Unit): number[] {
  if (amount.measure && from.measure) return conversions(from.measure, amount.measure);
  if (isRatio(amount) !== isRatio(from)) return [];
  if (amount.kind === from.kind || isRatio(amount))
    return !amount.currency || !from.currency || amount.currency === from.currency ? [1] : [];
  if (amount.kind === 'money' && from.currency && from.currency !== amount.currency) return [];
  const kinds = [amount, from].map(({ kind, measure }) => (measure ? 'count' : kind));
  return kinds.includes('plain') || kinds[0] === kinds[1] ? [1] : [];
}

/** The same for a column's values. A bare number may also be the value as it is stored. */
export function factorsFor(amount: Unit, column: Column, sheet: Sheet): number[] {
  const factors = readingsOf(column, sheet).flatMap(([unit, scale]) =>
    factorsBetween(amount, unit).map((factor) => factor * scale),
  );
  return [...new Set(amount.kind === 'plain' && !amount.measure ? [...factors, 1] : factors)];
}

/** A number of no known kind may be anything, but one that is known to be of the figure's kind is likelier. */
export function unitCost(amount: Unit, unit: Unit): number {
  if (amount.kind === unit.kind || (isRatio(amount) && isRatio(unit))) return 0;
  return [amount, unit].some((each) => each.kind !== 'plain' && each.kind !== 'count') ? COST.implied : 0;
}
