import type { Group } from '../results/groups.ts';
import type { Column } from '../results/tables.ts';
import type { ColumnCost } from './columns.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsFor } from './likeness.ts';
import type { Pick } from './picks.ts';
import type { Setting } from './setting.ts';
import { moved, openDimensions, pairsOf, partsOf, type Subject, wholesOf } from './subjects.ts';

/** Some rows that a figure may rest on. */
export interface Scope {
  subject: Subject;
  cost: number;
  /** Whether the figure may be a value of these rows. Otherwise it can only be worked out with their help. */
  own: boolean;
  /** The rows are chosen by a bound, so the text is likely to say how many they are. */
  bounded: boolean;
}

const MOST_SUBTOTALS = 60;

/** A row that the answer names in words of its own, such as a translation, is known by a figure beside this one. */
function anchored(subject: Subject, beside: Figure[]): Subject[] {
  return beside.slice(0, 3).flatMap(({ trace, cues }) => {
    const { subject: theirs, columns: [column] = [], cell } = trace?.origin ?? {};
    if (!column || theirs?.sheet !== subject.sheet) return [];
    const holders = cell === undefined ? theirs.rows : theirs.rows.holding(column, cell);
    const row = holders.rows[0] ?? 0;
    const shared = openDimensions(subject).filter((dimension) => holders.distinct(dimension) === 1);
    const pinned = [shared, shared.filter(({ grain }) => !grain)]
      .filter(({ length }) => length > 0)
      .map((dimensions) =>
        dimensions.reduce((narrowed, each) => moved(narrowed, each, [each.keyOf[row] ?? '']), subject),
      );
    // "Excluding North we made $500, down 7%" goes on about the same rows.
    return cues.other && cell === undefined ? [...pinned, theirs] : pinned;
  });
}

/** Whether the figure may be the other end of a comparison, which goes unnamed: "December fell from $120". */
function mayBePeer({ cues }: Figure, { picks }: Subject, peer: Subject): boolean {
  const left = picks.filter(
    (pick) =>
      !peer.picks.some(
        ({ dimension, keys }) => dimension === pick.dimension && pick.keys.includes(keys[0] ?? ''),
      ),
  );
  return left.length === 0 || ((cues.baseline || cues.level) && left.every(({ hold }) => hold !== 'own'));
}

const isSeveral = ({ picks }: Subject): boolean => picks.slice(1).some(({ keys }) => keys.length > 1);

const namesUsed = ({ picks }: Subject): number =>
  [...Map.groupBy(picks.slice(1), ({ at }) => at).values()].reduce(
    (sum, [pick]) => sum + (pick?.hold === 'loose' ? COST.looseNameIgnored : COST.nameIgnored),
    0,
  );

/** "Excluding North": all rows but the named ones. */
const restOf = (subject: Subject): Subject[] =>
  subject.picks
    .slice(1)
    .filter(({ dimension }) => !dimension.grain && dimension.keys.length <= MOST_SUBTOTALS)
    .map(({ dimension, keys }) => ({
      ...moved(
        subject,
        dimension,
        dimension.keys.filter((key) => !keys.includes(key)),
      ),
      wider: true,
    }));

/** "Orders over $500": the rows past a bound that the text or the question gives, with and without those on it. */
function boundedOf(figure: Figure, { around, asked }: Setting, subject: Subject): [Subject, Column][] {
  const earlier = around.filter(({ passage }) => passage.line === figure.passage.line);
  const bounds = [...figure.others, ...earlier, ...asked.claims].filter(({ cues }) => cues.bound).slice(0, 3);
  return bounds.flatMap(({ amount, cues }) =>
    subject.sheet.columns.slice(0, MOST_SUBTOTALS).flatMap((column) =>
      factorsFor(amount, column, subject.sheet).flatMap((factor) =>
        [1 - 1e-9, 1 + 1e-9].flatMap((edge): [Subject, Column][] => {
          const at = (amount.value / factor) * edge;
          const [low, high] = cues.hedge === 'over' ? [at, Infinity] : [-Infinity, at];
          const rows = subject.rows.between(column, low, high);
          return rows.rows.length < subject.rows.rows.length ? [[{ ...subject, rows }, column]] : [];
        }),
      ),
    ),
  );
}

/** A share is mostly of all things in the same period, and a total of the same things over all periods. */
function wholeCost(part: Subject, whole: Subject): number {
  const dropped = part.picks.filter((pick) => !whole.picks.includes(pick));
  const things = part.picks.slice(1).some(({ dimension }) => !dimension.grain);
  const period = things && dropped.some(({ dimension }) => dimension.grain);
  return COST.wholeRows + (period ? COST.otherPeriods : 0) + (dropped.length > 1 ? COST.widerStill : 0);
}

/** The rows that the answer names and, with `widely`, those that they are compared with, belong to or consist of. */
export function scopesOf(figure: Figure, setting: Setting, columnCost: ColumnCost, widely: boolean): Scope[] {
  const { amount, cues, passage, subjects } = figure;
  const scopes = new Map<Group, Scope[]>();
  const add = (subject: Subject, cost: number, own: boolean, bounded = false): void => {
    const same = scopes.get(subject.rows) ?? [];
    const known = same.some(
      (scope) => scope.cost <= cost && (scope.own || !own) && (!scope.subject.wider || subject.wider),
    );
    if (!known && subject.rows.rows.length > 0)
      scopes.set(subject.rows, [...same, { subject, cost, own, bounded }]);
  };
  // "Audio made $500, led by Earbuds" names a row that the figure is not about.
  const mayDrop = ({ hold, at }: Pick): boolean =>
    hold !== 'own' || (!passage.cell && (cues.total || cues.average || at > amount.end + 8));

  const compares =
    cues.change || cues.baseline || cues.level || amount.sign !== 0 || amount.kind === 'multiple';
  const addRelatives = (part: Subject, cost: number): void => {
    const dated = part.picks.some(({ dimension }) => dimension.grain);
    for (const peer of pairsOf(part).flat()) {
      const guessed = dated && peer.picks.length > part.picks.length;
      const own = mayBePeer(figure, part, peer);
      if (cues.ofChange && !guessed) {
        // "Earbuds account for 62% of the drop" needs both periods, and the whole of each.
        add(peer, cost, own);
        for (const whole of wholesOf(peer, ({ dimension }) => !dimension.grain))
          add(whole, cost + COST.cued, false);
      } else
        add(
          peer,
          cost + (guessed ? COST.unnamedPeer : COST.peerRows) + (compares ? 0 : COST.peerUncued),
          own,
        );
    }
    for (const whole of wholesOf(part, mayDrop)) add(whole, cost + wholeCost(part, whole), true);
    for (const whole of wholesOf(part, () => true)) add(whole, cost + wholeCost(part, whole), false);
    for (const dimension of openDimensions(part)) {
      const count = part.rows.distinct(dimension);
      for (const key of count <= MOST_SUBTOTALS ? part.rows.keys(dimension) : [])
        add(moved(part, dimension, [key]), cost + COST.unnamedRows + Math.log2(count), true);
    }
  };

  const most = Math.max(...subjects.map(namesUsed));
  for (const named of subjects) {
    const cost = Math.min(most - namesUsed(named), COST.nameIgnored * 2);
    const parts = [
      ...partsOf(named).map((part) => [part, isSeveral(part) && !cues.total ? COST.severalRows : 0] as const),
      ...anchored(named, setting.beside).map((part) => [part, COST.anchoredRows] as const),
      ...(cues.other ? restOf(named) : []).map((part) => [part, COST.anchoredRows] as const),
    ];
    for (const [part, extra] of parts) add(part, cost + extra, true);
    if (!widely) continue;
    for (const [part, extra] of parts) addRelatives(part, cost + extra);
    for (const [part, column] of boundedOf(figure, setting, named))
      add(part, cost + COST.boundedRows + columnCost(column) / 2, true, true);
  }
  return [...scopes.values()].flat();
}

/** Whether the rows of `part` are among those of `whole`, judged by the first. */
export function contains(whole: Subject, part: Subject): boolean {
  const row = part.rows.rows[0] ?? 0;
  return (
    whole.sheet === part.sheet &&
    whole.rows.rows.length > part.rows.rows.length &&
    whole.picks.every(({ dimension, keys }) => keys.includes(dimension.keyOf[row] ?? ''))
  );
}

const chosenBy = new WeakMap<Subject, { things: string; period: string }>();

/** How two terms' rows were chosen differently: by other things, by another period, by both or by neither. */
export function differences(
  a: Subject | undefined,
  b: Subject | undefined,
): { things: boolean; period: boolean } {
  if (!a || !b || a.sheet !== b.sheet) return { things: false, period: false };
  const [first, second] = [a, b].map((subject) => {
    const keys = (dated: boolean): string =>
      subject.picks
        .slice(1)
        .filter(({ dimension }) => !!dimension.grain === dated && dimension.keys.length > 1)
        .flatMap((pick) => pick.keys)
        .toSorted()
        .join();
    if (!chosenBy.has(subject)) chosenBy.set(subject, { things: keys(false), period: keys(true) });
    return chosenBy.get(subject);
  });
  return { things: first?.things !== second?.things, period: first?.period !== second?.period };
}
