import { h, type VNode } from '../patch.ts';

export { codeBlock } from './code.ts';
export { decodeEntities } from './entities.ts';
export { formula, hideFormulas, splitFormulas } from './formulas.ts';
export { isolateLatin } from './latin.ts';
export { imageOf, linkOf } from './links.ts';
export { fixedColumns } from './long-table.ts';
export { codePieces, findCut } from './long-text.ts';
export { styles } from './styles.ts';

export function task(checked: boolean, words: VNode[]): VNode[] {
  const attributes = { part: 'task', type: 'checkbox', disabled: '', checked: checked ? '' : undefined };
  return [h('label', {}, [h('input', attributes, []), ...words])];
}
