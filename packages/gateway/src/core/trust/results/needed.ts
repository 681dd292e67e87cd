import type { Source } from '../types.ts';

/** This many values take a few milliseconds to read. */
const ALLOWANCE = 20_000;
const CHARACTERS_PER_VALUE = 8;

/** Counts a result's values, but no further than `most`. */
function sizeOf(output: unknown, most: number): number {
  const open = [output];
  let size = 1;
  while (open.length > 0 && size <= most) {
    const value = open.pop();
    if (typeof value === 'string') size += Math.floor(value.length / CHARACTERS_PER_VALUE);
    if (!value || typeof value !== 'object') continue;
    const children: unknown[] = Array.isArray(value) ? value : Object.values(value);
    size += children.length;
    if (size <= most) open.push(...children);
  }
  return size;
}

/**
 * The calls whose results to read, in ever larger sets: first the cited ones (or the latest) and what is
 * recent and small, then the others from the latest back.
 * An answer is mostly about its own calls, so a long thread is seldom read again.
 */
export function* readingOrder(sources: Source[], cited: Set<number>): Generator<Set<number>> {
  const read = new Set<number>();
  let unread = sources.filter(({ succeeded }) => succeeded).toReversed();
  let allowance = ALLOWANCE;
  const first = unread.some(({ cite }) => cited.has(cite)) ? cited : new Set([unread[0]?.cite]);
  for (const { cite, output } of unread) {
    const size = first.has(cite) ? 0 : sizeOf(output, allowance);
    if (size > allowance) continue;
    allowance -= size;
    read.add(cite);
  }
  for (let count = 1; ; count *= 4) {
    yield read;
    unread = unread.filter(({ cite }) => !read.has(cite));
    if (unread.length === 0) return;
    for (const { cite } of unread.slice(0, count)) read.add(cite);
  }
}
