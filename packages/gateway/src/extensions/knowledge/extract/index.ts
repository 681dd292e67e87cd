import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { decodeText } from '../../../shared/text.ts';
import { limits } from '../limits.ts';
import { fromHtml } from './html.ts';
import { clean, partsOf } from './text.ts';
import type { Extracted, Input } from './types.ts';

/** The encoding that a browser takes a label for: `iso-8859-1` means Windows-1252. */
function encodingOf(label?: string): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** In a browser's order: a byte order mark, the server's word, the page's own, and then a guess. */
function textOf({ bytes, format, charset }: Input): string {
  const start = Buffer.from(bytes.subarray(0, 4096)).toString('latin1');
  const own =
    format === 'html' ? /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i.exec(start) : null;
  const hasMark = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(start);
  // What could be read as ASCII is not UTF-16, whatever it says.
  const declared = hasMark
    ? undefined
    : (encodingOf(charset) ?? encodingOf(own?.[1])?.replace(/^utf-16.*/, 'utf-8'));
  return decodeText(bytes, declared).text.replace(/\r\n?/g, '\n');
}

async function read(input: Input): Promise<Extracted> {
  if (input.format === 'pdf') return (await import('./pdf.ts')).fromPdf(input.bytes);
  const text = textOf(input);
  if (input.format === 'html') return fromHtml(text, input.url);
  if (input.format === 'markdown') return (await import('./markdown.ts')).fromMarkdown(text);
  return { title: '', sections: [{ heading: '', anchor: '', text }] };
}

/** A page's title and passages. It takes long for a large page, so the gateway calls it through `Parser`. */
export async function extract(input: Input): Promise<Extracted> {
  const page = await read(input);
  const sections = page.sections.flatMap(({ heading, anchor, text }) =>
    Array.from(partsOf(clean(text)), (part) => ({ heading: clean(heading), anchor, text: part })),
  );
  const name = unescape(posix.parse(input.url.replace(/\?.*/, '')).name);
  const links = new Set(page.links?.map((link) => link.replace(/#.*/, '')));
  return {
    ...page,
    title: clean((page.title.trim() || name).slice(0, 200)),
    sections: sections.slice(0, limits.passagesPerPage),
    isCut: sections.length > limits.passagesPerPage,
    links: [...links].filter(({ length }) => length <= limits.addressChars).slice(0, limits.linksPerPage),
  };
}
