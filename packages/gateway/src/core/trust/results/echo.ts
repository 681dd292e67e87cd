import { type Amount, findAmounts } from '../text/amounts.ts';
import { lowerBound } from './sorted.ts';

const PAGING = /^(?:limit|offset|page|page_?size|per_?page|top_?[kn]?|max_?(?:results|rows)|days|months)$/i;
const DEEPEST = 64;
const WORDING = 16;

const wording = (text: string, { start, end }: Amount): string =>
  text.slice(Math.max(0, start - WORDING), end);

/** The numbers that the model passed into one call. */
export class Passed {
  /** Each number, with the keys that it was passed under. */
  readonly #keys = new Map<number, Set<string>>();
  readonly #sorted: Float64Array;
  /** Its amounts with the words before them, by which the text is known when a later call returns it. */
  readonly wordings = new Set<string>();

  constructor(input: unknown) {
    this.#read(input, '', 0);
    this.#sorted = Float64Array.from(this.#keys.keys()).toSorted();
  }

  #add(value: number, key: string): void {
    const size = Math.abs(value);
    this.#keys.set(size, (this.#keys.get(size) ?? new Set<string>()).add(key));
  }

  #read(value: unknown, key: string, depth: number): void {
    if (typeof value === 'number') {
      this.#add(value, key);
      if (/pct|percent/i.test(key)) this.#add(value / 100, key);
    } else if (typeof value === 'string') {
      for (const amount of findAmounts(value)) {
        this.#add(amount.value, key);
        if (amount.kind === 'percent') this.#add(amount.value / 100, key);
        if (amount.start >= WORDING) this.wordings.add(wording(value, amount));
      }
      // Digits that read as a year or an id here, or sit in a CSV line, may come back as a plain number.
      if (!/^\d{4}-\d\d/.test(value) || value.length > 32)
        for (const [digits] of value.matchAll(/(?<![\w.-])-?\d+(?:\.\d+)?(?![\w-])/g))
          this.#add(Number(digits), key);
    } else if (value && typeof value === 'object' && depth < DEEPEST) {
      const list = Array.isArray(value);
      for (const [name, child] of Object.entries(value)) this.#read(child, list ? key : name, depth + 1);
    }
  }

  /** Whether a number that came back under `key` may be one that went in. A page size of 50 does not taint a stock of 50. */
  has(value: number, key: string): boolean {
    const keys = this.#keys.get(Math.abs(value));
    if (!keys) return false;
    return keys.size > 2 || keys.has(key) || PAGING.test(key) || [...keys].some((name) => !PAGING.test(name));
  }

  hasUnder(value: number, key: string): boolean {
    return this.#keys.get(Math.abs(value))?.has(key) ?? false;
  }

  /** Whether a written amount is one of the numbers, however it was rounded or formatted. */
  explains({ value, step, kind }: Amount): boolean {
    return (kind === 'percent' ? [1, 0.01] : [1]).some((factor) => {
      const nearest = this.#sorted[lowerBound(this.#sorted, (value - step / 2) * factor)];
      return nearest !== undefined && nearest <= (value + step / 2) * factor && this.has(nearest, '');
    });
  }
}

/** The amounts of a result's text that the model wrote neither into this call nor, in the same words, into an earlier one. */
export function independentAmounts(text: string, own: Passed | undefined, earlier: Passed[]): Amount[] {
  return findAmounts(text).filter(
    (amount) =>
      !own?.explains(amount) && !earlier.some(({ wordings }) => wordings.has(wording(text, amount))),
  );
}
