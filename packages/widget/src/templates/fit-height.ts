/** Makes a field as high as its text, in a browser that cannot do so by CSS. */
export function fitHeight(input: HTMLTextAreaElement): void {
  if (CSS.supports('field-sizing', 'content')) return;
  input.style.height = '';
  // Out of sight, as in a closed popup, it measures 0.
  if (input.scrollHeight) input.style.height = `${input.scrollHeight}px`;
}
