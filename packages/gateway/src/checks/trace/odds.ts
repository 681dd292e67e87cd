import type { Budget } from '../results/groups.ts';
import type { Column } from '../results/tables.ts';
import type { Claim } from '../text/claims.ts';
import { COST } from './costs.ts';
import type { Subject } from './subjects.ts';

/** What a figure was traced to. */
export interface Trace {
  /** Unrounded, without a sign, in the figure's own unit. */
  value: number;
  origin?: Origin | undefined;
  /** It has no source and needs none. */
  chosen?: boolean;
}

export interface Origin {
  /** The one that it was read from, or those that it was worked out from. */
  columns: Column[];
  subject?: Subject;
  /** Set when the figure is one of the subject's values: that value as it is stored. */
  cell?: number;
}

/** How many values on each side of a figure count as its neighbours. */
const REACH = 10;
const NEGLIGIBLE = 3;

/** The values that would be written as this figure. */
function rangeOf({ amount, cues }: Claim): [low: number, high: number] {
  const { value, step, scale } = amount;
  let round = step;
  while (
    value > 0 &&
    round < value &&
    Math.round(value / step) % Math.round((round * 10) / step) === 0 &&
    (step >= 1 || step >= scale)
  )
    round *= 10;
  if (step < scale) round = step;
  if (cues.hedge === 'over') return [value - step / 2, value + Math.max(step, Math.min(round, value / 5))];
  if (cues.hedge === 'under') return [value - Math.max(step, Math.min(round, value / 5)), value + step / 2];
  // Zeros at the end are rounding where the text says so, or where they hide very little.
  const slack = cues.hedge ? value / 10 : round >= step * 100 ? value / 200 : 0;
  const half = Math.max(step / 2, Math.min(round / 2, slack));
  // Korean often cuts off what is below 만 or 억 instead of rounding it.
  const cuts = (scale === 1e4 || scale === 1e8) && value >= step * 1000;
  return [value - half, value + Math.max(half, cuts ? step * 0.999 : 0)];
}

function differInOneDigit(a: number, b: number): boolean {
  let different = 0;
  for (; a > 0 && b > 0 && different < 2; a = Math.floor(a / 10), b = Math.floor(b / 10))
    if (a % 10 !== b % 10) different++;
  return different === 1 && a === b;
}

/**
 * Weighs the explanations of one figure. With enough arithmetic any number has one, so a match alone says
 * nothing. What counts is how much simpler it is than those of the values that a mistake would have given.
 */
export class Odds {
  readonly low: number;
  readonly high: number;
  /** The spacing of the figures that could have been written in its place. */
  readonly grain: number;
  /** The figure in grains: its significant digits. */
  readonly digits: number;
  readonly #budget: Budget;
  readonly #taken: number[];
  /** The chance of this figure if it was made up. */
  readonly #invented: number;
  /** The cost of the simplest explanation of each value that is next to the figure or one digit away. */
  readonly #rivals = new Map<number, number>();
  #best: (Trace & { cost: number }) | undefined;
  #misplaced = Infinity;

  /** `taken` are the values that other figures stand for, which it is unlikely to say again. */
  constructor(claim: Claim, taken: number[], budget: Budget) {
    const { value, step } = claim.amount;
    const [low, high] = rangeOf(claim);
    [this.low, this.high] = [low - value * 1e-12, high + value * 1e-12];
    this.grain = Math.max(step, 10 ** Math.floor(Math.log10(high - low) + 0.01));
    this.digits = Math.round(value / this.grain);
    this.#invented = (2 ** -COST.invented * (high - low)) / Math.max(high, this.grain * 10);
    [this.#taken, this.#budget] = [taken, budget];
  }

  /** An explanation that costs more than this can change no verdict. */
  get ceiling(): number {
    return Math.min(-Math.log2(this.#invented), (this.#best?.cost ?? Infinity) + NEGLIGIBLE);
  }

  matches(value: number): boolean {
    return value >= this.low && value <= this.high;
  }

  offer(candidate: number, cost: number, origin?: Origin): void {
    this.#budget.spend(2);
    const value = Math.abs(candidate);
    if (this.matches(value)) {
      if (cost < (this.#best?.cost ?? Infinity)) this.#best = { value, origin, cost };
      return;
    }
    const digits = Math.round(value / this.grain);
    if (!Number.isFinite(digits)) return;
    if (
      Math.abs(digits - this.digits) > Math.min(REACH, this.digits / 2) &&
      !differInOneDigit(digits, this.digits)
    )
      return;
    const rival =
      cost + (this.#taken.some((other) => Math.abs(other - value) < value * 1e-9) ? COST.saidAlready : 0);
    if (rival < (this.#rivals.get(digits) ?? Infinity)) this.#rivals.set(digits, rival);
  }

  /** Notes a value that belongs to something else. If the figure is that value, it was likely put in the wrong place. */
  offerMisplaced(candidate: number, cost: number): void {
    if (this.digits >= 100 && this.matches(Math.abs(candidate)))
      this.#misplaced = Math.min(this.#misplaced, cost + COST.misplaced);
  }

  /** The simplest explanation, if it is at least `odds` times as likely as a slip, an invention or a mix-up. */
  verdict(odds: number): Trace | undefined {
    if (!this.#best) return undefined;
    const neighbours = REACH + 9 * String(this.digits).length;
    const slip = this.#rivals.values().reduce((sum, cost) => sum + 2 ** -cost, 0) / neighbours;
    const likelihood = 2 ** -this.#best.cost;
    return likelihood >= odds * (slip + this.#invented + 2 ** -this.#misplaced) ? this.#best : undefined;
  }
}
