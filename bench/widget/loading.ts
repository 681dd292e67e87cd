// What it costs to get a chat on the page: bytes, and the time until a person can write.
import { answerOf } from './answers.ts';
import { printComparison, type Contest } from './contest.ts';
import { contestants, names, type Contestant, type Name } from './contestants.ts';
import type { Visit } from './visit.ts';

/** Lighthouse's slow 4G. */
const slow4g = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };

export async function bytes(contest: Contest): Promise<void> {
  const rows: string[][] = [];
  for (const shape of ['mixed', 'varied', 'rare'] as const) {
    const weigh = async (visit: Visit): Promise<number[]> => {
      await visit.open();
      // Slowly enough that what only half-written Markdown needs is counted too.
      await visit.ask(answerOf(shape, 1, 8), shape === 'rare' ? 100 : 10);
      return [await visit.weight()];
    };
    rows.push(
      ...(await contest.compare([`Up to the first answer, ${shape} Markdown, kB gzipped`], weigh, 1)),
    );
  }
  const closed = async (visit: Visit, name: Name): Promise<number[]> => {
    const { popup }: Contestant = contestants[name];
    if (!popup) return [];
    await visit.open('?popup');
    await visit.probe('until', popup.launcher);
    return [await visit.weight()];
  };
  printComparison([...rows, ...(await contest.compare(['A closed popup, kB gzipped'], closed, 1))]);
}

export async function start(contest: Contest): Promise<void> {
  // The peers' files are compressed on first use.
  for (const name of names) await contest.visiting(name, (visit) => visit.open().then(() => visit.weight()));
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
  printComparison(await contest.compare(['Script tag to composer, ms', 'Layout shift'], measure));
}
