import { fileURLToPath } from 'node:url';
import { transform } from 'lightningcss';
import { build, defineConfig, Visitor, type Plugin } from 'vite';
import { markedLexerOnly } from './src/markdown/lexer-only.ts';

const root = fileURLToPath(new URL('.', import.meta.url));
const target = 'es2022';

/** A JavaScript minifier leaves the insides of Lit's templates alone. */
function minifyTemplates(): Plugin {
  return {
    name: 'minify-templates',
    transform: {
      filter: { id: /\.ts$/, code: /\b(?:css|html|svg)`/ },
      handler(code, filename) {
        const edits: { start: number; end: number; text: string }[] = [];
        new Visitor({
          TaggedTemplateExpression({ tag, quasi }) {
            if (tag.type !== 'Identifier' || !['css', 'html', 'svg'].includes(tag.name)) return;
            for (const { start, value } of quasi.quasis) {
              let text = value.raw.replaceAll(/\s*\n\s*/g, ' ');
              if (tag.name === 'css' && quasi.expressions.length === 0) {
                const sheet = transform({ filename, code: Buffer.from(value.cooked ?? ''), minify: true });
                text = sheet.code.toString().replaceAll(/[\\`]|\$(?=\{)/g, '\\$&');
              }
              const from = code.indexOf(value.raw, start);
              edits.push({ start: from, end: from + value.raw.length, text });
            }
          },
        }).visit(this.parse(code));
        return edits
          .toSorted((a, b) => b.start - a.start)
          .reduce((source, { start, end, text }) => source.slice(0, start) + text + source.slice(end), code);
      },
    },
  };
}

/**
 * The loader and the module for bundlers are built apart, once the chunks have their names. The loader has to
 * run as a classic script too, and neither may share a chunk with the app.
 */
function entryPoints(): Plugin {
  return {
    name: 'entry-points',
    async writeBundle({ dir }, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
      const needed = new Set(chunks.filter(({ isEntry }) => isEntry));
      for (const { imports } of needed) {
        for (const chunk of chunks) if (imports.includes(chunk.fileName)) needed.add(chunk);
      }
      const files = [...needed].map(({ fileName }) => fileName);
      const entries = [
        { entry: 'src/loader.ts', format: 'iife', file: 'agent-run.js' },
        { entry: 'src/index.ts', format: 'es', file: 'index.js' },
      ] as const;
      for (const { entry, format, file } of entries) {
        await build({
          configFile: false,
          root,
          logLevel: 'warn',
          define: { APP_CHUNKS: JSON.stringify(files) },
          build: {
            target,
            outDir: dir,
            emptyOutDir: false,
            lib: { entry, formats: [format], name: 'AgentRun', fileName: () => file },
            rolldownOptions: {
              external: ['./app.ts'],
              makeAbsoluteExternalsRelative: false,
              output: { paths: { './app.ts': `./${files[0]}` } },
            },
          },
        });
      }
    },
  };
}

export default defineConfig({
  root,
  plugins: [markedLexerOnly(), minifyTemplates(), entryPoints()],
  build: {
    target,
    lib: { entry: 'src/app.ts', formats: ['es'] },
    rolldownOptions: {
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
