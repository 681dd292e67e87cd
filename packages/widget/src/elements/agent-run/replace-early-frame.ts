import type { Shell } from './shell.ts';

/**
 * Has `render` replace what the loader shows. The field itself moves into the composer, with its text and its
 * selection, and has the focus again before the browser paints or takes another key.
 */
export function replaceEarlyFrame(shell: Shell, render: () => void): void {
  const { root, box, frame, field, state } = shell;
  const { input } = field;
  if (frame.contains(input)) {
    const focused = root.activeElement as HTMLElement | null;
    // A move would cut the composition short.
    if (focused && field.composing) return void setTimeout(replaceEarlyFrame, 50, shell, render);
    const controls = state?.view.controls;
    if (input.value) controls?.keepDraft([controls.draft(), input.value].filter(Boolean).join('\n\n'));
    if (focused) {
      const { scrollTop } = input;
      queueMicrotask(async () => {
        await box.querySelector('agent-composer')?.updateComplete;
        focused.focus({ preventScroll: true });
        input.scrollTop = scrollTop;
      });
    }
    field.box.remove();
  }
  for (const early of box.querySelectorAll('.early')) early.remove();
  render();
}
