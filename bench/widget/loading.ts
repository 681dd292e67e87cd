// What it costs to get a chat on the page: bytes, and the time until a person can write.
import { answerOf } from './answers.ts';
import { printComparison, type Contest } from './contest.ts';
import { contestants, names, type Contestant, type Name } from './contestants.ts';
import type { Visit } from './visit.ts';

/** Lighthouse's slow 4G. */
const slow4g = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };

export async function bytes(contest: Contest): Promise<void> {
  const rows: string[][] = [];
  for (const shape of ['prose', 'mixed', 'varied', 'rare'] as const) {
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

/** Opens the page on a slow phone, and has the probe time each selector. */
async function openSlowly(visit: Visit, selectors: string[]): Promise<void> {
  await visit.page.addInitScript(`probe.time(${JSON.stringify(selectors)})`);
  await visit.devtools.send('Network.enable');
  await visit.devtools.send('Network.emulateNetworkConditions', slow4g);
  await visit.slowCpu();
  await visit.open('', 'commit');
}

async function watching(visit: Visit, name: Name): Promise<number[]> {
  const { input, whole = input }: Contestant = contestants[name];
  await openSlowly(visit, [input, whole]);
  const times = await Promise.all([input, whole].map((selector) => visit.probe<number>('timeOf', selector)));
  // For any shift that comes late.
  await visit.page.waitForTimeout(1000);
  return [...times, await visit.page.evaluate<number>('probe.shift')];
}

/** Types and sends the moment that there is a field. It fails unless that message gets its whole answer. */
async function hurrying(visit: Visit, name: Name): Promise<number[]> {
  const { input, ended } = contestants[name];
  await openSlowly(visit, [input, ended]);
  await visit.probe('timeOf', input);
  await visit.ask(answerOf('mixed', 1, 1), 0, { pauseMs: 0 });
  return [await visit.probe<number>('timeOf', ended)];
}

export async function start(contest: Contest): Promise<void> {
  // The peers' files are compressed on first use.
  for (const name of names) await contest.visiting(name, (visit) => visit.open().then(() => visit.weight()));
  const labels = ['Script tag to composer, ms', 'Script tag to the whole interface, ms', 'Layout shift'];
  printComparison([
    ...(await contest.compare(labels, watching)),
    ...(await contest.compare(['Script tag to the answer of a message sent at once, ms'], hurrying)),
  ]);
}
