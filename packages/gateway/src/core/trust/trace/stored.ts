import type { Sheet } from '../results/sheets.ts';
import { lowerBound } from '../results/sorted.ts';
import type { Column } from '../results/tables.ts';
import type { Amount } from '../text/amounts.ts';
import { COMMON, wordsOf } from '../text/words.ts';
import type { Work } from '../work.ts';
import type { Ranking } from './columns.ts';
import { COST, gradeOf } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsBetween, isRatio, readingsOf, unitCost } from './likeness.ts';
import type { Odds } from './odds.ts';
import type { Scope } from './scopes.ts';
import { without } from './subjects.ts';

const ALL_VISITED = 64;
const MOST_NOTES = 8;

/** The places of the sorted values to offer: of a long list, one for each figure close to this one. */
function placesNear(sorted: ArrayLike<number>, factor: number, odds: Odds): number[] {
  if (sorted.length <= ALL_VISITED) return Array.from(sorted, (_, index) => index);
  const places = new Set<number>();
  for (let step = -15; step <= 15; step++) {
    const [low, high] = [odds.low + step * odds.grain, odds.high + step * odds.grain];
    places.add(lowerBound(sorted, low / factor)).add(lowerBound(sorted, -high / factor));
  }
  return [...places].filter((index) => index < sorted.length);
}

const isChange = ({ words }: Column): boolean =>
  words.some((word) => /^(?:change|growth|delta|diff|[myqw]o[myqw])|증감|변화|성장/.test(word));

/** A written sign must agree with a column that has signs. A refund may be written as negative and stored without. */
function signFits({ amount, cues }: Figure, column: Column, value: number): boolean {
  const moves = isChange(column);
  const sign = amount.sign || (moves ? cues.direction : 0);
  return sign * value >= 0 || (sign < 0 && !column.signed && !moves);
}

/** What it costs to take the figure for a column's own value, by its unit and by whether it is worded as a change. */
export function levelCost({ amount, cues }: Figure, column: Column, sheet: Sheet): number {
  const units = readingsOf(column, sheet).slice(0, column.kind === 'rate' ? undefined : 1);
  const moved = cues.change && !cues.level && !isChange(column);
  return Math.min(...units.map(([unit]) => unitCost(amount, unit))) + (moved ? COST.implied : 0);
}

/** Offers the single values of the rows. The more rows the names leave open, the less a match says. */
export function* offerCells(figure: Figure, { subject, cost }: Scope, ranking: Ranking, odds: Odds): Work {
  // Of very many columns, the far ones are looked at only in the rows that are named.
  const { sheet, rows } = subject;
  for (const column of cost > COST.implied ? ranking.closest(sheet) : sheet.columns)
    for (const factor of ranking.fitting(sheet).get(column) ?? []) {
      yield odds.spend(20);
      const sorted = rows.sorted(column);
      const base = cost + ranking.cost(column) + levelCost(figure, column, sheet);
      const offer = (cell = NaN, extra: number): void => {
        if (signFits(figure, column, cell))
          odds.offer(cell * factor, base + extra, { subject, column, field: column.key, cell });
      };
      for (const index of placesNear(sorted, factor, odds)) offer(sorted[index], Math.log2(sorted.length));
      for (const end of [0, -1]) offer(sorted.at(end), gradeOf(figure.cues.extreme));
    }
}

/** Offers the amounts in the rows' text. One that has words in common with the figure's clause is as good as named. */
export function* offerNotes({ amount, words }: Figure, { subject, cost }: Scope, odds: Odds): Work {
  const { values, byValue } = yield* subject.sheet.notes(subject.rows);
  const sharesWords = (text: string, { start, end }: Amount): boolean =>
    wordsOf(text.slice(Math.max(0, start - 60), end + 40)).some(
      (word) => words.has(word) && !COMMON.has(word) && !/^\d/.test(word),
    );
  for (const index of placesNear(values, 1, odds))
    for (const { amount: written, text } of byValue.get(values[index] ?? NaN)?.slice(0, MOST_NOTES) ?? [])
      for (const factor of amount.sign * written.sign >= 0 ? factorsBetween(amount, written) : [])
        odds.offer(
          written.value * factor,
          cost + (sharesWords(text, written) ? 0 : Math.log2(values.length)),
        );
}

/** Notes the values of the rows that are not named. A total less the named row would give one of them too. */
export function offerOtherRows(figure: Figure, ranking: Ranking, odds: Odds): void {
  if (figure.cues.change || isRatio(figure.amount)) return;
  for (const subject of figure.subjects) {
    const { sheet, rows } = without(subject, () => true);
    for (const column of rows === subject.rows ? [] : ranking.closest(sheet))
      for (const factor of ranking.fitting(sheet).get(column) ?? []) {
        const sorted = rows.sorted(column);
        const cell = sorted[lowerBound(sorted, odds.low / factor)] ?? NaN;
        odds.offerMisplaced(cell * factor, Math.log2(sorted.length));
      }
  }
}
