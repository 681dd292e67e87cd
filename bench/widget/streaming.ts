// What it costs the page to show an answer as it arrives.
import { percentile, printTable, ratio, spread } from '../figures.ts';
import { answerOf, type ShapeName } from './answers.ts';
import { printComparison, type Contest } from './contest.ts';
import type { Visit } from './visit.ts';

export async function stream(contest: Contest, gapMs: number): Promise<void> {
  const rows: string[][] = [];
  for (const kB of [2, 20]) {
    const answer = answerOf('mixed', kB * 1000, kB * 2.5);
    for (const watch of [false, true]) {
      const label = watch ? 'behind the model, p95' : 'main thread';
      const measure = async (visit: Visit): Promise<number[]> => {
        await visit.open();
        await visit.quiet();
        const { cpuMs, lags } = await visit.ask(answer, gapMs, { watch });
        return [watch ? percentile(lags, 0.95) : cpuMs];
      };
      rows.push(...(await contest.compare([`${kB} kB: ${label}, ms`], measure)));
    }
  }
  printComparison(rows);
}

/** With the CPU slowed: µs of the main thread per byte, and its longest task by the clock and by CPU time. */
async function slowed(visit: Visit, shape: ShapeName, size: number, gapMs: number): Promise<number[]> {
  const answer = answerOf(shape, size, 600);
  await visit.open();
  await visit.quiet();
  const onReady = async (): Promise<void> => {
    await visit.traceTasks();
    await visit.slowCpu();
    await visit.page.evaluate('0');
  };
  await visit.ask(answer, gapMs, { onReady });
  // Chromium slows a thread by keeping it spinning, between tasks too, so only the tasks' own time counts.
  const { cpuMs, longestMs, longestCpuMs } = await visit.tasks();
  return [(1000 * cpuMs) / answer.text.length, longestMs, longestCpuMs];
}

export async function long(contest: Contest, gapMs: number): Promise<void> {
  const costs = ['20 kB, µs a byte', '200 kB, µs a byte', 'Ratio'];
  const rows = [['CPU slowed 4×', ...costs, 'Longest task, ms', 'Its CPU time, ms']];
  for (const shape of ['prose', 'table', 'list', 'code'] as const) {
    const [small = []] = await contest.alone((visit) => slowed(visit, shape, 20_000, gapMs));
    const [large = [], ...tasks] = await contest.alone((visit) => slowed(visit, shape, 200_000, gapMs));
    rows.push([shape, spread(small), spread(large), ratio(large, small), ...tasks.map(spread)]);
  }
  printTable(rows);
}
