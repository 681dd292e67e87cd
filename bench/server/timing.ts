import { printTable, ratio, spread } from '../figures.ts';

/** Each job's figures, one for each round. */
export type Figures = Record<string, number[]>;

/** In milliseconds. */
export async function time(work: (round: number) => Promise<unknown>, rounds = 1): Promise<number[]> {
  const all: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    await work(round);
    all.push(performance.now() - began);
  }
  return all;
}

export const headings = (sizes: readonly [number, number], things: string): [string, string] => [
  `${sizes[0].toLocaleString('en')} ${things}`,
  `${sizes[1].toLocaleString('en')} ${things}`,
];

export function printGrowth(
  head: [unit: string, usual: string, large: string],
  usual: Figures,
  large: Figures,
): void {
  const cell = (values: number[]): string =>
    values.length > 1 ? spread(values) : spread(values).replace(/ .*/, '');
  const rows = Object.entries(usual).map(([name, few]) => {
    const many = large[name] ?? [];
    return [name, cell(few), cell(many), ratio(many, few)];
  });
  printTable([[...head, 'Ratio'], ...rows]);
}

/** A missed goal fails the benchmark. */
export function mustBeUnder(goal: number, name: string, value: number): void {
  const met = value < goal;
  console.log(`${met ? 'met   ' : 'MISSED'} ${name}: ${Number(value.toFixed(2))} (goal: under ${goal})`);
  if (!met) process.exitCode = 1;
}
