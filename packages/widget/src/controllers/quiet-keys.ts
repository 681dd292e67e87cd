/**
 * Keeps typing from setting off the page's shortcuts. A page skips them while a field has the focus, but cannot
 * see a field behind a shadow root. Escape and Tab pass, for the page's own dialogs and focus traps.
 */
export function quietKeys(element: HTMLElement): void {
  for (const type of ['keydown', 'keypress', 'keyup'] as const) {
    element.addEventListener(type, (event) => {
      const [field] = event.composedPath();
      const hidden =
        field !== event.target && field instanceof Element && field.matches('input, select, textarea');
      if (hidden && event.key !== 'Escape' && event.key !== 'Tab') event.stopPropagation();
    });
  }
}
