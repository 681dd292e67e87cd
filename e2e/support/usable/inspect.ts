/**
 * Runs in the browser, so it can use nothing from outside itself. Gives one line for each thing in `scope` that is too
 * faint and, with `layout`, for each control that is covered or cut off. Whatever it scrolls, it puts back.
 */
export function inspect(scope: Element, layout: boolean): string[] {
  type Box = { x: [number, number]; y: [number, number] };
  const axes = ['x', 'y'] as const;
  const controls = 'a[href], button, input, select, textarea, summary, iframe, [tabindex="0"]';
  /** In pixels: the least of a large control that must be in view at once. */
  const enough = 24;

  const parentOf = (node: Element): Element | undefined =>
    node.assignedSlot ?? node.parentElement ?? (node.getRootNode() as ShadowRoot).host;
  const lineage = (node?: Element): Element[] => (node ? [node, ...lineage(parentOf(node))] : []);
  const below = (node: Element): Element[] =>
    [...(node.shadowRoot?.children ?? []), ...node.children].flatMap((child) => [child, ...below(child)]);

  /** A value that each element derives from its parent's, worked out once. */
  function inherited<Value>(
    top: Value,
    derive: (node: Element, above: Value) => Value,
  ): (node?: Element) => Value {
    const known = new Map<Element, Value>();
    return function valueOf(node): Value {
      if (!node) return top;
      if (!known.has(node)) known.set(node, derive(node, valueOf(parentOf(node))));
      return known.get(node)!;
    };
  }

  function nameOf(node: Element): string {
    const words = (node.ariaLabel ?? node.textContent).trim().replaceAll(/\s+/g, ' ').slice(0, 40);
    const place = lineage(node).findLast(({ id }) => id)?.id;
    return `<${[node.localName, node.part[0] ?? node.classList[0]].join(' ').trim()}> “${words}”${place ? ` in #${place}` : ''}`;
  }

  const all = below(scope);
  const modal = all.find((node) => node.matches(':modal'));
  // `clip-path` is how text is kept for screen readers only.
  const isKeptAway = inherited(
    false,
    (node, above) => above || node.hasAttribute('inert') || getComputedStyle(node).clipPath !== 'none',
  );
  const shown = all.filter(
    (node) =>
      node.checkVisibility({ visibilityProperty: true }) &&
      !isKeptAway(node) &&
      (!modal || lineage(node).includes(modal)),
  );

  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
  const luminances = new Map<string, number>();
  /** Of colours painted over each other, each with an opacity. */
  function luminance(layers: [string, number][]): number {
    const key = layers.join();
    if (!luminances.has(key)) {
      for (const layer of layers) {
        [canvas.fillStyle, canvas.globalAlpha] = layer;
        canvas.fillRect(0, 0, 1, 1);
      }
      const [r = 0, g = 0, b = 0] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) =>
        value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4,
      );
      luminances.set(key, 0.2126 * r + 0.7152 * g + 0.0722 * b);
    }
    return luminances.get(key)!;
  }

  const { colorScheme } = getComputedStyle(document.documentElement);
  const dark =
    colorScheme.includes('dark') &&
    (!colorScheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);

  const backdropOf = inherited<{ ground?: [string, number][]; opacity: number }>(
    { ground: [[dark ? '#121212' : '#fff', 1]], opacity: 1 },
    (node, above) => {
      const { opacity: own, backgroundColor, backgroundImage } = getComputedStyle(node);
      const opacity = above.opacity * Number(own);
      const behind = opacity === 1 && backgroundColor.startsWith('rgb(') ? [] : above.ground;
      // What lies on a picture has no one contrast.
      return {
        opacity,
        ground: behind && backgroundImage === 'none' ? [...behind, [backgroundColor, opacity]] : undefined,
      };
    },
  );

  /** By WCAG's level AA: 4.5 to 1 for text, and 3 to 1 for large text and for a control's icon. */
  function faintness(node: Element): string | undefined {
    const line = lineage(node);
    const isIcon = node.localName === 'svg' && line.some((each) => each.matches('a, button'));
    const isField = node.matches(
      'select, textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color])',
    );
    const hasText = [...node.childNodes].some((child) => child instanceof Text && child.data.trim());
    if (!isIcon && !isField && !hasText) return undefined;
    if (line.some((each) => each.matches(':disabled, [aria-disabled=true]'))) return undefined;

    const { ground, opacity } = backdropOf(node);
    // What is wholly transparent waits for a pointer or the focus.
    if (!ground || opacity === 0) return undefined;
    const style = getComputedStyle(node, node.matches(':placeholder-shown') ? '::placeholder' : null);
    const ink = node instanceof SVGTextContentElement ? style.fill : style.color;
    const [back, front] = [luminance(ground) + 0.05, luminance([...ground, [ink, opacity]]) + 0.05];
    const contrast = Math.max(back / front, front / back);
    const large = parseFloat(style.fontSize) >= (Number(style.fontWeight) >= 700 ? 18.66 : 24);
    return contrast < (isIcon || large ? 3 : 4.5)
      ? `is too faint, at ${contrast.toFixed(1)} to 1`
      : undefined;
  }

  /** The boxes that clip it, from the inside out. */
  function clippersOf(node: Element): Element[] {
    const found: Element[] = [];
    let { position } = getComputedStyle(node);
    for (const each of lineage(node).slice(1, -2)) {
      if (position === 'fixed') break;
      const style = getComputedStyle(each);
      const contains = /paint|content|strict/.test(style.contain);
      if (
        style.display === 'contents' ||
        (position === 'absolute' && style.position === 'static' && !contains)
      )
        continue;
      if (style.overflow !== 'visible' || contains) found.push(each);
      ({ position } = style);
    }
    return found;
  }

  const overflowOf = (node: Element, axis: 'x' | 'y'): string =>
    getComputedStyle(node).getPropertyValue(`overflow-${axis}`);
  const boxOf = ({ left, right, top, bottom }: DOMRect): Box => ({ x: [left, right], y: [top, bottom] });

  function topmostAt(x: number, y: number): Element | undefined {
    let hit = document.elementFromPoint(x, y);
    for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
    return hit ?? undefined;
  }

  /** Judges the control where a person would best see it: scrolled to the middle, or as near as it goes. */
  function obstacle(node: Element): string | undefined {
    const clippers = clippersOf(node);
    const before = clippers.map(({ scrollLeft, scrollTop }) => ({ scrollLeft, scrollTop }));
    node.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    // A script can scroll what is `overflow: hidden`, and a person cannot.
    for (const [index, each] of clippers.entries()) {
      if (overflowOf(each, 'x') === 'hidden') each.scrollLeft = before[index]!.scrollLeft;
      if (overflowOf(each, 'y') === 'hidden') each.scrollTop = before[index]!.scrollTop;
    }

    const rect = [...node.getClientRects()].find(({ width, height }) => width > 1 && height > 1);
    if (!rect) return 'is a Tab stop with no size';
    if (node.matches('button') && node.scrollWidth > node.clientWidth + 8 && node.textContent.trim())
      return 'is too narrow for its text';

    const box = boxOf(rect);
    const page = document.documentElement;
    for (const each of [...clippers, page]) {
      const frame = boxOf(
        each === page ? new DOMRect(0, 0, innerWidth, innerHeight) : each.getBoundingClientRect(),
      );
      for (const axis of axes) {
        const size = box[axis][1] - box[axis][0];
        const room = frame[axis][1] - frame[axis][0];
        box[axis] = [Math.max(box[axis][0], frame[axis][0]), Math.min(box[axis][1], frame[axis][1])];
        const scrolls = each === page || /auto|scroll/.test(overflowOf(each, axis));
        const needed = scrolls && size > room / 2 ? Math.min(size, enough) : size;
        if (box[axis][1] - box[axis][0] < needed - 2)
          return `is cut off by ${each === page ? 'the window' : nameOf(each)}`;
      }
    }

    // A box that scrolls may have buttons afloat on it. Corners are left out, since they may be round.
    const isRegion = node.matches('div, section, pre');
    const spots = isRegion
      ? [[0.25, 0.5]]
      : [
          [0.5, 0.5],
          [0.1, 0.5],
          [0.9, 0.5],
          [0.5, 0.15],
          [0.5, 0.85],
        ];
    const own = [node, ...((node as HTMLInputElement).labels ?? [])];
    // "Jump to latest" goes away a frame after its conversation has reached the end.
    const atEnd = clippers.some(
      (each) =>
        each.part.contains('conversation') && each.scrollHeight - each.scrollTop - each.clientHeight < 2,
    );
    const isHarmless = (each: Element): boolean =>
      own.includes(each) || (atEnd && each.part.contains('latest'));
    for (const [across = 0, down = 0] of spots) {
      const hit = topmostAt(
        box.x[0] + (box.x[1] - box.x[0]) * across,
        box.y[0] + (box.y[1] - box.y[0]) * down,
      );
      if (hit && !lineage(hit).some(isHarmless)) return `is covered by ${nameOf(hit)}`;
    }
    return undefined;
  }

  const report = (nodes: Element[], judge: (node: Element) => string | undefined): string[] =>
    nodes.flatMap((node) => {
      const flaw = judge(node);
      return flaw ? `${nameOf(node)} ${flaw}` : [];
    });

  const flaws = report(shown, faintness);
  if (!layout) return flaws;
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) flaws.push('The page is wider than the window');
  const positions = [page, ...below(page)].map((node) => [node, node.scrollLeft, node.scrollTop] as const);
  flaws.push(
    ...report(
      shown.filter((node) => node.matches(controls)),
      obstacle,
    ),
  );
  for (const [node, left, top] of positions)
    if (node.scrollLeft !== left || node.scrollTop !== top) node.scrollTo({ left, top, behavior: 'instant' });
  return flaws;
}
