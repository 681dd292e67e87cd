import type { Mark } from '@agent-run/protocol';

export const CITATION = /(?<!\\)\[\^(\d{1,9})\]/g;

export const citesIn = (text: string): number[] =>
  Array.from(text.matchAll(CITATION), ([, cite]) => Number(cite));

/** A sentence, or a cell of a table. */
export interface Sentence extends Mark {
  cites: number[];
  /** What else says which row it is about: a cell's header and row, or the title of a list. */
  context: string;
  /** A cell's header. */
  header?: string;
}

/** A sentence takes in the citations that follow its full stop. */
const END =
  /(?:(?<!\b(?:vs|approx|no|e\.g|i\.e|inc|[A-Z][a-z]{2}))[.!?؟](?=[\s*]|\[\^)|[.!?](?= [A-Z]|\[\^)|[。！？])\**(?: ?\[\^\d+\])*|$/g;
const ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s/;
export const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/;

export const cellsOf = (line: string): RegExpExecArray[] => [
  ...line.matchAll(/(?<=\||^(?!\s*\|))(?:\\\||[^|])*(?=\|)|(?<=\|)[^|]*[^|\s][^|]*$/g),
];

export function* sentencesOf(text: string): Generator<Sentence> {
  const lines = text.split('\n');
  let offset = 0;
  let head: string[] | undefined;
  /** The heading or line that leads into a list, and then the items that enclose this one. */
  let titles: { indent: number; text: string }[] = [];
  for (const [index, line] of lines.entries()) {
    const cells = line.includes('|') ? cellsOf(line) : [];
    if (cells.length === 0) head = undefined;
    if (head) {
      const names = cells
        .map(([cell]) => cell)
        .filter((cell, column) => column === 0 || /\p{L}{2}|^\W*\d{4}\W/u.test(cell));
      const cites = citesIn(line);
      for (const [column, { 0: cell, index: at }] of cells.entries()) {
        const header = head[column] ?? '';
        const context = [header, ...names.slice(0, 8).filter((name) => name !== cell)].join(' | ');
        yield {
          start: offset + at,
          end: offset + at + cell.length,
          cites: [...cites, ...citesIn(header)],
          context,
          header,
        };
      }
    } else {
      if (cells.length > 0 && TABLE_RULE.test(lines[index + 1] ?? '')) head = cells.map(([cell]) => cell);
      const indent = ITEM.exec(line)?.[1]!.length ?? -1;
      if (line.trim()) titles = titles.filter((title) => title.indent < indent);
      const context = titles.map((title) => title.text).join(' | ');
      let start = 0;
      for (const match of line.matchAll(END)) {
        const end = match.index + match[0].length;
        if (end > start)
          yield { start: offset + start, end: offset + end, cites: citesIn(line.slice(start, end)), context };
        start = end;
      }
      if (line.length < 80 && (indent >= 0 || /^#|^\*\*.*\*\*$|:\s*$/.test(line)))
        titles.push({ indent, text: line });
    }
    offset += line.length + 1;
  }
}
