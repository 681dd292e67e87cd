import parseRobots from 'robots-parser';
import { limits } from '../limits.ts';
import { originsOf, type Source } from '../sources.ts';

export type Robots = ReturnType<typeof parseRobots>;

const tracking =
  /^(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|phpsessid|jsessionid|sessionid|replytocom)(=|$)/i;
/** Not worth a request. Whatever else is no page is known by its type. */
const otherFiles =
  /\.(png|jpe?g|gif|webp|avif|svg|ico|css|m?js|json|xml|rss|zip|t?gz|bz2|xz|dmg|exe|deb|mp[34]|webm|mov|woff2?|ttf|docx?|xlsx?|pptx?|epub)$/i;
/** WordPress's sign-in and feeds, and links that do something when they are followed. */
const actions =
  /\/wp-(login\.php|admin\/|json\/)|\/(log|sign)-?out\b|[?&](add[-_]to[-_](cart|wishlist)|feed|_wpnonce)=/i;

/** The one way to write an address, or nothing if it is no web page's. */
export function normalised(address: string, base?: string): string | undefined {
  const url = URL.parse(address, base);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  const query = url.search
    .slice(1)
    .split('&')
    .filter((part) => part && !tracking.test(part));
  const path = url.pathname.replace(/;jsessionid=[^/]*/i, '');
  const written = `${url.origin}${path}${query.length > 0 ? `?${query.join('&')}` : ''}`.replace(
    /%[\da-f]{2}/gi,
    (escape) => {
      const char = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
      return /[\w.~-]/.test(char) ? char : escape.toUpperCase();
    },
  );
  return written.length <= limits.addressChars ? written : undefined;
}

/** Whether a path, with its query, is one that the source's `exclude` names. */
export function exclusionsOf({ exclude }: Source): (path: string) => boolean {
  const rules = parseRobots('/', ['User-agent: *', ...exclude.map((path) => `Disallow: ${path}`)].join('\n'));
  return (path) => exclude.length > 0 && !rules.isAllowed(path.replace(/^\/+/, '/'));
}

/** Whether a normalised address may be one of the source's pages. */
export function scopeOf(source: Source): (address: string) => boolean {
  const start = new URL(normalised(source.address) ?? source.address);
  const origins = originsOf(source);
  const isExcluded = exclusionsOf(source);
  const folder = source.kind === 'site' ? start.pathname.replace(/\/([^/]*\.[a-z]{2,5})?$/i, '') : '';
  return (address) => {
    const { origin, pathname, search } = new URL(address);
    if (!origins.includes(origin) || isExcluded(pathname + search)) return false;
    if (otherFiles.test(pathname) || actions.test(pathname + search)) return false;
    return origin !== start.origin || `${pathname}/`.startsWith(`${folder}/`);
  };
}
