// `npm test` runs the stages that need no program but Chromium; `npm test -- lint server` only those; `npm test -- all` every one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { getChromium } from './lib/chromium.ts';
import { choose } from './lib/choose.ts';
import { fromRoot, root } from './lib/paths.ts';
import { failures, type Report, summary, type Tally, tally } from './lib/tally.ts';

const scratch = mkdtempSync(join(tmpdir(), 'agent-run-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const env = {
  ...process.env,
  PATH: `${fromRoot('node_modules/.bin')}${delimiter}${process.env.PATH}`,
  // Hundreds of Node processes load the same code.
  NODE_COMPILE_CACHE: join(scratch, 'compiled'),
};

interface Stage {
  command: string;
  /** Whether it runs tests, and counts them in a report. A tool that only passes or fails counts as one test. */
  reports?: boolean;
  /** It uses one page at a time and mostly waits for it, so it runs beside the stages that follow. */
  beside?: boolean;
}

const vitest = (project: string): Stage => ({
  command: `vitest run --project=${project} --reporter=default --reporter=json`,
  reports: true,
});

const stages: Record<string, Stage> = {
  format: { command: 'oxfmt --check' },
  lint: { command: 'oxlint --type-aware --deny-warnings --report-unused-disable-directives' },
  types: { command: 'tsc' },
  docs: { command: 'node scripts/docs.ts --check' },
  build: { command: 'node scripts/build.ts' },
  imports: vitest('imports'),
  size: { ...vitest('size'), beside: true },
  elements: { command: 'web-test-runner --static-logging', reports: true, beside: true },
  server: vitest('server'),
  e2e: vitest('e2e'),
  postgres: vitest('postgres'),
  wide: vitest('wide'),
};

/** Said again at the very end, which may be all that is kept of a long log. */
const failed: string[] = [];

/** A stage that is `held` prints only at its end, so that its lines stay together. */
async function run(name: string, { command, reports }: Stage, held: boolean): Promise<Tally> {
  const [program = '', ...args] = command.split(' ');
  const report = join(scratch, `${name}.json`);
  const log = join(scratch, `${name}.log`);
  const output = held ? openSync(log, 'w') : 'inherit';
  if (!held) console.log(`\n== ${name}`);
  const child = spawn(program, args, {
    cwd: root,
    env: { ...env, AGENT_RUN_TEST_REPORT: report },
    stdio: ['ignore', output, output],
  });
  const passed = await once(child, 'close').then(
    ([status]) => status === 0,
    (error: Error) => (console.error(error.message), false),
  );
  if (held) console.log(`\n== ${name}\n${readFileSync(log, 'utf8')}== end of ${name}\n`);
  if (!reports) return { passed: Number(passed), failed: Number(!passed), skipped: 0 };
  const results: Report | undefined = existsSync(report)
    ? JSON.parse(readFileSync(report, 'utf8'))
    : undefined;
  failed.push(...failures(results));
  return tally(passed, results);
}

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
const lines = new Map<string, string>();

async function count(name: string, stage: Stage, held = false): Promise<void> {
  const start = performance.now();
  const counts = await run(name, stage, held);
  for (const key of ['passed', 'failed', 'skipped'] as const) total[key] += counts[key];
  const seconds = Math.round((performance.now() - start) / 1000);
  lines.set(name, `${counts.failed ? 'FAIL' : 'ok  '} ${name.padEnd(8)} ${summary(counts)} (${seconds} s)`);
}

const chosen = choose(stages, names);
let beside = Promise.resolve();
for (const [name, stage] of chosen) {
  if (leftOut.includes(name)) {
    total.skipped++;
    lines.set(name, `SKIP ${name.padEnd(8)} ${noChromium}`);
  } else if (stage.beside && !chosen.at(-1)?.[1].beside) beside = beside.then(() => count(name, stage, true));
  else await count(name, stage);
}
await beside;

console.log(['', ...chosen.map(([name]) => lines.get(name)), ...failed, '', summary(total)].join('\n'));
process.exitCode = total.failed ? 1 : 0;
