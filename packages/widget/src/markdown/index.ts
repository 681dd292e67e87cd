import { render, type ChildPart } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import { Blocks } from './blocks.ts';
import { copyCode } from './copy.ts';
import type { MarkdownOptions } from './options.ts';
import { patch } from './patch.ts';
import { keepSelection } from './selection.ts';
import { Views } from './views.ts';

export type { MarkdownOptions };
export { markdownParts, markdownStyles } from './styles.ts';

class MarkdownDirective extends Directive {
  #root?: HTMLElement;
  #blocks = new Blocks();
  #views = new Views(this.#blocks);
  #options!: MarkdownOptions;
  #settings = '';

  /** Where there is no DOM, the text stands for itself. */
  render(text: string, _options: MarkdownOptions): unknown {
    return text;
  }

  override update(part: ChildPart, [text, options]: [string, MarkdownOptions]): unknown {
    const root = (this.#root ??= this.#createRoot());
    const before = this.#blocks.text;
    const settings = JSON.stringify([options.labels, options.imageOrigins]);
    // After a rewrite the text is read again from its start. Nodes that still fit are kept.
    // oxlint-disable-next-line prefer-string-starts-ends-with -- comparing slices is far faster on long text
    const appended = settings === this.#settings && text.slice(0, before.length) === before;
    if (!appended) {
      this.#blocks = new Blocks();
      this.#views = new Views(this.#blocks);
    }
    this.#settings = settings;
    this.#options = options;
    this.#blocks.update(text, options.streaming);

    const cite = (element: HTMLElement): unknown =>
      render(options.cite(Number(element.dataset.cite)), element, { host: part.options?.host });
    // What a citation shows is the host's business, so all are asked for again, except while text pours in.
    const onlyNew = options.streaming && appended && text.length > before.length;
    let restore: (() => void) | undefined;
    patch(root, this.#views.all(options), {
      disturb: () => (restore ??= keepSelection(root)),
      fill: (element) => onlyNew && cite(element),
    });
    if (!onlyNew) root.querySelectorAll<HTMLElement>('.md-cite').forEach(cite);
    restore?.();
    return root;
  }

  #createRoot(): HTMLElement {
    const root = document.createElement('div');
    root.className = 'md';
    root.addEventListener('click', ({ target }) => {
      const button = (target as Element).closest('.md-copy');
      if (button) void copyCode(button, this.#options.labels);
    });
    return root;
  }
}

/** Shows Markdown that may still be arriving. Use it in a child position, in a root that has `markdownStyles`. */
export const markdown = directive(MarkdownDirective);
