// What a tool repeats of the model's own input proves nothing.
import { findAmounts, inAscii } from '../text/amounts.ts';
import type { Cell } from './walk.ts';

/** A row may well equal a filter's bound or a page's size. */
const BOUND = /limit|offset|page|top|min|max|days|months/i;
const WORDING = 16;

export class Input {
  /** Each number, with the keys that it was passed under. */
  readonly #keys = new Map<number, string[]>();
  readonly #texts: string[] = [];

  constructor(input: unknown) {
    const add = (value: number, key: string): unknown =>
      this.#keys.set(value, [...(this.#keys.get(value) ?? []).slice(0, 3), key]);
    JSON.stringify(input, (key, value: unknown) => {
      if (typeof value === 'number') add(Math.abs(value), key);
      if (typeof value !== 'string') return value;
      this.#texts.push(value);
      for (const amount of findAmounts(inAscii(value))) add(amount.value, key);
      // In a CSV line, a comma parts numbers.
      if (!/^\d{4}-\d\d/.test(value))
        for (const [digits] of value.matchAll(/(?<![\w.-])\d+(?:\.\d+)?/g)) add(Number(digits), key);
      return value;
    });
  }

  /** Whether one of the numbers is this one, rounded or as a percentage. */
  holds(value: number, tolerance: number, isPercent: boolean, key?: string): boolean {
    for (const [passed, keys] of this.#keys) {
      const same =
        Math.abs(passed - value) <= tolerance || (isPercent && Math.abs(passed * 100 - value) <= tolerance);
      if (same && keys.some((name) => key === undefined || name === key || !BOUND.test(name))) return true;
    }
    return false;
  }

  /** Whether a later result only reads back a text that went in here. */
  wrote({ prose }: Cell): boolean {
    const wording = prose && prose.start >= WORDING && prose.text.slice(prose.start - WORDING, prose.end);
    return !!wording && this.#texts.some((text) => text.includes(wording));
  }
}
