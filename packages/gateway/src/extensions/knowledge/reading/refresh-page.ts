import { scopeOf } from './addresses.ts';
import { mostRedirects } from './fetcher.ts';
import { leftOut, type Visit } from './pages.ts';
import { overLimit, type Reading } from './reading.ts';
import { listPages } from './sitemaps.ts';
import { visit } from './visit.ts';

async function belongs({ source, fetcher, parser }: Reading, url: string): Promise<boolean> {
  if (source.kind === 'sitemap') return (await listPages(source, fetcher, parser)).pages.has(url);
  return source.kind === 'site';
}

/** Reads one address again, and what it redirects to. Gives nothing if it is not one of the source's. */
export async function refreshPage(reading: Reading, url: string, hops = 0): Promise<Visit | undefined> {
  const { source, pages } = reading;
  if (source.kind === 'folder' || hops > mostRedirects || !scopeOf(source)(url)) return undefined;
  const known = await pages.get(url);
  if (!known && !(await belongs(reading, url))) return undefined;
  if (!known?.hasPassages && (await pages.indexed()).length >= source.maxPages)
    return leftOut(overLimit(source));

  const seenAt = Date.now();
  const seen = await visit(reading, url, known, true);
  const { digest, redirect } = seen.memo;
  // A post that was renamed is still there under its old address.
  const twins = digest && !known?.hasPassages ? await pages.indexed({ digest }) : [];
  const isPinned = source.kind === 'site' && (known?.hasPassages ? known.memo.isPinned : true);
  await pages.save(url, { ...seen, memo: { ...seen.memo, isPinned } }, seenAt);
  for (const twin of twins.slice(0, 3)) await refreshPage(reading, twin, mostRedirects);
  return (redirect && (await refreshPage(reading, redirect, hops + 1))) || seen;
}
