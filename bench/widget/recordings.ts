// Threads of any size, as the events that `<agent-run src>` reads.
import { answerOf } from './answers.ts';

export type Body = { type: string } & Record<string, unknown>;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const amount = (seed: number): number => ((seed * 7919) % 100_003) / 100;

export const started: Body = { type: 'run.started', goal: 'How did we do?' };
export const ended: Body[] = [
  { type: 'answer.checked', part: 'p', checks: [] },
  { type: 'run.finished', reason: 'completed' },
];

/** A run with a step for each result, and an answer that cites them. `cited` steps came before it. */
function run(results: object[], answerBytes: number, cited = 0): Body[] {
  const steps = results.map((_, n) => ({
    id: `s${n}`,
    description: `Read ${n}`,
    tool: 'read',
    risk: 'read',
  }));
  const citations = steps.map((_, n) => `[^${cited + n + 1}]`).join('');
  return [
    started,
    { type: 'plan.updated', steps },
    ...results.flatMap((result, n) => [
      { type: 'step.started', step: `s${n}`, input: { n }, cite: cited + n + 1 },
      { type: 'step.finished', step: `s${n}`, ...result },
    ]),
    {
      type: 'text.delta',
      part: 'p',
      offset: 0,
      text: `So${citations}\n\n${answerOf('mixed', answerBytes, 600).text}`,
    },
    ...ended,
  ];
}

export const thread = (runs: number): Body[] =>
  range(runs).flatMap((n) =>
    run(
      range(3).map((total) => ({ output: { total } })),
      1000,
      n * 3,
    ),
  );

export const longAnswer = (kB: number): Body[] => run([], kB * 1000);

/** A day's name in the first column, and amounts in the others. */
export function component(name: string, rows: number, series: number): Body[] {
  const props = {
    columns: [{ key: 'day' }, ...range(series).map((n) => ({ key: `shop_${n}`, unit: 'USD' }))],
    rows: range(rows).map((row) => [
      new Date(Date.UTC(2020, 0, row + 1)).toISOString().slice(0, 10),
      ...range(series).map((n) => amount(row * series + n)),
    ]),
  };
  return run([{ views: [{ component: name, props }] }], 0);
}
