import type { Sheet } from '../results/sheets.ts';
import type { Column } from '../results/tables.ts';
import type { Amount } from '../text/amounts.ts';
import { conversions } from '../text/units.ts';

export const isRatio = ({ kind }: Amount): boolean => kind === 'percent' || kind === 'points';

/** With four digits or more, a chance match is rare. */
export const isPrecise = ({ value, step }: Amount): boolean => value >= step * 1000;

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
export function factorsBetween(amount: Amount, written: Amount): number[] {
  if (amount.measure && written.measure) return conversions(written.measure, amount.measure);
  if (isRatio(amount) !== isRatio(written))
    return isRatio(amount) && written.kind === 'plain' && written.value < 1 ? [100] : [];
  if (amount.kind === written.kind || isRatio(amount))
    return sameCurrency(amount.currency, written.currency) ? [1] : [];
  const bare = [amount, written].some(({ kind, measure }) => kind === 'plain' && !measure);
  return bare ? [1] : [];
}
