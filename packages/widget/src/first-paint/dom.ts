/** A style sheet as plain text, for code that has no Lit. The tag has the build minify it. */
export const css = (text: readonly string[]): string => text.join('');

export const make = <Made extends Element = HTMLElement>(
  tag: string,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): Made => {
  const made = document.createElementNS(
    `http://www.w3.org/${/svg|path/.test(tag) ? '2000/svg' : '1999/xhtml'}`,
    tag,
  );
  for (const name in attributes) made.setAttribute(name, attributes[name] as string);
  made.append(...children);
  return made as Made;
};

/** A drawing of strokes on a 16 by 16 grid. */
export const glyph = (d: string, attributes?: Record<string, string>): Element =>
  make(
    'svg',
    { class: 'glyph', viewBox: '0 0 16 16', 'aria-hidden': 'true', ...attributes },
    make('path', { d }),
  );

/** Adds a node or takes it away. One that is there stays untouched, and so keeps the focus. */
export const place = (node: Element, parent?: ParentNode | false): void => {
  if (!parent) node.remove();
  else if (!node.parentNode) parent.append(node);
};
