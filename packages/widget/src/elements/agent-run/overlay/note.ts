/** Leaves a mark that the launcher reads on the next page. */
export function note(area: 'localStorage' | 'sessionStorage', key: string, holds: boolean): void {
  try {
    if (holds) globalThis[area].setItem(key, '1');
    else globalThis[area].removeItem(key);
  } catch {
    // Without storage, each page starts closed, and does not take up its run.
  }
}
