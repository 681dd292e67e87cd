// The gateway's own pages: `src/pages/NAME/main.ts` becomes `dist/pages/NAME.js`. They are built apart from the
// widget, so that nothing they import can change how its chunks are cut.
import { globSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import widget from './vite.config.ts';

const { root, plugins, build } = widget;
const pages = globSync('src/pages/*/main.ts', { cwd: root });

export default defineConfig({
  root,
  plugins: (plugins as Plugin[]).filter(({ name }) => name !== 'entry-points'),
  build: {
    target: build?.target,
    outDir: 'dist/pages',
    lib: { entry: Object.fromEntries(pages.map((file) => [basename(dirname(file)), file])), formats: ['es'] },
    rolldownOptions: {
      checks: build?.rolldownOptions?.checks,
      preserveEntrySignatures: 'allow-extension',
      output: {
        minify: true,
        comments: false,
        entryFileNames: '[name].js',
        chunkFileNames: 'chunks/[name]-[hash].js',
      },
    },
  },
});
