// Tells a page's own content from what the site puts around every page.
import { attribute, childrenOf, elementsIn, isElement, isHeading, prune, textOf } from './dom.ts';
import type { Element, Node } from './dom.ts';
import { prepareTables } from './tables.ts';

const neverText =
  /^(head|script|style|noscript|template|svg|canvas|iframe|object|select|textarea|dialog|rt|rp|del|s|strike)$/;
const frameRoles = /^(navigation|banner|contentinfo|search|dialog|alertdialog|menu|menubar)$/;
/** Comments are strangers' words, which must not pass for the site's. */
const frameNames =
  /^((site|page|global|main)[-_]?)?footer$|^(site-header|(entry|post)-(meta|footer)|masthead|colophon|breadcrumbs?|(wp-block-)?(post-)?comments(-area|-section)?|comment-(list|respond)|commentlist|post-password-form|skip-link|screen-reader-text|headerlink)$/i;
/** A recipe has cookies too, and names its tags in its classes. */
const consentNames =
  /^(?!tag-|category-).*(cookie|consent|gdpr).*(banner|bar|notice|consent|popup|modal|dialog|law|overlay|sdk)/i;
const noteNames = /(^|[-_])(note|tip|info|warning|caution|important|callout|admonition|alert)([-_]|$)/i;
/** A restaurant has a menu too, so these count only where they are largely links. */
const menuNames =
  /(^|[-_])(nav|navbar|navigation|menu|header|banner|toc|pagination|pager|related|share)([-_]|$)|sidebar|nav$/i;

function namesOf(element: Element): string[] {
  const classes = attribute(element, 'class')?.split(/\s+/) ?? [];
  // A section's id comes from its heading, which may well be "Comments".
  const hasRole = element.tagName === 'div' && !classes.includes('section');
  return hasRole ? [...classes, attribute(element, 'id') ?? ''] : classes;
}

function isWithin({ parentNode: parent }: Element, holds: (element: Element) => boolean): boolean {
  return !!parent && isElement(parent) && (holds(parent) || isWithin(parent, holds));
}

const isMain = (element: Element): boolean =>
  element.tagName === 'main' || attribute(element, 'role') === 'main';
const isContent = (element: Element): boolean =>
  isMain(element) || /^(article|section)$/.test(element.tagName);

const headlinesIn = (node: Node): Element[] => elementsIn(node).filter(({ tagName }) => tagName === 'h1');

/** The mark beside a heading that links to it. */
const isPermalink = (element: Element): boolean =>
  element.tagName === 'a' && /^[#¶§🔗]$/u.test(textOf(element));

/** React sends the parts of a page that took longer after all the rest, hidden. */
const isStreamed = (element: Element): boolean =>
  element.parentNode?.nodeName === 'body' && /^S:\w+$/.test(attribute(element, 'id') ?? '');

/** Leaves what a reader can see, or can unfold: the panels of tabs and accordions are hidden only until a click. */
export function dropUnseen(document: Node): void {
  prepareTables(document);
  const unfoldable = new Set(
    elementsIn(document).flatMap((element) => attribute(element, 'aria-controls')?.split(' ') ?? []),
  );
  prune(document, (element) => {
    const get = (name: string): string | undefined => attribute(element, name);
    if (neverText.test(element.tagName) || isPermalink(element)) return true;
    if (element.tagName === 'button')
      return !get('aria-expanded') && !isWithin(element, isHeading) && !/[?？؟]$/.test(textOf(element));
    const isHidden =
      (get('hidden') ?? 'until-found') !== 'until-found' ||
      get('aria-hidden') === 'true' ||
      /display:\s*none|visibility:\s*hidden/i.test(get('style') ?? '');
    const isPanel = get('role') === 'tabpanel' || unfoldable.has(get('id') ?? ' ');
    if (!isHidden || isPanel) return false;
    // Some pages hide all of themselves until a script has run.
    const isPage = /^(html|body)$/.test(element.tagName) || [element, ...elementsIn(element)].some(isMain);
    return !isPage && !isStreamed(element);
  });
}

interface Size {
  chars: number;
  linked: number;
  links: number;
}

function measure(node: Node, sizes: Map<Node, Size>): Size {
  const size = { chars: 'value' in node ? node.value.trim().length : 0, linked: 0, links: 0 };
  for (const child of childrenOf(node)) {
    const inner = measure(child, sizes);
    for (const key of ['chars', 'linked', 'links'] as const) size[key] += inner[key];
  }
  if (isElement(node) && node.tagName === 'a' && attribute(node, 'href'))
    Object.assign(size, { linked: size.chars, links: 1 });
  sizes.set(node, size);
  return size;
}

/** A post as a list of posts shows it. Its text belongs to its own page, and must go when that page does. */
function isTeaser(element: Element, url: string): boolean {
  if (
    element.tagName !== 'article' &&
    !namesOf(element).some((name) => /^(hentry|wp-block-post)$/.test(name))
  )
    return false;
  const heading = elementsIn(element).find(isHeading);
  const link = heading && elementsIn(heading).find(({ tagName }) => tagName === 'a');
  if (!link || heading.tagName === 'h1' || textOf(link) !== textOf(heading)) return false;
  const [target, own] = [URL.parse(attribute(link, 'href') ?? '', url), URL.parse(url)];
  return (
    !!target && target.origin === own?.origin && target.pathname + target.search !== own.pathname + own.search
  );
}

/** The part of the document that is the page's own, without menus, footers and the like. */
export function contentOf(document: Node, url: string): Node {
  const sizes = new Map<Node, Size>();
  measure(document, sizes);
  const sizeOf = (node: Node): Size => sizes.get(node) as Size;
  const elements = elementsIn(document);
  const [main] = elements
    .filter((element) => isMain(element) && sizeOf(element).chars > 0)
    .sort((a, b) => sizeOf(b).chars - sizeOf(a).chars);
  const root = main ?? document;
  const streamed = elements.filter(isStreamed);
  // Its script would move each part to its place, which is in the main part unless it is a menu.
  if (main) main.childNodes.push(...streamed.filter((part) => !elementsIn(part).includes(main)));
  const hasOneHeadline = headlinesIn(document).length === 1;

  prune(root, (element) => {
    const { tagName } = element;
    const { chars, linked, links } = sizeOf(element);
    const role = attribute(element, 'role') ?? '';
    if (/^(html|body)$/.test(tagName)) return false;
    if (/^(nav|footer|search)$/.test(tagName) || frameRoles.test(role) || isTeaser(element, url)) return true;
    const names = namesOf(element);
    // Without <main> or <article>, a post's own header has its only headline, and no menu.
    if (tagName === 'header')
      return !isWithin(element, isContent) && !(hasOneHeadline && links === 0 && headlinesIn(element)[0]);
    if (tagName === 'aside' || role === 'complementary') {
      const isNote = role === 'note' || names.some((name) => noteNames.test(name));
      return !(isNote || isWithin(element, isContent)) || linked > chars / 2;
    }
    if (chars < 5000 && names.some((name) => consentNames.test(name)) && !headlinesIn(element)[0])
      return true;
    if (names.some((name) => frameNames.test(name))) return true;
    // In WordPress's block themes, these hold a post's date, author and tags.
    if (names.includes('wp-block-template-part'))
      return !elementsIn(element).some(
        (inner) => inner.tagName === 'h1' || namesOf(inner).includes('entry-content'),
      );
    if (/^(ul|ol)$/.test(tagName) && links >= 3 && linked > chars * 0.9) return true;
    // A wrapper of the whole page may be named after its sidebar.
    const isMenu = linked > chars * 0.4 && names.some((name) => menuNames.test(name));
    return isMenu && !isHeading(element) && !headlinesIn(element)[0];
  });
  return root;
}
