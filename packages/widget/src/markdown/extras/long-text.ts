import { runLength } from '../blocks.ts';
import { maxSyntax } from '../line.ts';
import { h, type VNode } from '../patch.ts';
import { maxPiece } from '../prose.ts';
import { isWhole } from '../unfinished.ts';

/** Where the piece of `source` that starts at `from` ends. Later text never changes an answer. */
export function findCut(source: string, from: number): number | undefined {
  const earliest = from + maxPiece - runLength;
  const window = source.slice(earliest, from + maxPiece);
  const full = window.length === runLength;
  // The end of a sentence makes the least visible break.
  for (const gap of full ? [/[.!?] |。/g, / /g] : [/[.!?] |。/g]) {
    for (let tries = 4; tries-- && gap.test(window);) {
      if (isWhole(source.slice(from, earliest + gap.lastIndex))) return earliest + gap.lastIndex;
    }
  }
  return full ? from + maxPiece - Number(/[\ud800-\udbff]$/.test(window)) : undefined;
}

/** Only a single line of code can be this long. Its pieces stand side by side. */
export const codePieces = (source: string): VNode[] =>
  source.length > maxSyntax + 1
    ? source.match(/[^]{1,2000}\n?/gu)!.map((piece) => h('span', { class: 'md-piece' }, [piece]))
    : [source];
