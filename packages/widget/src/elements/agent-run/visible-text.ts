/** What a person types or picks, what the browser does not show as text, and the widget's own elements. */
const unread =
  /^(input|textarea|select|datalist|output|script|style|noscript|template|iframe|object|canvas|video|audio|agent-(run|answer|approval|batch|composer|conversation|plan|status|threads|timeline|tools|trust))$/;

function isUnread(element: Element): boolean {
  return unread.test(element.localName) || (element instanceof HTMLElement && element.isContentEditable);
}

function ancestorsOf(element: Element): Element[] {
  const parent = element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** As the page is drawn: through open shadow roots and their slots. */
function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLDetailsElement && !element.open)
    return element.querySelectorAll(':scope > summary');
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes;
}

function hides({ display, opacity, contentVisibility }: CSSStyleDeclaration): boolean {
  return display === 'none' || opacity === '0' || contentVisibility === 'hidden';
}

/**
 * The text that a person can see in these elements, a line for each block and a tab between cells. `innerText`
 * would miss shadow roots, and include hidden roots, choices and editable text.
 */
export function visibleText(elements: Element[], limit: number): string {
  let text = '';
  /** The widest gap since the last word. */
  let gap = '';
  const separate = (by: string): void => {
    if (' \t\n'.indexOf(by) >= ' \t\n'.indexOf(gap)) gap = by;
  };

  function write(data: string, keepsLines: boolean): void {
    for (const [chunk] of data.matchAll(/\s+|\S+/g)) {
      if (text.length > limit) return;
      if (chunk.trim()) [text, gap] = [text + (text && gap) + chunk, ''];
      else separate(keepsLines && chunk.includes('\n') ? '\n' : ' ');
    }
  }

  function read(element: Element): void {
    const style = getComputedStyle(element);
    if (isUnread(element) || hides(style)) return;
    const { display, visibility, whiteSpace } = style;
    const inline = /^(inline|contents|ruby)/.test(display) && element.localName !== 'br';
    const edge = display === 'table-cell' ? '\t' : inline ? '' : '\n';
    if (edge) separate(edge);
    for (const child of childrenOf(element)) {
      if (text.length > limit) return;
      if (child instanceof Element) read(child);
      else if (child instanceof Text && visibility === 'visible')
        write(child.data, whiteSpace.startsWith('pre'));
    }
    if (edge) separate(edge);
  }

  const all = new Set(elements);
  for (const element of all) {
    if (text.length > limit) break;
    if (
      ancestorsOf(element).some(
        (above) => all.has(above) || isUnread(above) || hides(getComputedStyle(above)),
      )
    )
      continue;
    separate('\n');
    read(element);
  }
  // The cut may fall inside a character.
  return text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, '');
}
