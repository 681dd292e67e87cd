import { type Grain, GRAINS, periodsOfLabel } from '../text/dates.ts';
import type { Work } from '../work.ts';
import type { Table } from './tables.ts';

/** A way to tell a table's rows apart: by a label, by the period of a date at one grain, or by call. */
export interface Dimension {
  /** The path of the label that it comes from. A date has one dimension for each grain. */
  field: string;
  grain?: Grain;
  /** The results do not have it, so it counts only where the answer names it. */
  derived?: boolean;
  /** By row. */
  keyOf: (string | undefined)[];
  /** Periods are in order of time. */
  keys: string[];
}

const FEW_ROWS = 16;
const DAYS = [
  'Sunday 일',
  'Monday 월',
  'Tuesday 화',
  'Wednesday 수',
  'Thursday 목',
  'Friday 금',
  'Saturday 토',
].map((day) => `${day}요일`);
const PARTS_OF_WEEK = DAYS.map((_, day) => (day % 6 === 0 ? 'Weekend 주말' : 'Weekday 평일 주중'));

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

/** A run of dates also says which rows are Mondays and which are weekends. */
function weekDimensions({ field, grain, keyOf, keys }: Dimension): Dimension[] {
  if (grain !== 'day' || keys.length < 7 || keys[0]?.startsWith('-')) return [];
  const days = new Map<string | undefined, number>(keys.map((key) => [key, new Date(key).getUTCDay()]));
  return [DAYS, PARTS_OF_WEEK].map((names) => ({
    ...dimension(
      `${field} ${names[0]}`,
      keyOf.map((key) => names[days.get(key) ?? NaN]),
    ),
    derived: true,
  }));
}

export function* dimensionsOf(table: Table): Work<Dimension[]> {
  const dimensions: Dimension[] = [];
  for (const [field, labels] of table.labels) {
    yield;
    const plain = dimension(field, labels);
    const periods = periodDimensions(plain);
    dimensions.push(...(periods ?? [plain]), ...(periods ?? []).flatMap(weekDimensions));
  }
  // A few rows that no label tells apart can still be taken one by one.
  const { length } = table.cites;
  if (length <= FEW_ROWS && dimensions.every(({ keys }) => keys.length < length))
    dimensions.push(
      dimension(
        '#',
        Array.from({ length }, (_, row) => '#'.repeat(row + 1)),
      ),
    );
  return dimensions;
}
