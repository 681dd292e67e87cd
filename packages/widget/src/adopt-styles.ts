import type { CSSResult } from 'lit';

/** Adds the styles of code that was loaded on demand to a shadow root, once. */
export function adoptStyles(root: Node | null, { styleSheet }: CSSResult): void {
  const sheets = (root as ShadowRoot | null)?.adoptedStyleSheets;
  if (styleSheet && !sheets?.includes(styleSheet)) sheets?.push(styleSheet);
}
