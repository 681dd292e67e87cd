import { parse } from 'parse5';
import { hasBlankForScripts, isPlaceholder } from './app-shell.ts';
import { contentOf, dropUnseen } from './content.ts';
import { attribute, elementsIn, textOf, type Element } from './dom.ts';
import { crawlerName, forbids } from './formats.ts';
import { sectionsOf } from './sections.ts';
import type { Extracted } from './types.ts';

const lower = (element: Element, name: string): string => attribute(element, name)?.toLowerCase() ?? '';

export function fromHtml(html: string, url: string): Extracted {
  const document = parse(html);
  const elements = elementsIn(document);
  const all = (tags: RegExp): Element[] => elements.filter(({ tagName }) => tags.test(tagName));
  const meta = (key: string, ...names: string[]): string =>
    all(/^meta$/)
      .filter((element) => names.includes(lower(element, key)))
      .map((element) => attribute(element, 'content'))
      .join();
  const base =
    URL.parse(all(/^base$/).map((element) => attribute(element, 'href'))[0] ?? '', url)?.href ?? url;
  const resolve = (address?: string): string[] =>
    address ? [URL.parse(address, base)?.href ?? []].flat() : [];
  const targetOf = (element: Element): string[] =>
    resolve(attribute(element, 'href') ?? attribute(element, 'src'));

  const rules = meta('name', 'robots', crawlerName);
  const forward = resolve(/^\s*0\s*[;,]\s*url\s*=\s*['"]?([^'"]+)/i.exec(meta('http-equiv', 'refresh'))?.[1]);
  const links = all(/^(a|area|frame)$/)
    .filter((element) => !forbids(lower(element, 'rel'), 'nofollow'))
    .flatMap(targetOf);
  const [canonical] = all(/^link$/)
    .filter((element) => lower(element, 'rel') === 'canonical')
    .flatMap(targetOf);
  const [named = ''] = all(/^title$/)
    .filter(({ parentNode }) => parentNode?.nodeName !== 'svg')
    .map(textOf);

  dropUnseen(document);
  // Now, since a page of nothing but menus would look blank later.
  const mayBeShell = forward.length === 0 && hasBlankForScripts(elements);
  const content = contentOf(document, url);
  const sections = sectionsOf(content);
  const headlines = elementsIn(content)
    .filter(({ tagName }) => tagName === 'h1')
    .map(textOf);
  // A title mostly goes on with the site's name, which tells no page from another.
  const headline = headlines.findLast((text) => text && named.startsWith(text));
  return {
    title: headline ?? (named || (headlines[0] ?? '')),
    sections,
    needsScripts: mayBeShell && sections.every(({ heading, text }) => !heading && isPlaceholder(text)),
    links: forbids(rules, 'nofollow') ? [] : [...forward, ...links],
    canonical: canonical ?? forward[0],
    noindex: forbids(rules, 'noindex'),
  };
}
