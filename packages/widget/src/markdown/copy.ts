/** Copies `text`, which is shown in `source`. `show` is told of success, and a moment later to stop saying so. */
export async function copyText(
  text: string,
  source: Element,
  show: (copied: boolean) => void,
): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!(await import('./copy-by-command.ts')).copyByCommand(source, text)) return;
  }
  show(true);
  setTimeout(show, 2000, false);
}
