import parseRobots from 'robots-parser';
import { crawlerName } from '../extract/formats.ts';
import { limits } from '../limits.ts';
import { originsOf, type Source } from '../sources.ts';

export type Robots = ReturnType<typeof parseRobots>;

const tracking =
  /^(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|phpsessid|jsessionid|sessionid|replytocom)(=|$)/i;
/** Not worth a request. Whatever else is no page is known by its type. */
const otherFiles =
  /\.(png|jpe?g|gif|webp|avif|svg|ico|css|m?js|json|xml|rss|zip|t?gz|bz2|xz|dmg|exe|deb|mp[34]|webm|mov|woff2?|ttf|docx?|xlsx?|pptx?|epub)$/i;
/** WordPress's sign-in and feeds, and links that do something when they are followed. */
const actions = /\/wp-(login\.php|admin\/|json\/)|[?&](add[-_]to[-_](cart|wishlist)|feed|_wpnonce)=/i;

/** RFC 3986: an escape of a letter, a digit or one of `-._~` is the same as that character. */
const unescaped = (text: string): string =>
  text.replace(/%[\da-f]{2}/gi, (escape) => {
    const char = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(char) ? char : escape.toUpperCase();
  });

export const robotsOf = (url: string, text: string): Robots => parseRobots(url, unescaped(text));

/** The parser escapes these characters in rules, and a URL leaves them as they are. */
export const isAllowed = (robots: Robots, address: string): boolean =>
  !!robots.isAllowed(address.replace(/(?<!^\w+:\/\/[^/]*)[[\]|^{}`]/g, encodeURIComponent), crawlerName);

/** The one way to write an address, or nothing if it is no web page's. */
export function normalised(address: string, base?: string): string | undefined {
  const url = URL.parse(address, base);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  const query = url.search
    .slice(1)
    .split('&')
    .filter((part) => part && !tracking.test(part));
  const path = url.pathname.replace(/;jsessionid=[^/]*/i, '');
  const written = unescaped(`${url.origin}${path}${query.length > 0 ? `?${query.join('&')}` : ''}`);
  return written.length <= limits.addressChars ? written : undefined;
}

/** Whether a path, with its query, is one that the source's `exclude` names. */
export function exclusionsOf({ exclude }: Source): (path: string) => boolean {
  const rules = robotsOf('/', ['User-agent: *', ...exclude.map((path) => `Disallow: ${path}`)].join('\n'));
  return (path) => exclude.length > 0 && !isAllowed(rules, path.replace(/^\/+/, '/'));
}

/** The path that a site's pages lie below, with no slash at its end. */
export const folderOf = ({ kind, address }: Source): string =>
  kind === 'site'
    ? new URL(normalised(address) ?? address).pathname.replace(/\/([^/]*\.[a-z]{2,5})?$/i, '')
    : '';

/** Whether a normalised address may be one of the source's pages. */
export function scopeOf(source: Source): (address: string) => boolean {
  const start = new URL(source.address);
  const origins = originsOf(source);
  const isExcluded = exclusionsOf(source);
  const folder = folderOf(source);
  return (address) => {
    const { origin, pathname, search } = new URL(address);
    if (!origins.includes(origin) || isExcluded(pathname + search)) return false;
    if (otherFiles.test(pathname) || actions.test(pathname + search)) return false;
    return origin !== start.origin || `${pathname}/`.startsWith(`${folder}/`);
  };
}
