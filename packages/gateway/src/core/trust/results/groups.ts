import type { Dimension } from './dimensions.ts';
import type { Column } from './tables.ts';

export class OutOfBudget extends Error {}

/** Caps the work of one check, whatever the answer and the results are. */
export class Budget {
  #left: number;

  constructor(steps: number) {
    this.#left = steps;
  }

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new OutOfBudget();
  }
}

/** Rows are not sorted by a label with more keys than this merely to count them. */
const MANY_KEYS = 1000;

export interface Summary {
  count: number;
  sum: number;
  mean: number;
}

export function cached<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = make()));
  return value;
}

/** Some rows of a table. Whatever is worked out from them is kept, since many figures ask about the same rows. */
export class Group {
  readonly rows: number[];
  readonly #budget: Budget;
  #splits: Map<Dimension, { rows: Map<string, number[]>; groups: Map<string, Group> }> | undefined;
  #summaries: Map<Column, Summary> | undefined;
  #products: Map<Column, Map<Column, number>> | undefined;
  #holders: Map<Column, Map<number | undefined, number[]>> | undefined;
  #distinct: Map<Dimension, number> | undefined;
  #kept: Map<string, Group> | undefined;
  #sorted: Map<Column, Float64Array> | undefined;

  constructor(rows: number[], budget: Budget) {
    this.rows = rows;
    this.#budget = budget;
  }

  #split(dimension: Dimension) {
    return cached((this.#splits ??= new Map()), dimension, () => {
      this.#budget.spend(this.rows.length * 2);
      const rows = new Map<string, number[]>();
      for (const row of this.rows) {
        const key = dimension.keyOf[row];
        if (key === undefined) continue;
        const list = rows.get(key);
        if (list) list.push(row);
        else rows.set(key, [row]);
      }
      return { rows, groups: new Map<string, Group>() };
    });
  }

  /** How many different keys its rows have. */
  distinct(dimension: Dimension): number {
    if (dimension.keys.length <= MANY_KEYS) return this.#split(dimension).rows.size;
    return cached((this.#distinct ??= new Map()), dimension, () => {
      this.#budget.spend(this.rows.length);
      const keys = this.rows.map((row) => dimension.keyOf[row]).filter((key) => key !== undefined);
      return dimension.keys.length === dimension.keyOf.length ? keys.length : new Set(keys).size;
    });
  }

  /** The keys that its rows have, periods in order. */
  keys(dimension: Dimension): string[] {
    const keys: string[] = [...this.#split(dimension).rows.keys()];
    this.#budget.spend(keys.length);
    return dimension.grain && !keys[0]?.startsWith('-') ? keys.toSorted() : keys;
  }

  where(dimension: Dimension, keys: string[]): Group {
    this.#budget.spend(keys.length + 10);
    const { rows, groups } = this.#split(dimension);
    return cached(groups, keys.join('\0'), () => {
      const lists = keys.map((key) => rows.get(key) ?? []);
      const chosen = lists.length === 1 ? (lists[0] ?? []) : lists.flat();
      if (lists.length > 1) this.#budget.spend(chosen.length);
      return chosen.length === this.rows.length ? this : new Group(chosen, this.#budget);
    });
  }

  /** Its rows that pass a test, which `key` names. */
  keeping(key: string, keeps: (row: number) => boolean): Group {
    return cached((this.#kept ??= new Map()), key, () => {
      this.#budget.spend(this.rows.length);
      const rows = this.rows.filter((row) => keeps(row));
      // Tests that keep the same rows give the same group, so that it is weighed once.
      const groups = [this, ...(this.#kept?.values() ?? [])].slice(0, 100);
      const isSame = (group: Group): boolean =>
        group.rows.length === rows.length && group.rows.every((row, index) => row === rows[index]);
      return groups.find(isSame) ?? new Group(rows, this.#budget);
    });
  }

  /** Its rows that have this value. */
  holding(column: Column, value: number): Group {
    const byValue = cached((this.#holders ??= new Map()), column, () => {
      this.#budget.spend(this.rows.length * 4);
      return Map.groupBy(this.rows, (row) => column.values[row]);
    });
    return new Group(byValue.get(value) ?? [], this.#budget);
  }

  summary(column: Column): Summary {
    this.#budget.spend(4);
    return cached((this.#summaries ??= new Map()), column, () => {
      this.#budget.spend(this.rows.length);
      let [count, sum] = [0, 0];
      for (const row of this.rows) {
        const value = column.values[row];
        if (value === undefined) continue;
        count++;
        sum += value;
      }
      return { count, sum: count > 0 ? sum : NaN, mean: sum / count };
    });
  }

  sumOfProducts(a: Column, b: Column): number {
    const byOther = cached((this.#products ??= new Map()), a, () => new Map<Column, number>());
    return cached(byOther, b, () => {
      this.#budget.spend(this.rows.length);
      return this.rows.reduce((sum, row) => sum + (a.values[row] ?? 0) * (b.values[row] ?? 0), 0);
    });
  }

  sorted(column: Column): Float64Array {
    return cached((this.#sorted ??= new Map()), column, () => {
      this.#budget.spend(this.rows.length * 4);
      const values: number[] = [];
      for (const row of this.rows) {
        const value = column.values[row];
        if (value !== undefined) values.push(value);
      }
      return new Float64Array(values).sort();
    });
  }
}
