import { stripVTControlCharacters } from 'node:util';
import { passageChars } from '../passage.ts';

/** Without what PostgreSQL cannot store, and what a model would read though no person sees it. */
export const clean = (text: string): string =>
  stripVTControlCharacters(text)
    .toWellFormed()
    .replace(/[^\P{Cc}\n\t]|[\u00ad\u200b\ufeff\u{e0000}-\u{e007f}]/gu, '')
    .normalize()
    .replace(/(?<=\S)[^\S\n]+/g, ' ')
    .replaceAll(' \n', '\n')
    .trim();

/** Cuts a text into parts of about equal length: at a line's end if it can, else at a sentence's or a word's. */
export function* partsOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const left = text.length - start;
    const even = Math.min(passageChars, Math.ceil((1.2 * left) / Math.ceil(left / passageChars)));
    const next = text.slice(start, start + even);
    const ends =
      left <= passageChars ? [] : [/^[^]*\n/, /^[^]*([.!?؟]\s|[。！？])/, /^[^]*\s/, /^[^]*[^\ud800-\udbff]/];
    const part = ends.map((end) => end.exec(next)?.[0] ?? '').find(({ length }) => length > even / 2) ?? next;
    start += part.length;
    if (part.trim()) yield part.trim();
  }
}
