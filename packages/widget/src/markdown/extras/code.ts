import { copyText } from '../copy.ts';
import type { MarkdownOptions } from '../options.ts';
import { h, type VElement, type VNode } from '../patch.ts';
import { typeset } from './formulas.ts';

/** Longer code stays plain, since highlighting is one task and makes a node for each token. */
const maxHighlighted = 16_000;
const plain = /^(|text|txt|plain|plaintext|mermaid)$/;

function copyButton(labels: MarkdownOptions['labels']): VElement {
  const attributes = { class: 'md-copy', part: 'copy-code button', type: 'button', 'aria-live': 'polite' };
  return {
    ...h('button', attributes, [labels.copy]),
    // So that an update leaves "Copied" alone.
    source: labels.copy + labels.copied,
    enhance: async (button) => {
      // Assigned, so that it replaces the listener of another language.
      button.onclick = () => {
        const code = button.closest('.md-code')!.querySelector('code')!;
        // A final newline would run a pasted command at once.
        void copyText(code.textContent.replace(/\n$/, ''), code, (copied) => {
          button.textContent = labels[copied ? 'copied' : 'copy'];
        });
      };
    },
  };
}

const textOf = (vnode: VNode): string =>
  typeof vnode === 'string' ? vnode : vnode.children!.map(textOf).join('');

/** Code is highlighted once, when it is `whole`, so that a delta costs no more than for plain text. */
export function codeBlock(lines: VNode[], name: string, whole: boolean, { labels }: MarkdownOptions): VNode {
  const language = name.toLowerCase().replace(/[:{].*/, '');
  const code = h('code', { 'data-language': language || undefined }, lines);
  const source = whole && !plain.test(language) ? textOf(code) : '';
  if (source && source.length <= maxHighlighted) {
    if (language === 'math') return h('p', { part: 'paragraph' }, [typeset(source, source, true)]);
    code.source = source;
    code.enhance = async (element) => {
      const { highlight } = await import('./highlight.ts');
      if (element.textContent === source) highlight(element, language);
    };
  }
  return h('div', { class: 'md-code', part: 'code' }, [
    h('div', { class: 'md-bar', part: 'code-bar' }, [h('span', {}, name ? [name] : []), copyButton(labels)]),
    h('pre', { tabindex: 0, dir: 'ltr' }, [code]),
  ]);
}
