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
const covers = (outer: Naming, inner: Naming): boolean =>
  inner.every((part, at) => outer[at]! >= (part === WHOLE ? WHOLE : Math.min(part, A_WORD)));

const exceeds = (rival: Naming, own: Naming): boolean =>
  rival.some((part, at) => (part === WHOLE ? own[at]! < WHOLE : part === HALF && !own[at]));

/** The words of a row's labels, and of those of each row around it. */
type Called = string[][][];

/** Rows that differ only in words that the answer never uses, and so are named alike by any of its sentences. */
interface Group {
  called: Called;
  rows: Row[];
}

export class Names {
  readonly #vocabulary: Set<string>;
  readonly #labels = new Map<string, string[]>();
  readonly #groups = new Map<string, Group>();
  /** By each of the answer's words, the rows that are called so. */
  readonly #byWord = new Map<string, Group[]>();
  /** How many times a row has been held against a sentence. */
  comparisons = 0;

  constructor(vocabulary: Set<string>) {
    this.#vocabulary = vocabulary;
  }

  #wordsOf(label: string): string[] {
    let words = this.#labels.get(label);
    if (words) return words;
    words = wordsOf(inAscii(label).replace(FOOTNOTE, '')).map(({ word }) => {
      if (this.#vocabulary.has(word)) return word;
      return word[0] === '@' ? '@' : isPeriodWord(word) ? '1900' : '_';
    });
    this.#labels.set(label, words);
    return words;
  }

  #called(row: Row): Called {
    const called: Called = [];
    for (let at: Row | undefined = row; at; at = at.outer)
      called.push(at.labels.map((label) => this.#wordsOf(label)));
    return called;
  }

  add(row: Row): void {
    const called = this.#called(row);
    const key = row.table + JSON.stringify(called);
    if (this.#groups.get(key)?.rows.push(row)) return;
    const group = { called, rows: [row] };
    this.#groups.set(key, group);
    for (const word of new Set(called.flat(2)))
      if (this.#vocabulary.has(word) && !this.#byWord.get(word)?.push(group)) this.#byWord.set(word, [group]);
  }

  has(word: string): boolean {
    return this.#byWord.has(word);
  }

  /** Whether a row is called just this. */
  isLabel(text: string): boolean {
    return this.#labels.has(text);
  }

  naming(row: Row, words: string[]): Naming {
    return this.#naming(this.#called(row), words);
  }

  #naming(called: Called, words: string[]): Naming {
    this.comparisons++;
    const naming = words.map(() => 0);
    // A row's own date counts, and not the range that the whole result covers.
    let dated = false;
    for (const labels of called) {
      for (const label of labels) {
        if (!label.some((word) => words.includes(word))) continue;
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
    const rowsOf = (word: string): Group[] => this.#byWord.get(word) ?? [];
    // Such a row has each of the words that name `row`, and one of the others. The shorter list is searched.
    const others = [...new Set(words.filter((_, at) => own[at]! < WHOLE))].map(rowsOf);
    const [rarest] = words
      .filter((_, at) => own[at])
      .map(rowsOf)
      .sort((a, b) => a.length - b.length);
    for (const groups of rarest && rarest.length < others.reduce((sum, { length }) => sum + length, 0)
      ? [rarest]
      : others) {
      for (const { called, rows } of groups) {
        yield;
        const rival = this.#naming(called, words);
        if (
          covers(rival, own) &&
          exceeds(rival, own) &&
          !excused.some((used) => covers(used, rival)) &&
          rows.some(isRival)
        )
          return true;
      }
    }
    return false;
  }
}
