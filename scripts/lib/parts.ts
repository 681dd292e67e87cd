import { chmodSync, copyFileSync, existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { build } from 'vite';
import { staysImport } from './libraries.ts';
import { bin, fromRoot, root } from './paths.ts';
import { wordpress } from './wordpress.ts';

/** Each build lists the libraries that it has bundled, with their licences. */
const license = { fileName: 'LICENSES.md' };

/** Bundles for Node into `dist/NAME`. The installed libraries and the package's other parts stay imports. */
async function bundle(name: string, input: Record<string, string>): Promise<void> {
  await build({
    root,
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: 'node22',
      outDir: `dist/${name}`,
      license,
      rolldownOptions: {
        input,
        external: staysImport,
        output: {
          chunkFileNames: '[name]-[hash].js',
          // Editors read doc comments from the declarations, so a start need not.
          comments: { jsdoc: false },
          paths: { '@agent-run/protocol': 'agent-run/protocol' },
        },
      },
    },
  });
}

async function widget(): Promise<void> {
  await build({ root: fromRoot('packages/widget'), logLevel: 'warn', build: { license } });
  await build({
    configFile: fromRoot('packages/widget/vite.pages.config.ts'),
    logLevel: 'warn',
    build: { license },
  });
  for (const file of globSync(fromRoot('packages/widget/dist/{agent-run.js,agent-run/*.js,pages/**/*.js}'))) {
    const code = readFileSync(file);
    writeFileSync(`${file}.gz`, gzipSync(code, { level: 9 }));
    writeFileSync(`${file}.br`, brotliCompressSync(code));
  }
  copyFileSync(fromRoot('LICENSE'), fromRoot('packages/widget/LICENSE'));
}

const pageParser = 'packages/gateway/src/extensions/knowledge/extract/page-parser.ts';

async function gateway(): Promise<void> {
  await bundle('gateway', {
    index: 'packages/gateway/src/index.ts',
    testing: 'packages/gateway/src/testing/index.ts',
    cli: 'packages/gateway/src/cli/main.ts',
    'workbook-reader': 'packages/gateway/src/shared/tables/workbook-reader.ts',
    'sqlite-vacuum': 'packages/gateway/src/core/store/sqlite-vacuum.ts',
    // It goes with its extension's folder.
    ...(existsSync(fromRoot(pageParser)) && { 'page-parser': pageParser }),
  });
  chmodSync(bin, 0o755);
}

/** All that it takes to run the package. Each part builds without the others. */
export const codeParts = {
  protocol: () => bundle('protocol', { index: 'packages/protocol/src/index.ts' }),
  widget,
  gateway,
  // The builder offers it for download.
  wordpress,
  demo: () => bundle('demo', { index: 'demo/src/index.ts' }),
};
