import { globSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const project = (name: string, include: string | string[], settings = {}) => ({
  extends: true as const,
  test: { name, include: [include].flat(), ...settings },
});

/** For tests that start the built package and a browser. */
const endToEnd = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
};

/** These install and start other programs, and so stay out of a plain `npm test`. */
const wide = ['e2e/wide/**/*.test.ts', '{packages,demo,e2e,eval,scripts}/**/*.wide.test.ts'];

/** The gateway's tests that have a store, which run on both engines. */
const withStore = globSync('packages/gateway/src/**/*.test.ts', { cwd: import.meta.dirname }).filter((file) =>
  readFileSync(`${import.meta.dirname}/${file}`, 'utf8').includes('/testing/gateway.ts'),
);

export default defineConfig({
  resolve: {
    // The package's own entry points mean the source, so that only end-to-end tests need a build.
    alias: [
      {
        find: 'agent-run/testing',
        replacement: `${import.meta.dirname}/packages/gateway/src/testing/index.ts`,
      },
      { find: /^agent-run\/(\w+)$/, replacement: `${import.meta.dirname}/packages/$1/src/index.ts` },
    ],
  },
  test: {
    execArgv: ['--disable-warning=ExperimentalWarning'],
    globalSetup: 'scripts/lib/network/setup.ts',
    // Tests also wait, for processes, pages and polls, so one file for each core would leave the cores idle.
    maxWorkers: availableParallelism() + 1,
    outputFile: process.env.AGENT_RUN_TEST_REPORT,
    testTimeout: 30_000,
    hookTimeout: 30_000,
    projects: [
      project('server', '{packages/protocol,packages/gateway,demo,eval,scripts/lib}/**/*.test.ts', {
        exclude: ['**/node_modules', '**/*.postgres.test.ts', ...wide],
      }),
      project('postgres', withStore, {
        globalSetup: 'packages/gateway/src/testing/postgres-setup.ts',
        exclude: wide,
        expect: { poll: { timeout: 20_000 } },
      }),
      project('imports', 'scripts/imports.test.ts'),
      project('size', 'scripts/size.test.ts', endToEnd),
      project('e2e', 'e2e/**/*.test.ts', { ...endToEnd, exclude: wide }),
      project('wide', wide, { ...endToEnd, testTimeout: 300_000, hookTimeout: 600_000 }),
    ],
  },
});
