import { render, type ChildPart } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import { adoptStyles } from '../adopt-styles.ts';
import { Blocks } from './blocks.ts';
import { keepSelection, loadOnSelection } from './load-selection.ts';
import { extras, fullLexer, loadWanted } from './on-demand.ts';
import type { MarkdownOptions } from './options.ts';
import { Pace } from './pace.ts';
import { patch } from './patch.ts';
import { BlockRenderer } from './block-renderer.ts';

export type { MarkdownOptions };
export { markdownParts, markdownStyles } from './styles.ts';

/** A text that comes whole is shown whole, up to this length. */
const backlog = 32_000;

class MarkdownDirective extends Directive {
  #root?: HTMLElement;
  #blocks = new Blocks();
  #vnodes = new BlockRenderer(this.#blocks);
  #settings = '';
  #given!: [string, MarkdownOptions];
  readonly #pace = new Pace();

  /** Where there is no DOM, the text stands for itself. */
  render(text: string, _options: MarkdownOptions): unknown {
    return text;
  }

  override update(part: ChildPart, values: [string, MarkdownOptions]): unknown {
    const [whole, given] = (this.#given = values);
    const again = (): unknown => this.update(part, this.#given);
    const root = (this.#root ??= this.#createRoot());
    const before = this.#blocks.text;
    const settings = JSON.stringify([given.labels, given.imageOrigins, !fullLexer.module, !extras.module]);
    // After a rewrite the text is read again from its start. Nodes that still fit are kept.
    // Comparing slices is far faster than `startsWith` on long text.
    const kept = whole.slice(0, before.length) === before;
    const appended = kept && settings === this.#settings;
    if (!appended) {
      this.#blocks = new Blocks();
      this.#vnodes = new BlockRenderer(this.#blocks);
      const styles = extras.module?.styles;
      // By then the root is in its place.
      if (styles) queueMicrotask(() => adoptStyles(root.getRootNode(), styles));
    } else if (this.#pace.waiting) return root;
    // What is on show stays on show when a module arrives.
    const read = kept ? before.length : 0;
    const { slice } = this.#pace;
    const behind = whole.length - read > (root.ariaBusy || (read && given.streaming) ? slice : backlog);
    const text = behind ? whole.slice(0, read + slice) : whole;
    const options = behind ? { ...given, streaming: true } : given;
    root.ariaBusy = behind ? 'true' : null;
    if (behind) this.#pace.thenRead(again);
    this.#settings = settings;
    this.#blocks.update(text, options.streaming);

    const cite = (element: HTMLElement): unknown =>
      render(options.cite(Number(element.dataset.cite), Number(element.dataset.page)), element, {
        host: part.options?.host,
      });
    // What a citation shows is the host's business, so all are asked for again, except while text pours in.
    const onlyNew = appended && text.length > before.length && (options.streaming || text.length > backlog);
    let restore: (() => void) | undefined;
    patch(root, this.#vnodes.all(options), {
      disturb: () => (restore ??= keepSelection?.(root)),
      fill: (element) => onlyNew && cite(element),
    });
    if (!onlyNew) root.querySelectorAll<HTMLElement>('.md-cite').forEach(cite);
    restore?.();
    loadWanted(again);
    return root;
  }

  #createRoot(): HTMLElement {
    const root = document.createElement('div');
    root.className = 'md';
    document.addEventListener('selectionchange', loadOnSelection);
    return root;
  }
}

/** Shows Markdown that may still be arriving. Use it in a child position, in a root that has `markdownStyles`. */
export const markdown = directive(MarkdownDirective);
