import { type Grain, GRAINS, periodsOfLabel } from '../text/dates.ts';
import type { Work } from '../work.ts';
import type { Table } from './tables.ts';

/** A way to tell a table's rows apart: by a label, by the period of a date at one grain, or by call. */
export interface Dimension {
  /** The path of the label that it comes from. A date has one dimension for each grain. */
  field: string;
  grain?: Grain;
  /** By row. */
  keyOf: (string | undefined)[];
  /** Periods are in order of time. */
  keys: string[];
}

function dimension(field: string, keyOf: Dimension['keyOf']): Dimension {
  const keys = new Set<string>();
  // Unlike a loop, forEach skips the holes of a sparse column.
  keyOf.forEach((key) => key && keys.add(key));
  return { field, keyOf, keys: [...keys] };
}

export const callsOf = (table: Table): Dimension => dimension('', table.cites.map(String));

function periodDimensions({ field, keyOf, keys }: Dimension): Dimension[] | undefined {
  const periods = new Map<string | undefined, ReturnType<typeof periodsOfLabel>>();
  for (const key of keys) {
    const period = periodsOfLabel(key);
    if (!period) return undefined;
    periods.set(key, period);
  }
  const byRow = keyOf.map((key) => periods.get(key));
  return GRAINS.map((grain) => {
    const made = {
      ...dimension(
        field,
        byRow.map((period) => period?.[grain]),
      ),
      grain,
    };
    // Without a year, January may follow December, so the result's own order stands.
    if (!made.keys[0]?.startsWith('-')) made.keys.sort();
    return made;
  }).filter((made) => made.keys.length > 0);
}

export function* dimensionsOf(table: Table): Work<Dimension[]> {
  const dimensions: Dimension[] = [];
  for (const [field, labels] of table.labels) {
    yield;
    const plain = dimension(field, labels);
    dimensions.push(...(periodDimensions(plain) ?? [plain]));
  }
  return dimensions;
}
