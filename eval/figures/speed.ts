// Usage: node eval/figures/speed.ts [PART OF A NAME]
// Times the check on each shape of input at two sizes, to show that its time grows no faster than the input,
// and how long it holds the event loop at a stretch. Both are in CPU time, which other processes do not change.
import { checkAnswerInTurns } from '../../packages/gateway/src/core/trust/index.ts';
import { csv, day, seeded, times } from './data.ts';

const r = seeded(1);
const rows = (count: number) =>
  times(count, (id) => ({
    id,
    name: `Item ${id}`,
    region: ['North', 'South', 'East'][id % 3],
    date: day('2025-01-01', id % 365),
    units: r(0, 900),
    revenue: r(100, 90_000, 2),
  }));
const fields = (count: number, value: (index: number) => unknown, name = 'metric') =>
  Object.fromEntries(times(count, (index) => [`${name}_${index.toString(36)}`, value(index)]));
const tree = (depth: number): unknown =>
  depth === 0 ? r(1, 9999) : fields(10, () => tree(depth - 1), `level${r(0, 999)}`);
const fill = (piece: string, length: number): string => piece.repeat(length / piece.length);
const prose = (count: number): string =>
  times(count, (id) => `Item ${id} sold ${r(20, 900)} units for $${r(100, 9000, 2)}.`).join(' ');

/** Its figures are wrong, which takes the longest. */
const wrong =
  'Item 77 made $1,234.56. North fell 12.3% in December, to $4.5M, with 41% of all units over $500.';

function table(count: number, error: number): [string, unknown] {
  const all = rows(count);
  const lines = all.map(
    ({ name, units, revenue }) => `| ${name} | ${units} | $${(revenue + error).toFixed(2)} |`,
  );
  return [`| Item | Units | Revenue |\n|-|-|-|\n${lines.join('\n')}`, all];
}

/** Each is named for its larger size, at which `x` is 10. */
const jobs: Record<string, (x: number) => [answer: string, ...outputs: unknown[]]> = {
  '1,000 rows': (x) => [wrong, rows(100 * x)],
  '100,000 rows': (x) => [wrong, rows(10_000 * x)],
  '100,000 rows as CSV': (x) => [wrong, csv(rows(10_000 * x))],
  '100,000 rows as JSON text': (x) => [wrong, JSON.stringify(rows(10_000 * x))],
  '200 rows of 2,000 numbers': (x) => [
    wrong,
    rows(200).map((row) => ({ ...row, ...fields(200 * x, () => r(0, 9999, 2)) })),
  ],
  '200 rows of 500 labels': (x) => [
    wrong,
    rows(200).map((row) => ({ ...row, ...fields(50 * x, () => `North ${r(0, 30)}`) })),
  ],
  '10,000 rows, each with keys of its own': (x) => [
    wrong,
    times(1000 * x, (id) => ({ [`a${id}`]: r(1, 999), [`b${id}`]: `Item ${id}` })),
  ],
  '10,000 orders with lines': (x) => [wrong, rows(1000 * x).map((row) => ({ ...row, lines: rows(4) }))],
  '2,000 lists': (x) => [wrong, fields(200 * x, () => rows(10))],
  'a tree of 100,000 numbers': (x) => [wrong, tree(x === 1 ? 4 : 5)],
  'a map of 100,000 names': (x) => [wrong, fields(10_000 * x, () => r(1, 9999), 'Item')],
  '2 MB of prose': (x) => [wrong, prose(5000 * x)],
  '2,000 documents': (x) => [wrong, times(200 * x, (id) => ({ id, text: prose(25) }))],
  '200 results of 100 rows': (x) => [wrong, ...times(20 * x, () => rows(100))],
  '200 results of other shapes': (x) => [
    wrong,
    ...times(20 * x, (call) => times(50, () => fields(6, () => r(1, 9999), `call${call}`))),
  ],
  'a table of 12,000 figures': (x) => table(600 * x, 0),
  'the same, half of them wrong': (x) => table(600 * x, 7),
  'an answer of 200 kB, all wrong': (x) => [fill(`${wrong}\n\n`, 20_000 * x), rows(100)],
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
  jobs[`200 kB of ${JSON.stringify(piece)}`] = (x) => [
    `$55 ${fill(piece, 20_000 * x)}x`,
    [{ region: 'North', text: `5 ${fill(piece, 20_000 * x)}\nx` }],
  ];

const busy = (): number => (process.threadCpuUsage().user + process.threadCpuUsage().system) / 1000;

async function time([answer, ...outputs]: [string, ...unknown[]]): Promise<string> {
  const sources = outputs.map((output, index) => ({ cite: index + 1, succeeded: true, input: {}, output }));
  const started = busy();
  let [last, longest] = [started, 0];
  const note = (): void => void ([longest, last] = [Math.max(longest, busy() - last), busy()]);
  const watch = setInterval(note);
  const { checks } = await checkAnswerInTurns(answer, { sources, userWords: [] });
  clearInterval(watch);
  note();
  const gaveUp = checks.at(-1)?.detail?.includes('too much') ? ', gave up' : '';
  return `${(last - started).toFixed(0).padStart(5)} ms (held ${longest.toFixed(0)}${gaveUp})`.padEnd(30);
}

await time([wrong, rows(1000)]);
for (const [name, job] of Object.entries(jobs))
  if (name.includes(process.argv[2] ?? ''))
    console.log(`${name.padEnd(40)} a tenth: ${await time(job(1))} whole: ${await time(job(10))}`);
