import { fileURLToPath } from 'node:url';
import { build, defineConfig, type Plugin } from 'vite';
import { markedLexerOnly } from './plugins/marked-lexer-only.ts';
import { shortNames } from './plugins/short-names.ts';
import { minifyTemplates } from './plugins/templates.ts';
import { terser } from './plugins/terser.ts';
import { trimLit } from './plugins/trim-lit.ts';

const root = fileURLToPath(new URL('.', import.meta.url));
const target = 'es2022';

/** What the loader imports. They share no module, so that a closed popup costs nothing of the app. */
const pieces = { app: 'src/app.ts', overlay: 'src/overlay.ts' };

/**
 * The loader and the module for bundlers are built apart, once the chunks have their names. The loader has to
 * run as a classic script too, and neither may share a chunk with the app.
 */
function entryPoints(): Plugin {
  return {
    name: 'entry-points',
    async writeBundle({ dir }, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
      const files: Record<string, string[]> = {};
      const paths: Record<string, string> = {};
      for (const entry of chunks.filter(({ isEntry }) => isEntry)) {
        const needed = new Set([entry]);
        for (const { imports } of needed) {
          for (const chunk of chunks) if (imports.includes(chunk.fileName)) needed.add(chunk);
        }
        files[entry.name] = [...needed].map(({ fileName }) => fileName);
        paths[`./${entry.name}.ts`] = `./${entry.fileName}`;
      }
      const entries = [
        { entry: 'src/loader.ts', format: 'iife', file: 'agent-run.js' },
        { entry: 'src/index.ts', format: 'es', file: 'index.js' },
      ] as const;
      for (const { entry, format, file } of entries) {
        await build({
          configFile: false,
          root,
          logLevel: 'warn',
          plugins: [terser()],
          define: { CHUNKS: JSON.stringify(files) },
          build: {
            target,
            outDir: dir,
            emptyOutDir: false,
            lib: { entry, formats: [format], name: 'AgentRun', fileName: () => file },
            rolldownOptions: {
              external: Object.keys(paths),
              makeAbsoluteExternalsRelative: false,
              output: { paths },
            },
          },
        });
      }
    },
  };
}

export default defineConfig({
  root,
  plugins: [markedLexerOnly(), trimLit(), minifyTemplates(), shortNames(), terser(), entryPoints()],
  build: {
    target,
    lib: { entry: pieces, formats: ['es'] },
    rolldownOptions: {
      checks: { pluginTimings: false },
      preserveEntrySignatures: 'allow-extension',
      output: {
        minify: true,
        comments: false,
        entryFileNames: 'agent-run/[name]-[hash].js',
        chunkFileNames: 'agent-run/[name]-[hash].js',
      },
    },
  },
});
