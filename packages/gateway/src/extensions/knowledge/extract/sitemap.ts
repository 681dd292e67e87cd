import { gunzipSync } from 'node:zlib';
import { walk } from '../../../shared/tables/xml.ts';
import { decodeText } from '../../../shared/text.ts';
import { limits } from '../limits.ts';
import { Unreadable, type Sitemap } from './types.ts';

/** A sitemap or an index of sitemaps, as XML or as a list of addresses, gzipped or not. */
export function readSitemap(bytes: Uint8Array): Sitemap {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const plain = isGzip ? gunzipSync(bytes, { maxOutputLength: limits.sitemapBytes }) : bytes;
  const text = decodeText(plain, 'utf-8').text.trim();
  if (/^https?:/.test(text)) return { pages: text.split(/\s+/).map((url) => ({ url })), sitemaps: [] };
  if (!/<(\w+:)?(urlset|sitemapindex)\b/.test(text)) throw new Unreadable('It is not a sitemap.');

  const found: Sitemap = { pages: [], sitemaps: [] };
  let depth = 0;
  let entry: Record<string, string> = {};
  walk(text, {
    open: () => depth++,
    close(name, value) {
      // Deeper down, an image has a `loc` too.
      if (--depth === 2) entry[name] = value.trim();
      if (depth !== 1) return;
      if (entry.loc && name === 'url') found.pages.push({ url: entry.loc, lastmod: entry.lastmod });
      if (entry.loc && name === 'sitemap') found.sitemaps.push(entry.loc);
      entry = {};
    },
  });
  return found;
}
