// What the results are made up with, and what the answers compute their figures with.

type NumberKey<Row> = { [Key in keyof Row]: Row[Key] extends number ? Key : never }[keyof Row];

export const where = <Row>(rows: Row[], like: Partial<Row>): Row[] =>
  rows.filter((row) =>
    Object.entries(like).every(([key, value]) => String(row[key as keyof Row]).startsWith(String(value))),
  );
export const sum = <Row>(rows: Row[], key: NumberKey<Row>, like: Partial<Row> = {}): number =>
  where(rows, like).reduce((total, row) => total + Number(row[key]), 0);
export const mean = <Row>(rows: Row[], key: NumberKey<Row>, like: Partial<Row> = {}): number =>
  sum(rows, key, like) / where(rows, like).length;
/** The row with the largest value, or the one at another place in that order; -1 is the smallest. */
export const top = <Row>(rows: Row[], key: NumberKey<Row>, place = 0): Row =>
  rows.toSorted((a, b) => Number(b[key]) - Number(a[key])).at(place) as Row;
export const one = <Row>(rows: Row[], like: Partial<Row>): Row => where(rows, like)[0] as Row;

/** A seeded source of numbers between two bounds, rounded to some decimal places. */
export function seeded(seed: number): (low: number, high: number, places?: number) => number {
  let state = seed * 7919;
  return (low, high, places = 0) => {
    state = (state * 48_271) % 2_147_483_647;
    return Number((low + (state / 2_147_483_647) * (high - low)).toFixed(places));
  };
}

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
export const day = (first: string, index: number): string =>
  new Date(Date.parse(first) + index * 864e5).toISOString().slice(0, 10);
export const month = (index: number): string => `2025-${String(index + 1).padStart(2, '0')}`;
export const csv = (rows: object[]): string =>
  [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map((row) => row.join(',')).join('\n');
