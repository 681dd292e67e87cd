type FullLexer = typeof import('./full-lexer.ts');

/** marked, and the names of entities. Absent until a text has needed them. */
export let fullLexer: FullLexer | undefined;
let loading: Promise<void> | undefined;
let wanted = false;

/** Says that what is being drawn is a guess, unless the full lexer has been loaded. */
export function needFullLexer(): void {
  wanted = !fullLexer;
}

/** Starts loading if anything drawn since the last call was a guess. It rejects if that fails. */
export function loadIfWanted(): Promise<void> | undefined {
  if (!wanted) return undefined;
  wanted = false;
  return (loading ??= import('./full-lexer.ts')
    .then((module) => void (fullLexer = module))
    .finally(() => (loading = undefined)));
}
