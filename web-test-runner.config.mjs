import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { esbuildPlugin } from '@web/dev-server-esbuild';
import { defaultReporter } from '@web/test-runner';
import { playwrightLauncher } from '@web/test-runner-playwright';
import { lightestChromiumPath } from './scripts/lib/chromium.ts';
import { chromiumFlags, guardNetwork } from './scripts/lib/network/index.ts';
import { tallyReporter } from './scripts/lib/tally.ts';

await guardNetwork();

// The runner has sendKeys, sendMouse, setViewport and emulateMedia built in.
export default {
  rootDir: import.meta.dirname,
  files: 'packages/widget/src/**/*.test.ts',
  // The runner's own default is Lit's development build, which users do not get.
  nodeResolve: { browser: true, exportConditions: ['browser'] },
  // Focus, the keyboard and the mouse belong to one page at a time.
  concurrency: 1,
  browsers: [
    playwrightLauncher({ launchOptions: { executablePath: lightestChromiumPath(), args: chromiumFlags() } }),
  ],
  plugins: [
    {
      // As Vite does, for a library's style sheet.
      name: 'inline-css',
      resolveMimeType: ({ query }) => ('inline' in query ? 'js' : undefined),
      transform: ({ query, body }) =>
        'inline' in query ? `export default ${JSON.stringify(body)}` : undefined,
    },
    esbuildPlugin({
      ts: true,
      target: 'es2023',
      tsconfig: fileURLToPath(new URL('tsconfig.json', import.meta.url)),
    }),
    {
      // As Vite does, for the translations.
      name: 'import-glob',
      transform: ({ path, body }) =>
        path.endsWith('.ts')
          ? body.replace(/import\.meta\.glob\("(.+?)"\)/, (_, pattern) => {
              const files = globSync(pattern, { cwd: join(import.meta.dirname, dirname(path)) });
              return `{${files.map((file) => `'./${file}': () => import('./${file}')`).join()}}`;
            })
          : undefined,
    },
  ],
  reporters: [defaultReporter(), tallyReporter()],
  // Generous, so that a slow machine fails no test.
  browserStartTimeout: 120_000,
  testsStartTimeout: 120_000,
  testsFinishTimeout: 600_000,
  testFramework: { config: { timeout: 30_000 } },
};
