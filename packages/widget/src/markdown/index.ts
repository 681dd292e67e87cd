import { render, type ChildPart } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import { Blocks } from './blocks.ts';
import { copyText } from './copy.ts';
import type { MarkdownOptions } from './options.ts';
import { Pace } from './pace.ts';
import { patch } from './patch.ts';
import { loadIfWanted, fullLexer } from './load-full-lexer.ts';
import { BlockRenderer } from './block-renderer.ts';

export type { MarkdownOptions };
export { markdownParts, markdownStyles } from './styles.ts';

/** A text that comes whole is shown whole, up to this length. */
const backlog = 32_000;

let keepSelection: typeof import('./selection.ts').keepSelection | undefined;

/** Most answers are never selected while they change. */
function loadOnSelection(): void {
  if (keepSelection || getSelection()?.type !== 'Range') return;
  import('./selection.ts').then(
    (module) => (keepSelection = module.keepSelection),
    () => {},
  );
}

class MarkdownDirective extends Directive {
  #root?: HTMLElement;
  #blocks = new Blocks();
  #vnodes = new BlockRenderer(this.#blocks);
  #options!: MarkdownOptions;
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
    const settings = JSON.stringify([given.labels, given.imageOrigins, !fullLexer]);
    // After a rewrite the text is read again from its start. Nodes that still fit are kept.
    // Comparing slices is far faster than `startsWith` on long text.
    const appended = settings === this.#settings && whole.slice(0, before.length) === before;
    if (!appended) {
      this.#blocks = new Blocks();
      this.#vnodes = new BlockRenderer(this.#blocks);
    } else if (this.#pace.waiting) return root;
    const read = this.#blocks.text.length;
    const { slice } = this.#pace;
    const behind = whole.length - read > (root.ariaBusy || (read && given.streaming) ? slice : backlog);
    const text = behind ? whole.slice(0, read + slice) : whole;
    const options = behind ? { ...given, streaming: true } : given;
    root.ariaBusy = behind ? 'true' : null;
    if (behind) this.#pace.thenRead(again);
    this.#settings = settings;
    this.#options = options;
    this.#blocks.update(text, options.streaming);

    const cite = (element: HTMLElement): unknown =>
      render(options.cite(Number(element.dataset.cite)), element, { host: part.options?.host });
    // What a citation shows is the host's business, so all are asked for again, except while text pours in.
    const onlyNew = appended && text.length > before.length && (options.streaming || text.length > backlog);
    let restore: (() => void) | undefined;
    patch(root, this.#vnodes.all(options), {
      disturb: () => (restore ??= keepSelection?.(root)),
      fill: (element) => onlyNew && cite(element),
    });
    if (!onlyNew) root.querySelectorAll<HTMLElement>('.md-cite').forEach(cite);
    restore?.();
    // If it cannot be loaded the guess stays, which has all the words.
    loadIfWanted()?.then(again, () => {});
    return root;
  }

  #createRoot(): HTMLElement {
    const root = document.createElement('div');
    root.className = 'md';
    root.addEventListener('click', ({ target }) => {
      const button = (target as Element).closest('.md-copy');
      const code = button?.closest('.md-code')?.querySelector('code');
      if (!code) return;
      // A final newline would run a pasted command at once.
      void copyText(code.textContent.replace(/\n$/, ''), code, (copied) => {
        (button!.firstChild as Text).data = this.#options.labels[copied ? 'copied' : 'copy'];
      });
    });
    document.addEventListener('selectionchange', loadOnSelection);
    return root;
  }
}

/** Shows Markdown that may still be arriving. Use it in a child position, in a root that has `markdownStyles`. */
export const markdown = directive(MarkdownDirective);
