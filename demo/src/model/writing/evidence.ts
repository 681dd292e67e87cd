import type { Period } from '../../shop/calendar.ts';
import type { Inventory, Marketing, Sales } from '../../shop/queries.ts';
import type { Found } from '../../tools/reads.ts';

/** A read's rows, and the marker that cites them. */
export type Cited<Rows> = Found<Rows> & { cite: string };

/** What the reads of one inquiry brought. A read that failed, or was not run, is absent. */
export interface Evidence {
  sales?: Cited<Sales>;
  marketing?: Cited<Marketing>;
  inventory?: Cited<Inventory>;
}

export const comparedWith = ({ compare_from: from, compare_to: to }: Found<object>): Period | undefined =>
  from && to ? { from, to } : undefined;

/** With nothing named, everything is meant. */
export const among = <Name>(names: Name[] | undefined, name: Name): boolean => names?.includes(name) ?? true;
