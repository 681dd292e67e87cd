// The widget beside deep-chat and Persona, and beside plain text appended to a node.
// Takes any of: bytes, stream, long, start. Also --rounds N, --gap MS between deltas, and --join, which has the
// peers' adapter join deltas every 50 ms as the gateway does.
import { loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium as playwright } from 'playwright-core';
import { chromium, ensureProgram } from '../scripts/lib/programs.ts';
import { median, percentile, printTable, ratio, spread } from './figures.ts';
import { startModel } from './gateway/model.ts';
import { answerOf, type ShapeName } from './widget/answers.ts';
import { contestants, names, type Contestant, type Name } from './widget/contestants.ts';
import { startSite } from './widget/site.ts';
import { Visit } from './widget/visit.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    gap: { type: 'string', default: '10' },
    join: { type: 'boolean', default: false },
  },
});
const [rounds, gapMs] = [Number(values.rounds), Number(values.gap)];
/** Lighthouse's slow 4G. */
const slow4g = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };

async function visiting<Result>(name: Name, use: (visit: Visit) => Promise<Result>): Promise<Result> {
  const visit = await Visit.start(stage, name);
  try {
    return await use(visit);
  } finally {
    await visit.close();
  }
}

/** Contestants take turns. Gives a row for each label, in which a figure that a contestant lacks is a dash. */
async function compare(
  labels: string[],
  measure: (visit: Visit, name: Name) => Promise<number[]>,
  times = rounds,
): Promise<string[][]> {
  const results = names.map((): number[][] => []);
  for (let round = 0; round < times; round++) {
    for (const [index, name] of names.entries())
      results[index]?.push(await visiting(name, (visit) => measure(visit, name)));
  }
  return labels.map((label, index) => {
    const columns = results.map((all) => all.flatMap((figures) => figures[index] ?? []));
    const [ours = [], ...peers] = columns.slice(0, -1);
    const [best = []] = peers.filter(({ length }) => length).toSorted((a, b) => median(a) - median(b));
    const cells = columns.map((all) => (all.length > 1 ? spread(all) : (all[0]?.toFixed(1) ?? '–')));
    return [label, ...cells, median(best) > 0 ? ratio(ours, best) : '–'];
  });
}

const printComparison = (rows: string[][]): void => printTable([['', ...names, 'To the best peer'], ...rows]);

async function bytes(): Promise<void> {
  const rows: string[][] = [];
  for (const shape of ['mixed', 'varied', 'rare'] as const) {
    const weigh = async (visit: Visit): Promise<number[]> => {
      await visit.open();
      // Slowly enough that what only half-written Markdown needs is counted too.
      await visit.ask(answerOf(shape, 1, 8), shape === 'rare' ? 100 : 10);
      return [await visit.weight()];
    };
    rows.push(...(await compare([`Up to the first answer, ${shape} Markdown, kB gzipped`], weigh, 1)));
  }
  const closed = async (visit: Visit, name: Name): Promise<number[]> => {
    const { popup }: Contestant = contestants[name];
    if (!popup) return [];
    await visit.open('?popup');
    await visit.probe('until', popup.launcher);
    return [await visit.weight()];
  };
  printComparison([...rows, ...(await compare(['A closed popup, kB gzipped'], closed, 1))]);
}

async function stream(): Promise<void> {
  const rows: string[][] = [];
  for (const kB of [2, 20]) {
    const answer = answerOf('mixed', kB * 1000, kB * 2.5);
    const labels = [`${kB} kB: main thread, ms`, `${kB} kB: behind the model, p95, ms`];
    const measure = async (visit: Visit): Promise<number[]> => {
      await visit.open();
      const { cpuMs, lags } = await visit.ask(answer, gapMs);
      return [cpuMs, percentile(lags, 0.95)];
    };
    rows.push(...(await compare(labels, measure)));
  }
  printComparison(rows);
}

/** With the CPU slowed: µs of the main thread per byte, and its longest task by the clock and by CPU time. */
async function slowed(visit: Visit, shape: ShapeName, size: number): Promise<number[]> {
  const answer = answerOf(shape, size, 600);
  await visit.open();
  const { cpuMs } = await visit.ask(answer, gapMs, async () => {
    await stage.browser.startTracing(visit.page, {
      categories: ['disabled-by-default-devtools.timeline', '__metadata'],
    });
    await visit.slowCpu();
    await visit.page.evaluate('0');
  });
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
      const [small = NaN] = await visiting('agent-run', (visit) => slowed(visit, shape, 20_000));
      const large = await visiting('agent-run', (visit) => slowed(visit, shape, 200_000));
      [small, ...large].forEach((figure, index) => columns[index]?.push(figure));
    }
    const [small, large, ...tasks] = columns;
    rows.push([shape, spread(small), spread(large), ratio(large, small), ...tasks.map(spread)]);
  }
  printTable(rows);
}

async function start(): Promise<void> {
  // The peers' files are compressed on first use.
  for (const name of names) await visiting(name, (visit) => visit.open().then(() => visit.weight()));
  const measure = async (visit: Visit, name: Name): Promise<number[]> => {
    const { page, devtools } = visit;
    await page.addInitScript(`probe.timeComposer(${JSON.stringify(contestants[name].input)})`);
    await devtools.send('Network.enable');
    await devtools.send('Network.emulateNetworkConditions', slow4g);
    await visit.slowCpu();
    await visit.open();
    const ms = await page.evaluate<number>('probe.composer');
    // For any shift that comes late.
    await page.waitForTimeout(1000);
    return [ms, await page.evaluate<number>('probe.shift')];
  };
  printComparison(await compare(['Script tag to composer, ms', 'Layout shift'], measure));
}

const parts: Record<string, () => Promise<void>> = { bytes, stream, long, start };
const unknown = positionals.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(', ')}.`);

const browser = await playwright.launch({
  executablePath: ensureProgram(chromium),
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
const model = await startModel();
const site = await startSite(model.url, values.join);
const stage = { browser, model, url: site.url };
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
    await parts[name]?.();
    console.log(`Chromium ${browser.version()}, load average ${loadavg()[0]?.toFixed(1)}\n`);
  }
} finally {
  await browser.close();
  await site.close();
  model.close();
}
