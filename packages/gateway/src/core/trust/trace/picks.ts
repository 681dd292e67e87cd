import type { Dimension } from '../results/dimensions.ts';
import type { Budget } from '../results/groups.ts';
import type { Claim } from '../text/claims.ts';
import type { Mention, Names } from './names.ts';

/**
 * How firmly a name binds a figure. `own`: it is in the figure's clause, row or header. `near`: it is
 * elsewhere in the sentence or above it. `loose`: it may or may not be what the figure is about.
 */
export type Hold = 'own' | 'near' | 'loose';

/** The rows that the answer names for a figure, along one dimension. */
export interface Pick {
  dimension: Dimension;
  keys: string[];
  /** Every key named around the figure, which it may compare or add up. */
  around: string[];
  hold: Hold;
  /** Where it is named. One word can name two dimensions, as a city does for `from` and `to`. */
  at: number;
}

const LINKS = /^.{0,16}\b(?:in|for|at|from|of|on|by|to)(?: the)?\s+$/;
const MOST_KEYS = 400;
const CONTINUES = /^\s*(?:(?:It|Its|They|Their|He|His|She|Her)\b|(?:이|그|해당) [가-힣]+[은는의] )/;

const keysOf = (mentions: Mention[]): string[] =>
  [...new Set(mentions.flatMap(({ keys }) => keys))].slice(0, MOST_KEYS);

/** The mentions that may be about a figure, nearest first. */
function ringsOf({ passage, clause, cues }: Claim, all: Mention[], names: Names): [Mention[], Hold][] {
  const { cell, parents, earlier } = passage;

  const own = all.filter(({ start }) => start >= clause.start && start < clause.end);
  // Of the other clauses, only the closest name on each side counts.
  const closest = (mentions: Mention[]): Mention[] => [
    ...new Map(mentions.map((each) => [each.dimension, each])).values(),
  ];
  const before = all.filter(({ start, reference }) => start < clause.start && !reference);
  const after = all.filter(({ start, reference }) => start >= clause.end && !reference);
  const carried: Hold = cues.other || cues.extreme ? 'loose' : 'near';

  const later = closest(after.toReversed());
  const earlierToo = new Set(before.map(({ dimension }) => dimension));
  const rings: [Mention[], Hold][] = [
    [own, 'own'],
    [[...before, ...later.filter((mention) => earlierToo.has(mention.dimension))], carried],
  ];
  if (cell)
    rings.push(
      [names.in(cell.header), 'own'],
      [names.in(cell.rowLabel), 'own'],
      [names.in(cell.row), 'near'],
    );
  for (const [index, span] of earlier.entries())
    if (index === 0 && CONTINUES.test(passage.text)) rings.push([names.in(span), carried]);
  rings.push([later, 'loose']);
  for (const span of parents) rings.push([names.in(span), span.text.trim().length < 40 ? carried : 'loose']);
  for (const span of [...earlier, names.question]) rings.push([names.in(span), 'loose']);
  return rings;
}

export function picksOf(claim: Claim, names: Names, budget: Budget): Map<Dimension, Pick> {
  const { amount, cues, passage } = claim;
  const picks = new Map<Dimension, Pick>();
  // A figure that equals some row's id does not name that row.
  const all = names.in(passage).filter(({ start, end }) => start < amount.start || end > amount.end);
  budget.spend(all.length * 20);
  const rings = ringsOf(claim, all, names);
  const inSentence = Map.groupBy(all, ({ dimension }) => dimension);
  const references = Map.groupBy(
    rings[0]?.[0].filter(({ reference }) => reference) ?? [],
    ({ dimension }) => dimension,
  );

  for (const [ring, ringHold] of rings) {
    budget.spend(ring.length * 20);
    for (const [dimension, mentions] of Map.groupBy(ring, (mention) => mention.dimension)) {
      const subjects = mentions.filter(({ reference }) => !reference);
      const [first] = subjects;
      if (!first || picks.has(dimension)) continue;
      const attached = subjects.some(({ start, end }) =>
        start >= amount.end ? start - amount.end <= 5 : amount.start - end <= 2,
      );
      // "December fell from $120": the figure is of a period that goes unnamed.
      const unnamed = cues.baseline && !attached && (!!dimension.grain || dimension.keys.length === 2);
      // In "84,210 viewers add to cart" the sentence has moved on, which in "$500 came from North" it has not.
      const gap = passage.cell
        ? ''
        : passage.text.slice(amount.end - passage.start, first.start - passage.start);
      const late = first.start > amount.end && gap.length > 5 && !LINKS.test(gap);
      const hold = unnamed || late || !subjects.some(({ sure }) => sure) ? 'loose' : ringHold;
      const named = [...mentions, ...(references.get(dimension) ?? [])];
      const around = keysOf([...named, ...(inSentence.get(dimension) ?? [])]);
      picks.set(dimension, { dimension, keys: keysOf(named), around, hold, at: first.start });
    }
  }
  for (const [dimension, mentions] of inSentence) {
    const keys = keysOf(mentions);
    if (!picks.has(dimension))
      picks.set(dimension, { dimension, keys, around: keys, hold: 'loose', at: mentions[0]?.start ?? 0 });
  }
  return picks;
}
