// BM25F, of each passage and of its whole page: a question's words are often spread over the page that answers it.
import type { Sought } from './query.ts';
import { posting, size, type Entry, type WordIndex } from './word-index.ts';

export interface Match {
  entry: Entry;
  score: number;
}

export interface Ranking {
  /** Best first. */
  matches: Match[];
  /** Whether any passage has enough of the query. Rare words count for more. */
  isRelevant: boolean;
  /** How much each term of the query counts. */
  weights: number[];
}

const mostMatches = 200;
/** The share of the query that is enough, on a site of so many passages or more. */
const [leastCoverage, largeSite] = [0.28, 3000];
/** BM25's `k1` and `b`, and how many times in the text a word in a heading or the title is worth. */
const ofPassage = { k: 2, b: 0.4, heading: 2, title: 3 };
const ofPage = { k: 4, b: 0.6, heading: 2, title: 8 };

/** Ties go by address, so that every instance gives the same order, whichever it read the pages in. */
export function bestFirst({ score, entry: a }: Match, { score: other, entry: b }: Match): number {
  const [here, there] = a.page.url === b.page.url ? [a.page.source, b.page.source] : [a.page.url, b.page.url];
  return other - score || (here === there ? a.n - b.n : here < there ? -1 : 1);
}

/** Where the `count` highest of the wanted scores above zero stand, and any that tie with the last. */
export function highest(scores: Float64Array, count: number, isWanted = (_at: number) => true): number[] {
  let [places, least, room] = [[] as number[], Number.MIN_VALUE, 2 * count];
  function narrow(): number[] {
    least =
      Float64Array.from(places, (at) => scores[at]!)
        .sort()
        .at(-count) ?? least;
    places = places.filter((at) => scores[at]! >= least);
    room = 2 * Math.max(count, places.length);
    return places;
  }
  for (let at = 0; at < scores.length; at++)
    if (scores[at]! >= least && isWanted(at) && places.push(at) > room) narrow();
  return narrow();
}

const stretch = (length: number, usual: number, b: number): number => 1 - b + (b * length) / usual;

/** Adds up the scores of passages or of pages, term by term. */
class Tally {
  readonly scores: Float64Array;
  /** The weight of the terms that each has. */
  readonly covered: Float64Array;
  /** How strongly each has the current term. */
  readonly strengths: Float64Array;
  readonly #shares: Float64Array;
  readonly #hits: Int32Array;
  #count = 0;

  constructor(slots: number) {
    this.scores = new Float64Array(slots);
    this.covered = new Float64Array(slots);
    this.strengths = new Float64Array(slots);
    this.#shares = new Float64Array(slots);
    this.#hits = new Int32Array(slots);
  }

  note(slot: number, share: number, strength: number): void {
    if (!this.#shares[slot]) this.#hits[this.#count++] = slot;
    this.#shares[slot] = Math.max(this.#shares[slot]!, share);
    this.strengths[slot] = strength;
  }

  /** Gives the term's weight, which rises with its rarity. */
  endTerm({ weight, isAside }: Sought, among: number, k: number): number {
    const hits = this.#hits.subarray(0, this.#count);
    // In whole numbers, whose sum does not depend on their order.
    let hundredths = 0;
    for (const slot of hits) hundredths += Math.round(100 * this.#shares[slot]!);
    const having = Math.max(1, hundredths / 100);
    const worth = weight * Math.log(1 + (among - having + 0.5) / (having + 0.5));
    for (const slot of hits) {
      this.scores[slot]! += (worth * this.strengths[slot]!) / (this.strengths[slot]! + k);
      if (!isAside) this.covered[slot]! += worth * this.#shares[slot]!;
      this.strengths[slot] = this.#shares[slot] = 0;
    }
    this.#count = 0;
    return worth;
  }
}

export function rank(query: Sought[], indexes: WordIndex[], keeps: (url: string) => boolean): Ranking {
  const sum = (of: (index: WordIndex) => number): number =>
    indexes.reduce((all, index) => all + of(index), 0);
  const [passages, pages] = [sum((index) => index.passages), sum((index) => index.pages.size)];
  const length = sum((index) => index.length) || 1;
  // The sources' slots, one after another. A page has the slot of its first passage.
  const entries = ([] as (Entry | undefined)[]).concat(...indexes.map((index) => index.entries));
  const [byPassage, byPage] = [new Tally(entries.length), new Tally(entries.length)];
  const pageSlots = new Int32Array(entries.length);
  const [usualPassage, usualPage] = [length / passages, length / pages];

  function note(postings: number[], share: number, sizes: number[], offset: number): void {
    for (const bits of postings) {
      const at = (bits >>> posting.slotShift) * size.count;
      const siblings = sizes[at + size.siblings];
      if (!siblings) continue;
      const slot = offset + (bits >>> posting.slotShift);
      const pageSlot = (pageSlots[slot] = offset + sizes[at + size.pageSlot]!);
      const times = bits & posting.times;
      const heading = bits & posting.inHeading ? 1 / stretch(sizes[at + size.heading]!, 5, 0.4) : 0;
      const title = bits & posting.inTitle ? 1 / stretch(sizes[at + size.title]!, 5, 0.4) : 0;
      const inPassage =
        times / stretch(sizes[at + size.text]!, usualPassage, ofPassage.b) +
        ofPassage.heading * heading +
        ofPassage.title * title;
      const inPage =
        (times + ofPage.heading * heading) / stretch(sizes[at + size.page]!, usualPage, ofPage.b) +
        (ofPage.title * title) / siblings;
      byPassage.note(slot, share, Math.max(byPassage.strengths[slot]!, share * inPassage));
      byPage.note(pageSlot, share, byPage.strengths[pageSlot]! + share * inPage);
    }
  }

  const weights = query.map((sought) => {
    let offset = 0;
    for (const index of indexes) {
      for (const [form, share] of sought.forms)
        note(index.postings.get(form) ?? [], share, index.sizes, offset);
      offset += index.entries.length;
    }
    byPage.endTerm(sought, pages, ofPage.k);
    return byPassage.endTerm(sought, passages, ofPassage.k);
  });

  const { scores } = byPassage;
  for (let slot = 0; slot < scores.length; slot++)
    if (scores[slot]) scores[slot]! += byPage.scores[pageSlots[slot]!]!;
  const slots = highest(scores, mostMatches, (slot) => keeps(entries[slot]!.page.url));
  const covered = slots.reduce((most, slot) => Math.max(most, byPassage.covered[slot]!), 0);
  const asked = weights.reduce((all, weight, at) => all + (query[at]!.isAside ? 0 : weight), 0);
  // The more a site says, the more it means that no passage has the query's words together.
  const enough = leastCoverage * Math.min(1, Math.log(1 + passages) / Math.log(largeSite));
  return {
    matches: slots.map((slot) => ({ entry: entries[slot]!, score: scores[slot]! })).toSorted(bestFirst),
    isRelevant: covered > enough * asked,
    weights,
  };
}
