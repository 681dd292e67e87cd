import SearchableMap from 'minisearch/SearchableMap';
import type { Work } from '../../../core/util/slices.ts';
import type { Passage } from '../passage.ts';
import { isSpelled, termsOfWord, wordsOf } from './terms.ts';
import type { Vector } from './vectors.ts';

/** With its place in its page, and that page's digest. */
export type StoredPassage = Passage & { n: number; digest: string };

export interface Page {
  source: string;
  url: string;
  digest: string;
  entries: Entry[];
}

/** A passage, without its text, which stays in the store. */
export interface Entry {
  page: Page;
  n: number;
  slot: number;
  /** Once the embedding model has seen it. */
  vector?: Vector;
}

/** A posting is one small integer: the entry's slot, two flags and the number of times in the text. */
export const posting = { slotShift: 8, inTitle: 128, inHeading: 64, times: 63 };

/**
 * Where each number about a passage stands among its `sizes`: its lengths in terms, its page's first slot, and how many
 * passages the page has. They are in one flat list since ranking reads them for every posting.
 */
export const size = { text: 0, heading: 1, title: 2, page: 3, pageSlot: 4, siblings: 5, count: 6 } as const;

/** The words of one source. It lives in memory, so it is the same on every database, and a better stemmer needs no migration. */
export class WordIndex {
  readonly pages = new Map<string, Page>();
  /** By slot. A removed passage leaves a hole, which its postings still point to. */
  readonly entries: (Entry | undefined)[] = [];
  /** `siblings` is 0 once the passage is removed, and until its whole page is there. */
  readonly sizes: number[] = [];
  readonly postings = new Map<string, number[]>();
  /** The forms again, to be found by their beginning or with a typo. */
  readonly spellings = new SearchableMap<true>();
  passages = 0;
  length = 0;

  remove(url: string): void {
    for (const entry of this.pages.get(url)?.entries ?? []) {
      this.entries[entry.slot] = undefined;
      this.passages--;
      this.length -= this.sizes[entry.slot * size.count + size.text]!;
      this.sizes[entry.slot * size.count + size.siblings] = 0;
    }
    this.pages.delete(url);
  }

  *put(source: string, pages: Map<string, StoredPassage[]>): Work {
    for (const [url, passages] of pages) {
      this.remove(url);
      const page: Page = { source, url, digest: passages[0]!.digest, entries: [] };
      const [first, before] = [this.entries.length, this.length];
      this.pages.set(url, page);
      for (const passage of passages) yield this.#add(page, passage);
      for (const { slot } of page.entries)
        this.sizes.splice(slot * size.count + size.page, 3, this.length - before, first, passages.length);
    }
  }

  #add(page: Page, { n, title, heading, text }: StoredPassage): void {
    const found = new Map<string, number>();
    const read = (field: string, mark: (bits: number) => number): number => {
      let length = 0;
      for (const word of wordsOf(field)) {
        for (const term of termsOfWord(word)) {
          for (const form of term) found.set(form, mark(found.get(form) ?? 0));
          length++;
        }
      }
      return length;
    };
    const length = read(text, (times) => Math.min(times + 1, posting.times));
    const headingLength = read(heading, (bits) => bits | posting.inHeading);
    const titleLength = read(title, (bits) => bits | posting.inTitle);

    const entry = { page, n, slot: this.entries.length };
    for (const [form, bits] of found) this.#postingsOf(form).push((entry.slot << posting.slotShift) | bits);
    this.entries.push(entry);
    page.entries.push(entry);
    this.sizes.push(length, headingLength, titleLength, 0, 0, 0);
    this.length += length;
    this.passages++;
  }

  #postingsOf(form: string): number[] {
    let list = this.postings.get(form);
    if (!list) {
      this.postings.set(form, (list = []));
      if (isSpelled(form)) this.spellings.set(form, true);
    }
    return list;
  }

  has(form: string): boolean {
    return !!this.postings.get(form)?.some((packed) => this.entries[packed >>> posting.slotShift]);
  }
}
