// The widget beside deep-chat and Persona, and beside plain text appended to a node.
// Takes any of: bytes, stream, long, start. Also --rounds N, --gap MS between deltas, and --join, which has the
// peers' adapter join deltas every 50 ms as the gateway does.
import { loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium as playwright } from 'playwright-core';
import { chromium, ensureProgram } from '../scripts/lib/programs.ts';
import { percentile, printTable, ratio, spread } from './figures.ts';
import { startModel } from './gateway/model.ts';
import { answerOf, type ShapeName } from './widget/answers.ts';
import { Contest, printComparison } from './widget/contest.ts';
import { bytes, start } from './widget/loading.ts';
import { startSite } from './widget/site.ts';
import type { Visit } from './widget/visit.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    gap: { type: 'string', default: '10' },
    join: { type: 'boolean', default: false },
  },
});
const [rounds, gapMs] = [Number(values.rounds), Number(values.gap)];

async function stream(): Promise<void> {
  const rows: string[][] = [];
  for (const kB of [2, 20]) {
    const answer = answerOf('mixed', kB * 1000, kB * 2.5);
    for (const watch of [false, true]) {
      const label = watch ? 'behind the model, p95' : 'main thread';
      const measure = async (visit: Visit): Promise<number[]> => {
        await visit.open();
        const { cpuMs, lags } = await visit.ask(answer, gapMs, { watch });
        return [watch ? percentile(lags, 0.95) : cpuMs];
      };
      rows.push(...(await contest.compare([`${kB} kB: ${label}, ms`], measure)));
    }
  }
  printComparison(rows);
}

/** With the CPU slowed: µs of the main thread per byte, and its longest task by the clock and by CPU time. */
async function slowed(visit: Visit, shape: ShapeName, size: number): Promise<number[]> {
  const answer = answerOf(shape, size, 600);
  await visit.open();
  const onReady = async (): Promise<void> => {
    await stage.browser.startTracing(visit.page, {
      categories: ['disabled-by-default-devtools.timeline', '__metadata'],
    });
    await visit.slowCpu();
    await visit.page.evaluate('0');
  };
  const { cpuMs } = await visit.ask(answer, gapMs, { onReady });
  return [(1000 * cpuMs) / answer.text.length, ...longestTask(await stage.browser.stopTracing())];
}

function longestTask(trace: Buffer): number[] {
  type Event = { name: string; tid: number; dur?: number; tdur?: number; args: { name?: string } };
  const events: Event[] = JSON.parse(trace.toString()).traceEvents;
  const threads = new Set(events.filter(({ args }) => args.name === 'CrRendererMain').map(({ tid }) => tid));
  const tasks = events.filter(({ name, tid }) => threads.has(tid) && name === 'RunTask');
  return (['dur', 'tdur'] as const).map(
    (key) =>
      percentile(
        tasks.map((task) => task[key] ?? 0),
        1,
      ) / 1000,
  );
}

async function long(): Promise<void> {
  const rows = [
    [
      'CPU slowed 4×',
      '20 kB, µs a byte',
      '200 kB, µs a byte',
      'Ratio',
      'Longest task, ms',
      'Its CPU time, ms',
    ],
  ];
  for (const shape of ['prose', 'table', 'list', 'code'] as const) {
    const columns: [number[], number[], number[], number[]] = [[], [], [], []];
    for (let round = 0; round < rounds; round++) {
      const [small = NaN] = await contest.visiting('agent-run', (visit) => slowed(visit, shape, 20_000));
      const large = await contest.visiting('agent-run', (visit) => slowed(visit, shape, 200_000));
      [small, ...large].forEach((figure, index) => columns[index]?.push(figure));
    }
    const [small, large, ...tasks] = columns;
    rows.push([shape, spread(small), spread(large), ratio(large, small), ...tasks.map(spread)]);
  }
  printTable(rows);
}

const parts: Record<string, (contest: Contest) => Promise<void>> = { bytes, stream, long, start };
const unknown = positionals.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}.`);

const browser = await playwright.launch({
  executablePath: ensureProgram(chromium),
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
const model = await startModel();
const site = await startSite(model.url, values.join);
const stage = { browser, model, url: site.url };
const contest = new Contest(stage, rounds);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
    await parts[name]?.(contest);
    console.log(`Chromium ${browser.version()}, load average ${loadavg()[0]?.toFixed(1)}\n`);
  }
} finally {
  await browser.close();
  await site.close();
  model.close();
}
