// Finds out where a site really is, from its address as someone typed it, and whether it can be read.
import type { Extension } from '../../core/extension.ts';
import { CliError } from '../../shared/command.ts';
import { typedUrl } from '../../shared/gateway-address.ts';
import { checkSite } from './doctor.ts';
import { Parser } from './extract/parser.ts';
import { Unreadable } from './extract/types.ts';
import { normalised, scopeOf } from './reading/addresses.ts';
import { Fetcher, isExplained, mostRedirects, Unavailable } from './reading/fetcher.ts';
import { visit } from './reading/visit.ts';
import { fromConfig, type Source } from './sources.ts';

type Located = Awaited<ReturnType<Required<Extension>['locate']>>;

const { signal } = new AbortController();
const sourceAt = (site: string): Source => fromConfig('', { site });
const bare = (url: URL): string => url.hostname.replace(/^www\./, '');

/** With and without `www.`, for a name such as shop.example or shop.co.uk. */
export function originsOfSite(url: URL): string[] {
  const isWww = url.hostname.startsWith('www.');
  if (!isWww && !/^[^.]+\.([a-z]{2,3}\.)?[a-z][\w-]+$/.test(url.hostname)) return [url.origin];
  return [url.origin, url.origin.replace(/\/\/(www\.)?/, isWww ? '//' : '//www.')];
}

async function followed(start: URL): Promise<URL> {
  let url = start;
  for (let hops = 0; hops <= mostRedirects; hops++) {
    const { status, location } = await new Fetcher(sourceAt(url.href), signal).get(url.href, () => 0);
    if (!location) {
      // A home page that leads on to /en/ still stands for the whole site.
      const asTyped = new URL(url.origin + start.pathname + start.search);
      return scopeOf(sourceAt(asTyped.href))(url.href) || start.pathname === '/' ? asTyped : url;
    }
    const next = new URL(location);
    // A sign-in service or a parking page must not become the site.
    if (bare(next) !== bare(url) && status !== 301 && status !== 308)
      throw new Unreadable(`For now it leads to ${next.origin}. If that is the site, give that address.`);
    url = next;
  }
  throw new Unreadable('It redirects in a circle.');
}

async function examine(start: URL, parser: Parser): Promise<Located> {
  let url = await followed(start);
  const first = await visit({ fetcher: new Fetcher(sourceAt(url.href), signal), parser }, url.href);
  // A site that answers under both of its names links to only one of them.
  const own = URL.parse(first.memo.canonical ?? '')?.origin;
  if (own && originsOfSite(url).includes(own)) url = new URL(own + url.pathname + url.search);
  const source = sourceAt(url.href);
  const findings: string[] = [];
  for await (const { verdict, text } of checkSite(source, new Fetcher(source, signal), parser)) {
    // Other pages may be open where the first has no text, but seldom where it is closed.
    if (verdict === 'failed' || /noindex|robots\.txt forbids/.test(text))
      throw new Unreadable(text.replace(`${url.href}: `, ''));
    findings.push(text);
  }
  return { address: url.href, origins: originsOfSite(url), findings };
}

const fixes: [RegExp, string][] = [
  [/robots\.txt forbids/, 'Let it in with the lines "User-agent: agent-run" and "Allow: /" in robots.txt.'],
  [
    /noindex/,
    'In WordPress, untick "Discourage search engines" under Settings → Reading. Elsewhere, remove the noindex tag or header.',
  ],
  [
    /closed to crawlers/,
    'Only public pages can be read. Let the user agent "agent-run" through your firewall.',
  ],
  [/JavaScript/, 'Run init without --site, and give the agent the files: knowledge: { folder }.'],
];

export async function locateSite(given: string): Promise<Located> {
  // An editor's address bar often shows WordPress's dashboard.
  const [secure, open] = ['https', 'http'].map((scheme) =>
    normalised(typedUrl(given, scheme)?.href.replace(/\/wp-(admin\b|login\.php).*/, '/') ?? ''),
  );
  if (!secure || !open)
    throw new CliError(`--site takes a web address with no password, such as https://shop.example.`, 2);
  const parser = new Parser(signal);
  try {
    return await examine(new URL(secure), parser).catch((error: unknown) => {
      if (open === secure || !(error instanceof Unavailable)) throw error;
      return examine(new URL(open), parser).catch((second: unknown) =>
        Promise.reject(second instanceof Unavailable ? error : second),
      );
    });
  } catch (error) {
    if (!isExplained(error)) throw error;
    const fix = fixes.find(([cause]) => cause.test(error.message))?.[1];
    throw new CliError(
      [`${given.trim()} cannot be read, so nothing was written.`, error.message, fix]
        .filter(Boolean)
        .join('\n  '),
    );
  } finally {
    parser.close();
  }
}
