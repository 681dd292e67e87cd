import { html, render } from 'lit';
import { adoptStyles } from '../adopt-styles.ts';
import { markdown, markdownStyles, type MarkdownOptions } from './index.ts';
import { extras, fullLexer } from './on-demand.ts';

/** After this, every text is drawn in its final form at once. */
export async function loadRareSyntax(): Promise<void> {
  await Promise.all([fullLexer.load(), extras.load()]);
}

export const labels = {
  copy: 'Copy',
  copied: 'Copied',
  untraced: 'Not found in the sources',
  table: 'Table',
  image: 'Image',
};

export interface Mounted {
  host: HTMLElement;
  scope: ShadowRoot;
  show(text: string, options?: Partial<MarkdownOptions>): HTMLElement;
}

const cite = (n: number): unknown => html`<sup>${n}</sup>`;

/** The directive in a shadow root of its own, which is on the page only if `parent` is given. */
export function mount(parent?: Element): Mounted {
  const host = document.createElement('div');
  const scope = host.attachShadow({ mode: 'open' });
  scope.adoptedStyleSheets = [markdownStyles.styleSheet!];
  // The directive adds them a microtask later.
  if (extras.module) adoptStyles(scope, extras.module.styles);
  parent?.append(host);
  const show: Mounted['show'] = (text, options) => {
    render(markdown(text, { streaming: false, cite, labels, ...options }), scope);
    return scope.querySelector('.md')!;
  };
  return { host, scope, show };
}

/** Tags and text, with the named attributes or else all of them. */
export function outline(node: Node, names?: string[]): string {
  return [...node.childNodes]
    .map((child) => {
      if (!(child instanceof Element)) return child instanceof Text ? child.data : '';
      const attributes = child
        .getAttributeNames()
        .filter((name) => names?.includes(name) ?? true)
        .toSorted()
        .map((name) => ` ${name}=${child.getAttribute(name)}`);
      return `<${child.localName}${attributes.join('')}>${outline(child, names)}</>`;
    })
    .join('');
}
