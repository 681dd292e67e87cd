import { pastHeadlessRows } from './packed.ts';

const notice = (count: number) => `\n[… ${count} characters left out …]\n`;

/** Whether `index` falls between the halves of a surrogate pair. */
const splitsPair = (text: string, index: number) => (text.codePointAt(index - 1) ?? 0) > 0xffff;

/**
 * Shortens `text` to `maxChars`, notice included, unless the notice alone is longer.
 * The end is kept as well as the start, since totals and errors tend to stand there.
 */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const room = Math.max(0, maxChars - notice(text.length).length);
  const tail = Math.floor(room / 5);
  let headEnd = room - tail;
  let tailStart = pastHeadlessRows(text, headEnd, text.length - tail);
  if (splitsPair(text, headEnd)) headEnd--;
  if (splitsPair(text, tailStart)) tailStart++;
  return text.slice(0, headEnd) + notice(tailStart - headEnd) + text.slice(tailStart);
}
