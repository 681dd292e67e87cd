// Usage: node eval/figures/speed.ts
// Times the check on large and on awkward inputs, each at two sizes, to show that time grows in step with size.
import { checkAnswer, checkAnswerInTurns } from '../../packages/gateway/src/checks/index.ts';
import { csv, day, seeded, times } from './write.ts';

const r = seeded(1);
const rows = times(100_000, (id) => ({
  id,
  name: `Item ${id}`,
  region: ['North', 'South', 'East'][id % 3],
  date: day('2025-01-01', id % 365),
  units: r(20, 900),
  revenue: r(100, 90_000, 2),
}));
const short = 'Item 77 made $1,234.56. North fell 12.3% in December, to $4.5M, with 41% of all units.[^1]';
const fill = (piece: string, size: number): string => piece.repeat((200_000 * size) / piece.length);
const table = (size: number, error: number): string =>
  `| Item | Units | Revenue |\n|-|-|-|\n${rows
    .slice(0, 6000 * size)
    .map(({ name, units, revenue }) => `| ${name} | ${units} | $${(revenue + error).toFixed(2)} |`)
    .join('\n')}`;
const some = (size: number) => rows.slice(0, 100_000 * size);

const jobs: Record<string, (size: number) => [answer: string, output: unknown]> = {
  '100 rows': (size) => [short, some(size / 1000)],
  '100,000 rows': (size) => [short, some(size)],
  '100,000 rows as CSV': (size) => [short, csv(some(size))],
  '200 kB table, all correct': (size) => [table(size, 0), some(size * 0.06)],
  '200 kB table, all wrong': (size) => [table(size, 7), some(size * 0.06)],
  '200 kB of prose, all wrong': (size) => [fill(`${short}\n\n`, size), some(0.001)],
  '200 kB table and 100,000 rows': (size) => [table(size, 0), some(size)],
};
for (const piece of [
  '1',
  '1,',
  '$1 ',
  '13 ',
  '1만',
  '`',
  '` ``',
  '[^',
  '|',
  ' ',
  '(',
  'a-',
  '- 1\n',
  'North ',
  '가',
  '*',
])
  jobs[`200 kB of ${JSON.stringify(piece)}`] = (size) => [
    `$55 ${fill(piece, size)}x`,
    [{ region: 'North', text: `5 ${fill(piece, size)}\nx` }],
  ];

for (const [name, job] of Object.entries(jobs)) {
  const timed = [0.1, 1].map((size) => {
    const [answer, output] = job(size);
    let detail = '';
    const runs = times(3, () => {
      const before = process.cpuUsage();
      detail =
        checkAnswer(answer, {
          sources: [{ cite: 1, succeeded: true, input: {}, output }],
          userWords: [],
        }).checks.at(-1)?.detail ?? '';
      const { user, system } = process.cpuUsage(before);
      return (user + system) / 1000;
    });
    return `${runs
      .toSorted((a, b) => a - b)[1]
      ?.toFixed(0)
      .padStart(6)} ms${detail.includes('too much') ? ' (gave up)' : ''}`;
  });
  console.log(`${name.padEnd(32)} a tenth: ${timed[0]}   whole: ${timed[1]}`);
}

const source = (cite: number, output: unknown) => ({ cite, succeeded: true, input: {}, output });
const cpu = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

const earlier = times(20, (index) => source(index + 1, rows));
const started = cpu();
checkAnswer('It is $69.[^21]', { sources: [...earlier, source(21, { price: 69 })], userWords: [] });
console.log(`After 20 results of 100,000 rows that it does not need: ${(cpu() - started).toFixed(0)} ms`);

// On a busy machine the clock says little, so the wait is measured in the main thread's CPU time.
const busy = (): number => (process.threadCpuUsage().user + process.threadCpuUsage().system) / 1000;
let [last, longest] = [busy(), 0];
const watch = setInterval(() => ([longest, last] = [Math.max(longest, busy() - last), busy()]));
await checkAnswerInTurns(short, { sources: [source(1, rows)], userWords: [] });
clearInterval(watch);
console.log(
  `Longest hold on the event loop, 100,000 rows: ${Math.max(longest, busy() - last).toFixed(0)} ms`,
);
