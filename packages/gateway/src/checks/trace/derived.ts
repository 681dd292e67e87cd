import type { Group } from '../results/groups.ts';
import type { Sheet } from '../results/sheets.ts';
import type { Column } from '../results/tables.ts';
import { mayBeChange, mayBeDifference, mayBeShare, offerChange, offerComparison } from './arithmetic.ts';
import type { Figure } from './figure.ts';
import { sumOfTop } from './found.ts';
import { factorsFor, isPrecise, isRate, isRatio } from './likeness.ts';
import { pairsOf, partsOf, type Subject, wholesOf, without } from './subjects.ts';

const MOST_COLUMNS = 10;

const alike = (a: Column, b: Column): boolean =>
  a.kind === b.kind || (!isRate(a) && !isRate(b) && (a.kind === 'unknown' || b.kind === 'unknown'));

/** Rates and measurements are averaged over rows. Everything else adds up, unless the text speaks of an average. */
function valueOf({ cues }: Figure, rows: Group, column: Column): number {
  const { sum, mean } = rows.summary(column);
  return isRate(column) || cues.average ? mean : sum;
}

function offerDifference(figure: Figure, sheet: Sheet, column: Column, a: number, b: number): void {
  if (!isRatio(figure.amount) || isRate(column))
    for (const factor of factorsFor(figure.amount, column, sheet)) figure.search.offer((a - b) * factor);
}

const everything = (subject: Subject, keep: Subject): Subject =>
  without(
    subject,
    (pick) =>
      !pick.dimension.grain &&
      keep.picks.some(
        (other) => other.dimension === pick.dimension && other.keys.join() === pick.keys.join(),
      ),
  );

/** One column between two sets of rows: December against November, North against South. */
function offerBetweenRows(figure: Figure, subject: Subject, columns: Column[]): void {
  const { amount, cues, search } = figure;
  for (const [a, b] of pairsOf(subject)) {
    if (a.rows.rows.length + b.rows.rows.length > 4 && columns.length === 0)
      offerComparison(figure, a.rows.rows.length, b.rows.rows.length);
    for (const column of columns) {
      const [from, to] = [valueOf(figure, a.rows, column), valueOf(figure, b.rows, column)];
      if (mayBeDifference(figure)) offerDifference(figure, subject.sheet, column, from, to);
      if (amount.kind !== 'percent') offerComparison(figure, from, to);
      else if (mayBeChange(figure)) offerChange(figure, from, to);
      // "Earbuds account for 62% of the drop."
      if (amount.kind === 'percent' && cues.share && !isRate(column)) {
        const overall = everything(b, a).rows.summary(column).sum - everything(a, b).rows.summary(column).sum;
        if (overall !== to - from) search.offer(((to - from) / overall) * 100);
      }
    }
  }
}

/** A subject against what it is part of: its share, or its distance from the average. */
function offerAgainstWhole(figure: Figure, subject: Subject, columns: Column[]): void {
  const { amount, cues, search } = figure;
  const sharing = amount.kind === 'percent' && mayBeShare(figure);
  if (sharing && cues.top)
    for (const column of columns)
      search.offer(
        (sumOfTop(subject.rows.sorted(column), cues.top) / subject.rows.summary(column).sum) * 100,
      );
  for (const whole of wholesOf(subject, () => true)) {
    if (sharing && subject.rows.rows.length > 1)
      search.offer((subject.rows.rows.length / whole.rows.rows.length) * 100);
    for (const column of columns) {
      const [part, all] = [subject.rows.summary(column), whole.rows.summary(column)];
      if (sharing && !isRate(column)) search.offer((part.sum / all.sum) * 100);
      if (cues.other) offerDifference(figure, subject.sheet, column, all.sum, part.sum);
      if (!cues.average) continue;
      offerDifference(figure, subject.sheet, column, part.mean, all.mean);
      offerComparison(figure, part.mean, all.mean);
    }
  }
}

/** Two columns of the same rows: revenue less cost, clicks per impression, price times quantity. */
function offerBetweenColumns(figure: Figure, subject: Subject, a: Column, b: Column): void {
  const { amount, cues, search } = figure;
  const { sheet, rows } = subject;
  const [x, y] = [valueOf(figure, rows, a), valueOf(figure, rows, b)];
  if (alike(a, b)) {
    if (mayBeDifference(figure)) offerDifference(figure, sheet, a, x, y);
    offerComparison(figure, x * a.scale, y * b.scale);
    if (!isRatio(amount) && (cues.total || cues.result)) offerDifference(figure, sheet, a, x, -y);
    if (amount.kind === 'percent' && cues.share) {
      if (figure.words.has('margin') || figure.words.has('이익률') || figure.words.has('마진'))
        offerChange(figure, x, y);
      for (const whole of cues.change ? wholesOf(subject, () => true) : [])
        search.offer(((x - y) / (whole.rows.summary(a).sum - whole.rows.summary(b).sum)) * 100);
    }
  }
  if (isRatio(amount) || (a.kind === b.kind && a.kind !== 'unknown')) return;
  for (const [column, value, by, other] of [
    [a, x, y, b],
    [b, y, x, a],
  ] as const) {
    if (other.kind === 'money' || other.kind === 'percent') continue;
    for (const factor of factorsFor(amount, column, sheet)) {
      if (amount.kind === 'money' || amount.step < 1 || cues.average) search.offer((value / by) * factor);
      if (amount.kind === 'money') search.offer(rows.sumOfProducts(column, other) * factor);
    }
  }
}

/** The fields of one record may be the parts of a whole, and so may a run of them, such as a payslip's deductions. */
function offerFieldSums(figure: Figure, { sheet, rows }: Subject, chosen: Column[]): void {
  const { amount, cues, search } = figure;
  const fields = sheet.columns.slice(0, MOST_COLUMNS * 2).filter((column) => !isRate(column));
  const valueIn = (column: Column): number => rows.summary(column).sum || 0;
  if (isPrecise(amount) && !isRatio(amount)) {
    const like = fields.filter((column) => factorsFor(amount, column, sheet).length > 0);
    for (const [from, first] of like.entries())
      like.slice(from + 1).reduce((sum, column) => {
        offerDifference(figure, sheet, first, sum, -valueIn(column));
        return sum + valueIn(column);
      }, valueIn(first));
  }
  if (rows.rows.length > 1 || !(amount.kind === 'percent' ? cues.share : cues.total)) return;
  for (const column of chosen) {
    const whole = fields.filter((other) => alike(column, other));
    const sum = whole.reduce((total, other) => total + valueIn(other), 0);
    if (whole.length < 2) continue;
    if (amount.kind === 'percent') search.offer((valueIn(column) / sum) * 100);
    else offerDifference(figure, sheet, column, sum, 0);
  }
}

/** Offers what follows from the subjects' columns. `wanted` says which columns the text is likely about. */
export function offerDerived(
  figure: Figure,
  subjects: Subject[],
  wanted: (column: Column) => boolean,
  only?: 'wholes' | 'rows',
): void {
  for (const subject of subjects) {
    const { sheet } = subject;
    const chosen = sheet.columns.filter(wanted).slice(0, MOST_COLUMNS);
    const others = sheet.columns.filter((column) => !wanted(column)).slice(0, MOST_COLUMNS);
    for (const part of partsOf(subject)) {
      if (only !== 'wholes') offerBetweenRows(figure, part, chosen);
      if (only !== 'rows') offerAgainstWhole(figure, part, chosen);
      if (only) continue;
      for (const [index, column] of chosen.entries())
        for (const other of [...chosen.slice(index + 1), ...(chosen.length === 1 ? others : [])])
          offerBetweenColumns(figure, part, column, other);
      offerFieldSums(figure, part, chosen);
    }
  }
}
