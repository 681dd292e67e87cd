import type { Column } from '../results/tables.ts';
import type { Unit } from '../text/units.ts';
import type { Subject } from './subjects.ts';

/** Where a number comes from. */
export interface Origin {
  /** What it says of its rows: a column's key, or a formula such as `share(orders,visits)`. */
  field?: string | undefined;
  column?: Column | undefined;
  subject?: Subject | undefined;
  /** Set when it is one of the subject's values: that value as it is stored. */
  cell?: number;
  /** What it was worked out from. */
  parts?: Term[] | undefined;
}

/** A number that a figure may have been worked out from. */
export interface Term extends Origin {
  /** Without its sign. */
  value: number;
  /** As the answer rounded it. Writers work from either. */
  shown?: number | undefined;
  unit: Unit;
  /** What it is about, such as some rows or a line of the answer. */
  thing?: unknown;
  /** Kept apart, since two terms about one thing or of one field pay for it once. */
  thingCost: number;
  fieldCost: number;
  /** It multiplies or divides other things, as a count of rows and the 12 months of a year do. */
  factor?: boolean;
}

export const costOf = ({ thingCost, fieldCost }: Pick<Term, 'thingCost' | 'fieldCost'>): number =>
  thingCost + fieldCost;

export const cheapest = (terms: Term[], count: number): Term[] =>
  terms
    .filter(({ value }) => value > 0 && Number.isFinite(value))
    .toSorted((a, b) => costOf(a) - costOf(b))
    .slice(0, count);

/** An origin and everything that went into it. */
export const lineageOf = (origin: Origin | undefined): Origin[] =>
  origin ? [origin, ...(origin.parts ?? []).flatMap(lineageOf)] : [];
