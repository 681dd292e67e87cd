import type { Plugin } from 'vite';

/**
 * A module goes into one chunk, with all that any chunk uses of it. The app's `keyed` needs one of Lit's helpers for
 * directives, which would bring along those that only `repeat` needs. They hold no state, so `keyed` gets its own copy.
 */
export function keyedApart(): Plugin {
  return {
    name: 'keyed-apart',
    enforce: 'pre',
    resolveId: {
      filter: { id: /directive-helpers\.js$/ },
      async handler(source, importer) {
        const found = importer?.endsWith('/keyed.js') && (await this.resolve(source, importer));
        return found ? `${found.id}?keyed` : undefined;
      },
    },
  };
}
