import { passageChars } from '../passage.ts';
import { attribute, childrenOf, elementsIn, isElement, isHeading, textOf } from './dom.ts';
import type { Element, Node } from './dom.ts';
import { cellsOf, isData } from './tables.ts';
import type { Section } from './types.ts';

const blocks =
  /^(p|div|br|hr|li|dt|dd|ul|ol|dl|pre|table|caption|section|article|aside|header|blockquote|figure|figcaption|address|details|label|fieldset|legend|main|form|center|button)$/;

/** A question that unfolds and a term that can be linked to head their text, as a heading does. */
function levelOf(element: Element): number | undefined {
  if (isHeading(element)) return Number(element.tagName[1]);
  if (element.tagName === 'summary' || (element.tagName === 'dt' && attribute(element, 'id'))) return 7;
  return undefined;
}

const namedAs = (element: Element): string | undefined =>
  attribute(element, 'id') || (element.tagName === 'a' ? attribute(element, 'name') : undefined);

/** Also what would end an address in Markdown. */
const encode = (text: string): string =>
  encodeURIComponent(text.toWellFormed()).replace(/[()*]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);

/** Browsers scroll to quoted text, which serves a heading that has no id. A model has to copy it, so it must be short. */
function quoting(heading: string): string {
  const quoted = encode(heading).replaceAll('-', '%2D');
  return quoted.length <= 100 ? `:~:text=${quoted}` : '';
}

/** The text under each heading. `anchorFor` names a heading that has no id. */
export function sectionsOf(root: Node, anchorFor?: (heading: string) => string): Section[] {
  const sections: Section[] = [];
  // A link leads to the first of several. The parser copies an `<a id/>` of XHTML into all that follows it.
  const firsts = new Map(
    elementsIn(root)
      .map((element) => [namedAs(element), element] as const)
      .toReversed(),
  );
  const idOf = (element: Element): string | undefined =>
    firsts.get(namedAs(element)) === element ? namedAs(element) : undefined;
  let trail: { level: number; text: string; anchor: string }[] = [];
  let text = '';
  let isLineStart = true;
  let endsInDigit = false;
  /** Written before the next text, if any comes. */
  let bullet = '';
  let columns = '';
  /** The heading has had its turn before a list of terms or a question. */
  let isResumed = false;
  /** The latest id with no text after it, such as that of a section which a heading opens. */
  let nearId: string | undefined;

  /** `level` is that of the heading which ends it. */
  function endSection(level = Infinity): void {
    // Landing pages state facts in headings, with nothing under them.
    const { level: own = 0, text: words = '' } = trail.at(-1) ?? {};
    if (!text && !isResumed && own > 1 && own >= level && /\d|.{40}/.test(words)) text = words;
    const heading = trail.map((each) => each.text).join(' › ');
    if (text.trim()) sections.push({ heading, anchor: trail.at(-1)?.anchor ?? '', text: text.trim() });
    [text, isLineStart] = ['', true];
  }
  function write(more: string): void {
    if (!more) return;
    text += bullet + more;
    bullet = '';
    isLineStart = more.endsWith('\n');
    endsInDigit = /\d/.test(more.slice(-1));
    if (more.trim()) nearId = undefined;
  }
  const endLine = (): void => write(isLineStart ? '' : '\n');

  function openSection(element: Element, level: number, words: string): void {
    endSection(level);
    trail = trail.filter((outer) => outer.level < level);
    const id = [element, ...elementsIn(element)].map(idOf).find(Boolean) ?? nearId ?? anchorFor?.(words);
    const anchor = id ? encode(id) : level > 1 ? quoting(words) : '';
    trail.push({ level, text: words.slice(0, 200), anchor: anchor || (trail.at(-1)?.anchor ?? '') });
    [nearId, isResumed] = [undefined, false];
  }

  /** Each passage of a long table begins with its columns' names. */
  function walkRow(row: Element, isCode: boolean): void {
    const cells = cellsOf(row);
    endLine();
    if (columns && text.length + 2 * textOf(row).length + 3 * cells.length > passageChars) {
      endSection();
      write(columns);
    }
    const start = text.length;
    for (const [at, cell] of cells.entries()) {
      if (at > 0 && (isData(cell) || !isLineStart)) bullet += ' | ';
      walk(cell, isCode, isData(cell));
    }
    bullet = '';
    endLine();
    const isHead = cells.length > 1 && cells.every((cell) => cell.tagName === 'th' || !textOf(cell));
    if (isHead && text.length - start < passageChars / 4) columns = text.slice(start) || columns;
  }

  function walk(node: Node, isCode: boolean, isCell: boolean): void {
    if ('value' in node) {
      const flowing = node.value.replace(/\s+/g, ' ');
      return write(isCode ? node.value : isLineStart ? flowing.trimStart() : flowing);
    }
    if (!isElement(node)) return childrenOf(node).forEach((child) => walk(child, isCode, isCell));
    const { tagName } = node;
    const level = levelOf(node);
    if (level && textOf(node)) return openSection(node, level, textOf(node));
    nearId = idOf(node) ?? nearId;
    if (tagName === 'tr') return walkRow(node, isCode);
    // Or else the price 19⁹⁹ would be 1999, and a footnote's mark a digit.
    if (tagName === 'sup' && /^\d/.test(textOf(node)) && endsInDigit) write(' ');
    const isBlock = blocks.test(tagName);
    // A row stays on one line, unless its table only lays out the page.
    const divide = (): void => (!isBlock ? undefined : isCell ? write(isLineStart ? '' : ' ') : endLine());
    divide();
    if (tagName === 'li' && !isCell) bullet = '- ';
    const outer = trail;
    for (const child of node.childNodes) walk(child, isCode || tagName === 'pre', isCell);
    if (tagName === 'li' && !isCell) bullet = '';
    if (tagName === 'table') columns = '';
    divide();
    if (/^(details|dl)$/.test(tagName) && trail !== outer) {
      endSection();
      trail = outer;
      isResumed = true;
    }
  }

  walk(root, false, false);
  endSection(1);
  return sections;
}
