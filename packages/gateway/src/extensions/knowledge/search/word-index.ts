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
  /** That of its first entry. */
  slot: number;
  /** In terms, as all lengths here. */
  length: number;
  titleLength: number;
}

/** A passage, without its text, which stays in the store. */
export interface Entry {
  page: Page;
  n: number;
  slot: number;
  length: number;
  headingLength: number;
  /** Once the embedding model has seen it. */
  vector?: Vector;
}

/** A posting is one small integer: the entry's slot, two flags and the number of times in the text. */
export const posting = { slotShift: 8, inTitle: 128, inHeading: 64, times: 63 };

/** The words of one source. It lives in memory, so it is the same on every database, and a better stemmer needs no migration. */
export class WordIndex {
  readonly pages = new Map<string, Page>();
  /** By slot. A removed passage leaves a hole, which its postings still point to. */
  readonly entries: (Entry | undefined)[] = [];
  readonly postings = new Map<string, number[]>();
  /** The forms again, to be found by their beginning or with a typo. */
  readonly spellings = new SearchableMap<true>();
  passages = 0;
  length = 0;

  remove(url: string): void {
    for (const entry of this.pages.get(url)?.entries ?? []) {
      this.entries[entry.slot] = undefined;
      this.passages--;
      this.length -= entry.length;
    }
    this.pages.delete(url);
  }

  *put(source: string, pages: Map<string, StoredPassage[]>): Work {
    for (const [url, passages] of pages) {
      this.remove(url);
      const [{ digest }, slot] = [passages[0]!, this.entries.length];
      const page: Page = { source, url, digest, entries: [], slot, length: 0, titleLength: 0 };
      this.pages.set(url, page);
      for (const passage of passages) yield this.#add(page, passage);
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
    page.titleLength = read(title, (bits) => bits | posting.inTitle);

    const entry = { page, n, slot: this.entries.length, length, headingLength };
    for (const [form, bits] of found) this.#postingsOf(form).push((entry.slot << posting.slotShift) | bits);
    this.entries.push(entry);
    page.entries.push(entry);
    page.length += length;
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
