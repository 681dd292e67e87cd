import type { Budget } from '../results/groups.ts';
import type { Column } from '../results/tables.ts';
import type { Amount } from '../text/amounts.ts';
import { COMMON } from '../text/words.ts';
import { offerCounts } from './counts.ts';
import { offerDerived } from './derived.ts';
import type { Figure } from './figure.ts';
import {
  isQuoted,
  latestOf,
  looksMistaken,
  offerNamed,
  offerQuoted,
  offerSubtotals,
  offerUnnamed,
  offerWritten,
  subgroupsOf,
} from './found.ts';
import { Layout } from './layout.ts';
import { isPrecise } from './likeness.ts';
import {
  offerBeside,
  offerHalfShown,
  offerNamesakes,
  offerNearby,
  offerRepeated,
  offerShareOfColumn,
} from './neighbours.ts';
import { searchWidely } from './widely.ts';
import { CROWD } from './search.ts';
import { moved, openDimensions, type Subject, wholesOf } from './subjects.ts';

type Offer = (figure: Figure, layout: Layout) => void;

const columnsOf = (others: Figure[]): Column[] =>
  others.slice(0, 2).flatMap(({ search }) => search.trace?.origin?.column ?? []);

/** The columns that the clause names, and those that the figures beside it came from. */
function likelyColumns(figure: Figure, layout: Layout): Set<Column> {
  const columns = new Set(figure.subjects.flatMap(({ sheet }) => sheet.columns));
  const named = [...columns].filter(({ words }) =>
    words.some((word) => figure.words.has(word) && !COMMON.has(word)),
  );
  return new Set([...named, ...columnsOf(layout.beside(figure))]);
}

/** A row that the answer names in words of its own, such as a translation, is known by a figure beside this one. */
function anchored(figure: Figure, layout: Layout): Subject[] {
  const origins = layout
    .beside(figure)
    .slice(0, 3)
    .flatMap(({ search }) => search.trace?.origin ?? []);
  return figure.subjects.flatMap((subject) =>
    origins.flatMap(({ sheet, column, rows, cell }) => {
      if (sheet !== subject.sheet) return [];
      const holders = cell === undefined ? rows : rows.holding(column, cell);
      const row = holders.rows[0] ?? 0;
      const shared = openDimensions(subject).filter((dimension) => holders.distinct(dimension) === 1);
      const pin = (dimensions: typeof shared): Subject =>
        dimensions.reduce(
          (narrowed, dimension) => moved(narrowed, dimension, [dimension.keyOf[row] ?? '']),
          subject,
        );
      const things = shared.filter(({ grain }) => !grain);
      return [shared, things.length < shared.length ? things : []]
        .filter(({ length }) => length > 0)
        .map(pin)
        .filter((pinned) => pinned.rows.rows.length > 0);
    }),
  );
}

const offerAnchored: Offer = (figure, layout) =>
  offerNamed({ ...figure, subjects: anchored(figure, layout) });

const offerLikely =
  (only?: 'wholes' | 'rows'): Offer =>
  (figure, layout) => {
    if (isQuoted(figure)) return;
    const likely = likelyColumns(figure, layout);
    const wholes = figure.cues.total
      ? figure.subjects.flatMap((subject) => wholesOf(subject, ({ hold }) => hold !== 'own'))
      : [];
    offerShareOfColumn(figure, layout);
    offerDerived(
      figure,
      [...figure.subjects, ...wholes, ...anchored(figure, layout)],
      (column) => likely.size === 0 || likely.has(column),
      only,
    );
  };

/** A sentence that names no column may go on about the one before. */
const offerOnTopic: Offer = (figure, layout) => {
  const topic = columnsOf(layout.nearby(figure));
  if (likelyColumns(figure, layout).size === 0)
    offerDerived(figure, figure.subjects, (column) => topic.includes(column));
};

const offerPossible: Offer = (figure, layout) => {
  offerDerived(
    figure,
    [...figure.subjects, ...figure.subjects.flatMap(latestOf), ...anchored(figure, layout)],
    () => true,
  );
};

/** A Korean answer may be about a group whose English label it has translated. */
const offerAnyGroup: Offer = (figure) => {
  const named = [...figure.picks.values()].some(
    ({ dimension, hold }) => hold !== 'loose' && !dimension.grain,
  );
  if (named || !/[가-힣]/.test(figure.passage.text)) return;
  offerDerived(
    figure,
    figure.subjects.flatMap((subject) => subgroupsOf(subject, 12)),
    () => true,
  );
};

/** Far-fetched arithmetic is tried only where the text suggests that the figure was worked out. */
function ifWorkedOut(offer: Offer): Offer {
  return (figure, layout) => {
    const { amount, cues } = figure;
    const cued =
      cues.change || cues.share || cues.total || cues.average || cues.other || cues.result || !!cues.hedge;
    const suggests = cued || amount.sign !== 0 || amount.kind === 'points' || amount.kind === 'multiple';
    if (
      (suggests || isPrecise(amount) || (amount.step < 1 && amount.value >= amount.step * 100)) &&
      !looksMistaken(figure)
    )
      offer(figure, layout);
  };
}

/** Looks for every figure, from the surest kind of evidence to the weakest. Only traced figures support others. */
export function traceAll(figures: Figure[], userAmounts: Amount[], budget: Budget): void {
  const userValues = userAmounts.map(({ value }) => value);
  const offerUsers: Offer = (figure) => {
    const offer = (index: number): void =>
      userAmounts.slice(index, index + 1).forEach((amount) => offerWritten(figure, amount));
    if (userAmounts.length <= 32) userAmounts.forEach((_, index) => offer(index));
    else figure.search.near(userValues, 1, offer, 8);
  };
  const beside: [Offer, number] = [offerBeside, CROWD.named];
  const rounds: [Offer, number][] = [
    [offerNamed, CROWD.named],
    [offerUsers, Infinity],
    [offerQuoted, CROWD.named],
    beside,
    [offerUnnamed, CROWD.likely],
    [offerAnchored, CROWD.named],
    beside,
    [ifWorkedOut(offerNamesakes), CROWD.likely],
    [offerLikely(), CROWD.likely],
    // Where all of that was too much at once, the plainest parts get a turn of their own.
    [offerLikely('wholes'), CROWD.likely],
    [offerLikely('rows'), CROWD.likely],
    [ifWorkedOut(offerOnTopic), CROWD.likely],
    [offerSubtotals, CROWD.likely],
    [
      (figure, layout) =>
        offerCounts(figure, [
          ...userAmounts.slice(-4),
          ...layout
            .beside(figure)
            .filter(({ cues }) => cues.hedge)
            .map(({ amount }) => amount),
        ]),
      CROWD.likely,
    ],
    [offerAnchored, CROWD.named],
    beside,
    [offerRepeated, CROWD.likely],
    [ifWorkedOut((figure, layout) => offerNearby(figure, layout, 2)), CROWD.likely],
    [ifWorkedOut((figure, layout) => offerNearby(figure, layout, 4)), CROWD.possible],
    [ifWorkedOut((figure, layout) => offerHalfShown(figure, layout, userAmounts)), CROWD.possible],
    [ifWorkedOut(offerPossible), CROWD.possible],

    [ifWorkedOut(offerAnyGroup), CROWD.possible],
    [(figure, layout) => searchWidely(figure, layout, userAmounts, budget), Infinity],
    beside,
    [offerRepeated, CROWD.likely],
  ];

  let open = figures;
  let layout = new Layout(figures, budget);
  for (const [offer, crowd] of rounds) {
    const before = open.length;
    open = open.filter((figure) => {
      offer(figure, layout);
      return !figure.search.settle(crowd);
    });
    if (open.length === 0) return;
    if (open.length < before) layout = new Layout(figures, budget);
  }
}
