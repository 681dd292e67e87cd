// Turns text into what the index looks up. The script decides how, so a page may mix languages and need not name its own.
import { stem } from 'porter2';
import { arabicTerms } from './languages/arabic.ts';
import { koreanTerms } from './languages/korean.ts';
import { pairsOf, type Term } from './languages/term.ts';
import { hanTerms, hiraganaTerms, katakanaTerms } from './languages/unspaced.ts';

/** Longer runs of letters are hashes and encoded data. */
const longestWord = 40;
const mostRemembered = 50_000;

export const folded = (word: string): string =>
  word
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036F\u064B-\u065F\u0670]/g, '')
    .replaceAll('ß', 'ss')
    .replaceAll('œ', 'oe');

/** `ForeignKey` is also "foreign" and "key". */
function alphabeticTerms(word: string): Term[] {
  if (word.length > longestWord) return [];
  const parts = word.split(/(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/u);
  return [word, ...(parts.length > 1 ? parts : [])].map((part) => [stem(folded(part))]);
}

const scripts: [letters: string, terms: (run: string) => Term[]][] = [
  ['\\p{sc=Hangul}', koreanTerms],
  ['\\p{sc=Han}', hanTerms],
  ['\\p{sc=Hiragana}', hiraganaTerms],
  ['\\p{sc=Katakana}ー', katakanaTerms],
  ['\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}', pairsOf],
  ['\\p{scx=Arabic}&&[\\p{L}\\p{M}]', (word) => arabicTerms(folded(word))],
];
const classes = scripts.map(([letters]) => `[${letters}]`);
const starts = classes.map((letters) => new RegExp(`^${letters}`, 'v'));
const runs = new RegExp(
  [`[[\\p{L}\\p{N}]--[${classes.join('')}]]`]
    .map((letter) => `${letter}[${letter}\\p{M}]*`)
    .concat(classes.map((letters) => `${letters}+`))
    .join('|'),
  'gv',
);

/** Words, and runs of one script where there are no spaces. Soft hyphens and other invisible marks split none. */
export const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKC')
    .replace(/[\u00AD\u200C-\u200F\u2060]/g, '')
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .match(runs) ?? [];

const remembered = new Map<string, Term[]>();

export function termsOfWord(word: string): Term[] {
  let terms = remembered.get(word);
  if (terms) return terms;
  terms = (scripts[starts.findIndex((start) => start.test(word))]?.[1] ?? alphabeticTerms)(word);
  if (remembered.size >= mostRemembered) remembered.clear();
  if (word.length <= longestWord) remembered.set(word, terms);
  return terms;
}

export const termsOf = (text: string): Term[] => wordsOf(text).flatMap(termsOfWord);

/** Whether a form is spelled in an alphabet, so that its neighbours by ending or typo mean something. */
export const isSpelled = (form: string): boolean =>
  /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}]{3,}$/u.test(form);
