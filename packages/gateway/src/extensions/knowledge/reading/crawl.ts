import { setImmediate } from 'node:timers/promises';
import { day } from '../../../core/util/durations.ts';
import { Unreadable } from '../extract/types.ts';
import { normalised, scopeOf } from './addresses.ts';
import { Changes } from './changes.ts';
import { mostRedirects } from './fetcher.ts';
import { Frontier } from './frontier.ts';
import { leftOut, type Known, type Visit } from './pages.ts';
import { isFull, overLimit, type Reading } from './reading.ts';
import { listPages, type Listing } from './sitemaps.ts';
import { linksOf, unchanged, visit, type WebVisit } from './visit.ts';

/** So many pages in a row that newly fail mean that the site is down. */
const mostFailures = 10;
/** Many sitemaps are not kept up, so each page is asked for now and then whatever they say. */
const lastmodMs = 7 * day;

/** A date without a time says nothing about a second change on that day, wherever on earth. */
function isAsListed({ state, memo: { lastmod, askedAt = 0 } }: Known, listed?: string): boolean {
  if (!listed || listed !== lastmod || state === 'failed' || Date.now() - askedAt > lastmodMs) return false;
  return listed.includes('T') || askedAt > Date.parse(listed) + 1.5 * day;
}

/** Reads a site, a sitemap's pages or one page, and then removes the pages that are no longer among them. */
class Crawl {
  readonly #reading: Reading;
  readonly #start: string;
  readonly #isInScope: (url: string) => boolean;
  readonly #frontier: Frontier;
  readonly #changes: Changes;
  /** Whether each address that was reached has passages. */
  readonly #reached = new Map<string, boolean>();
  /** The page that has each text. */
  readonly #originals = new Map<string, string>();
  #listing: Listing = { pages: new Map() };
  #indexed = 0;
  #passages = 0;
  #failures = 0;
  /** Why the last address that the start led to gave no passages. */
  #startCause?: string;

  constructor(reading: Reading, before: string[]) {
    const { source } = reading;
    this.#reading = reading;
    this.#changes = new Changes(reading, before);
    this.#start = normalised(source.address) ?? source.address;
    this.#isInScope = scopeOf(source);
    this.#frontier = new Frontier(20 * source.maxPages);
  }

  async #look(url: string, known?: Known): Promise<WebVisit> {
    const { fetcher, startedAt, isAsked } = this.#reading;
    const lastmod = this.#listing.pages.get(url);
    const isListTrusted = !isAsked && !this.#changes.isWary;
    if (known && known.checkedAt > startedAt && known.state !== 'failed') return unchanged(known);
    if (
      known &&
      isListTrusted &&
      isAsListed(known, lastmod) &&
      (await fetcher.allows(url).catch(() => false))
    )
      return unchanged(known);
    const seen = await visit(this.#reading, url, known);
    this.#failures = seen.isTrouble ? this.#failures + Number(known?.state !== 'failed') : 0;
    if (this.#failures === mostFailures) throw new Unreadable(`The site seems to be down. ${seen.cause}`);
    return { ...seen, memo: { ...seen.memo, lastmod, askedAt: Date.now(), isPinned: known?.memo.isPinned } };
  }

  /** The page that this one is a copy of. A theme that names the home page as every page's original is not believed. */
  async #originalOf(
    url: string,
    { memo: { canonical, digest = '' } }: Visit,
    hops: number,
  ): Promise<string | undefined> {
    const isHome = canonical === this.#start || canonical === `${new URL(url).origin}/`;
    if (canonical && !isHome && (await this.#take(canonical, hops + 1))) return canonical;
    return this.#originals.get(digest);
  }

  /** Reads an address once, and gives whether it has passages. */
  async #take(url: string, hops = 0): Promise<boolean> {
    const { pages, source, signal } = this.#reading;
    if (this.#reached.has(url) || hops > mostRedirects || !this.#isInScope(url))
      return !!this.#reached.get(url);
    this.#reached.set(url, false);
    await setImmediate(undefined, { signal });
    const seenAt = Date.now();
    const known = await pages.get(url);
    let seen = await this.#look(url, known);
    if (seen.state === 'read') {
      const original = await this.#originalOf(url, seen, hops);
      const isGone = original === seen.memo.canonical;
      if (original)
        seen = { ...leftOut(`It is the same page as ${original}.`, seen.memo), title: seen.title, isGone };
      else if (!seen.sections && !known?.hasPassages) seen = await visit(this.#reading, url, known, true);
    }
    await this.#changes.note(url, known, seen, seenAt);

    const { redirect, canonical, digest, print, passages = 0 } = seen.memo;
    const hasPassages = seen.sections ? seen.sections.length > 0 : !!known?.hasPassages;
    this.#reached.set(url, hasPassages);
    this.#indexed += Number(hasPassages);
    if (hasPassages) this.#passages += passages;
    if (hasPassages && digest) this.#originals.set(digest, url);
    if (this.#reached.size === hops + 1) this.#startCause = seen.cause;
    this.#frontier.note(url, print);
    if (source.kind === 'site')
      for (const link of linksOf(seen.memo)) if (this.#isInScope(link)) this.#frontier.add(link, url);
    const next = redirect ?? (digest ? undefined : canonical);
    if (next) await this.#take(next, hops + 1);
    return hasPassages;
  }

  async #seed(): Promise<void> {
    const { source, fetcher, parser, pages } = this.#reading;
    await fetcher.robots(this.#start);
    if (source.kind !== 'sitemap') this.#frontier.add(this.#start);
    if (source.kind === 'page') return;
    this.#listing = await listPages(source, fetcher, parser);
    for (const url of this.#listing.pages.keys()) this.#frontier.add(url);
    // What an unreadable sitemap listed last time may well be there still.
    for (const url of await pages.indexed(this.#listing.problem ? undefined : 'pinned'))
      this.#frontier.add(url);
  }

  async run(): Promise<string | undefined> {
    const { source, pages, progress, startedAt, signal } = this.#reading;
    await this.#seed();
    let isCut = false;
    for (const url of this.#frontier) {
      if (this.#reached.has(url)) continue;
      isCut = isFull(source, this.#indexed, this.#passages) || this.#reached.size >= 10 + 3 * source.maxPages;
      if (isCut) break;
      await this.#take(url);
      progress.done = this.#reached.size;
      progress.total =
        progress.done + Math.max(0, Math.min(this.#frontier.waiting, source.maxPages - this.#indexed));
    }
    if (!isCut) await this.#changes.noteUnlinked(this.#reached);
    await this.#changes.settle();
    await pages.sweep(this.#reached, startedAt, signal);
    const problem = isCut ? overLimit(source) : this.#listing.problem;
    if (this.#indexed > 0) return problem;
    throw new Unreadable(
      `No page could be read. ${this.#startCause ?? problem ?? 'None of its addresses is on a listed origin.'}`,
    );
  }
}

/** Gives what kept it from being whole, if anything did. Rejects if the source could not be read at all. */
export const crawl = async (reading: Reading): Promise<string | undefined> =>
  new Crawl(reading, await reading.pages.indexed()).run();
