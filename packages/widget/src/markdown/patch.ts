type Attributes = Record<string, string | number | undefined>;

export interface VElement {
  tag: string;
  attributes: Attributes;
  /** Absent when someone else fills the element. */
  children?: VNode[];
  /** What `enhance` works from. While it stays the same, the element's content is left alone. */
  source?: string;
  /** Improves the element once it has its children, as by highlighting them. If it fails, they stay. */
  enhance?(element: HTMLElement): Promise<void>;
}

/** What to show. A vnode that is the same object as last time is skipped, with all that is in it. */
export type VNode = VElement | string;

export const h = (tag: string, attributes: Attributes = {}, children?: VNode[]): VElement => ({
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
type Shown = ChildNode & { [shown]?: VElement };

const continues = (vnode?: VNode): boolean =>
  typeof vnode === 'object' && vnode.attributes.class === 'md-more';

/**
 * Makes `parent` show `vnodes`. Lit would set a text node's whole value, which ends a selection inside it, and
 * would visit every settled row again; here text is appended and settled vnodes cost one comparison.
 */
export function patch(parent: Element, vnodes: VNode[], hooks: PatchHooks): void {
  let next: Shown | null = parent.firstChild;
  const drop = (): void => {
    const old = next!;
    next = old.nextSibling;
    hooks.disturb();
    old.remove();
  };
  for (const vnode of vnodes) {
    // The later pieces of a long block stay paired with their nodes when the first one gains or loses a child.
    while (next && continues(vnode) && !continues(next[shown])) drop();
    const old: Shown | null = continues(vnode) === continues(next?.[shown]) ? next : null;
    if (old) next = old.nextSibling;
    const node = typeof vnode === 'string' ? patchText(old, vnode, hooks) : patchElement(old, vnode, hooks);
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

function patchElement(node: Shown | null, vnode: VElement, hooks: PatchHooks): Node {
  let old = node?.[shown];
  if (old === vnode) return node!;
  if (old?.tag !== vnode.tag || old.attributes.class !== vnode.attributes.class) old = undefined;
  const element = old ? (node as HTMLElement) : document.createElement(vnode.tag);
  let changed = false;
  for (const name in { ...old?.attributes, ...vnode.attributes }) {
    const value = vnode.attributes[name];
    if (value === old?.attributes[name]) continue;
    changed = true;
    // A strict CSP refuses the style attribute, but allows the CSSOM.
    if (name === 'style') element.style.cssText = String(value ?? '');
    else if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  (element as Shown)[shown] = vnode;
  if (!changed && vnode.source && vnode.source === old?.source) return element;
  if (vnode.children) patch(element, vnode.children, hooks);
  else if (changed) hooks.fill(element);
  vnode.enhance?.(element)?.catch(() => {});
  return element;
}
