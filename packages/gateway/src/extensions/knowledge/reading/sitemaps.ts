import { inTurns, type Work } from '../../../core/util/slices.ts';
import type { Parser } from '../extract/parser.ts';
import { Unreadable, type Listed, type Sitemap } from '../extract/types.ts';
import { limits } from '../limits.ts';
import type { Source } from '../sources.ts';
import { folderOf, isAllowed, normalised, scopeOf } from './addresses.ts';
import { statusCause, Unavailable, type Fetcher } from './fetcher.ts';

export interface Listing {
  /** Each page's `lastmod`. */
  pages: Map<string, string | undefined>;
  /** Why a sitemap could not be used, so that pages may be missing here. */
  problem?: string;
}

async function readOne(url: string, fetcher: Fetcher, parser: Parser): Promise<Sitemap> {
  const { status, bytes, isCut } = await fetcher.follow(url, limits.sitemapBytes);
  if (status >= 300) throw new (status >= 500 ? Unavailable : Unreadable)(statusCause(status));
  if (isCut) throw new Unreadable('It is larger than 50 MB.');
  return parser.sitemap(bytes);
}

/** The source's pages that its sitemap lists. For a site, that is those in robots.txt, or else the usual one. */
export async function listPages(source: Source, fetcher: Fetcher, parser: Parser): Promise<Listing> {
  const listing: Listing = { pages: new Map() };
  const isInScope = scopeOf(source);
  const robots = await fetcher.robots(source.address);
  const listed = (addresses: string[]): string[] =>
    addresses.flatMap((url) => normalised(url, source.address) ?? []).filter((url) => fetcher.isListed(url));
  const named = source.kind === 'sitemap' ? [source.address] : listed(robots.getSitemaps());
  // A site in a folder of its host, as on GitHub Pages, has no say in robots.txt.
  const guessed = listed(['/sitemap.xml', `${folderOf(source)}/sitemap.xml`]).filter((url) =>
    isAllowed(robots, url),
  );
  const sitemaps = new Set((named.length > 0 ? named : guessed).slice(0, limits.sitemaps));

  let elsewhere: string | undefined;

  function* add(pages: Listed[]): Work {
    for (const { url, lastmod } of pages) {
      const address = normalised(url);
      if (listing.pages.size >= 3 * source.maxPages) return;
      if (address && isInScope(address)) listing.pages.set(address, lastmod?.slice(0, 40));
      else if (address && !fetcher.isListed(address)) elsewhere = new URL(address).origin;
      yield;
    }
  }
  for (const url of sitemaps) {
    try {
      const found = await readOne(url, fetcher, parser);
      await inTurns(add(found.pages));
      for (const inner of listed(found.sitemaps.slice(0, limits.sitemaps - sitemaps.size)))
        sitemaps.add(inner);
    } catch (error) {
      if (!(error instanceof Unreadable) || url === source.address) throw error;
      const isOnlyMissing =
        source.kind === 'site' && !named.length && guessed.includes(url) && !(error instanceof Unavailable);
      if (!isOnlyMissing) listing.problem = `The sitemap ${url} could not be read. ${error.message}`;
    }
  }
  if (elsewhere && listing.pages.size === 0)
    listing.problem ??= `The sitemap lists pages at ${elsewhere}, which is not among the source's origins.`;
  return listing;
}
