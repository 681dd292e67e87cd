import { lowerBound } from '../results/sorted.ts';
import type { Amount } from '../text/amounts.ts';
import type { Figure } from './figure.ts';
import { factorsFor } from './likeness.ts';

/** "23 orders were over $500": how many rows lie on either side of a bound, and their share of all. */
export function offerCounts({ amount, cues, search, subjects }: Figure, bounds: Amount[]): void {
  const share = amount.kind === 'percent' && cues.share;
  const count = (amount.kind === 'count' || amount.kind === 'plain') && amount.step === 1;
  if (!share && !count) return;
  for (const { sheet, rows } of subjects.filter((subject) => subject.rows.rows.length > 12))
    for (const column of sheet.columns)
      for (const bound of bounds)
        for (const factor of factorsFor(bound, column, sheet)) {
          const sorted = rows.sorted(column);
          for (const edge of [1 - 1e-9, 1 + 1e-9]) {
            const below = lowerBound(sorted, (bound.value / factor) * edge);
            if (below === 0 || below === sorted.length) continue;
            for (const side of [below, sorted.length - below])
              search.offer(share ? (side / sorted.length) * 100 : side);
          }
        }
}
