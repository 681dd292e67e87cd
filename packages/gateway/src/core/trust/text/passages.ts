import { CITATION, type Citation, findCitations } from './citations.ts';
import { blank } from './literals.ts';

/** A stretch of the answer, with citations and emphasis blanked. */
export interface Span {
  start: number;
  text: string;
}

/** A sentence or a table cell, with the parts of the answer that say what it is about. */
export interface Passage extends Span {
  citations: Citation[];
  /** Cited for it elsewhere: in its row or header, or where its table or list is introduced. */
  sharedCites: number[];
  cell?: { row: Span; rowLabel: Span; header: Span; column: number };
  /** List items above it and its heading, nearest first. */
  parents: Span[];
  /** What was said just before, which it may or may not go on about. */
  earlier: Span[];
  /** Counts paragraphs, lists and tables. */
  block: number;
  line: number;
}

type Sentence = Span & { citations: Citation[] };

const MARKER =
  /^[\s>]*(?:(#{1,6}) (?:\d{1,2}\.\d{1,2} (?=[A-Z가-힣]))?|([-*+•]|\d{1,3}[.)]) )?(?:\*{0,2}\d{1,2}(?:\.\d{1,2})?[.)] )?/;
const RULE = /^[\s>|:]*-[-\s|:]*$/;
const SENTENCE_END =
  /(?<!\b(?:vs|approx|e\.g|i\.e|[A-Z]|No|Inc|Co|St|Dr|Mr|Ms|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|\d\. ?\d\d?)[.!?。][*_")]{0,3}(?: ?\[\^\d{1,9}\]){0,9}(?:\s+|$)|(?<=\d)\.(?:\[\^\d{1,9}\]){0,9} (?=[A-Z*])/g;
/** Longer sentences are cut, so that the work for one figure does not grow with the answer. */
const LONGEST_SENTENCE = 1000;
const MOST_COLUMNS = 40;

function sentence(start: number, raw: string): Sentence {
  const citations = findCitations(raw);
  return {
    start,
    citations,
    text: raw.replace(CITATION, blank).replace(/\*+|(?<!\w)_+|\\(?=[$~-])/g, blank),
  };
}

function sentencesOf(start: number, line: string): Sentence[] {
  const sentences: Sentence[] = [];
  let from = 0;
  const ends = Array.from(line.matchAll(SENTENCE_END), (match) => match.index + match[0].length);
  for (const end of [...ends, line.length]) {
    while (from < end) {
      let to = Math.min(end, from + LONGEST_SENTENCE);
      if (to < end) to = from + (line.slice(from, to).search(/[,;] [^,;]*$/) + 1 || LONGEST_SENTENCE);
      sentences.push(sentence(start + from, line.slice(from, to)));
      from = to;
    }
  }
  return sentences;
}

function cellsOf(start: number, line: string): Sentence[] {
  let offset = start;
  const cells = line.split(/(?<!\\)\|/).map((raw) => {
    offset += raw.length + 1;
    return sentence(offset - raw.length - 1, raw);
  });
  return /^[\s>]*\|/.test(line) ? cells.slice(1) : cells;
}

const citesOf = (sentences: (Sentence | undefined)[]): number[] =>
  [...new Set(sentences.flatMap((each) => each?.citations.map(({ cite }) => cite) ?? []))].slice(
    0,
    MOST_COLUMNS,
  );

const shortened = ({ start, text }: Span): Span => ({ start, text: text.slice(0, LONGEST_SENTENCE) });

/** Cuts Markdown, whose code is already blanked, into passages. Marked's lexer gives no offsets, and marks need them. */
export function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = [];
  const lines = markdown.split('\n');
  let heading: Span[] = [];
  let items: { indent: number; span: Span }[] = [];
  let said: Sentence[] = [];
  let table: { headers: Sentence[]; spans: Span[]; cites: number[] } | undefined;
  let [offset, block, shape] = [0, 0, ''];

  for (const [line, raw] of lines.entries()) {
    const start = offset;
    offset += raw.length + 1;
    if (!raw.includes('|')) table = undefined;
    if (!raw.trim() && shape !== 'list') shape = '';
    if (!raw.trim() || RULE.test(raw)) continue;
    const intro = said.at(-1);

    const next = lines[line + 1] ?? '';
    if (!table && raw.includes('|') && next.includes('|') && RULE.test(next)) {
      const headers = cellsOf(start, raw);
      table = { headers, spans: headers.map(shortened), cites: citesOf([intro, ...headers]) };
      [block, shape] = [block + 1, 'table'];
      for (const cell of headers)
        passages.push({ ...cell, sharedCites: [], parents: heading, earlier: [], block, line });
      continue;
    }
    if (table) {
      const cells = cellsOf(start, raw);
      const row = sentence(start, raw.slice(0, LONGEST_SENTENCE));
      const rowLabel = shortened(cells.find(({ text }) => /\p{L}|\d-\d/u.test(text)) ?? row);
      const sharedCites = [...citesOf(cells), ...table.cites];
      for (const [column, cell] of cells.entries()) {
        const place = { row, rowLabel, header: table.spans[column] ?? { start, text: '' }, column };
        for (const part of sentencesOf(
          cell.start,
          raw.slice(cell.start - start, cell.start - start + cell.text.length),
        ))
          passages.push({
            ...part,
            cell: place,
            sharedCites,
            parents: [],
            earlier: [...said.slice(-1), ...heading],
            block,
            line,
          });
      }
      continue;
    }

    const [marker = '', hashes, bullet] = MARKER.exec(raw) ?? [];
    const sentences = sentencesOf(start + marker.length, raw.slice(marker.length));
    const indent = raw.search(/\S/);
    const listed = !!bullet || (shape === 'list' && indent > 0);
    if (shape !== (listed ? 'list' : 'prose')) block++;
    shape = listed ? 'list' : 'prose';
    items = listed ? items.filter((item) => item.indent < indent).slice(-4) : [];
    if (hashes || /^\*\*[^*]{1,80}\*\*:?\s*$/.test(raw)) [heading, said] = [sentences.slice(0, 1), []];

    const parents = items.map((item) => item.span).toReversed();
    const sharedCites = listed && intro && /:\s*$/.test(intro.text.slice(-40)) ? citesOf([intro]) : [];
    for (const [index, each] of sentences.entries()) {
      const before = sentences.slice(Math.max(0, index - 2), index).toReversed();
      const above = heading.filter((span) => span !== each);
      passages.push({
        ...each,
        sharedCites,
        parents: [...parents, ...above],
        earlier: [...before, ...said.slice(-1)],
        block,
        line,
      });
    }
    if (bullet && sentences[0]) items.push({ indent, span: sentences[0] });
    if (!listed) said = sentences;
  }
  return passages;
}
