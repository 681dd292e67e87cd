// The contestants take turns at one measure, and the figures become a table.
import { median, printTable, ratio, spread } from '../figures.ts';
import { names, type Name } from './contestants.ts';
import { Visit, type Stage } from './visit.ts';

export class Contest {
  readonly #stage: Stage;
  readonly #rounds: number;

  constructor(stage: Stage, rounds: number) {
    this.#stage = stage;
    this.#rounds = rounds;
  }

  async visiting<Result>(name: Name, use: (visit: Visit) => Promise<Result>): Promise<Result> {
    const visit = await Visit.start(this.#stage, name);
    try {
      return await use(visit);
    } finally {
      await visit.close();
    }
  }

  /** Only ours. Gives each of the measure's figures, from every round. */
  async alone(measure: (visit: Visit) => Promise<number[]>): Promise<number[][]> {
    const figures: number[][] = [];
    for (let round = 0; round < this.#rounds; round++)
      (await this.visiting('agent-run', measure)).forEach((figure, at) => (figures[at] ??= []).push(figure));
    return figures;
  }

  /** Gives a row for each label, in which a figure that a contestant lacks is a dash. */
  async compare(
    labels: string[],
    measure: (visit: Visit, name: Name) => Promise<number[]>,
    times = this.#rounds,
  ): Promise<string[][]> {
    const results = names.map((): number[][] => []);
    for (let round = 0; round < times; round++) {
      for (const [index, name] of names.entries())
        results[index]?.push(await this.visiting(name, (visit) => measure(visit, name)));
    }
    return labels.map((label, index) => {
      const columns = results.map((all) => all.flatMap((figures) => figures[index] ?? []));
      const [ours = [], ...peers] = columns.slice(0, -1);
      const [best = []] = peers.filter(({ length }) => length).toSorted((a, b) => median(a) - median(b));
      const cells = columns.map((all) => (all.length > 1 ? spread(all) : (all[0]?.toFixed(1) ?? '–')));
      return [label, ...cells, median(best) > 0 ? ratio(ours, best) : '–'];
    });
  }
}

export const printComparison = (rows: string[][]): void =>
  printTable([['', ...names, 'To the best peer'], ...rows]);
