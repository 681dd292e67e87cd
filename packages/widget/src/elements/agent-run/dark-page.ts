/** Most dark pages declare no `color-scheme`, and only their light text tells. */
export function isOnDarkPage(element: Element): boolean {
  const { color, colorScheme } = getComputedStyle(element.parentElement ?? document.documentElement);
  // Green carries most of a colour's lightness, and `oklch()` starts with it.
  const [first = 0, green = 0] = color.match(/[\d.]+/g) ?? [];
  return (
    colorScheme === 'normal' &&
    (color.startsWith('ok') ? +first > 0.7 : +green > 150) &&
    // A page that has picked its own colours picked them for the light scheme.
    !['surface', 'text'].some((name) => getComputedStyle(element).getPropertyValue(`--agent-${name}`))
  );
}
