/**
 * Keeps typing from setting off the page's shortcuts. A page skips them while a field has the focus, but cannot
 * see a field behind a shadow root. Escape and Tab pass, for the page's own dialogs and focus traps.
 */
export const quietKeys = (element: HTMLElement): void => {
  for (const type of ['keydown', 'keypress', 'keyup'] as const) {
    element.addEventListener(type, (event) => {
      const field = event.composedPath()[0] as Element;
      const hidden = field !== event.target && field.matches('input,select,textarea');
      if (hidden && !/^(Escape|Tab)$/.test(event.key)) event.stopPropagation();
    });
  }
};
