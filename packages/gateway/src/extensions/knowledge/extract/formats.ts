import type { Format } from './types.ts';

const byType: Record<string, Format> = {
  'text/html': 'html',
  'application/xhtml+xml': 'html',
  'text/markdown': 'markdown',
  'text/x-markdown': 'markdown',
  'text/plain': 'text',
  'application/pdf': 'pdf',
};
const byName: [RegExp, Format][] = [
  [/\.x?html?$/i, 'html'],
  [/\.(mdx?|markdown)$/i, 'markdown'],
  [/\.(txt|rst)$/i, 'text'],
  [/\.pdf$/i, 'pdf'],
];

export const formatOfName = (path: string): Format | undefined =>
  byName.find(([name]) => name.test(path))?.[1];

/** Servers send what they have no type for as bytes, and Markdown as plain text. */
export function formatOf(path: string, type = ''): Format | undefined {
  const named = formatOfName(path);
  if (/^$|octet-stream/.test(type) || (type === 'text/plain' && named === 'markdown')) return named;
  return Object.hasOwn(byType, type) ? byType[type] : undefined;
}

/** What crawlers are told in a `robots` meta tag or an `X-Robots-Tag` header. */
export const forbids = (rules: string, rule: 'noindex' | 'nofollow'): boolean =>
  new RegExp(String.raw`(?<!preview:\s*)\b(${rule}|none)\b`, 'i').test(rules);

/** The crawler's name in robots.txt and in those rules. */
export const crawlerName = 'agent-run';
