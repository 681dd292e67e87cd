const width = 30;

/** A bar on standard error, if that is a terminal. */
export function progressBar(
  label: string,
  wanted = true,
): { show: (done: number, total: number, note?: string) => void; clear: () => void } {
  const draw = (text: string): void => {
    if (wanted && process.stderr.isTTY) process.stderr.write(`\r\u001b[K${text}`);
  };
  let shown = -1;
  return {
    show(done, total, note) {
      const percent = Math.min(100, Math.floor((100 * done) / total));
      if (percent === shown) return;
      shown = percent;
      draw(
        `${label} [${'#'.repeat(Math.round((width * percent) / 100)).padEnd(width, '.')}] ${note ?? `${percent}%`}`,
      );
    },
    clear() {
      shown = -1;
      draw('');
    },
  };
}
