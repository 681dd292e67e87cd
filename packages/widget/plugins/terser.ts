import { minify } from 'terser';
import type { Plugin } from 'vite';

/** Finds what the bundler's own minifier, which has run by then, leaves. It is slow, so it takes only entries. */
export function terser(): Plugin {
  return {
    name: 'terser',
    async generateBundle({ format }, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== 'chunk' || !file.isEntry) continue;
        const options = { module: format === 'es', ecma: 2020, compress: { passes: 2 } } as const;
        file.code = (await minify(file.code, options)).code ?? file.code;
      }
    },
  };
}
