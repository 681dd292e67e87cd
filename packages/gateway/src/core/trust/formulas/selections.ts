// What a filter picks, and what else it could have picked, as rows that a sentence can be held against.
import { isDue, type Work } from '../../util/slices.ts';
import { Names } from '../results/names.ts';
import { isYear } from '../results/shapes.ts';
import { labelsIn, type Row } from '../results/walk.ts';
import { inRow, type Selector } from './evaluate.ts';
import { FormulaError, partsOf } from './parse.ts';
import type { Placed } from './present.ts';
import { compare, type Scope } from './rows.ts';

const DATE = /^\d{4}(?:-\d\d){0,2}$/;
/** Of the names that a `~` finds. */
const MOST_NAMES = 32;

interface Column {
  /** A row for each name in the column. */
  rows: Row[];
  names: Names;
}

interface Selection {
  picked: Row;
  names: Names;
  isOther: (row: Row) => boolean;
}

export class Selections {
  readonly #vocabulary: Set<string>;
  readonly #columns = new Map<Scope[], Map<string, Column>>();
  readonly #known = new Map<Selector[], Selection[]>();

  constructor(vocabulary: Set<string>) {
    this.#vocabulary = vocabulary;
  }

  *#column({ column, name, rows }: Selector): Work<Column> {
    // Beside "2026-03", the other names are months.
    const length = DATE.test(name) ? name.length : undefined;
    const id = JSON.stringify([column, length]);
    const known = this.#columns.get(rows) ?? new Map<string, Column>();
    this.#columns.set(rows, known);
    if (known.has(id)) return known.get(id)!;

    const cells = new Set<unknown>();
    for (const row of rows) {
      if (isDue()) yield;
      const cell = inRow(column, row, true);
      cells.add(typeof cell === 'string' && /^\d{4}-\d\d/.test(cell) ? cell.slice(0, length) : cell);
    }
    const field = partsOf(column).find((part) => part.kind === 'field');
    const key = isYear(name) ? 'year' : (field?.path.at(-1) ?? '');
    const found: Column = { rows: [], names: new Names(this.#vocabulary) };
    for (const cell of cells) {
      const row = { table: '', labels: labelsIn({ [key]: cell }) };
      if (row.labels.length === 0) continue;
      found.rows.push(row);
      yield found.names.add(row);
    }
    known.set(id, found);
    return found;
  }

  *#selection(selector: Selector): Work<Selection> {
    const { rows, names } = yield* this.#column(selector);
    const passing = new Set<Row>();
    for (const row of rows) {
      if (isDue()) yield;
      if (compare(selector.sign, row.labels[0], selector.name)) passing.add(row);
    }
    const labels = [selector.name, ...[...passing].slice(0, MOST_NAMES).flatMap((row) => row.labels)];
    return { picked: { table: '', labels }, names, isOther: (row) => !passing.has(row) };
  }

  *of(formula: Placed | undefined): Work<Selection[]> {
    const selectors = formula?.computed?.selectors ?? [];
    if (this.#known.has(selectors)) return this.#known.get(selectors)!;
    const selections: Selection[] = [];
    for (const selector of selectors) {
      try {
        selections.push(yield* this.#selection(selector));
      } catch (error) {
        // It cannot read a row that an earlier filter had kept from it.
        if (!(error instanceof FormulaError)) throw error;
      }
    }
    if (selectors.length > 0) this.#known.set(selectors, selections);
    return selections;
  }
}
