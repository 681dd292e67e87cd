import type { Links, Tokens } from 'marked';
import { cells, Line, maxSyntax, trim, type Span } from './line.ts';
import { fullLexer } from './on-demand.ts';
import { isWhole } from './unfinished.ts';

/** A `run` is some lines of a paragraph or of code, few enough to be drawn again on every update. */
type Kind = 'root' | 'quote' | 'list' | 'item' | 'text' | 'code' | 'run' | 'table' | 'row' | 'rule';

export interface Block {
  kind: Kind;
  /** The block's text lies between this offset and that of the next block. */
  start: number;
  children: Block[];
  /** A run's lines; a row's cells; the cells of a table's delimiter row; blank lines that end indented code. */
  spans: Span[];
  /** A list's bullet or delimiter; a fence; what closes the formula that a paragraph is in the middle of. */
  sign?: string;
  /** A heading's level; a list's first number; the column of an item's marker. */
  number?: number;
  /** The column of an item's content, or of a fence. */
  indent?: number;
  language?: string;
  checked?: boolean;
}

const maxDepth = 32;
export const runLength = 1000;

const rule = /^([-*_])(?:[ \t]*\1){2,}[ \t]*$/;
const bullet = /^(?:[-*+]|(\d{1,9})[.)])(?=[ \t]|$)/;
const fence = /^(`{3,}(?!.*`)|~{3,})\s*(\S*)/;
const delimiterRow = /^\|? *:?-+:? *(?:\| *:?-+:? *)*\|?$/;
/** The start of a line whose meaning depends on what comes next. */
const undecided =
  /^(?:[\s|:=*_+#`~-]*|\d{1,9}[.)]?\s*|\[[^\]]{0,32}\]? ?|\[[^^\]][^\]]*\]:\s*(?:\S*|\S+\s+["'(].*)|(?:```|~~~)[^`]*)$/;

function lexDefinition(line: string): Tokens.Def | undefined {
  return /^\[[^^].*\]:/.test(line) ? fullLexer.need()?.lexDefinition(line) : undefined;
}

/**
 * The block structure of a text that grows. marked can only lex a block from its start, which makes one long
 * table or list quadratic, so blocks are found here line by line. A finished line is read once. The unfinished
 * one is read on trial and taken back before the next update, so the result never depends on how text arrived.
 * An update changes only the last two children of a block; the others are settled.
 */
export class Blocks {
  root: Block = { kind: 'root', start: 0, children: [], spans: [] };
  links: Links = Object.create(null);
  definitions = 0;
  text = '';
  /** The end of the inline text that may still grow, or -1. */
  growing = -1;
  /** The innermost block that is still open. */
  tip?: Block;
  #open = [this.root];
  /** Where the unfinished line starts. */
  #read = 0;
  #undo: (() => void)[] = [];

  /** `text` must begin with the text of the last call. */
  update(text: string, streaming: boolean): void {
    while (this.#undo.length) this.#undo.pop()!();
    // A final CR may be half of a CRLF.
    const newline = /\r?\n|\r(?!$)/g;
    newline.lastIndex = Math.max(this.#read, this.text.length - 1);
    this.text = text;
    for (let match; (match = newline.exec(text)); this.#read = newline.lastIndex) {
      this.#line(new Line(text, this.#read, match.index), false);
      this.#undo.length = 0;
    }

    this.#set(this, 'growing', -1);
    const open = this.#open;
    this.#open = [...open];
    const last = new Line(text, this.#read, text.length - Number(text.endsWith('\r')));
    if (streaming || last.rest) this.#line(last, streaming);
    const tip = (this.tip = this.#open.at(-1)!);
    if (streaming && tip.kind === 'text') this.growing = tip.children.at(-1)?.spans.at(-1)?.[1] ?? -1;
    this.#open = open;
  }

  #set<T, K extends keyof T>(object: T, key: K, value: T[K]): void {
    const old = object[key];
    this.#undo.push(() => (object[key] = old));
    object[key] = value;
  }

  #push<T>(list: T[], item: T): T {
    this.#undo.push(() => list.pop());
    list.push(item);
    return item;
  }

  #pop<T>(list: T[]): T {
    const item = list.pop()!;
    this.#undo.push(() => list.push(item));
    return item;
  }

  #child(parent: Block, kind: Kind, fields?: Partial<Block>): Block {
    return this.#push(parent.children, { kind, start: this.#read, children: [], spans: [], ...fields });
  }

  /** Closes all but `depth` open blocks and opens a new one in the last of them. */
  #start(depth: number, kind: Kind, fields?: Partial<Block>): Block {
    const open = this.#open;
    open.length = kind !== 'item' && open[depth - 1]!.kind === 'list' ? depth - 1 : depth;
    const block = this.#child(open.at(-1)!, kind, fields);
    open.push(block);
    return block;
  }

  #append(block: Block, span: Span): void {
    let run = block.children.at(-1);
    const from = run?.start ?? 0;
    const length = span[0] - from;
    const full =
      block.kind === 'code'
        ? span[1] - from > maxSyntax
        : length > 3 * runLength ||
          (run && !block.sign && length > runLength && isWhole(this.source(run.spans)));
    if (!run || full) run = this.#child(block, 'run', { start: span[0] });
    this.#push(run.spans, span);
  }

  source(spans: Span[]): string {
    return spans.map((span) => this.text.slice(...span)).join('\n');
  }

  /** Takes the last line out of the open paragraph. */
  #takeLine(): Span {
    const paragraph = this.#open.at(-1)!;
    const { spans } = paragraph.children.at(-1)!;
    const span = this.#pop(spans);
    if (!spans.length) this.#pop(paragraph.children);
    if (!paragraph.children.length) {
      this.#open.pop();
      this.#pop(this.#open.at(-1)!.children);
    }
    return span;
  }

  /** The part of a line that can be shown while it may still prove to be a table's head. */
  #beforePipe([start, end]: Span): Span {
    const pipe = end - start > maxSyntax ? -1 : this.text.slice(start, end).indexOf('|');
    return pipe === 0 || (pipe > 0 && end - start < 160)
      ? trim(this.text, [start, start + pipe])
      : [start, end];
  }

  /** Moves past the markers of the open containers, and counts those that the line is in. */
  #enter(line: Line): number {
    let depth = 1;
    for (let block; (block = this.#open[depth]); depth++) {
      if (block.kind === 'item') {
        // Models often nest a list two spaces under "1.", where CommonMark asks for three.
        const nested = line.indent >= block.number! + 2 && /^[-*+] /.test(line.rest);
        if (line.rest ? line.indent < block.indent! && !nested : !block.children.length) break;
        line.skip(Math.min(line.indent, block.indent!));
      } else if (block.kind === 'quote' ? !line.quote() : block.kind !== 'list') break;
    }
    return depth;
  }

  /** Whether the line belongs to the open code block. */
  #code(code: Block, line: Line, partial: boolean): boolean {
    const { sign } = code;
    const rest = line.rest.trimEnd();
    if (sign) {
      if (line.indent < 4 && !rest.replaceAll(sign[0]!, '')) {
        if (partial) return true;
        if (rest.startsWith(sign)) return !!this.#open.pop();
      }
    } else if (rest && line.indent < 4) return false;
    line.skip(Math.min(line.indent, code.indent!));
    this.#push(code.spans, [line.start, line.end]);
    if (sign || rest) {
      for (const span of code.spans) this.#append(code, span);
      this.#set(code, 'spans', []);
    }
    return true;
  }

  #line(line: Line, partial: boolean): void {
    const { text } = this;
    const open = this.#open;
    let depth = this.#enter(line);

    for (;;) {
      const { rest, indent } = line;
      const span = trim(text, [line.content, line.end]);
      const short = rest.length > maxSyntax ? '' : rest;
      const tip = open.at(-1)!;
      const inTip = open[depth] === tip;
      const previous = tip.kind === 'text' ? tip.children.at(-1)!.spans.at(-1) : undefined;
      const inText = inTip && previous;
      let match;

      if (inTip && tip.kind === 'code' && this.#code(tip, line, partial)) return;

      if (partial && rest === short && undecided.test(rest)) {
        const shown = previous && this.#beforePipe(previous);
        if (shown && shown[1] < previous[1]) {
          this.#takeLine();
          if (shown[1] > shown[0]) this.#text(open.length, shown);
        }
        return;
      }
      if (!rest) {
        open.length = depth;
        return;
      }

      // In a formula, a line such as `- b` or `=` starts no block.
      if (previous && tip.sign) return this.#text(depth, span);

      if (indent > 3) {
        if (!previous) {
          this.#code(this.#start(depth, 'code', { indent: 4 }), line, partial);
          return;
        }
      } else if (inText && /^(=+|-+)\s*$/.test(short)) {
        this.#set(tip, 'number', rest[0] === '=' ? 1 : 2);
        open.pop();
        return;
      } else if (rule.test(short)) {
        this.#start(depth, 'rule');
        return;
      } else if (depth < maxDepth && line.quote()) {
        this.#start(depth, 'quote');
        depth = open.length;
        continue;
      } else if (
        depth < maxDepth &&
        (match = bullet.exec(rest)) &&
        // "1986. A good year" does not break into a paragraph.
        (!inText || (Number(match[1] ?? 1) === 1 && rest.trim() !== match[0]))
      ) {
        this.#item(depth, line, match);
        depth = open.length;
        continue;
      } else if ((match = fence.exec(short))) {
        this.#start(depth, 'code', { sign: match[1], language: match[2], indent });
        return;
      } else if ((match = /^#{1,6}(?!\S)/.exec(rest))) {
        const closing = /\s#+$/.exec(short.trimEnd())?.[0].length ?? 0;
        const title = trim(text, [span[0] + match[0].length, span[1] - closing]);
        this.#append(this.#start(depth, 'text', { number: match[0].length }), title);
        if (!partial) open.pop();
        return;
      } else if (inText && !partial && this.#table(previous, span)) {
        return;
      }

      if (inTip && tip.kind === 'table') {
        this.#child(tip, 'row', { spans: cells(text, span, tip.spans.length) });
        if (partial) this.growing = span[1];
      } else if (!previous && (match = lexDefinition(short))) {
        open.length = open[depth - 1]!.kind === 'list' ? depth - 1 : depth;
        if (partial || this.links[match.tag]) return;
        const { tag } = match;
        this.links[tag] = match;
        this.#undo.push(() => delete this.links[tag]);
        this.#set(this, 'definitions', this.definitions + 1);
      } else {
        const shown = partial ? this.#beforePipe(span) : span;
        if (shown[1] > shown[0]) this.#text(depth, shown);
      }
      return;
    }
  }

  #text(depth: number, span: Span): void {
    const tip = this.#open.at(-1)!;
    const block = tip.kind === 'text' ? tip : this.#start(depth, 'text');
    this.#append(block, span);
    const line = this.text.slice(span[0], Math.min(span[1], span[0] + maxSyntax));
    const opener = block.sign ? '' : /^(\$\$|\\\[)(?=\s*(\\|$))/.exec(line)?.[0];
    const closer = opener ? opener.replace('[', ']') : block.sign;
    if (closer) this.#set(block, 'sign', line.includes(closer, opener?.length) ? undefined : closer);
  }

  #item(depth: number, line: Line, [marker, digits]: RegExpExecArray): void {
    const sign = marker.at(-1);
    const { indent } = line;
    let listDepth = depth;
    if (this.#open[depth - 1]!.sign !== sign) {
      this.#start(depth, 'list', { sign, number: digits ? Number(digits) : undefined });
      listDepth = this.#open.length;
    }
    line.skip(indent + marker.length);
    const gap = line.rest && line.indent < 5 ? line.indent : 1;
    line.skip(gap);
    const task = /^\[([ xX])\] +(?=\S)/.exec(line.rest);
    if (task) line.skip(line.indent + task[0].length);
    this.#start(listDepth, 'item', {
      number: indent,
      indent: indent + marker.length + gap,
      checked: task ? task[1] !== ' ' : undefined,
    });
  }

  /** Starts a table if these lines are its head and delimiter row. */
  #table(head: Span, delimiter: Span): boolean {
    const [above, below] = [head, delimiter].map((span) => this.source([span])) as [string, string];
    if (above.length > maxSyntax || below.length > maxSyntax) return false;
    if (!above.includes('|') || !below.includes('|') || !delimiterRow.test(below.replace(/\s+/g, ' ')))
      return false;
    this.#takeLine();
    const open = this.#open;
    const spans = cells(this.text, head);
    // Models miscount the delimiter's cells, so the head decides how many columns there are.
    const rules = cells(this.text, delimiter);
    const table = this.#start(open.length - Number(open.at(-1)!.kind === 'text'), 'table', {
      start: head[0],
      spans: spans.map((_, column) => rules[column] ?? [0, 0]),
    });
    this.#child(table, 'row', { start: head[0], spans });
    return true;
  }
}
