// `npm test` runs the stages that need no program but Chromium; `npm test -- lint server` only those; `npm test -- all` every one.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { getChromium } from './lib/chromium.ts';
import { choose } from './lib/choose.ts';
import { fromRoot, root } from './lib/paths.ts';
import { summary, type Tally, tally } from './lib/tally.ts';

const scratch = mkdtempSync(join(tmpdir(), 'agent-run-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const report = join(scratch, 'report.json');
const env = {
  ...process.env,
  PATH: `${fromRoot('node_modules/.bin')}${delimiter}${process.env.PATH}`,
  AGENT_RUN_TEST_REPORT: report,
  // Hundreds of Node processes load the same code.
  NODE_COMPILE_CACHE: join(scratch, 'compiled'),
};

function succeeds(command: string, args: string[]): boolean {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  if (error) console.error(error.message);
  return status === 0;
}

/** A tool that only passes or fails counts as one test. */
function check(command: string, ...args: string[]): Tally {
  const passed = succeeds(command, args);
  return { passed: Number(passed), failed: Number(!passed), skipped: 0 };
}

function tests(command: string, ...args: string[]): Tally {
  rmSync(report, { force: true });
  const succeeded = succeeds(command, args);
  return tally(succeeded, existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : undefined);
}

const vitest = (project: string) => () =>
  tests(
    'vitest',
    'run',
    `--project=${project}`,
    '--reporter=default',
    '--reporter=json',
    `--outputFile=${report}`,
  );

const stages: Record<string, () => Tally> = {
  format: () => check('oxfmt', '--check'),
  lint: () => check('oxlint', '--type-aware', '--deny-warnings', '--report-unused-disable-directives'),
  types: () => check('tsc'),
  docs: () => check('node', 'scripts/docs.ts', '--check'),
  build: () => check('node', 'scripts/build.ts'),
  imports: vitest('imports'),
  size: vitest('size'),
  server: vitest('server'),
  elements: () => tests('web-test-runner', '--static-logging'),
  e2e: vitest('e2e'),
  postgres: vitest('postgres'),
  wide: vitest('wide'),
};

const every = Object.keys(stages);
const asked = process.argv.slice(2).flatMap((name) => (name === 'all' ? every : name));
const names = asked.length > 0 ? asked : every.filter((name) => name !== 'postgres' && name !== 'wide');
if (['size', 'e2e', 'wide'].some((name) => names.includes(name))) names.push('build');

const inChromium = names.filter((name) => ['size', 'elements', 'e2e', 'wide'].includes(name));
const leftOut = inChromium.length === 0 || getChromium() ? [] : inChromium;
const noChromium =
  'Chromium is missing, and could not be fetched. Install Chromium or Chrome, or set CHROME_PATH.';
// Whoever names a stage, as CI does, must not get a pass without it.
if (leftOut.length > 0 && asked.length > 0) {
  console.error(noChromium);
  process.exit(1);
}

const total: Tally = { passed: 0, failed: 0, skipped: 0 };
const lines: string[] = [];
for (const [name, run] of choose(stages, names)) {
  if (leftOut.includes(name)) {
    total.skipped++;
    lines.push(`SKIP ${name.padEnd(8)} ${noChromium}`);
    continue;
  }
  console.log(`\n== ${name}`);
  const start = performance.now();
  const counts = run();
  for (const key of ['passed', 'failed', 'skipped'] as const) total[key] += counts[key];
  const seconds = Math.round((performance.now() - start) / 1000);
  lines.push(`${counts.failed ? 'FAIL' : 'ok  '} ${name.padEnd(8)} ${summary(counts)} (${seconds} s)`);
}

console.log(`\n${lines.join('\n')}\n\n${summary(total)}`);
process.exitCode = total.failed ? 1 : 0;
