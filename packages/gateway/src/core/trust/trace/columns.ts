import { cached } from '../results/groups.ts';
import type { Sheet } from '../results/sheets.ts';
import type { Column } from '../results/tables.ts';
import { COMMON, says, wordsOf } from '../text/words.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsFor, isRatio } from './likeness.ts';
import type { Setting } from './setting.ts';
import { lineageOf } from './term.ts';

const MOST_COLUMNS = 24;

const isCalled = (called: string[], { words }: Column): boolean =>
  called.length > 0 && words.length === called.length && called.every((word) => words.includes(word));

function saidIn(words: Set<string>): (key: string) => boolean {
  const [known, list] = [new Map<string, boolean>(), [...words]];
  return (key) => cached(known, key, () => list.some((word) => says(word, key)));
}

const columnsOf = (figures: Figure[]): Set<Column | undefined> =>
  new Set(figures.flatMap(({ trace }) => lineageOf(trace?.origin)).map(({ column }) => column));

/** How far each column is from what the text around a figure is about. The closest costs nothing. */
export class Ranking {
  readonly #figure: Figure;
  readonly #costs = new Map<Column, number>();
  readonly #fitting = new Map<Sheet, Map<Column, number[]>>();
  readonly #closest = new Map<Sheet, Column[]>();
  readonly #least: number = COST.guessed;
  /** The cost of a count of rows. In "63 shipments" the noun is what the rows are, unless a column is called that. */
  readonly count: number;

  constructor(figure: Figure, { beside, around, asked }: Setting) {
    const { amount, passage, words, subjects } = figure;
    // The same place in another row or list item.
    const isParallel = (other: Figure): boolean =>
      other.passage.block === passage.block &&
      other.passage.cell?.column === passage.cell?.column &&
      other.amount.kind === amount.kind;
    const parallel = columnsOf(around.filter(isParallel).slice(0, 2));
    const [close, topic] = [columnsOf(beside.slice(0, 3)), columnsOf(around.slice(0, 4))];
    const [inClause, nearby] = [saidIn(words), saidIn(new Set([...wordsOf(passage.text), ...asked.words]))];
    const after = passage.cell?.header.text ?? passage.text.slice(amount.end - passage.start);
    const isNoun = saidIn(new Set(wordsOf(after.slice(0, 20)).slice(0, 1)));

    let counts = !isRatio(amount);
    for (const { columns } of new Set(subjects.map(({ sheet }) => sheet)))
      for (const column of columns) {
        const telling = column.words.filter((key) => !COMMON.has(key));
        let cost = topic.has(column) ? COST.usual : COST.guessed;
        if (close.has(column) || telling.some(inClause) || telling.some(nearby)) cost = COST.implied;
        if (parallel.has(column) || (telling.length > 0 && column.words.every(inClause))) cost = 0;
        this.#costs.set(column, cost);
        this.#least = Math.min(this.#least, cost);
        counts &&= !column.words.some(isNoun);
      }
    this.#figure = figure;
    this.count = counts ? COST.implied : COST.guessed - this.#least;
  }

  cost(column: Column): number {
    return (this.#costs.get(column) ?? COST.guessed) - this.#least;
  }

  /** The columns that are worth summing up and working with. */
  closest(sheet: Sheet): Column[] {
    return cached(this.#closest, sheet, () =>
      sheet.columns.toSorted((a, b) => this.cost(a) - this.cost(b)).slice(0, MOST_COLUMNS),
    );
  }

  /** The columns that could hold the figure, with their factors. If it is called exactly what one is, only those named. */
  fitting(sheet: Sheet): Map<Column, number[]> {
    const { amount, called, words: said } = this.#figure;
    return cached(this.#fitting, sheet, () => {
      const alike = sheet.columns
        .map((column) => [column, factorsFor(amount, column, sheet)] as const)
        .filter(([, factors]) => factors.length > 0);
      const isNamed = ({ words }: Column): boolean =>
        called.every((word) => words.includes(word)) || words.every((word) => said.has(word));
      const exact = alike.some(([column]) => isCalled(called, column));
      return new Map(exact ? alike.filter(([column]) => isNamed(column)) : alike);
    });
  }

  /** Whether the figure is given as a field of the results, as in "Salary: $60,600", and so should be read there. */
  get isField(): boolean {
    const { cues, called, subjects } = this.#figure;
    if (called.length === 0 || cues.change || cues.other) return false;
    return subjects.some(({ sheet }) =>
      this.fitting(sheet)
        .keys()
        .some((column) => isCalled(called, column)),
    );
  }
}
