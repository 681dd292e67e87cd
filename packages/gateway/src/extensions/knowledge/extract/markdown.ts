import { marked } from 'marked';
import { parse } from 'parse5';
import { parseDocument } from 'yaml';
import { dropUnseen } from './content.ts';
import { elementsIn, isHeading, textOf } from './dom.ts';
import { forbids } from './formats.ts';
import { sectionsOf } from './sections.ts';
import type { Extracted } from './types.ts';

/** Names headings as GitHub does, which most site generators follow. */
function slugs(): (heading: string) => string {
  const counts = new Map<string, number>();
  return (heading) => {
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    return count > 0 ? `${slug}-${count}` : slug;
  };
}

export function fromMarkdown(text: string): Extracted {
  const [front = '', fence, fields = ''] =
    /^\s*(---|\+\+\+)[ \t]*\n([^]*?)\n\1[ \t]*(?:\n|$)/.exec(text) ?? [];
  // Hugo writes TOML, whose plain fields differ from YAML's only in their sign.
  const matter = parseDocument(
    fence === '+++'
      ? (fields.match(/^\w+ *=.*/gm) ?? []).map((line) => line.replace(/ *= */, ': ')).join('\n')
      : fields,
  );
  const field = (name: string): string => {
    const value = matter.get(name);
    return typeof value === 'object' ? '' : String((value as string | undefined) ?? '');
  };
  const html = marked
    .parse(text.slice(front.length), { async: false })
    .replace(/^<(h[1-6])>(.*) \{#([\w-]+)\}(?=<\/h)/gm, '<$1 id="$3">$2');
  const document = parse(html);
  dropUnseen(document);
  const headline = elementsIn(document).find(isHeading);
  return {
    title: field('title') || (headline ? textOf(headline) : ''),
    sections: sectionsOf(document, slugs()),
    noindex:
      [field('draft'), field('noindex')].includes('true') ||
      field('published') === 'false' ||
      forbids(field('robots'), 'noindex'),
  };
}
