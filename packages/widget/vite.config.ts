import { fileURLToPath } from 'node:url';
import { build, defineConfig, type Plugin, type Rolldown } from 'vite';
import { keyedApart } from './plugins/keyed-apart.ts';
import { languages } from './plugins/languages.ts';
import { hashPlaceholder, oneHash } from './plugins/one-hash.ts';
import { minifyTemplates } from './plugins/templates.ts';

const root = fileURLToPath(new URL('.', import.meta.url));
const target = 'es2022';

/**
 * Builds `src/NAME.ts` as one file that shares no chunk with the app, and gives the file's name. `chunks` are the
 * files of the entries that it imports, by name.
 */
async function buildApart(
  name: string,
  output: Rolldown.OutputOptions,
  chunks: Record<string, string> = {},
): Promise<string> {
  const paths = Object.fromEntries(
    Object.entries(chunks).map(([entry, file]) => [`./${entry}.ts`, `./${file}`]),
  );
  const [built] = (await build({
    configFile: false,
    root,
    logLevel: 'warn',
    plugins: [languages(name), minifyTemplates()],
    define: { CHUNKS: JSON.stringify(chunks) },
    build: {
      target,
      emptyOutDir: false,
      lib: { entry: `src/${name}.ts`, formats: ['es'] },
      rolldownOptions: {
        external: Object.keys(paths),
        makeAbsoluteExternalsRelative: false,
        output: { paths, minify: true, comments: false, ...output },
      },
    },
  })) as [Rolldown.RolldownOutput];
  return built.output[0].fileName;
}

/**
 * Builds the other entries once the app has its name. The loader has to run as a classic script too, so
 * it can share no chunk with the app: see `src/first-paint/from-loader.ts`.
 */
function entryPoints(): Plugin {
  return {
    name: 'entry-points',
    async writeBundle({ dir }, bundle) {
      const app = Object.values(bundle).find((file): file is Rolldown.OutputChunk => file.name === 'app');
      if (!app) return this.error('The app was not built.');
      if (app.imports[0])
        this.error(`The app imports ${app.imports[0]}, which would cost a further round trip.`);
      const chunks = {
        app: app.fileName,
        panel: await buildApart('panel', { dir, entryFileNames: 'agent-run/[name]-[hash:6].js' }),
      };
      // In a function, since a classic script would leave its names on the page.
      const wrap = { postBanner: '(()=>{', postFooter: '})()' };
      await buildApart('loader', { dir, entryFileNames: 'agent-run.js', ...wrap }, chunks);
      await buildApart('index', { dir, entryFileNames: 'index.js' }, chunks);
    },
  };
}

export default defineConfig({
  root,
  plugins: [languages(), minifyTemplates(), keyedApart(), oneHash(), entryPoints()],
  resolve: { alias: [{ find: /\/first-paint\/index\.ts$/, replacement: '/first-paint/from-loader.ts' }] },
  build: {
    target,
    lib: { entry: { app: 'src/app.ts' }, formats: ['es'] },
    rolldownOptions: {
      checks: { pluginTimings: false },
      preserveEntrySignatures: 'allow-extension',
      output: {
        minify: true,
        comments: false,
        entryFileNames: `agent-run/[name]-${hashPlaceholder}.js`,
        // The bundler numbers files that would have the same name.
        chunkFileNames: `agent-run/${hashPlaceholder}-part.js`,
      },
    },
  },
});
