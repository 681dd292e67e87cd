import { h, type VNode } from '../patch.ts';
import { isWhole } from '../unfinished.ts';

/** Where the piece of `source` that starts at `from` ends. Later text never changes an answer. */
export function findCut(source: string, from: number, earliest: number, latest: number): number | undefined {
  const window = source.slice(earliest, latest);
  const full = window.length === latest - earliest;
  // The end of a sentence makes the least visible break.
  for (const gap of full ? [/[.!?] |。/g, / /g] : [/[.!?] |。/g]) {
    for (let tries = 4; tries-- && gap.test(window);) {
      if (isWhole(source.slice(from, earliest + gap.lastIndex))) return earliest + gap.lastIndex;
    }
  }
  return full ? latest - Number(/[\ud800-\udbff]$/.test(window)) : undefined;
}

/** Only a single line of code can be this long. Its pieces stand side by side. */
export const codePieces = (source: string): VNode[] =>
  source.length > 2001
    ? source.match(/[^]{1,2000}\n?/gu)!.map((piece) => h('span', { class: 'md-piece' }, [piece]))
    : [source];
