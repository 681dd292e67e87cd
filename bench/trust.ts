// How long computing and checking an answer takes, and how long it keeps other streams waiting at a time.
// Both are the main thread's CPU time, from the model's first word to the end of the run, reading the result from the store included.
import { setImmediate } from 'node:timers/promises';
import { runOf } from '../eval/figures/ask.ts';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { printTable } from './figures.ts';

const rowsOf = (length: number) =>
  Array.from({ length }, (_, id) => ({
    id,
    name: `Item ${id}`,
    region: ['North', 'South', 'East', 'West'][id % 4],
    day: `2026-${String((id % 12) + 1).padStart(2, '0')}-15`,
    units: (id * 31) % 500,
    price: id + 0.25,
  }));

const answer =
  'North sold {{sum(^1.units, region = "North")}} units, or {{share(sum(^1.units, region = "North"), sum(^1.units))}}.[^1] ' +
  'The median price is ${{median(^1.price)}}. Item 2 costs $2.25, and Item 3 costs $4.25.[^1] South sold 31 in June. See https://a.example/b';
const tableOf = (length: number): string =>
  `| Item | Price |\n|-|-|\n${rowsOf(length)
    .map(({ name, price }) => `| ${name} | $${price} |`)
    .join('\n')}`;

const inputs: Record<string, (rows: number) => [output: unknown, answer: string]> = {
  '100,000 rows of 6 fields': (rows) => [rowsOf(rows), answer],
  'The same as CSV': (rows) => [
    ['id,name,region,day,units,price', ...rowsOf(rows).map((row) => Object.values(row).join())].join('\n'),
    answer,
  ],
  'The same as Markdown': (rows) => [
    [
      '|id|name|region|day|units|price|\n|-|-|-|-|-|-|',
      ...rowsOf(rows).map((row) => `|${Object.values(row).join('|')}|`),
    ].join('\n'),
    answer,
  ],
  '500 rows, and an answer with a figure of each': (rows) => [rowsOf(rows / 200), tableOf(rows / 200)],
  '2 MB of prose': (rows) => [
    rowsOf(rows * 0.6)
      .map(({ name, price }) => `${name} sold for $${price}.`)
      .join(' '),
    'One sold for $500.25, and one for $500.75.',
  ],
};

function cpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

async function measure([output, text]: [unknown, string]): Promise<{ total: number; longest: number }> {
  const time = { total: 0, longest: 0 };
  const ended = new AbortController();
  let watching: Promise<void> | undefined;
  async function watch(): Promise<void> {
    for (let before = cpuMs(); !ended.signal.aborted;) {
      await setImmediate();
      const held = -before + (before = cpuMs());
      time.total += held;
      time.longest = Math.max(time.longest, held);
    }
  }
  const model = scriptedModel(call('read'), () => ((watching ??= watch()), text));
  const run = await runOf({ question: 'Go', tool: 'read', output }, model);
  ended.abort();
  await watching;
  if (!run.checked?.proofs) throw new Error('Nothing in the answer was proven.');
  return time;
}

const table = [['Result', 'A tenth of it', 'All of it', 'Longest hold']];
for (const [name, input] of Object.entries(inputs)) {
  const [small, large] = [await measure(input(10_000)), await measure(input(100_000))];
  table.push([
    name,
    ...[small, large].map(({ total }) => `${(total / 1000).toFixed(1)} s`),
    `${Math.round(large.longest)} ms`,
  ]);
}
printTable(table);
