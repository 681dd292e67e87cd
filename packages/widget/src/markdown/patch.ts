type Attributes = Record<string, string | number | undefined>;

export interface ElementView {
  tag: string;
  attributes: Attributes;
  /** Absent when someone else fills the element. */
  children?: View[];
}

/** What to show. A view that is the same object as last time is skipped, with all that is in it. */
export type View = ElementView | string;

export const h = (tag: string, attributes: Attributes = {}, children?: View[]): ElementView => ({
  tag,
  attributes,
  children,
});

export interface PatchHooks {
  /** Called before text is removed or moved. */
  disturb(): void;
  /** Called for a new or changed element that has no children of ours. */
  fill(element: HTMLElement): void;
}

// Not a WeakMap: one with an entry for each cell makes the garbage collector pause for a long time.
const shown = Symbol();
type Shown = ChildNode & { [shown]?: ElementView };

const continues = (view?: View): boolean => typeof view === 'object' && view.attributes.class === 'md-more';

/**
 * Makes `parent` show `views`. Lit would set a text node's whole value, which ends a selection inside it, and
 * would visit every settled row again; here text is appended and settled views cost one comparison.
 */
export function patch(parent: Element, views: View[], hooks: PatchHooks): void {
  let next: Shown | null = parent.firstChild;
  const drop = (): void => {
    const old = next!;
    next = old.nextSibling;
    hooks.disturb();
    old.remove();
  };
  for (const view of views) {
    // The later pieces of a long block stay paired with their nodes when the first one gains or loses a child.
    while (next && continues(view) && !continues(next[shown])) drop();
    const old: Shown | null = continues(view) === continues(next?.[shown]) ? next : null;
    if (old) next = old.nextSibling;
    const node = typeof view === 'string' ? patchText(old, view, hooks) : patchElement(old, view, hooks);
    if (!old) parent.insertBefore(node, next);
    else if (node !== old) {
      hooks.disturb();
      old.replaceWith(node);
    }
  }
  while (next) drop();
}

function patchText(node: Node | null, text: string, hooks: PatchHooks): Node {
  if (!(node instanceof Text)) return new Text(text);
  const { data } = node;
  if (data === text) return node;
  if (text.startsWith(data)) node.appendData(text.slice(data.length));
  else {
    hooks.disturb();
    node.data = text;
  }
  return node;
}

function patchElement(node: Shown | null, view: ElementView, hooks: PatchHooks): Node {
  let old = node?.[shown];
  if (old === view) return node!;
  if (old?.tag !== view.tag || old.attributes.class !== view.attributes.class) old = undefined;
  const element = old ? (node as HTMLElement) : document.createElement(view.tag);
  let changed = false;
  for (const name in { ...old?.attributes, ...view.attributes }) {
    const value = view.attributes[name];
    if (value === old?.attributes[name]) continue;
    changed = true;
    // A strict CSP refuses the style attribute, but allows the CSSOM.
    if (name === 'style') element.style.cssText = String(value ?? '');
    else if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  (element as Shown)[shown] = view;
  if (view.children) patch(element, view.children, hooks);
  else if (changed) hooks.fill(element);
  return element;
}
