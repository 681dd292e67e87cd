// What a query looks for. It has no syntax: every character is text.
import type { Passage } from '../passage.ts';
import { fillers, unspacedFillers } from './languages/fillers.ts';
import { synonyms } from './languages/synonyms.ts';
import type { Term } from './languages/term.ts';
import { folded, isSpelled, termsOf, termsOfWord, wordsOf } from './terms.ts';
import type { WordIndex } from './word-index.ts';

export interface Sought {
  /** Each form that counts as this term, and for how much of it. */
  forms: Map<string, number>;
  weight: number;
  /** It helps to rank, but a passage that has only such terms is not relevant. */
  isAside: boolean;
}

/** Bounds the work for a pasted page. */
const mostTerms = 48;
/** What a form counts for, beside 1 for the word itself. A relative counts for more where the pages lack the word. */
const shares = { typo: 0.5, synonym: 0.5, relative: 0.3, onlyRelative: 0.6 };
const weights = { filler: 0.3, joined: 0.5, character: 0.5 };

const fillerWords = new Set(fillers.map(folded));
const isFiller = (word: string): boolean => fillerWords.has(folded(word));
const formOf = (word: string): string => termsOfWord(word)[0]?.[0] ?? '';

/** The term that stands for a word: its first, but for two Han characters the pair. */
const mainTerm = (word: string): Term => termsOfWord(word).at(/\p{sc=Han}/u.test(word) ? -1 : 0) ?? [];
const synonymsByForm = Map.groupBy(
  synonyms.map((words) => words.flatMap(mainTerm)).flatMap((group) => group.map((form) => ({ form, group }))),
  ({ form }) => form,
);

/** Forms that differ in their ending, which stands in for a stemmer of each language, and compounds that begin so. */
function relativesOf(form: string, { spellings }: WordIndex): string[] {
  const shared = Math.max(4, form.length - 2);
  if (form.length < shared) return [];
  return [...spellings.atPrefix(form.slice(0, shared)).keys()].filter(
    (other) => other.length <= shared + 4 || (form.length > 4 && other.startsWith(form)),
  );
}

/** Two neighbours in the wrong order are one slip of the hand, but two edits. */
function typosOf(form: string, { spellings }: WordIndex): string[] {
  if (form.length < 5) return [];
  const swapped = Array.from(
    form.slice(1),
    (next, at) => form.slice(0, at) + next + form[at] + form.slice(at + 2),
  );
  const near = [...spellings.fuzzyGet(form, form.length > 7 ? 2 : 1).keys()];
  return [...swapped, ...near.filter((other) => other[0] === form[0])];
}

/** Whether a text has more than half of a query's telling terms, in some form. */
function hasMostOf(query: string, text: string): boolean {
  const forms = new Set(termsOf(text).flat());
  const words = wordsOf(query.replace(unspacedFillers, ' '));
  const terms = words.filter((word) => !isFiller(word)).flatMap(termsOfWord);
  return 2 * terms.filter((term) => term.some((form) => forms.has(form))).length > terms.length;
}

export const isWeak = (query: string, found: Passage[]): boolean =>
  found.length > 0 &&
  !found.some(({ title, heading, text }) => hasMostOf(query, `${title} ${heading} ${text}`));

export function readQuery(query: string, indexes: WordIndex[]): Sought[] {
  const isKnown = (form: string): boolean => indexes.some((index) => index.has(form));
  const sought = new Map<string, Sought>();

  function seek(term: Term, weight: number, isAside: boolean): void {
    const [form = ''] = term;
    if (sought.has(form) || sought.size >= mostTerms) return;
    const forms = new Map<string, number>();
    const add = (others: string[], share: number): void => {
      for (const other of others.toSorted()) forms.set(other, Math.max(share, forms.get(other) ?? 0));
    };
    add(term, 1);
    if (!isAside)
      add(
        term.flatMap((each) => synonymsByForm.get(each) ?? []).flatMap(({ group }) => group),
        shares.synonym,
      );
    if (!isAside && isSpelled(form)) {
      const known = term.some(isKnown);
      add(
        indexes.flatMap((index) => relativesOf(form, index)),
        known ? shares.relative : shares.onlyRelative,
      );
      if (!known)
        add(
          indexes.flatMap((index) => typosOf(form, index)),
          shares.typo,
        );
    }
    sought.set(form, {
      forms,
      isAside,
      weight: /^\p{sc=Han}$/u.test(form) ? weight * weights.character : weight,
    });
  }

  /** "Versandkosten", where the pages have "Versand" and "Kosten". */
  function partsOf(word: string): string[] {
    if (!isSpelled(formOf(word)) || isKnown(formOf(word))) return [word];
    for (let at = word.length - 4; at >= 4; at--) {
      const parts = [word.slice(0, at), word.slice(at)];
      if (parts.every((part) => isKnown(formOf(part)))) return parts;
    }
    return [word];
  }

  const words = wordsOf(query.replace(unspacedFillers, ' '));
  const telling = words.filter((word) => !isFiller(word));
  for (const terms of (telling.length > 0 ? telling : words).flatMap(partsOf).map(termsOfWord)) {
    // A word of many terms says more than one of a single term, but not that many times more.
    for (const term of terms) seek(term, Math.max(0.5, terms.length ** -0.5), false);
  }
  // "log in", where the pages have "login".
  for (const [at, word] of words.slice(1).entries()) {
    const joined = formOf(folded(words[at] + word));
    if (isSpelled(joined) && !isFiller(words[at]!) && isKnown(joined)) seek([joined], weights.joined, false);
  }
  for (const term of words.flatMap(termsOfWord)) seek(term, weights.filler, true);
  return [...sought.values()];
}
