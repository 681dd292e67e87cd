// A site under maintenance or half deployed answers much like one whose pages have gone, and often with a 200. Only the
// whole of a reading tells them apart, so what would replace or remove a page is stored at its end.
import { setImmediate } from 'node:timers/promises';
import { day } from '../../../core/util/durations.ts';
import { Unreadable } from '../extract/types.ts';
import { leftOut, type Known } from './pages.ts';
import type { Reading } from './reading.ts';
import { isBrief, visit, type WebVisit } from './visit.ts';

/** A loss that has lasted so long is meant. */
const doubtMs = day;
/** A reading may lose this share of the pages, or one, with no word from the site that they have gone. */
const usualLoss = 0.1;
/** After so many unlinked pages that are still there, the rest are not asked for. */
const mostUnlinked = 10;

interface Change {
  url: string;
  seen: WebVisit;
  seenAt: number;
}

export class Changes {
  readonly #reading: Reading;
  /** The pages that had passages when the reading began. */
  readonly #before: string[];
  readonly #losses: Change[] = [];
  /** A page that is new or has another title. It may be a notice of maintenance, until the site has shown another. */
  #arrival?: Change;
  #added = 0;
  /** The cause, for the first page that gave no answer. */
  #failure?: string;
  /** The site has shown one of its pages as it was. */
  #isUp = false;

  constructor(reading: Reading, before: string[]) {
    this.#reading = reading;
    this.#before = before;
  }

  /** The next page has to be asked for, whatever a sitemap says of it. */
  get isWary(): boolean {
    return !!this.#arrival;
  }

  async note(url: string, known: Known | undefined, seen: WebVisit, seenAt: number): Promise<void> {
    const { pages } = this.#reading;
    const { links, passages, isPinned, lostAt = seenAt } = known?.memo ?? {};
    const isSame = !!known?.hasPassages && seen.title === known.title;
    const isNotice = !isSame && isBrief(seen) && seen.title === this.#arrival?.seen.title;
    const isMeant = (seen.isForbidden && (isSame || !seen.title)) || lostAt < seenAt - doubtMs;
    if (known?.hasPassages && (seen.sections?.length === 0 || isNotice) && !isMeant) {
      const cause = seen.cause ?? `It shows "${seen.title}", as other pages do.`;
      this.#losses.push({ url, seen, seenAt });
      return pages.save(url, { state: 'failed', cause, memo: { links, passages, isPinned, lostAt } }, seenAt);
    }
    if (known?.hasPassages && seen.isTrouble) this.#failure ??= seen.cause;
    if (seen.state !== 'read' || this.#before.length === 0) return pages.save(url, seen, seenAt);
    await this.#store(this.#arrival ? [this.#arrival] : []);
    this.#isUp ||= isSame;
    this.#added += Number(!known?.hasPassages);
    this.#arrival = isSame ? undefined : { url, seen, seenAt };
    if (isSame) await pages.save(url, seen, seenAt);
  }

  /** Asks for the pages that nothing leads to any more, since a 404 settles what a broken menu or sitemap does not. */
  async noteUnlinked(reached: Map<string, boolean>): Promise<void> {
    const { pages } = this.#reading;
    let stillThere = 0;
    for (const url of this.#before.filter((each) => !reached.has(each))) {
      await setImmediate();
      const [seenAt, known] = [Date.now(), await pages.get(url)];
      if (!known?.hasPassages || known.memo.isPinned) continue;
      const seen = stillThere < mostUnlinked ? await visit(this.#reading, url) : undefined;
      const isGone = seen?.isGone || seen?.isForbidden;
      stillThere += Number(!isGone);
      await this.note(url, known, isGone ? seen : leftOut('Nothing leads to it any more.'), seenAt);
    }
  }

  async #store(changes: Change[]): Promise<void> {
    const { pages, signal } = this.#reading;
    for (const { url, seen, seenAt } of changes) {
      await pages.save(url, seen, seenAt);
      await setImmediate(undefined, { signal });
    }
  }

  /** Stores what can be believed, and rejects if that is not all. */
  async settle(): Promise<void> {
    const isBelieved = ({ seen }: Change): boolean =>
      !!seen.isGone && (this.#isUp || this.#before.length === 1);
    const doubted = this.#losses.filter((loss) => !isBelieved(loss));
    // Pages that have moved are no loss, but the one page that every address leads to is no gain.
    const gained = this.#isUp || this.#added > 1 ? this.#added : 0;
    const usual = gained + (this.#isUp ? Math.max(1, usualLoss * this.#before.length) : 0);
    const [first] = doubted;
    if (first && doubted.length > usual) {
      await this.#store(this.#losses.filter(isBelieved));
      const what = this.#isUp ? 'Many pages have gone at once' : 'The site seems to be down';
      const example = `${first.url}: ${first.seen.cause ?? first.seen.title}`;
      throw new Unreadable(`${what}, so the earlier text is kept for a day. ${example}`);
    }
    await this.#store(this.#losses.concat(this.#arrival ?? []));
    if (this.#failure && !this.#isUp && !this.#arrival)
      throw new Unreadable(`The site seems to be down. ${this.#failure}`);
    this.#reading.hasShrunk = this.#losses.length > usual;
  }
}
