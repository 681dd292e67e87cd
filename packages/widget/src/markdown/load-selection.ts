/** Absent until something has been selected. Asking the browser for its selection costs a layout. */
export let keepSelection: typeof import('./selection.ts').keepSelection | undefined;

/** Most answers are never selected while they change. */
export function loadOnSelection(): void {
  if (keepSelection || getSelection()?.type !== 'Range') return;
  import('./selection.ts').then(
    (module) => (keepSelection = module.keepSelection),
    () => {},
  );
}
