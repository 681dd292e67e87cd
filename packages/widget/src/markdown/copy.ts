import type { MarkdownOptions } from './options.ts';

/** Plain http has no `navigator.clipboard`, and a frame may be denied it. The older command works in both. */
function copyByCommand(code: Element, text: string): boolean {
  const write = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  // Safari runs the command only when something is selected.
  getSelection()?.selectAllChildren(code);
  document.addEventListener('copy', write, true);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', write, true);
  // If it failed, the code stays selected, ready for the keyboard.
  if (copied) getSelection()?.removeAllRanges();
  return copied;
}

/** Copies the code that `button` belongs to, and says so on the button for a moment. */
export async function copyCode(button: Element, labels: MarkdownOptions['labels']): Promise<void> {
  const code = button.closest('.md-code')!.querySelector('code')!;
  // A final newline would run a pasted command at once.
  const text = code.textContent.replace(/\n$/, '');
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyByCommand(code, text)) return;
  }
  const label = button.firstChild as Text;
  label.data = labels.copied;
  setTimeout(() => label.data === labels.copied && (label.data = labels.copy), 2000);
}
