import { minify } from 'terser';
import type { Plugin } from 'vite';

const letters = 'etrnaoislcdupmhgfbvywkxjqz';

/** The `index`th short name. Lower case alone compresses better than Terser's own choice of letters. */
const nameAt = (index: number): string =>
  letters[index % 26] + (index < 26 ? '' : nameAt(Math.floor(index / 26) - 1));

/** Finds what the bundler's own minifier, which has run by then, leaves. It is slow, so it takes only what a first answer may need. */
export function terser(): Plugin {
  return {
    name: 'terser',
    async generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== 'chunk' || !(file.isEntry || file.name === 'lexer')) continue;
        const options = {
          module: true,
          ecma: 2020,
          mangle: { nth_identifier: { get: nameAt } },
          compress: { passes: 2, unsafe_arrows: true, unsafe_methods: true, keep_fargs: false },
        } as const;
        file.code = (await minify(file.code, options)).code ?? file.code;
      }
    },
  };
}
