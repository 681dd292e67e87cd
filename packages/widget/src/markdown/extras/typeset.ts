import { unsafeCSS } from 'lit';
import temml from 'temml';
import sheet from 'temml/dist/Temml-Local.css?inline';
import { adoptStyles } from '../../adopt-styles.ts';

const styles = unsafeCSS(sheet);

/** Temml builds MathML as nodes, and by default refuses the commands that link, load or set attributes. */
export function render(element: HTMLElement, tex: string, displayMode: boolean): void {
  const box = document.createElement('span');
  // In ems and in points. Without it, a formula could be any size.
  temml.render(tex, box, { displayMode, throwOnError: true, maxSize: [20, 200] });
  adoptStyles(element.getRootNode(), styles);
  element.replaceChildren(...box.childNodes);
  // The keyboard has to be able to scroll it.
  if (displayMode && element.scrollWidth > element.clientWidth) element.tabIndex = 0;
}
