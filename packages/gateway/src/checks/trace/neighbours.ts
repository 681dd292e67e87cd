import type { Amount } from '../text/amounts.ts';
import {
  offerPairs,
  offerRestated,
  offerSeries,
  offerShare,
  type Operand,
  operandOf,
  sumOf,
} from './beside.ts';
import type { Figure } from './figure.ts';
import { offerWritten } from './found.ts';
import type { Layout } from './layout.ts';
import { isRatio } from './likeness.ts';
import { partsOf } from './subjects.ts';

export function countsOf({ counts, amount }: Figure): Operand[] {
  const like = { ...amount, kind: 'count', sign: 0, currency: undefined, measure: undefined } as const;
  return counts.map((value) => ({ amount: like, exact: value, shown: value }));
}

const sumsByKind = (operands: Operand[]): [Operand, Operand[]][] =>
  [...Map.groupBy(operands, ({ amount }) => amount.kind).values()].flatMap((like): [Operand, Operand[]][] => {
    const sum = sumOf(like);
    return sum ? [[sum, like]] : [];
  });

/** What follows from the figures of the same sentence or row, and from the column or list that they are in. */
export function offerBeside(figure: Figure, layout: Layout): void {
  const { amount, cues, passage, search } = figure;
  const beside = layout.beside(figure);
  const operands = beside.map(operandOf);
  const counts = countsOf(figure);
  offerPairs(figure, operands);
  offerRestated(figure, operands);
  if (amount.kind === 'percent')
    offerPairs(
      figure,
      counts,
      [...operands, ...counts].filter((each) => each.amount.kind !== 'money'),
    );
  else if (amount.kind === 'money' || cues.average || cues.total) offerPairs(figure, operands, counts);
  if (amount.kind === 'percent' && cues.total && passage.cell) search.offer(100);

  for (const [sum, like] of sumsByKind(operands)) {
    if (like.length > 2 || cues.average) offerSeries(figure, sum, like.length);
    if (like[0] && cues.share) offerShare(figure, like[0], sum.exact);
  }
  for (const { sum, members, places } of layout.series(figure)) {
    const above = members[0]?.passage.cell?.column === passage.cell?.column;
    if (passage.cell ? above && (cues.total || cues.average) : true) offerSeries(figure, sum, members.length);
    const top = cues.top ? sumOf(members.slice(0, cues.top).map(operandOf)) : undefined;
    if (top) offerSeries(figure, top, cues.top ?? 1);
    if (top) offerShare(figure, top, sum.exact);
    for (const other of beside) {
      const place = places.get(other);
      if (place === undefined) continue;
      offerShare(figure, operandOf(other), sum.exact);
      const previous = members[place - 1];
      if (previous && beside.length < 3 && (cues.change || amount.sign))
        offerPairs(figure, [operandOf(other)], [operandOf(previous)]);
    }
  }
}

/** The share that the figures shown have of the column that they came from. */
export function offerShareOfColumn(figure: Figure, layout: Layout): void {
  const beside = layout.beside(figure);
  const runs = [
    ...beside.slice(0, 2).map((other) => [other]),
    beside,
    ...(figure.passage.cell ? [] : layout.series(figure).map(({ members }) => members.slice(0, 50))),
  ];
  for (const run of runs) {
    // A figure that was worked out has no column of its own, so it goes by the closest like figure that has.
    const first = run[0];
    const own = first?.search.trace?.origin;
    const origin =
      own ??
      layout
        .nearby(figure)
        .find(({ amount, search }) => amount.kind === first?.amount.kind && search.trace?.origin)?.search
        .trace?.origin;
    const like = run.filter((other) => other.search.trace?.origin?.column === own?.column).map(operandOf);
    const part = sumOf(like) ?? like[0];
    if (!origin || !part) continue;
    const { sheet, column, rows } = origin;
    const call = sheet.all.where(sheet.calls, [sheet.calls.keyOf[rows.rows[0] ?? 0] ?? '']);
    offerShare(figure, part, call.summary(column).sum * column.scale);
  }
}

/** "North is twice South": what follows from the figures that were given for the two elsewhere. */
export function offerNamesakes(figure: Figure, layout: Layout): void {
  for (const { dimension, around, hold } of figure.picks.values()) {
    if (around.length !== 2 || hold === 'loose') continue;
    const [these = [], those = []] = around.map((key) =>
      layout
        .around(figure)
        .filter(
          ({ picks }) => picks.get(dimension)?.hold !== 'loose' && picks.get(dimension)?.keys.join() === key,
        )
        .slice(0, 4),
    );
    for (const one of these)
      offerPairs(
        figure,
        [operandOf(one)],
        those
          .filter(
            (other) =>
              other.amount.kind === one.amount.kind &&
              other.search.trace?.origin?.column === one.search.trace?.origin?.column,
          )
          .map(operandOf),
      );
  }
}

/** The named rows' values, which the answer need not show. With `anyRows`, the totals of rows that it does not name too. */
export function unshown({ amount, subjects }: Figure, anyRows = false): Operand[] {
  return subjects
    .flatMap(partsOf)
    .filter(({ rows, picks }) => anyRows || rows.rows.length === 1 || picks.length > 1)
    .slice(0, 4)
    .flatMap(({ sheet, rows }) =>
      sheet.columns.slice(0, 12).flatMap((column): Operand[] => {
        const { kind, currency, measure, scale } = column;
        if (kind === 'percent' || kind === 'rate') return [];
        const value = rows.summary(column).sum * scale;
        return [
          {
            amount: {
              ...amount,
              kind: kind === 'money' || kind === 'count' ? kind : 'plain',
              currency,
              measure,
            },
            exact: value,
            shown: value,
          },
        ];
      }),
    );
}

export const userOperands = (amounts: Amount[]): Operand[] =>
  amounts.slice(-6).map((amount) => ({ amount, exact: amount.value, shown: amount.value }));

/** What follows from a figure that is shown and one that is not: the named row's, or the user's. */
export function offerHalfShown(figure: Figure, layout: Layout, userAmounts: Amount[]): void {
  const beside = layout.beside(figure).slice(0, 2);
  const like = (other: Figure): boolean =>
    isRatio(figure.amount) ? !isRatio(other.amount) : other.amount.kind === figure.amount.kind;
  const shown = (beside.length > 0 ? beside : layout.nearby(figure).filter(like).slice(0, 1)).map(operandOf);
  const users = userOperands(userAmounts);
  offerPairs(figure, [...shown, ...users], unshown(figure));
  offerPairs(figure, shown, users);
  offerPairs(figure, users);
}

/** A figure that is said again. It must not have moved to another row or another step. */
export function offerRepeated(figure: Figure, layout: Layout): void {
  const { passage, picks, cites } = figure;
  for (const other of layout.alike(figure)) {
    if (
      other.passage.block === passage.block &&
      (passage.cell || other.passage.line !== passage.line || other.passage === passage)
    )
      continue;
    const shared = [...picks.values()].flatMap(({ dimension, keys, hold }) => {
      const theirs = other.picks.get(dimension);
      return theirs && hold !== 'loose' && theirs.hold !== 'loose'
        ? [keys.some((key) => theirs.keys.includes(key))]
        : [];
    });
    const sameStep =
      cites.length === 0 || other.cites.length === 0 || cites.some((cite) => other.cites.includes(cite));
    if (shared.every(Boolean) && (sameStep || shared.length > 0))
      offerWritten(figure, other.amount, other.search.trace?.value);
  }
}

/** What follows from a figure of the sentence and one close by, or from two close by. */
export function offerNearby(figure: Figure, layout: Layout, count: number): void {
  const beside = layout.beside(figure).slice(0, 3).map(operandOf);
  const nearby = layout.nearby(figure).slice(0, count).map(operandOf);
  const sums = [
    ...sumsByKind(beside).map(([sum]) => sum),
    ...(figure.passage.cell ? [] : layout.series(figure).map(({ sum }) => sum)),
  ];
  offerPairs(figure, beside, nearby);
  offerPairs(figure, nearby);
  offerRestated(figure, nearby);
  offerPairs(figure, sums, [...beside, ...nearby.slice(0, 4)]);
  if (figure.amount.kind === 'money') offerPairs(figure, nearby, countsOf(figure));
}
