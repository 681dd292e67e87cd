import type { Group } from '../results/groups.ts';
import { SPELLED } from '../text/words.ts';
import type { Work } from '../work.ts';
import type { Ranking } from './columns.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { filtered, filtersFor } from './filters.ts';
import type { Pick } from './picks.ts';
import type { Setting } from './setting.ts';
import {
  contains,
  without,
  moved,
  openDimensions,
  pairsOf,
  partsOf,
  type Subject,
  wholesOf,
} from './subjects.ts';

export type Depth = 'values' | 'totals' | 'arithmetic';

/** Some rows that a figure may rest on. */
export interface Scope {
  subject: Subject;
  cost: number;
  /** Whether the figure may be a value of these rows. Otherwise it can only be worked out with their help. */
  own: boolean;
  /** Sums of a few of them, which the answer does not name, are tried too. */
  deep: boolean;
}

const MOST_SUBTOTALS = 60;
/** How many sets of rows are also compared, split and filtered. */
const MOST_WIDENED = 24;
const WINDOW =
  /\b(?:last|past|first|final|latest) (\w+) (?:days|weeks|months)|(?:최근|지난|마지막|첫) (\d+)|(\bweek\b|지난주|이번 주)/i;

/**
 * The rows of a figure beside this one, as far as this one names no others. That is how a row is known when
 * the answer calls it by words of its own, and how "excluding North we made $500, down 7%" goes on.
 */
function anchored(named: Subject, beside: Figure[]): Subject[] {
  const own = { ...without(named, ({ hold }) => hold !== 'own'), wider: false };
  return beside.slice(0, 3).flatMap(({ trace, cues }) => {
    const { subject: theirs, column, cell } = trace?.origin ?? {};
    if (theirs?.sheet !== named.sheet) return [];
    const holders = cell === undefined || !column ? theirs.rows : theirs.rows.holding(column, cell);
    const row = holders.rows[0] ?? 0;
    const pinned = [...new Set([named, own])].flatMap((subject) => {
      const shared = openDimensions(subject).filter((dimension) => holders.distinct(dimension) === 1);
      return (subject === own ? [shared] : [shared, shared.filter(({ grain }) => !grain)])
        .filter(({ length }) => length > 0)
        .map((dimensions) =>
          dimensions.reduce((rest, each) => moved(rest, each, [each.keyOf[row] ?? '']), subject),
        );
    });
    return cell === undefined && (cues.other || contains(own, theirs)) ? [...pinned, theirs] : pinned;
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
    (sum, [pick]) => sum + (pick?.hold === 'loose' ? COST.implied : COST.usual),
    0,
  );

/** "The last 7 days", and the 7 before them. */
function windowsOf({ passage }: Figure, subject: Subject): Subject[] {
  const [, english, korean, week] = WINDOW.exec(passage.text) ?? [];
  const written = english ?? korean ?? '';
  const length = week ? 7 : (SPELLED.get(written) ?? Number(written));
  return (length > 0 ? openDimensions(subject) : []).flatMap((dimension) => {
    const keys = dimension.grain ? subject.rows.keys(dimension) : [];
    const windows =
      keys.length > length
        ? [keys.slice(-length), keys.slice(-length * 2, -length), keys.slice(0, length)]
        : [];
    return windows.map((window) => moved(subject, dimension, window));
  });
}

/** A share is mostly of all things in the same period, and a total of the same things over all periods. */
function wholeCost(part: Subject, whole: Subject): number {
  const dropped = part.picks.filter((pick) => !whole.picks.includes(pick));
  const things = part.picks.slice(1).some(({ dimension }) => !dimension.grain);
  const period = things && dropped.some(({ dimension }) => dimension.grain);
  return COST.usual + (period ? COST.usual : 0) + (dropped.length > 1 ? COST.implied : 0);
}

/** The rows that the answer names and those that they are compared with, belong to or consist of, cheapest first. */
export function* scopesOf(figure: Figure, setting: Setting, ranking: Ranking, depth: Depth): Work<Scope[]> {
  const { amount, cues, passage, subjects } = figure;
  const scopes = new Map<Group, Scope[]>();
  const add = (subject: Subject, cost: number, own: boolean): void => {
    const same = scopes.get(subject.rows) ?? [];
    const known = same.some(
      (scope) => scope.cost <= cost && (scope.own || !own) && (!scope.subject.wider || subject.wider),
    );
    if (!known && subject.rows.rows.length > 0)
      scopes.set(subject.rows, [...same, { subject, cost, own, deep: depth === 'arithmetic' }]);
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
        for (const whole of wholesOf(peer, ({ dimension }) => !dimension.grain)) add(whole, cost, false);
      } else add(peer, cost + (compares && !guessed ? COST.usual : COST.guessed), own);
    }
    for (const whole of wholesOf(part, mayDrop)) add(whole, cost + wholeCost(part, whole), true);
    for (const whole of wholesOf(part, () => true)) add(whole, cost + wholeCost(part, whole), false);
    for (const dimension of openDimensions(part)) {
      const count = part.rows.distinct(dimension);
      for (const key of count <= MOST_SUBTOTALS ? part.rows.keys(dimension) : [])
        add(moved(part, dimension, [key]), cost + COST.usual + Math.log2(count), true);
    }
  };

  const inOrder = (): Scope[] => [...scopes.values()].flat().toSorted((a, b) => a.cost - b.cost);
  const ranked = subjects.toSorted((a, b) => namesUsed(b) - namesUsed(a));
  const most = ranked[0] ? namesUsed(ranked[0]) : 0;
  for (const [rank, named] of ranked.entries()) {
    yield;
    const cost = Math.min(most - namesUsed(named), COST.usual * 2);
    const parts = [
      ...partsOf(named).map((part) => [part, isSeveral(part) && !cues.total ? COST.implied : 0] as const),
      ...anchored(named, setting.beside).map((part) => [part, 0] as const),
    ];
    for (const [part, extra] of parts) add(part, cost + extra, true);
    if (depth === 'values' || rank >= MOST_WIDENED) continue;
    for (const [part, extra] of parts) addRelatives(part, cost + extra);
    for (const window of windowsOf(figure, named)) add(window, cost + COST.implied, true);
  }
  if (depth === 'arithmetic')
    for (const { subject, cost, own } of inOrder().slice(0, MOST_WIDENED)) {
      if (cost > COST.usual || subject.rows.rows.length < 3) continue;
      for (const filter of filtersFor(figure, setting, subject.sheet, ranking)) {
        yield;
        const part = filtered(subject, filter);
        if (part.rows !== subject.rows) add(part, cost + filter.cost, own);
      }
    }
  return inOrder();
}
