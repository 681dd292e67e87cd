import { type Budget, cached } from '../results/groups.ts';
import { type Operand, operandOf, sumOf } from './beside.ts';
import type { Figure } from './figure.ts';

const CLOSEST = 6;
const NEARBY = 12;

export interface Series {
  sum: Operand;
  members: Figure[];
  places: Map<Figure, number>;
}

const isTraced = (figure: Figure): boolean => !!figure.search.trace;

/** Which figures stand beside which. Made anew for each round of tracing, since it keeps sums of the traced ones. */
export class Layout {
  readonly #figures: Figure[];
  readonly #index: Map<Figure, number>;
  /** By block, its runs of like figures: a table's columns, the same place in each list item, a paragraph's prices. */
  readonly #runs = new Map<number, Map<string, Figure[]>>();
  readonly #series = new Map<number, Series[]>();
  readonly #bySize: Figure[];
  readonly #sizes: number[];
  readonly #budget: Budget;

  constructor(figures: Figure[], budget: Budget) {
    [this.#figures, this.#budget] = [figures, budget];
    this.#index = new Map(figures.map((figure, index) => [figure, index]));
    this.#bySize = figures.filter(isTraced).toSorted((a, b) => operandOf(a).exact - operandOf(b).exact);
    this.#sizes = this.#bySize.map((figure) => operandOf(figure).exact);
    const places = new Map<string, number>();
    for (const figure of figures) {
      const { passage, amount, cues } = figure;
      const onLine = `${passage.line} ${passage.cell?.column} ${amount.kind}`;
      const place = places.get(onLine) ?? 0;
      places.set(onLine, place + 1);
      if (!isTraced(figure) || (cues.total && amount.kind !== 'percent')) continue;
      const runs = cached(this.#runs, passage.block, () => new Map<string, Figure[]>());
      cached(runs, `${passage.cell?.column} ${amount.kind} ${place}`, (): Figure[] => []).push(figure);
    }
  }

  /** The traced figures around one, nearest first. */
  around(figure: Figure, reach = NEARBY * 2): Figure[] {
    const index = this.#index.get(figure) ?? 0;
    this.#budget.spend(reach * 4);
    const around: Figure[] = [];
    for (let distance = 1; distance <= reach; distance++)
      for (const other of [this.#figures[index - distance], this.#figures[index + distance]])
        if (other && isTraced(other)) around.push(other);
    return around;
  }

  /** The traced figures of about its size, anywhere in the answer. */
  alike({ search }: Figure): Figure[] {
    const alike: Figure[] = [];
    search.near(this.#sizes, 1, (index) => alike.push(...this.#bySize.slice(index, index + 1)), 4);
    return alike;
  }

  /** In its sentence or table row. */
  beside(figure: Figure): Figure[] {
    const { passage } = figure;
    const together = (other: Figure): boolean =>
      passage.cell ? other.passage.line === passage.line : other.passage === passage;
    return this.around(figure, NEARBY)
      .filter(together)
      .slice(0, passage.cell ? NEARBY : CLOSEST);
  }

  /** Outside its sentence or row, with what is on the same line or in the same column first. */
  nearby(figure: Figure): Figure[] {
    const beside = this.beside(figure);
    const { line, cell, block } = figure.passage;
    const first = ({ passage }: Figure): number =>
      Number(
        passage.line === line || (!!cell && passage.block === block && passage.cell?.column === cell.column),
      );
    return this.around(figure)
      .filter((other) => !beside.includes(other))
      .toSorted((a, b) => first(b) - first(a))
      .slice(0, NEARBY);
  }

  /** The runs of its own block and of the blocks next to it. */
  series({ passage }: Figure): Series[] {
    const blocks = passage.cell ? [passage.block] : [passage.block, passage.block - 1, passage.block + 1];
    return blocks.flatMap((block) =>
      cached(this.#series, block, () =>
        [...(this.#runs.get(block)?.values() ?? [])].slice(0, NEARBY).flatMap((members) => {
          const sum = sumOf(members.map(operandOf));
          return sum
            ? [{ sum, members, places: new Map(members.map((member, place) => [member, place])) }]
            : [];
        }),
      ),
    );
  }
}
