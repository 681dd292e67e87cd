// As text, a table says what belongs to which column only by each cell's place in its row.
import { defaultTreeAdapter } from 'parse5';
import { attribute, childrenOf, elementsIn, isElement, isHeading, textOf } from './dom.ts';
import type { Element, Node } from './dom.ts';

const widestSpan = 30;

const isCell = ({ tagName }: Element): boolean => /^t[dh]$/.test(tagName);
const childElements = (node: Node): Element[] => childrenOf(node).filter(isElement);

export const cellsOf = (row: Element): Element[] => childElements(row).filter(isCell);
/** A cell with more only lays out the page. */
export const isData = (cell: Element): boolean => textOf(cell).length < 500;

/** A table of plans answers with ticks and crosses. */
function spellOutIcon(cell: Element): void {
  const names = elementsIn(cell).flatMap((inner) =>
    ['alt', 'aria-label'].map((name) => attribute(inner, name)),
  );
  const name = names.find(Boolean);
  if (name && !textOf(cell)) defaultTreeAdapter.insertText(cell, name);
}

/** A cell that spans several rows or columns is put into each of them. */
function fillSpans(rows: Element[]): void {
  const grid = rows.map((): Element[] => []);
  for (const [top, cells] of rows.map(cellsOf).entries()) {
    let left = 0;
    for (const cell of cells) {
      const span = (name: string): number => {
        const given = Number(attribute(cell, name));
        return given > 1 && isData(cell) && !elementsIn(cell).some(isHeading) ? given : 1;
      };
      const width = cells.length === 1 && !grid[top]![0] ? 1 : Math.min(span('colspan'), widestSpan);
      while (grid[top]![left]) left++;
      for (const row of grid.slice(top, top + span('rowspan')))
        for (let at = left; at < left + width; at++) row[at] = { ...cell };
    }
  }
  for (const [at, row] of rows.entries()) row.childNodes = grid[at]!.filter(Boolean);
}

export function prepareTables(document: Node): void {
  const elements = elementsIn(document);
  for (const cell of elements.filter(isCell)) spellOutIcon(cell);
  for (const group of elements.filter(({ tagName }) => /^t(head|body|foot)$/.test(tagName)))
    fillSpans(childElements(group).filter(({ tagName }) => tagName === 'tr'));
}
