export function percentile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

const short = (value: number): string => String(Number(value.toPrecision(3)));

/** The median, with the lowest and the highest. */
export const spread = (values: number[]): string =>
  `${short(median(values))} (${short(Math.min(...values))}–${short(Math.max(...values))})`;

export const ratio = (ours: number[], theirs: number[]): string =>
  `${(median(ours) / median(theirs)).toFixed(2)}×`;

export function printTable(rows: string[][]): void {
  const [head = [], ...body] = rows;
  console.log(
    [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    '\n',
  );
}
