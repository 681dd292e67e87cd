import type { Unit } from '../text/units.ts';
import { COST, gradeOf } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsBetween, isRatio, PERCENT, PLAIN } from './likeness.ts';

/** One step of arithmetic. `x` is the larger number, except that a percentage of something is always `y`. */
export interface Operation {
  name: keyof ReturnType<typeof operationCosts>;
  of(x: number, y: number): number;
  /** Undefined when the units do not allow it. */
  unit(x: Unit, y: Unit): Unit | undefined;
  /** Its formula names `y` first. */
  turned?: boolean;
  /** In how many ways it is out of the ordinary. */
  rare?: number;
}

/** The unit of two things that can be added up or compared. */
function common(x: Unit, y: Unit): Unit | undefined {
  if (factorsBetween(x, y)[0] !== 1) return undefined;
  return x.kind === 'plain' && !x.measure ? y : x;
}
const ratio = (x: Unit, y: Unit): Unit | undefined => common(x, y) && PERCENT;
/** It has no currency, since the other number may be a rate of exchange. */
const MONEY: Unit = { kind: 'money' };
const per = (x: Unit, y: Unit): Unit => (x.kind === 'money' && y.kind !== 'money' ? MONEY : PLAIN);
const times = (x: Unit, y: Unit): Unit | undefined =>
  isRatio(x) ? undefined : x.kind === 'money' || y.kind === 'money' ? MONEY : PLAIN;
const same = (x: Unit): Unit => x;

export const BETWEEN_NUMBERS: Operation[] = [
  { name: 'difference', of: (x, y) => x - y, unit: common },
  { name: 'sum', of: (x, y) => x + y, unit: common },
  { name: 'mean', of: (x, y) => (x + y) / 2, unit: common },
  { name: 'rise', of: (x, y) => (x / y - 1) * 100, unit: ratio },
  { name: 'fall', of: (x, y) => (1 - y / x) * 100, unit: ratio },
  { name: 'share', of: (x, y) => (y / x) * 100, unit: ratio, turned: true },
  { name: 'share', of: (x, y) => (x / y) * 100, unit: ratio, rare: 1 },
  { name: 'product', of: (x, y) => x * y, unit: times },
  { name: 'quotient', of: (x, y) => x / y, unit: per },
  { name: 'quotient', of: (x, y) => y / x, unit: (x, y) => per(y, x), turned: true },
];

export const WITH_PERCENT: Operation[] = [
  { name: 'percentage', of: (x, y) => (x * y) / 100, unit: same },
  { name: 'percentage', of: (x, y) => x * (1 - y / 100), unit: same },
  { name: 'percentage', of: (x, y) => x * (1 + y / 100), unit: same },
  { name: 'quotient', of: (x, y) => (x / y) * 100, unit: same, rare: 1 },
  { name: 'quotient', of: (x, y) => x / (1 - y / 100), unit: same, rare: 2 },
  { name: 'quotient', of: (x, y) => x / (1 + y / 100), unit: same, rare: 1 },
];

/** What each operation costs as the last step, given the words around the figure. */
export function operationCosts({ amount, cues, words }: Figure) {
  const direction = amount.sign || cues.direction;
  const moves = amount.sign !== 0 || amount.kind === 'points' || (cues.change && !cues.level);
  const points = amount.kind === 'points' ? COST.unlikely : 0;
  const change = points + (moves ? 0 : cues.share || cues.level ? COST.unlikely : COST.guessed);
  const margin = ['margin', '이익률', '마진'].some((word) => words.has(word));
  return {
    difference: gradeOf(amount.kind !== 'percent' && (moves || cues.result || cues.other)),
    sum: gradeOf(cues.total),
    mean: cues.average ? COST.usual : Infinity,
    // A rise is measured from the smaller value and a fall from the larger.
    rise: direction < 0 ? Infinity : change,
    fall: margin ? 0 : direction > 0 ? Infinity : change,
    share: points + (cues.share ? COST.implied : moves ? COST.unlikely : COST.usual),
    product: gradeOf(cues.result || cues.total || cues.level),
    quotient: amount.kind === 'multiple' ? 0 : gradeOf(cues.average),
    percentage: COST.usual,
  };
}
