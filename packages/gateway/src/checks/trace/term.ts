import type { Column } from '../results/tables.ts';
import type { Unit } from '../text/units.ts';
import type { Subject } from './subjects.ts';

/** A number that a figure may have been worked out from. */
export interface Term {
  value: number;
  /** As the answer rounded it. Writers work from either. */
  shown?: number;
  /** The values that it was worked out from, if it is a step on the way. */
  from?: number[];
  unit: Unit;
  /** What it is about, such as some rows or a line of the answer, and what it says of that, such as a column. */
  thing: unknown;
  field: unknown;
  /** Kept apart, since two terms about one thing or of one field pay for it once. */
  thingCost: number;
  fieldCost: number;
  /** It can only multiply or divide, as the 12 months of a year do. */
  factor?: boolean;
  column?: Column | undefined;
  subject?: Subject | undefined;
}

export const costOf = ({ thingCost, fieldCost }: Pick<Term, 'thingCost' | 'fieldCost'>): number =>
  thingCost + fieldCost;

export const cheapest = (terms: Term[], count: number): Term[] =>
  terms
    .filter(({ value }) => value !== 0 && Number.isFinite(value))
    .toSorted((a, b) => costOf(a) - costOf(b))
    .slice(0, count);

/** A term that has nothing in common with any other. */
export const loneTerm = (value: number, unit: Unit, cost: number): Term => ({
  value,
  unit,
  thing: undefined,
  field: undefined,
  thingCost: cost,
  fieldCost: 0,
});

/** The field of what was worked out from one column, mostly a difference. */
export const changeIn = ({ key }: Column): string => `change in ${key}`;
export const isChangeIn = ({ field }: Term): boolean =>
  typeof field === 'string' && field.startsWith('change');
