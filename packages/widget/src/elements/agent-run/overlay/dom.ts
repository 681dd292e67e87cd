/** The tag only has the build minify the text. */
export const css = (text: readonly string[]): string => text.join('');

export function make<Made extends Element = HTMLElement>(
  tag: string,
  attributes: Record<string, string>,
  ...children: Node[]
): Made {
  const drawn = tag === 'svg' || tag === 'path';
  const made = document.createElementNS(`http://www.w3.org/${drawn ? '2000/svg' : '1999/xhtml'}`, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made as Made;
}

export const glyph = (d: string): Element =>
  make('svg', { class: 'glyph', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, make('path', { d }));

export function adopt(root: ShadowRoot, styles: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
