import { globSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const project = (name: string, include: string | string[], settings = {}) => ({
  extends: true as const,
  test: { name, include: [include].flat(), ...settings },
});

/** For tests that start the built package and a browser. */
const endToEnd = {
  fileParallelism: false,
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
};

/** The gateway's tests that have a store, which run on both engines. */
const withStore = globSync('packages/gateway/src/**/*.test.ts', { cwd: import.meta.dirname }).filter((file) =>
  readFileSync(`${import.meta.dirname}/${file}`, 'utf8').includes('/testing/gateway.ts'),
);

export default defineConfig({
  resolve: {
    // The package's own entry points mean the source, so that only end-to-end tests need a build.
    alias: [{ find: /^agent-run\/(\w+)$/, replacement: `${import.meta.dirname}/packages/$1/src/index.ts` }],
  },
  test: {
    execArgv: ['--disable-warning=ExperimentalWarning'],
    testTimeout: 30_000,
    hookTimeout: 30_000,
    projects: [
      project('server', '{packages/protocol,packages/gateway,demo,eval,scripts/lib}/**/*.test.ts', {
        exclude: ['**/node_modules', '**/*.postgres.test.ts'],
      }),
      project('postgres', withStore, {
        globalSetup: 'packages/gateway/src/testing/postgres-setup.ts',
        expect: { poll: { timeout: 20_000 } },
      }),
      project('imports', 'scripts/imports.test.ts'),
      project('size', 'scripts/size.test.ts', endToEnd),
      project('e2e', 'e2e/**/*.test.ts', { ...endToEnd, exclude: ['e2e/wide/**'] }),
      // These install and start other programs, and so stay out of a plain `npm test`.
      project('wide', 'e2e/wide/**/*.test.ts', { ...endToEnd, hookTimeout: 600_000 }),
    ],
  },
});
