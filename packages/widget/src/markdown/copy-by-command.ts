/** Plain http has no `navigator.clipboard`, and a frame may be denied it. The older command works in both. */
export function copyByCommand(source: Element, text: string): boolean {
  const write = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  // Safari runs the command only when something is selected.
  getSelection()?.selectAllChildren(source);
  document.addEventListener('copy', write, true);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', write, true);
  // If it failed, the source stays selected, ready for the keyboard.
  if (copied) getSelection()?.removeAllRanges();
  return copied;
}
