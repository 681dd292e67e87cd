import type { Group } from '../results/groups.ts';
import type { Note, Sheet } from '../results/sheets.ts';
import { lowerBound } from '../results/sorted.ts';
import type { Column } from '../results/tables.ts';
import type { Amount } from '../text/amounts.ts';
import { COMMON, wordsOf } from '../text/words.ts';
import type { Figure } from './figure.ts';
import { factorsBetween, factorsFor, isPrecise, isRatio } from './likeness.ts';
import { moved, openDimensions, pairsOf, partsOf, type Subject, wholesOf, without } from './subjects.ts';

/** A set of rows this small is as good as a named row. */
const FEW_ROWS = 3;
const MOST_SUBTOTALS = 60;

const isCalled = (called: string[], { words }: Column): boolean =>
  called.length > 0 && words.length === called.length && called.every((word) => words.includes(word));

/** Whether the figure is given as a field of the results, as in "Salary: $60,600", and so should be read there. */
export function isQuoted(figure: Figure): boolean {
  const { cues, called, subjects } = figure;
  if (called.length === 0 || cues.change || cues.other) return false;
  return subjects.some(({ sheet }) => columnsFor(figure, sheet).some(([column]) => isCalled(called, column)));
}

/** The columns that could hold the figure, with their factors. If it is called exactly what one is, only that one. */
export function columnsFor({ amount, called }: Figure, sheet: Sheet): [Column, number][] {
  const alike = sheet.columns.flatMap((column) =>
    factorsFor(amount, column, sheet).map((factor): [Column, number] => [column, factor]),
  );
  return alike.some(([column]) => isCalled(called, column))
    ? alike.filter(([{ words }]) => called.every((word) => words.includes(word)))
    : alike;
}

/** A written sign must agree with a column that has signs. A refund may be written as negative and stored without. */
function signFits({ amount, cues }: Figure, column: Column, value: number): boolean {
  const moves = column.words.some((word) =>
    /^(?:change|growth|delta|[myqw]o[myqw])|증감|변화|성장/.test(word),
  );
  const sign = amount.sign || (moves ? cues.direction : 0);
  return sign * value >= 0 || (sign < 0 && !column.signed && !moves);
}

function offerCells(figure: Figure, sheet: Sheet, rows: Group): void {
  for (const [column, factor] of columnsFor(figure, sheet)) {
    const sorted = rows.sorted(column);
    const offer = (index: number): void => {
      const cell = sorted[index] ?? NaN;
      if (signFits(figure, column, cell)) figure.search.offer(cell * factor, { sheet, column, rows, cell });
    };
    if (sorted.length <= FEW_ROWS) sorted.forEach((_, index) => offer(index));
    else
      for (const signed of column.signed ? [factor, -factor] : [factor])
        figure.search.near(sorted, signed, offer);
  }
}

function offerTotals(figure: Figure, { sheet, rows, wider }: Subject): void {
  const { amount, cues, search } = figure;
  if (rows.rows.length < 2) return;
  if (amount.kind === 'count' || (amount.kind === 'plain' && amount.step >= 1))
    search.offer(rows.rows.length);
  for (const [column, factor] of columnsFor(figure, sheet)) {
    const { count, sum, mean } = rows.summary(column);
    if (count < 2) continue;
    const origin = { sheet, column, rows };
    if (!isRatio(amount) || cues.total) search.offer(sum * factor, origin);
    if (
      cues.average ||
      isPrecise(amount) ||
      (amount.step < 1 && column.whole) ||
      (count > FEW_ROWS && (isRatio(amount) || amount.measure))
    )
      search.offer(mean * factor, origin);
    if (!cues.average && !cues.extreme && !cues.top && !cues.level) continue;
    const sorted = rows.sorted(column);
    const at = (index: number): number => (sorted.at(index) ?? NaN) * factor;
    if (figure.words.has('median') || figure.words.has('중앙값'))
      search.offer((at((count - 1) >> 1) + at(count >> 1)) / 2, origin);
    if (cues.top) search.offer(sumOfTop(sorted, cues.top) * factor, origin);
    if ((cues.extreme || (cues.level && !cues.change)) && !wider)
      for (const end of [0, -1]) search.offer(at(end), { ...origin, cell: sorted.at(end) ?? NaN });
  }
}

export const sumOfTop = (sorted: Float64Array, count: number): number =>
  sorted.subarray(-count).reduce((sum, value) => sum + value, 0);

export function offerWritten({ amount, search }: Figure, written: Amount, value = written.value): void {
  if (amount.sign * written.sign >= 0)
    for (const factor of factorsBetween(amount, written)) search.offer(value * factor);
}

function offerNotes(figure: Figure, { sheet, rows }: Subject, accept: (note: Note) => boolean): void {
  const { values, notes } = sheet.notes(rows);
  const offer = (index: number): void => {
    const note = notes[index];
    if (note && accept(note)) offerWritten(figure, note.amount);
  };
  if (notes.length <= 32) notes.forEach((_, index) => offer(index));
  else figure.search.near(values, 1, offer, 8);
}

function offerOwn(figure: Figure, subject: Subject): void {
  if (subject.rows.rows.length <= FEW_ROWS && !subject.wider) offerCells(figure, subject.sheet, subject.rows);
  offerTotals(figure, subject);
}

/** Whether a subject differs from another in a period that the text only loosely gives. */
const isEarlier = (earlier: Subject, { picks }: Subject): boolean =>
  picks.some(
    ({ dimension, keys, hold }) =>
      dimension.grain &&
      hold === 'loose' &&
      earlier.picks.some((pick) => pick.dimension === dimension && pick.keys[0] !== keys[0]),
  );

/** Whether the figure is the value of another row than the one named. A total less the named row would give it too. */
function isMisplaced(figure: Figure): boolean {
  const { amount, search, subjects } = figure;
  if (amount.value < amount.step * 100 || isRatio(amount)) return false;
  return subjects.some((subject) => {
    const { sheet, rows } = without(subject, () => true);
    return (
      rows !== subject.rows &&
      columnsFor(figure, sheet).some(([column, factor]) => {
        const sorted = rows.sorted(column);
        return (
          (sorted.length <= MOST_SUBTOTALS || isPrecise(amount)) &&
          (sorted[lowerBound(sorted, search.low / factor)] ?? Infinity) * factor <= search.high
        );
      })
    );
  });
}

/** Whether a plain mistake explains the figure better than far-fetched arithmetic would. */
export function looksMistaken(figure: Figure): boolean {
  const { amount, cues, search } = figure;
  // A difference is often one digit away from what it was taken from.
  const difference = !isRatio(amount) && (cues.change || cues.result);
  return (search.nearlyMatched && !difference) || isQuoted(figure) || (!cues.change && isMisplaced(figure));
}

/** The rows that are named: their values, their totals, and the totals of what they belong to. */
export function offerNamed(figure: Figure): void {
  for (const subject of figure.subjects) {
    for (const part of partsOf(subject)) offerOwn(figure, part);
    if (figure.cues.baseline)
      for (const [earlier] of pairsOf(subject)) if (isEarlier(earlier, subject)) offerOwn(figure, earlier);
    // "Audio made $500, led by Earbuds" names a row that the figure is not about.
    const general = figure.cues.total || figure.cues.average;
    const mayDrop = ({ hold, at }: Subject['picks'][number]): boolean =>
      hold !== 'own' || (!figure.passage.cell && (general || at > figure.amount.end + 8));
    for (const whole of wholesOf(subject, mayDrop))
      for (const part of partsOf(whole)) offerTotals(figure, part);
  }
}

/** Amounts in a result's text that have words in common with the figure's clause. */
export function offerQuoted(figure: Figure): void {
  const sharesWords = ({ amount, text }: Note): boolean =>
    wordsOf(text.slice(Math.max(0, amount.start - 60), amount.end + 40)).some(
      (word) => figure.words.has(word) && !COMMON.has(word) && !/^\d/.test(word),
    );
  for (const subject of figure.subjects) offerNotes(figure, subject, sharesWords);
}

/** "Last month" and "the month before" name no period, so the latest two are tried. */
export function latestOf(subject: Subject): Subject[] {
  return openDimensions(subject).flatMap((dimension) => {
    if (!dimension.grain && subject.rows.distinct(dimension) > 2) return [];
    return subject.rows
      .keys(dimension)
      .slice(-2)
      .map((key) => moved(subject, dimension, [key]));
  });
}

/** Any value of the rows that the answer's names leave open. */
export function offerUnnamed(figure: Figure): void {
  for (const subject of figure.subjects) {
    offerCells(figure, subject.sheet, subject.rows);
    offerNotes(figure, subject, () => true);
    for (const latest of latestOf(subject)) offerTotals(figure, latest);
  }
}

/** The subject cut up along each open dimension, for a group that the answer names in words of its own. */
export function subgroupsOf(subject: Subject, most = MOST_SUBTOTALS): Subject[] {
  return openDimensions(subject)
    .filter((dimension) => subject.rows.distinct(dimension) <= most)
    .flatMap((dimension) => subject.rows.keys(dimension).map((key) => moved(subject, dimension, [key])));
}

export function offerSubtotals(figure: Figure): void {
  const { amount, search } = figure;
  for (const subject of figure.subjects.flatMap(partsOf)) {
    if (amount.kind === 'count' || amount.kind === 'plain')
      for (const dimension of openDimensions(subject)) search.offer(subject.rows.distinct(dimension));
    for (const group of subgroupsOf(subject)) offerTotals(figure, { ...group, wider: true });
  }
}
