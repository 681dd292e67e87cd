import { runLength, type Blocks } from './blocks.ts';
import { renderInline, type Marked } from './inline.ts';
import type { Span } from './line.ts';
import { extras } from './on-demand.ts';
import type { MarkdownOptions } from './options.ts';
import type { VNode } from './patch.ts';

/** No more than this is lexed or laid out as one piece, which bounds the cost of an update and of hostile input. */
const maxPiece = 4 * runLength;

/** Text that a later definition may turn into a link. */
export const mayRefer = /\[[^^]/;

/** Turns lines of inline Markdown into vnodes, and lexes a piece again only when it would come out differently. */
export class Prose {
  #blocks: Blocks;
  #cuts = new Map<string, number | undefined>();
  #pieces = new Map<number, { key: string; vnodes: VNode[] }>();

  constructor(blocks: Blocks) {
    this.#blocks = blocks;
  }

  /** The vnodes of each piece. Ordinary text is one piece. */
  pieces(spans: Span[], options: MarkdownOptions, inCell = false): VNode[][] {
    const { links, definitions, growing } = this.#blocks;
    const source = this.#blocks.source(spans);
    const start = spans[0]![0];
    const marks: Marked[] = [];
    let offset = 0;
    for (const [from, to] of spans) {
      for (const mark of options.marks ?? []) {
        if (mark.start < to && mark.end > from)
          marks.push([
            Math.max(mark.start, from) - from + offset,
            Math.min(mark.end, to) - from + offset,
            mark.index,
          ]);
      }
      offset += to - from + 1;
    }
    marks.sort((a, b) => a[0] - b[0]);

    const pieces: VNode[][] = [];
    for (let from = 0, to; from < source.length; from = to) {
      to = source.length;
      if (to - from > maxPiece - runLength) {
        const place = `${start} ${from}`;
        const latest = from + maxPiece;
        this.#cuts.set(
          place,
          this.#cuts.get(place) ?? extras.need()?.findCut(source, from, latest - runLength, latest),
        );
        to = Math.min(to, this.#cuts.get(place) ?? latest);
      }
      const length = to - from;
      const text = source.slice(from, to);
      const inline = {
        source: text,
        marks: marks
          .map(([a, b, index]): Marked => [a - from, b - from, index])
          .filter(([a, b]) => b > 0 && a < length),
        growing: to === source.length && spans.at(-1)![1] === growing,
        inCell,
        refers: definitions > 0 && mayRefer.test(text),
      };
      // Text is only ever added, so its place and length say what it is.
      const key = [length, inline.marks, inline.growing, inCell, inline.refers && definitions].join();
      let piece = this.#pieces.get(start + from);
      if (piece?.key !== key) {
        piece = { key, vnodes: renderInline(inline, links, options) };
        this.#pieces.set(start + from, piece);
      }
      pieces.push(piece.vnodes);
    }
    return pieces;
  }
}
