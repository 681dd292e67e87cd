import type { Mark } from '@agent-run/protocol';
import type { Block, Blocks } from './blocks.ts';
import { textDirection } from './direction.ts';
import { extras } from './on-demand.ts';
import type { MarkdownOptions } from './options.ts';
import { h, type VElement, type VNode } from './patch.ts';
import { mayRefer, Prose } from './prose.ts';

/**
 * A browser visits every child of a box when one of them changes. Past this many, children go into groups that
 * it can skip whole.
 */
const groupSize = 50;

/** The first piece flows as usual. The others are boxes of their own, so that each is laid out alone. */
const flow = ([first = [], ...others]: VNode[][]): VNode[] => [
  ...first,
  ...others.map((piece) => h('span', { class: 'md-more' }, piece)),
];

/** Describes blocks as vnodes. The vnode of a settled block is made once. */
export class BlockRenderer {
  #blocks: Blocks;
  #prose: Prose;
  #options!: MarkdownOptions;
  #settled = new Map<Block, VNode[]>();
  /** By their first block. */
  #groups = new Map<Block, VNode[]>();
  #definitions = 0;
  #changedLinks = false;
  #changedMarks: Mark[] = [];

  constructor(blocks: Blocks) {
    this.#blocks = blocks;
    this.#prose = new Prose(blocks);
  }

  /** `labels` and `imageOrigins` must be those of the last call. */
  all(options: MarkdownOptions): VNode[] {
    const { definitions } = this.#blocks;
    const [before = [], now = []] = [this.#options?.marks, options.marks];
    this.#changedMarks = JSON.stringify(before) === JSON.stringify(now) ? [] : [...before, ...now];
    this.#changedLinks = definitions !== this.#definitions;
    this.#definitions = definitions;
    this.#options = options;
    return this.#container(this.#blocks.root);
  }

  /** The vnode kept for the blocks from `first` up to `next`, unless a mark or a definition has changed it. */
  #kept(vnodes: Map<Block, VNode[]>, first: Block, next?: Block): VNode[] | undefined {
    const end = next?.start ?? Infinity;
    const stale =
      this.#changedMarks.some((mark) => mark.start < end && mark.end > first.start) ||
      (this.#changedLinks && mayRefer.test(this.#blocks.text.slice(first.start, end)));
    if (stale) vnodes.delete(first);
    return vnodes.get(first);
  }

  /** Draws the children of `parent`, and wraps each group of them. */
  #children(
    { children }: Block,
    draw: (child: Block, index: number) => VNode[],
    wrap: (vnodes: VNode[], first: number) => VNode[],
  ): VNode[] {
    const settled = children.length - 2;
    const vnodes: VNode[] = [];
    for (let first = 0; first < children.length; first += groupSize) {
      let group = this.#kept(this.#groups, children[first]!, children[first + groupSize]);
      if (!group) {
        const members = children.slice(first, first + groupSize).flatMap((child, i) => {
          const vnode = this.#kept(this.#settled, child, children[first + i + 1]) ?? draw(child, first + i);
          if (first + i < settled) this.#settled.set(child, vnode);
          return vnode;
        });
        group = wrap(members, first);
        if (first + groupSize <= settled) this.#groups.set(children[first]!, group);
      }
      vnodes.push(...group);
    }
    return vnodes;
  }

  #container(parent: Block): VNode[] {
    // The start of a block is enough to go by.
    const dir = ({ start }: Block, next?: Block): string | undefined =>
      parent.kind === 'root'
        ? textDirection(this.#blocks.text.slice(start, Math.min(next?.start ?? Infinity, start + 400)))
        : undefined;
    return this.#children(
      parent,
      (block, index) =>
        this.#block(block, dir(block, parent.children[index + 1]), index ? undefined : parent.checked),
      (vnodes, first) => (first ? [h('div', { class: 'md-group' }, vnodes)] : vnodes),
    );
  }

  /** Runs are large already, so they need no groups. */
  #runs(parent: Block, draw: (run: Block, index: number) => VNode[]): VNode[] {
    return this.#children(parent, draw, (vnodes) => vnodes);
  }

  #block(block: Block, dir?: string, checked?: boolean): VNode[] {
    const { number } = block;
    // `extras` has the look of quotations, rules and long lists.
    switch (block.kind) {
      case 'quote':
        extras.need();
        return [h('blockquote', { part: 'quote', dir }, this.#container(block))];
      case 'list':
        if (block.children.length > groupSize) extras.need();
        // Only items may be a list's children, so each group is a list.
        return this.#children(
          block,
          (item) => [
            h(
              'li',
              { part: 'list-item', 'data-task': item.checked === undefined ? undefined : '' },
              this.#container(item),
            ),
          ],
          (items, first) => [
            number === undefined
              ? h('ul', { part: 'list', class: first ? 'md-more' : undefined, dir }, items)
              : h(
                  'ol',
                  { part: 'list', class: first ? 'md-more' : undefined, dir, start: number + first },
                  items,
                ),
          ],
        );
      case 'code':
        return [this.#code(block)];
      case 'table':
        return [this.#table(block, dir)];
      case 'text': {
        let vnodes = this.#runs(block, (run, index) => {
          const pieces = this.#prose.pieces(run.spans, this.#options);
          return flow(index ? [[], ...pieces] : pieces);
        });
        if (checked !== undefined) vnodes = extras.need()?.task(checked, vnodes) ?? vnodes;
        return [h(number ? `h${number}` : 'p', { part: number ? 'text-heading' : 'paragraph', dir }, vnodes)];
      }
      default:
        extras.need();
        return [h('hr', { part: 'rule' }, [])];
    }
  }

  #code(block: Block): VNode {
    const { text } = this.#blocks;
    const lines = this.#runs(block, ({ spans }, index) => {
      const source = this.#blocks.source(spans) + (spans.at(-1)![1] < text.length ? '\n' : '');
      const vnodes = extras.need()?.codePieces(source) ?? [source];
      return index ? [h('span', { class: 'md-more' }, vnodes)] : vnodes;
    });
    const whole = !this.#options.streaming || block !== this.#blocks.tip;
    return extras.need()?.codeBlock(lines, block.language ?? '', whole, this.#options) ?? h('pre', {}, lines);
  }

  #table(table: Block, dir?: string): VNode {
    const { text } = this.#blocks;
    const aligns = table.spans.map(([start, end]) => {
      if (text[end - 1] !== ':') return undefined;
      return text[start] === ':' ? 'center' : 'end';
    });
    const row = ({ spans }: Block, index: number): VNode[] => {
      // Filling up the rows of a very wide table would turn a little text into very many cells.
      const cells = Array.from(
        { length: (aligns.length > groupSize ? spans : aligns).length },
        (_, column) => {
          const span = spans[column] ?? [0, 0];
          const attributes = {
            part: index ? 'table-cell' : 'table-head',
            scope: index ? undefined : 'col',
            'data-align': aligns[column],
            'data-wrap': span[1] - span[0] > 24 ? '' : undefined,
          };
          return h(index ? 'td' : 'th', attributes, flow(this.#prose.pieces([span], this.#options, true)));
        },
      );
      return [h('tr', {}, cells)];
    };
    const groups = this.#children(table, row, (rows, first) =>
      first ? [h('tbody', {}, rows)] : [h('thead', {}, rows.slice(0, 1)), h('tbody', {}, rows.slice(1))],
    );
    const style = groups.length > 2 && extras.need()?.fixedColumns(groups as VElement[]);
    const attributes = style ? { 'data-long': '', style } : {};
    const box = { class: 'md-table', part: 'table', role: 'group', 'aria-label': this.#options.labels.table };
    return h('div', { ...box, tabindex: 0, dir }, [h('table', attributes, groups)]);
  }
}
