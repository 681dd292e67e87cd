import type { Budget, Group } from '../results/groups.ts';
import type { Sheet } from '../results/sheets.ts';
import { lowerBound } from '../results/sorted.ts';
import type { Column } from '../results/tables.ts';
import type { Amount } from '../text/amounts.ts';
import type { Claim } from '../text/claims.ts';
import { isPrecise } from './likeness.ts';

/** What a figure was traced to. */
export interface Trace {
  /** Unrounded, without a sign, in the figure's own unit. */
  value: number;
  origin?: Origin | undefined;
}

export interface Origin {
  sheet: Sheet;
  column: Column;
  rows: Group;
  /** Set when the figure is one of the rows' values: that value as it is stored. */
  cell?: number;
}

/** How many values on each side of the figure are watched. */
const REACH = 20;
const WIDE_REACH = 500;
const RARE = 0.02;

/** Of the 40 values next to a figure, how many may match as well before a match says nothing. */
export const CROWD = { named: 24, likely: 7, possible: 3 };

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

function differsInOneDigit({ value, step }: Amount, candidate: number): boolean {
  let [a, b] = [Math.round(value / step), Math.round(candidate / step)];
  if (a < 100 || !Number.isFinite(b)) return false;
  let different = 0;
  for (; a > 0 && b > 0 && different < 2; a = Math.floor(a / 10), b = Math.floor(b / 10))
    if (a % 10 !== b % 10) different++;
  return different === 1 && a === b;
}

/**
 * The hunt for one figure. With enough candidates any number matches one, so this also counts how many
 * nearby values would have matched, and takes a match only if few would.
 */
export class Search {
  readonly low: number;
  readonly high: number;
  trace: Trace | undefined;
  /** A candidate reads the same but for one digit. That makes a slip likelier than far-fetched arithmetic. */
  nearlyMatched = false;
  readonly #amount: Amount;
  #nearly = false;
  readonly #width: number;
  readonly #reach: number;
  readonly #budget: Budget;
  /** The nearby values that earlier rounds would have accepted, and those that this round adds. */
  readonly #taken = new Set<number>();
  readonly #added = new Set<number>();
  #match: Trace | undefined;

  /** With `rare`, it watches a much wider range, so that `settleRare` can tell a chance of 2% from one of 10%. */
  constructor(claim: Claim, budget: Budget, rare = false) {
    const [low, high] = rangeOf(claim);
    this.#amount = claim.amount;
    const noise = claim.amount.value * 1e-12;
    [this.low, this.high, this.#budget] = [low - noise, high + noise, budget];
    this.#width = this.high - this.low;
    this.#reach = rare ? Math.min(WIDE_REACH, claim.amount.value / this.#width / 2) : REACH;
  }

  offer(candidate: number, origin?: Origin): void {
    this.#budget.spend(2);
    const value = Math.abs(candidate);
    if (value >= this.low && value <= this.high) this.#match ??= { value, origin };
    else {
      this.#nearly ||= differsInOneDigit(this.#amount, value);
      const slot = Math.floor((value - this.low) / this.#width);
      if (Math.abs(slot) <= this.#reach && !this.#taken.has(slot)) this.#added.add(slot);
    }
  }

  /** Visits the sorted values that are near the figure once multiplied by `factor`, at most `perSlot` of those that read alike. */
  near(sorted: ArrayLike<number>, factor: number, visit: (index: number) => void, perSlot = 1): void {
    const [from, to] = [this.low - REACH * this.#width, this.high + REACH * this.#width]
      .map((edge) => Math.max(0, edge) / factor)
      .toSorted((a, b) => a - b);
    const width = this.#width / Math.abs(factor);
    const base = (factor > 0 ? this.low : this.high) / factor;
    let index = lowerBound(sorted, from ?? 0);
    while (index < sorted.length && (sorted[index] ?? Infinity) <= (to ?? 0)) {
      const next = lowerBound(sorted, base + (Math.floor(((sorted[index] ?? 0) - base) / width) + 1) * width);
      for (let each = index; each < Math.max(index + 1, Math.min(next, index + perSlot)); each++) {
        this.#budget.spend(40);
        visit(each);
      }
      index = Math.max(next, index + 1);
    }
  }

  settleRare(): boolean {
    return this.settle(this.#reach * 2 * RARE);
  }

  /** Ends a round of offers. A round that is too crowded counts for nothing. */
  settle(crowd: number): boolean {
    if (this.#taken.size + this.#added.size <= crowd) {
      this.trace = this.#match;
      // With three digits, only a few candidates may have this say, or one would be that close by chance.
      this.nearlyMatched ||=
        this.#nearly && (crowd === CROWD.named || (crowd === CROWD.likely && isPrecise(this.#amount)));
      for (const slot of this.#added) this.#taken.add(slot);
    }
    this.#added.clear();
    this.#match = undefined;
    this.#nearly = false;
    return !!this.trace;
  }
}
