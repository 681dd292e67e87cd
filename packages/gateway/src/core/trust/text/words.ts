import { PERIOD, periodWords } from './periods.ts';

export interface Word {
  word: string;
  at: number;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|\d+(?:[.,]\d+)*|[[\p{L}\p{M}]--[${UNSPACED}]]+`, 'gv');
const FILLERS = new Set('a an and as at by for from in is of on or the to with في من على'.split(' '));

/** The words by which a sentence and a row's label are compared. Unspaced scripts give pairs of characters. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const rest = text.replace(PERIOD, (written: string, ...args: unknown[]) => {
    const at = args.at(-3) as number;
    for (const word of periodWords({ groups: args.at(-1) } as RegExpMatchArray)) words.push({ word, at });
    return ' '.repeat(written.length);
  });
  for (const { 0: written, 1: unspaced, index } of rest.matchAll(WORD)) {
    if (unspaced) {
      for (let i = 0; i < Math.max(1, written.length - 1); i++)
        words.push({ word: written.slice(i, i + 2), at: index + i });
      continue;
    }
    const word = written.toLowerCase();
    // Without an English plural, or an Arabic article.
    if (!FILLERS.has(word)) words.push({ word: word.replace(/(?<=...)s$|^(?:[وبفك]?ال|لل)/, ''), at: index });
  }
  return words.sort((a, b) => a.at - b.at);
}
