import type { Dimension } from '../results/dimensions.ts';
import { type Budget, cached } from '../results/groups.ts';
import type { Sheet } from '../results/sheets.ts';
import { findAmounts } from '../text/amounts.ts';
import { findDates, type Period } from '../text/dates.ts';
import { CITATION } from '../text/citations.ts';
import { blank } from '../text/literals.ts';
import type { Span } from '../text/passages.ts';
import { COMMON, stem, WORD, wordsOf } from '../text/words.ts';
import type { Work } from '../work.ts';

/** A place where the answer names rows. Offsets count from the start of the answer. */
export interface Mention {
  start: number;
  end: number;
  dimension: Dimension;
  keys: string[];
  /** False when the words may be there by chance. */
  sure: boolean;
  /** Named as what something is compared with: "than South", "11월 대비". */
  reference: boolean;
}

type Labelled = Map<Dimension, { whole: string[]; part: string[] }>;

/** Korean adds a syllable to a name without a space: 교통비 for 교통. */
const headOf = (word: string): string => (word.length > 2 && word >= '가' ? stem(word.slice(0, -1)) : word);

const LONGEST_NAME = 8;
/** A word that more labels share, such as "Product", names none of them. */
const MOST_NAMESAKES = 24;
const REFERENCE =
  /\b(?:than|vs\.?|versus|compared (?:with|to)|against|since|after|from|over|above|below|ahead of|behind|beat\w*|unlike)(?: the| in)?\s+$/i;
const REFERENCE_AFTER = /^\S{0,2}? ?(?:대비|보다|에 비해|[과와] 비교|이후)|보다$/;
const ID_BEFORE =
  /(?:[#-]|\b(?:id|no\.|sku|order|ticket|invoice|store|room|account|customer|issue)s?:? (?:#?\d{1,12},? (?:and )?){0,8})$/i;

/** Finds the labels and periods of the results in the answer, also shortened: "Earbuds" for "Wireless Earbuds". */
export class Names {
  /** What the user asked, which names rows too. It is placed after the answer. */
  readonly question: Span;
  readonly #phrases = new Map<string, Labelled>();
  readonly #periods = new Map<string, Map<Dimension, string[]>>();
  readonly #fieldWords = new Set<string>();
  readonly #found = new Map<Span, Mention[]>();
  readonly #answer: string;
  readonly #budget: Budget;

  /** `answer` still has its code spans, since names such as `checkout-api` are often written in them. */
  constructor(answer: string, question: string, budget: Budget) {
    this.question = { start: answer.length + 1, text: question };
    this.#answer = `${answer}\n${question}`.replace(CITATION, blank).replace(/[*`]/g, ' ');
    this.#budget = budget;
  }

  /** Only what the answer says is indexed, which keeps the index small however many labels there are. */
  *index(sheets: Sheet[]): Work {
    const words = wordsOf(this.#answer);
    const said = new Set([
      ...words,
      ...words.map(headOf),
      ...words.slice(1).map((word, index) => `${words[index]}${word}`),
    ]);
    for (const sheet of sheets) {
      for (const column of sheet.columns) for (const word of column.words) this.#fieldWords.add(word);
      for (const dimension of sheet.dimensions)
        for (const [index, key] of dimension.keys.entries()) {
          if (index % 1024 === 0) yield;
          if (dimension.grain) this.#addPeriod(dimension, key);
          else this.#addLabel(dimension, key, said);
        }
    }
  }

  #addPeriod(dimension: Dimension, key: string): void {
    const endings = dimension.grain === 'day' ? [key, key.slice(-6), key.slice(-3)] : [key, key.slice(-3)];
    for (const ending of new Set(endings)) {
      const dimensions = cached(
        this.#periods,
        `${dimension.grain}${ending}`,
        () => new Map<Dimension, string[]>(),
      );
      cached(dimensions, dimension, (): string[] => []).push(key);
    }
  }

  #addLabel(dimension: Dimension, key: string, said: Set<string>): void {
    const words = wordsOf(key);
    for (let from = 0; from < Math.min(words.length, LONGEST_NAME); from++) {
      let phrase = '';
      for (let to = from; to < Math.min(words.length, LONGEST_NAME); to++) {
        if (to > from && !said.has(`${words[to - 1]}${words[to]}`)) break;
        phrase += words[to];
        if (to === from && !said.has(phrase)) continue;
        const labelled = cached(this.#phrases, phrase, (): Labelled => new Map());
        const keys = cached(labelled, dimension, () => ({ whole: [], part: [] }));
        const list = from === 0 && to === words.length - 1 ? keys.whole : keys.part;
        if (list.length <= MOST_NAMESAKES && list.at(-1) !== key) list.push(key);
      }
    }
  }

  in(span: Span): Mention[] {
    return cached(this.#found, span, () => {
      const { start } = span;
      const text = this.#answer.slice(start, start + span.text.length);
      const { dates, rest } = findDates(text);
      const found = [
        ...dates.flatMap((date) => date.periods.flatMap((period) => this.#ofPeriod(period, date))),
        ...this.#labelsIn(text, rest),
      ];
      this.#budget.spend(found.length * 20);
      return found.map((mention) => ({
        ...mention,
        start: start + mention.start,
        end: start + mention.end,
        reference:
          REFERENCE.test(text.slice(Math.max(0, mention.start - 24), mention.start)) ||
          REFERENCE_AFTER.test(text.slice(mention.end - 2, mention.end)) ||
          REFERENCE_AFTER.test(text.slice(mention.end, mention.end + 8).replace(/보다$/, '')),
      }));
    });
  }

  #ofPeriod(
    { grain, key }: Period,
    { start, end }: { start: number; end: number },
  ): Omit<Mention, 'reference'>[] {
    const dimensions =
      this.#periods.get(`${grain}${key}`) ??
      this.#periods.get(`${grain}${key.replace(/^\d{4}(?=-)/, '')}`) ??
      [];
    // "14일" may be a day of the month or a fortnight.
    const sure = grain !== 'day' || key.length > 3;
    return Array.from(dimensions, ([dimension, keys]) => ({ start, end, dimension, keys, sure }));
  }

  #labelsIn(text: string, undated: string): Omit<Mention, 'reference'>[] {
    const amounts = findAmounts(text).filter(
      ({ kind, start, end }) => kind !== 'plain' || /[.,]/.test(text.slice(start, end)),
    );
    const words = Array.from(text.matchAll(WORD), ({ 0: raw, index }) => ({
      raw,
      start: index,
      end: index + raw.length,
      // A figure is no part of a name, and a space matches no phrase.
      stem: amounts.some(({ start, end }) => index >= start && index < end) ? ' ' : stem(raw),
    }));
    const mentions: Omit<Mention, 'reference'>[] = [];
    for (let from = 0; from < words.length; from++) {
      let [phrase, best] = ['', { phrase: '', to: from }];
      for (let to = from; to < Math.min(words.length, from + LONGEST_NAME); to++) {
        phrase += words[to]?.stem;
        if (this.#phrases.has(phrase)) best = { phrase, to };
      }
      const head = headOf(words[from]?.stem ?? '');
      const guessed = !best.phrase && this.#phrases.has(head);
      if (guessed) best.phrase = head;
      const [start = 0, end = 0] = [words[from]?.start, words[best.to]?.end];
      const written = text.slice(start, end);
      const alone =
        words.length === best.to - from + 1 || (from === 0 && /^\s*:/.test(text.slice(end, end + 4)));
      if (!best.phrase) continue;
      if (/^\d+$/.test(best.phrase)) {
        const isId =
          ID_BEFORE.test(text.slice(Math.max(0, start - 80), start)) ||
          /^[번호]/.test(text.slice(end, end + 1));
        if (best.to > from || !(isId || (alone && undated.trim()))) continue;
      }
      const common =
        words.slice(from, best.to + 1).every((word) => COMMON.has(word.stem)) &&
        !(written === 'A' && from > 0);
      const proper = /^[^a-z]/.test(written) && !this.#fieldWords.has(best.phrase);
      const labelled = this.#phrases.get(best.phrase) ?? new Map<Dimension, never>();
      const anyWhole = [...labelled.values()].some(({ whole }) => whole.length > 0);
      for (const [dimension, { whole, part }] of labelled) {
        if (whole.length > 0) {
          const sure = alone || (!common && !this.#fieldWords.has(best.phrase) && !/^[a-z]$/.test(written));
          mentions.push({ start, end, dimension, keys: whole, sure: sure && !guessed });
        } else if (
          !common &&
          part.length <= MOST_NAMESAKES &&
          (part.length < dimension.keys.length || part.length === 1)
        )
          mentions.push({
            start,
            end,
            dimension,
            keys: part,
            sure: proper && !guessed && !anyWhole && best.phrase.length > 1,
          });
      }
      from = best.to;
    }
    return mentions;
  }
}
