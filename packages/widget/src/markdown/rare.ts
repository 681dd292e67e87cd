type Rare = typeof import('./lexer.ts');

/** marked, and the names of entities. Absent until a text has needed them. */
export let rare: Rare | undefined;
let loading: Promise<void> | undefined;
let wanted = false;

/** Says that what is being drawn is a guess, unless the rare syntax has been loaded. */
export function doubt(): void {
  wanted = !rare;
}

/** Starts loading if anything drawn since the last call was a guess. It rejects if that fails. */
export function loadIfWanted(): Promise<void> | undefined {
  if (!wanted) return undefined;
  wanted = false;
  return (loading ??= import('./lexer.ts')
    .then((module) => void (rare = module))
    .finally(() => (loading = undefined)));
}
