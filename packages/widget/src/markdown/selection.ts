/** Text that came from the Markdown, in order. Citations are the host's, and may change on their own. */
function* texts(parent: Node): Generator<Text> {
  for (const node of parent.childNodes) {
    if (node instanceof Text) yield node;
    else if (!(node as Element).classList?.contains('md-cite')) yield* texts(node);
  }
}

type Point = [node: Node, offset: number];

/** Notes a point as a count of characters into its block, and returns a way to find it again. */
function note(root: Element, [node, offset]: Point, isEnd: boolean): () => Point {
  if (!(node instanceof Text) || !root.contains(node)) return () => [node, offset];
  const block = node.parentElement!.closest('p,h1,h2,h3,h4,h5,h6,td,th,pre') ?? node.parentElement!;
  const parent = block.parentNode!;
  const index = [...parent.childNodes].indexOf(block);
  const point = new Range();
  point.setStart(node, offset);
  let count = 0;
  for (const text of texts(block)) {
    if (text === node) count += offset;
    if (text === node || point.comparePoint(text, 0) > 0) break;
    count += text.length;
  }
  return () => {
    let found: Point = [parent, 0];
    // By position, because a paragraph that turns out to be a heading is a new element.
    for (const text of texts(parent.childNodes[index] ?? block)) {
      found = [text, Math.min(count, text.length)];
      count -= text.length;
      if (isEnd ? count <= 0 : count < 0) break;
    }
    return found;
  };
}

/**
 * Call before text moves between nodes, as when a figure gets its mark or a label becomes a link. The function
 * that is returned selects the same characters again.
 */
export function keepSelection(root: Element): () => void {
  const scope = root.getRootNode() as ShadowRoot & Pick<Partial<Document>, 'getSelection'>;
  const selection = scope.getSelection?.() ?? getSelection();
  const read = (): AbstractRange | undefined =>
    selection?.getComposedRanges?.({ shadowRoots: scope.host ? [scope] : [] })[0] ??
    (selection?.rangeCount ? selection.getRangeAt(0) : undefined);
  const range = read();
  if (
    !range ||
    range.collapsed ||
    !(root.contains(range.startContainer) || root.contains(range.endContainer))
  )
    return () => {};

  const backward = selection!.direction === 'backward';
  const findStart = note(root, [range.startContainer, range.startOffset], false);
  const findEnd = note(root, [range.endContainer, range.endOffset], true);
  return () => {
    const [start, end] = [findStart(), findEnd()];
    const now = read();
    const kept = [now?.startContainer, now?.startOffset, now?.endContainer, now?.endOffset];
    // Setting it needlessly would end a drag.
    if ([...start, ...end].every((value, i) => value === kept[i])) return;
    const exists = ([node, offset]: Point): boolean =>
      node.isConnected && offset <= (node.nodeValue ?? node.childNodes).length;
    if (!exists(start) || !exists(end)) return;
    const [anchor, focus] = backward ? [end, start] : [start, end];
    selection!.setBaseAndExtent(...anchor, ...focus);
  };
}
