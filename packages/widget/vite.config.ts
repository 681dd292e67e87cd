import { fileURLToPath } from 'node:url';
import { build, defineConfig, type Plugin } from 'vite';
import { borrow } from './plugins/borrow.ts';
import { markedLexerOnly } from './plugins/marked-lexer-only.ts';
import { minifySheets } from './plugins/sheets.ts';
import { shortNames } from './plugins/short-names.ts';
import { minifyTemplates } from './plugins/templates.ts';
import { terser } from './plugins/terser.ts';
import { trimLit } from './plugins/trim-lit.ts';

const root = fileURLToPath(new URL('.', import.meta.url));
const target = 'es2022';

/** What the loader imports. Each is one file, so that one round trip brings it. */
const pieces = { app: 'src/app.ts', panel: 'src/panel.ts' };

/**
 * The loader and the module for bundlers are built apart, once the chunks have their names. The loader has to
 * run as a classic script too, and neither may share a chunk with the app.
 */
function entryPoints(): Plugin {
  return {
    name: 'entry-points',
    async writeBundle({ dir }, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
      const files: Record<string, string> = {};
      const paths: Record<string, string> = {};
      for (const entry of chunks.filter(({ isEntry }) => isEntry)) {
        const [other] = entry.imports.filter((file) => file in bundle);
        if (other) this.error(`${entry.fileName} imports ${other}, which would cost a further round trip.`);
        files[entry.name] = entry.fileName;
        paths[`./${entry.name}.ts`] = `./${entry.fileName}`;
      }
      const entries = [
        // In a function, since a classic script would leave its names on the page.
        { entry: 'src/loader.ts', file: 'agent-run.js', wrap: { postBanner: '(()=>{', postFooter: '})()' } },
        { entry: 'src/index.ts', file: 'index.js' },
      ];
      for (const { entry, file, wrap } of entries) {
        await build({
          configFile: false,
          root,
          logLevel: 'warn',
          plugins: [minifySheets(), shortNames(), terser()],
          define: { CHUNKS: JSON.stringify(files) },
          build: {
            target,
            outDir: dir,
            emptyOutDir: false,
            lib: { entry, formats: ['es'], fileName: () => file },
            rolldownOptions: {
              external: Object.keys(paths),
              makeAbsoluteExternalsRelative: false,
              output: { paths, minify: true, ...wrap },
            },
          },
        });
      }
    },
  };
}

export default defineConfig({
  root,
  plugins: [
    markedLexerOnly(),
    trimLit(),
    minifySheets(),
    minifyTemplates(),
    borrow(),
    shortNames(),
    terser(),
    entryPoints(),
  ],
  build: {
    target,
    lib: { entry: pieces, formats: ['es'] },
    rolldownOptions: {
      checks: { pluginTimings: false },
      preserveEntrySignatures: 'allow-extension',
      output: {
        minify: true,
        comments: false,
        entryFileNames: 'agent-run/[name]-[hash:6].js',
        chunkFileNames: 'agent-run/[name]-[hash:6].js',
      },
    },
  },
});
