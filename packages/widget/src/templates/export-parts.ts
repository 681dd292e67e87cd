/**
 * Lets the page reach parts that come with a view that is loaded on demand, so that their names need not be in the
 * first download. `host` is the element whose shadow root holds them. `names` are separated by spaces.
 */
export function exportParts(host: Element, names: string): void {
  const root = host.getRootNode();
  if (!(root instanceof ShadowRoot) || !root.host.localName.startsWith('agent-')) return;
  const list = names.replaceAll(' ', ',');
  const exported = host.getAttribute('exportparts');
  if (!`,${exported},`.includes(`,${list},`))
    host.setAttribute('exportparts', exported ? `${exported},${list}` : list);
  exportParts(root.host, names);
}
