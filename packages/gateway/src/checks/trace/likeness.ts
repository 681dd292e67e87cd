import type { Sheet } from '../results/sheets.ts';
import type { Column } from '../results/tables.ts';
import type { Amount } from '../text/amounts.ts';
import { conversions, type Unit } from '../text/units.ts';
import { COST } from './costs.ts';

export const isRatio = ({ kind }: Unit): boolean => kind === 'percent' || kind === 'points';

export const isRate = ({ kind, largest, whole, measure }: Column): boolean =>
  kind === 'percent' || kind === 'rate' || (kind === 'unknown' && largest <= 1 && !whole && !measure);

const sameCurrency = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;

/** The factors by which a column's values could become this amount: none if they are unlike things. */
export function factorsFor(amount: Amount, column: Column, { priced }: Sheet): number[] {
  const { kind, scale, whole, largest } = column;
  if (isRatio(amount)) {
    if (kind === 'percent') return largest <= 1 && !whole ? [1, 100] : [1];
    if (kind === 'rate')
      return whole && largest > 1 ? [1] : largest <= 1 ? [100, 1] : largest < 10 ? [1, 100] : [1];
    if (kind !== 'unknown' || column.measure || largest > 1000) return [];
    return largest <= 1 ? [100] : whole && column.values.length > 1 ? [] : [1];
  }
  if (kind === 'percent') return amount.kind === 'plain' && !amount.measure ? [1] : [];
  if (amount.kind === 'money') {
    if (kind === 'count' || column.measure || !sameCurrency(amount.currency, column.currency)) return [];
    const inCents = priced && whole && scale === 1 && amount.currency !== '₩' && amount.currency !== '¥';
    return inCents ? [1, 0.01] : [scale];
  }
  if (kind === 'money' && (amount.kind !== 'plain' || amount.measure)) return [];
  if (amount.measure && column.measure) return conversions(column.measure, amount.measure);
  return scale === 1 || amount.kind !== 'plain' ? [scale] : [scale, 1];
}

/** The same for an amount that was written out, in a result's text, by the user or elsewhere in the answer. */
export function factorsBetween(amount: Unit, written: Unit): number[] {
  if (amount.measure && written.measure) return conversions(written.measure, amount.measure);
  if (isRatio(amount) !== isRatio(written)) return [];
  if (amount.kind === written.kind || isRatio(amount))
    return sameCurrency(amount.currency, written.currency) ? [1] : [];
  const bare = [amount, written].some(({ kind, measure }) => kind === 'plain' && !measure);
  return bare ? [1] : [];
}

/** The likeliest unit of a column, and the factor that brings its values into it. */
export function unitOf(column: Column, { priced }: Sheet): [Unit, number] {
  const { kind, currency, measure, scale, whole, largest } = column;
  if (kind === 'percent' || (isRate(column) && !currency && largest <= (whole ? 1 : 100)))
    return [{ kind: 'percent' }, largest <= 1 && !whole ? 100 : 1];
  const inCents = priced && whole && scale === 1 && kind !== 'count' && currency !== '₩' && currency !== '¥';
  return [
    { kind: kind === 'money' || kind === 'count' ? kind : 'plain', currency, measure },
    inCents ? 0.01 : scale,
  ];
}

/** A number of no known kind may be anything, but one that is known to be of the figure's kind is likelier. */
export function unitCost(amount: Unit, unit: Unit): number {
  if (amount.kind === unit.kind || (isRatio(amount) && isRatio(unit))) return 0;
  return [amount, unit].some((each) => each.kind !== 'plain' && each.kind !== 'count') ? COST.looseUnit : 0;
}
