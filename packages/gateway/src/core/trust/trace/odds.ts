import type { Budget } from '../results/groups.ts';
import type { Claim } from '../text/claims.ts';
import { COST, INVENTED, ODDS } from './costs.ts';
import type { Origin } from './term.ts';

/** What a figure was traced to. */
export interface Trace {
  /** Unrounded, without a sign, in the figure's own unit. */
  value: number;
  origin?: Origin | undefined;
  /** No other explanation comes close, so other figures may follow its example. */
  sure?: boolean;
  /** It has no source and needs none. */
  chosen?: boolean;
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

/** The numbers that differ from one in a single digit. */
function misprintsOf(digits: number): Set<number> {
  const misprints = new Set<number>();
  for (let place = 1; place <= Math.min(digits, 1e15); place *= 10)
    for (let digit = place * 10 > digits ? 1 : 0; digit < 10; digit++)
      misprints.add(digits + (digit - (Math.floor(digits / place) % 10)) * place);
  return misprints;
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
  readonly #misprints: Set<number>;
  /** The chance of the simplest explanation of each value that is next to the figure or one digit away. */
  readonly #rivals = new Map<number, number>();
  #best: (Trace & { cost: number }) | undefined;
  /** The chance of this figure if it is a slip from one of the rivals. */
  #slip = 0;
  #misplaced = Infinity;

  /** `taken` are the values that other figures stand for, which it is unlikely to say again. */
  constructor(claim: Claim, taken: number[], budget: Budget) {
    const { value, step } = claim.amount;
    const [low, high] = rangeOf(claim);
    [this.low, this.high] = [low - value * 1e-12, high + value * 1e-12];
    this.grain = Math.max(step, 10 ** Math.floor(Math.log10(high - low) + 0.01));
    this.digits = Math.round(value / this.grain);
    this.#misprints = misprintsOf(this.digits);
    this.#invented = (2 ** -INVENTED * (high - low)) / Math.max(high, this.grain * 10);
    [this.#taken, this.#budget] = [taken, budget];
  }

  /** An explanation that costs more than this can change no verdict. */
  get ceiling(): number {
    const hopeless = -Math.log2((this.#slip + this.#invented) * ODDS.enough);
    return Math.min(hopeless, (this.#best?.cost ?? Infinity) + NEGLIGIBLE);
  }

  spend(steps: number): void {
    this.#budget.spend(steps);
  }

  /** Whether a value is the figure, or one that a slip would turn into it. */
  concerns(value: number): boolean {
    const digits = Math.round(value / this.grain);
    return (
      Math.abs(digits - this.digits) <= Math.min(REACH, this.digits / 2) ||
      this.#misprints.has(digits) ||
      this.matches(value)
    );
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
    if (!this.concerns(value)) return;
    const digits = Math.round(value / this.grain);
    const said = this.#taken.some((other) => Math.abs(other - value) < value * 1e-9);
    const [chance, known] = [2 ** -(cost + (said ? COST.unlikely : 0)), this.#rivals.get(digits) ?? 0];
    if (chance <= known) return;
    this.#rivals.set(digits, chance);
    this.#slip += (chance - known) / (REACH + this.#misprints.size);
  }

  /** Notes a value that belongs to something else. If the figure is that value, it was likely put in the wrong place. */
  offerMisplaced(candidate: number, cost: number): void {
    if (this.digits >= 100 && this.matches(Math.abs(candidate)))
      this.#misplaced = Math.min(this.#misplaced, cost + COST.guessed);
  }

  /** The simplest explanation, if it is at least `odds` times as likely as a slip, an invention or a mix-up. */
  verdict(odds: number): Trace | undefined {
    if (!this.#best) return undefined;
    const likelihood = 2 ** -this.#best.cost;
    return likelihood >= odds * (this.#slip + this.#invented + 2 ** -this.#misplaced)
      ? { ...this.#best, sure: odds === ODDS.sure }
      : undefined;
  }
}
