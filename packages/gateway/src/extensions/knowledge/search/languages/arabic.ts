import type { Term } from './term.ts';

const article = /^[وف]?(?:[بك]?ال|لل)(?=..)/;
const suffix = /(?<=...)(?:هما|كما|ها|هم|هن|كم|نا|ان|ات|ون|ين|وا|يه|ه|ي|ك|ا|ت)$/;

/** Writers differ in hamza, final ya and ta marbuta. The vowel marks are gone already. */
const spelled = (word: string): string =>
  word.replaceAll('ـ', '').replaceAll('ٱ', 'ا').replace(/[ىی]/g, 'ي').replaceAll('ة', 'ه');

/** A light stem. A first letter may be a conjunction, a preposition, a verb's person or the word's own, so each is tried. */
export function arabicTerms(word: string): Term[] {
  const whole = spelled(word);
  const readings = [whole.replace(article, '')];
  if (readings[0] === whole) {
    for (const prefix of [/^[وف](?=...)/, /^[بلك](?=...)/, /^س?[يتنا](?=...)/])
      readings.push(readings.at(-1)!.replace(prefix, ''));
  }
  return [[...new Set(readings.map((reading) => reading.replace(suffix, '').replace(suffix, '')))]];
}
