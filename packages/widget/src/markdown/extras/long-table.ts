import type { VElement, VNode } from '../patch.ts';

/** Roughly, in digits: CJK characters take two. */
const width = (vnode: VNode): number =>
  typeof vnode === 'string'
    ? vnode.replace(/[\u2e80-\uffff]/g, '..').length
    : (vnode.children?.reduce((sum, child) => sum + width(child), 0) ?? 3);

const columnStyles = new WeakMap<VElement, string>();

/** Automatic table layout measures every row for each new one, so a long table keeps the widths of its first rows. */
export function fixedColumns([head, body]: VElement[]): string {
  let style = columnStyles.get(body!);
  if (!style) {
    const widths: number[] = [];
    for (const row of [...head!.children!, ...body!.children!] as VElement[]) {
      row.children!.forEach(
        (cell, i) => (widths[i] = Math.max(widths[i] ?? 0, Math.min(width(cell), 30) + 5)),
      );
    }
    const total = widths.reduce((sum, each) => sum + each);
    style = `min-width:${total}ch;--_columns:${widths.map((each) => `minmax(0,${each}fr)`).join(' ')}`;
    columnStyles.set(body!, style);
  }
  return style;
}
