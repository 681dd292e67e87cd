import type { DefaultTreeAdapterTypes } from 'parse5';

export type Node = DefaultTreeAdapterTypes.Node;
export type Element = DefaultTreeAdapterTypes.Element;

export const isElement = (node: Node): node is Element => 'tagName' in node;
export const isHeading = ({ tagName }: Element): boolean => /^h[1-6]$/.test(tagName);
export const attribute = ({ attrs }: Element, wanted: string): string | undefined =>
  attrs.find(({ name }) => name === wanted)?.value;
export const childrenOf = (node: Node): Node[] => ('childNodes' in node ? node.childNodes : []);

/** Those below `node`, in the order of the text. */
export function elementsIn(node: Node, found: Element[] = []): Element[] {
  for (const child of childrenOf(node).filter(isElement)) {
    found.push(child);
    elementsIn(child, found);
  }
  return found;
}

const rawText = (node: Node): string =>
  'value' in node ? node.value : node.nodeName === 'br' ? ' ' : childrenOf(node).map(rawText).join('');

export const textOf = (node: Node): string => rawText(node).replace(/\s+/g, ' ').trim();

/** Takes out every element below `node` that `isUnwanted`, with all that it holds. */
export function prune(node: Node, isUnwanted: (element: Element) => boolean): void {
  if (!('childNodes' in node)) return;
  node.childNodes = node.childNodes.filter((child) => !isElement(child) || !isUnwanted(child));
  for (const child of node.childNodes) prune(child, isUnwanted);
}
