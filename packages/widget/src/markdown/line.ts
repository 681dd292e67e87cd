import { hide } from './hidden.ts';
import { hideFormulas } from './literals.ts';

/** A range of the text, in UTF-16 units. */
export type Span = [start: number, end: number];

/** Fences, rules, table heads and definitions are shorter than this, so no more of a line is examined. */
export const maxSyntax = 2000;

/** Reads one line from left to right, counting columns as CommonMark does: a tab reaches the next fourth. */
export class Line {
  #column = 0;
  #text: string;
  start: number;
  end: number;
  /** The columns of white space ahead. */
  indent = 0;
  /** Where that white space ends. */
  content = 0;
  /** What follows it, cut just past `maxSyntax`. */
  rest = '';

  constructor(text: string, start: number, end: number) {
    this.#text = text;
    this.start = start;
    this.end = end;
    this.skip(0);
  }

  #width(at: number, column: number): number {
    return this.#text[at] === '\t' ? 4 - (column % 4) : 1;
  }

  /** Moves on by some columns. It may stop inside a tab. */
  skip(columns: number): void {
    const goal = this.#column + columns;
    while (this.#column < goal && this.start < this.end) {
      const next = this.#column + this.#width(this.start, this.#column);
      if (next <= goal) this.start++;
      this.#column = Math.min(next, goal);
    }
    let at = this.start;
    let column = this.#column;
    while (at < this.end && ' \t'.includes(this.#text[at]!)) column += this.#width(at++, column);
    this.indent = column - this.#column;
    this.content = at;
    this.rest = this.#text.slice(at, Math.min(this.end, at + maxSyntax + 1));
  }

  /** Moves past a quote's marker, if one is next. */
  quote(): boolean {
    if (this.indent > 3 || this.rest[0] !== '>') return false;
    this.skip(this.indent + 1);
    if (this.indent) this.skip(1);
    return true;
  }
}

export function trim(text: string, [start, end]: Span): Span {
  const rest = text.slice(start, end).trimStart();
  return [end - rest.length, end - rest.length + rest.trimEnd().length];
}

/** A table row's cells. Those past `limit` stay in the last one, so that no text is lost. */
export function cells(text: string, row: Span, limit = Infinity): Span[] {
  let [start, end] = trim(text, row);
  if (text[start] === '|') start++;
  if (end > start && text[end - 1] === '|' && text[end - 2] !== '\\') end--;
  const spans: Span[] = [];
  // A bar in code or in a formula parts no cells. GFM wants it escaped even there, which models forget.
  const written = text.slice(start, end);
  const bars =
    written.length > 2 * maxSyntax
      ? written
      : hideFormulas(written).replace(/`(?! \|)[^`]+`/g, (code) => hide(code));
  for (const cell of bars.split(/(?<!\\)\|/, Math.min(limit, maxSyntax))) {
    spans.push(trim(text, [start, spans.length + 1 === limit ? end : start + cell.length]));
    start += cell.length + 1;
  }
  return spans;
}
