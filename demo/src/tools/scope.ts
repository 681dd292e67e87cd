import { z } from 'agent-run/gateway';
import { periodName, type Day, type Period } from '../shop/calendar.ts';
import { channels, products, type Channel, type Product } from '../shop/catalog.ts';
import type { Query } from '../shop/queries.ts';
import type { Shop } from '../shop/shop.ts';

/** Which rows a tool looks at. */
export interface Scope {
  from?: Day;
  to?: Day;
  compare_from?: Day;
  compare_to?: Day;
  product?: Product;
  channel?: Channel;
}

const day = (title: string, description: string) => z.iso.date().meta({ title, description });

export const scopeFields = {
  from: day('From', 'The first day, as YYYY-MM-DD.'),
  to: day('To', 'The last day, which is included.'),
  compare_from: day('Compare from', 'The first day of a period to compare with.').optional(),
  compare_to: day('Compare to', 'The last day of that period.').optional(),
};
export const productField = z.enum(products).meta({ title: 'Product' });
export const productFilter = productField.describe('Leave out for all products.').optional();
export const channelFilter = z.enum(channels).describe('Leave out for all sales channels.').optional();

export const hasPeriods = z.refine<Scope>(
  ({ from, to, compare_from, compare_to }) => isRange(from, to) && isRange(compare_from, compare_to),
  'Give both ends of each period, with the first day no later than the last.',
);

const isRange = (from?: Day, to?: Day): boolean => (from && to ? from <= to : from === to);
const periodOf = (from?: Day, to?: Day): Period | undefined => (from && to ? { from, to } : undefined);

export function scopeLabel(subject: string, scope: Scope): string {
  const periods = [periodOf(scope.from, scope.to), periodOf(scope.compare_from, scope.compare_to)];
  const when = periods.flatMap((period) => (period ? [periodName(period)] : [])).join(' vs ');
  return [subject, scope.product, scope.channel, when || 'today'].filter(Boolean).join(', ');
}

/** The part of a scope that is on record. A comparison with days that are missing would mislead, and is dropped. */
export function queryOf(shop: Shop, scope: Scope): Query | undefined {
  const recorded = shop.recorded();
  const { from = recorded.to, to = recorded.to, product, channel } = scope;
  const period = {
    from: from < recorded.from ? recorded.from : from,
    to: to > recorded.to ? recorded.to : to,
  };
  if (period.from > period.to) return undefined;
  const other = periodOf(scope.compare_from, scope.compare_to);
  const previous = other && other.from >= recorded.from && other.to <= recorded.to ? other : undefined;
  return { period, previous, product, channel };
}

export function noRecords(shop: Shop): string {
  const { from, to } = shop.recorded();
  return `There are no records for that period. They run from ${from} to ${to}, which is today.`;
}
