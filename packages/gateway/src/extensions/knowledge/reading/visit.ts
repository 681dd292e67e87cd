import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { crawlerName, forbids, formatOf } from '../extract/formats.ts';
import { Unreadable, type Extracted, type Format } from '../extract/types.ts';
import { bytesFor, tooLarge } from '../limits.ts';
import { normalised } from './addresses.ts';
import { statusCause, Unavailable, type Reply } from './fetcher.ts';
import { leftOut, visitOf, type Known, type Memo, type Visit } from './pages.ts';
import type { Reading } from './reading.ts';

type Means = Pick<Reading, 'fetcher' | 'parser'>;

export interface WebVisit extends Visit {
  /** The whole site may be down, or have shut the crawler out. */
  isTrouble?: boolean;
  /** The site says that the page is closed, gone or elsewhere for good. */
  isGone?: boolean;
  /** By robots.txt or `noindex`. */
  isForbidden?: boolean;
}

export const linksOf = ({ links }: Memo): string[] =>
  links ? inflateRawSync(Buffer.from(links, 'base64')).toString().split('\n') : [];

/** The page as it was last seen. Whether it is a duplicate has to be decided again. */
export const unchanged = ({ state, cause, title, memo, hasPassages }: Known): Visit =>
  memo.digest && !hasPassages ? { state: 'read', title, memo } : { state, cause, title, memo };

/** The rules of `X-Robots-Tag` that are for every crawler, or for this one. */
function rulesIn(headers: Headers): string {
  const [general = '', ...named] = (headers.get('x-robots-tag') ?? '').split(
    /(?:^|,)\s*(?!max-|unavailable_after)([a-z][\w-]*)\s*:/i,
  );
  // Several headers arrive joined, so one for all may stand behind another crawler's. That crawler gets one rule.
  const rules = named.map((text, index) =>
    index % 2 === 0
      ? ''
      : named[index - 1]?.toLowerCase() === crawlerName
        ? text
        : text.replace(/^[^,]*/, ''),
  );
  return [general, ...rules].join();
}

const formatIn = (url: string, headers: Headers): Format | undefined =>
  formatOf(new URL(url).pathname, headers.get('content-type')?.split(';')[0]?.trim().toLowerCase());

/** No longer than a notice. */
export const isBrief = ({ sections }: Pick<Visit, 'sections'>): boolean => !!sections && sections.length <= 2;

/** What a site shows for a missing page, though with a 200. */
const isErrorPage = ({ title, sections }: Extracted): boolean =>
  isBrief({ sections }) &&
  title
    .split(/ [|–—·-] |: /)
    .some((part) => /^((error )?404( error)?|(404 )?(page )?not found)[.!]?$/i.test(part));

async function readReply(
  { parser, fetcher }: Means,
  url: string,
  { headers, bytes, isCut }: Reply,
): Promise<WebVisit> {
  const memo: Memo = {
    etag: headers.get('etag') ?? undefined,
    modified: headers.get('last-modified') ?? undefined,
  };
  const format = formatIn(url, headers);
  if (!format) return leftOut('It is not a web page, Markdown, text or PDF.', memo);
  if (isCut) throw new Unreadable(tooLarge(format));
  const charset = /charset\s*=\s*"?([\w-]+)/i.exec(headers.get('content-type') ?? '')?.[1];
  const page = await parser.page({ bytes, format, url, charset });
  if (isErrorPage(page))
    return { ...leftOut('It says that it was not found.'), state: 'failed', isGone: true };
  const rules = rulesIn(headers);
  const links = page.links
    ?.flatMap((link) => normalised(link) ?? [])
    .filter((link) => fetcher.isListed(link));
  if (links?.length && !forbids(rules, 'nofollow'))
    memo.links = deflateRawSync(links.join('\n')).toString('base64');
  memo.canonical = page.canonical && normalised(page.canonical);
  const noindex = page.noindex || forbids(rules, 'noindex');
  return { ...visitOf({ ...page, noindex }, memo), isForbidden: noindex };
}

/** Asks for a page, if robots.txt allows it. A failure that may pass leaves its passages and links as they are. */
export async function visit(reading: Means, url: string, known?: Known, isWhole = false): Promise<WebVisit> {
  const { fetcher } = reading;
  const { etag, modified, links, passages, lostAt } = known?.memo ?? {};
  try {
    if (!(await fetcher.allows(url)))
      return { ...leftOut("The site's robots.txt forbids it."), isForbidden: true };
    const conditions = {
      ...(etag && { 'if-none-match': etag }),
      ...(modified && { 'if-modified-since': modified }),
    };
    const mostBytes = (headers: Headers): number => {
      const format = formatIn(url, headers);
      return format ? bytesFor(format) : 0;
    };
    const reply = await fetcher.get(url, mostBytes, isWhole ? { 'cache-control': 'no-cache' } : conditions);
    const { status, location } = reply;
    if (status === 304 && known)
      return forbids(rulesIn(reply.headers), 'noindex') && !isWhole
        ? await visit(reading, url, known, true)
        : unchanged(known);
    if (location)
      return {
        ...leftOut(`It leads to ${location}.`, { redirect: location }),
        isGone: status === 301 || status === 308,
      };
    if (status < 300) return await readReply(reading, url, reply);
    if (status >= 500 || status === 408) throw new Unavailable(statusCause(status));
    return {
      ...leftOut(statusCause(status)),
      state: 'failed',
      isGone: true,
      isTrouble: status !== 404 && status !== 410,
    };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return {
      state: 'failed',
      cause: error.message,
      memo: { links, passages, lostAt },
      isTrouble: error instanceof Unavailable,
    };
  }
}
