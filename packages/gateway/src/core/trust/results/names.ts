// Whether a sentence speaks of another row than the one that its figure stands in.
import type { Work } from '../../util/slices.ts';
import { inAscii } from '../text/amounts.ts';
import { isPeriodWord } from '../text/periods.ts';
import { wordsOf } from '../text/words.ts';
import type { Row } from './walk.ts';

const FOOTNOTE = /\((?:\d|[a-z]|(?:see|note) [^()]*)\)/gi;
const [A_WORD, HALF, WHOLE] = [1, 2, 3];

/** For each word of a sentence, how much of a row's label it is part of. 0 where it is in none. */
export type Naming = number[];

/** Whether the sentence says nothing of `inner` that it does not say of `outer`. */
export const covers = (outer: Naming, inner: Naming): boolean =>
  inner.every((part, at) => outer[at]! >= (part === WHOLE ? WHOLE : Math.min(part, A_WORD)));

const exceeds = (rival: Naming, own: Naming): boolean =>
  rival.some((part, at) => (part === WHOLE ? own[at]! < WHOLE : part === HALF && !own[at]));

export class Names {
  readonly #vocabulary: Set<string>;
  readonly #labels = new Map<string, string[]>();
  /** By each of the answer's words, the rows that are called so. */
  readonly #rows = new Map<string, Row[]>();
  /** How many times a row has been held against a sentence. */
  comparisons = 0;

  constructor(vocabulary: Set<string>) {
    this.#vocabulary = vocabulary;
  }

  #wordsOf(label: string): string[] {
    let words = this.#labels.get(label);
    if (!words)
      this.#labels.set(
        label,
        (words = wordsOf(inAscii(label).replace(FOOTNOTE, '')).map(({ word }) => word)),
      );
    return words;
  }

  add(row: Row): void {
    for (let at: Row | undefined = row; at; at = at.outer) {
      for (const word of at.labels.flatMap((label) => this.#wordsOf(label))) {
        if (!this.#vocabulary.has(word)) continue;
        const rows = this.#rows.get(word) ?? this.#rows.set(word, []).get(word)!;
        if (rows.at(-1) !== row) rows.push(row);
      }
    }
  }

  has(word: string): boolean {
    return this.#rows.has(word);
  }

  naming(row: Row, words: string[]): Naming {
    this.comparisons++;
    const naming = words.map(() => 0);
    // A row's own date counts, and not the range that the whole result covers.
    let dated = false;
    for (let at: Row | undefined = row; at; at = at.outer) {
      const labels = at.labels.map((label) => this.#wordsOf(label));
      for (const label of labels) {
        const name = label.filter((word) => !isPeriodWord(word));
        const found = name.filter((word) => words.includes(word));
        const isHalf = found.length * 2 >= name.length && found.some((word) => /\D/.test(word));
        const part = found.length === name.length ? WHOLE : isHalf ? HALF : A_WORD;
        // Where the label stands as a phrase, the same words elsewhere in the sentence are about something else.
        const phrases =
          part === WHOLE
            ? [...words.keys()].filter((from) => name.every((word, i) => words[from + i] === word))
            : [];
        for (const [index, word] of words.entries()) {
          if (!label.includes(word)) continue;
          if (isPeriodWord(word)) naming[index] ||= dated ? 0 : WHOLE;
          else if (
            phrases.length === 0 ||
            phrases.some((from) => index >= from && index < from + name.length)
          )
            naming[index] = Math.max(naming[index]!, part);
        }
      }
      dated ||= labels.some((label) => label.some((word) => word[0] === '@'));
    }
    return naming;
  }

  /** Whether the words fit one of the rivals better than `row`: all that they say of `row`, and more. */
  *fitsAnother(row: Row, words: string[], isRival: (row: Row) => boolean, excused: Naming[]): Work<boolean> {
    const own = this.naming(row, words);
    const rowsOf = (word: string): Row[] => this.#rows.get(word) ?? [];
    // Such a row has each of the words that name `row`, and one of the others. The shorter list is searched.
    const others = [...new Set(words.filter((_, at) => own[at]! < WHOLE))].map(rowsOf);
    const [rarest] = words
      .filter((_, at) => own[at])
      .map(rowsOf)
      .sort((a, b) => a.length - b.length);
    for (const rows of rarest && rarest.length < others.reduce((sum, { length }) => sum + length, 0)
      ? [rarest]
      : others) {
      for (const other of rows) {
        yield;
        if (!isRival(other)) continue;
        const rival = this.naming(other, words);
        if (covers(rival, own) && exceeds(rival, own) && !excused.some((used) => covers(used, rival)))
          return true;
      }
    }
    return false;
  }
}
