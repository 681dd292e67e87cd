import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsBetween } from './likeness.ts';
import type { Odds } from './odds.ts';
import type { Setting } from './setting.ts';
import { changeIn, loneTerm, type Term } from './term.ts';

const COUNT = { kind: 'count' } as const;
const MOST_ASKED = 12;
const CALENDAR: [words: RegExp, counts: number[]][] = [
  [/^(?:year|annual|arr$|연간|연$|년)/, [12, 4, 52, 365]],
  [/^(?:month|월|매달)/, [12, 3, 30]],
  [/^(?:week|주$|주간|매주)/, [7, 52]],
  [/^(?:day|daily|하루|일평균)/, [7, 30, 31, 28, 365]],
];

/** For each dimension that both figures firmly name, whether they name the same rows. */
const agreements = ({ picks }: Figure, other: Figure, field: 'keys' | 'around'): boolean[] =>
  [...picks.values()].flatMap((pick) => {
    const theirs = other.picks.get(pick.dimension);
    return theirs && pick.hold !== 'loose' && theirs.hold !== 'loose'
      ? [pick[field].some((key) => theirs.keys.includes(key))]
      : [];
  });

function termOf({ amount, trace, passage }: Figure, cost: number): Term {
  const { columns = [], subject, cell } = trace?.origin ?? {};
  const column = columns.length === 1 ? columns[0] : undefined;
  return {
    value: trace?.value ?? NaN,
    shown: amount.value,
    unit: amount,
    thing: passage.cell ? passage.line : passage,
    field: column ? (subject ? column.key : changeIn(column)) : passage.cell?.header,
    thingCost: cost,
    fieldCost: 0,
    column,
    subject: cell === undefined || subject?.rows.rows.length === 1 ? subject : undefined,
  };
}

function sumOf(run: Figure[], cost: number): Term[] {
  const [first] = run;
  if (!first || run.length < 2) return [];
  const add = (valueOf: (figure: Figure) => number): number =>
    Math.abs(run.reduce((sum, each) => sum + valueOf(each) * (each.amount.sign || 1), 0));
  const [value, shown] = [add(({ trace }) => trace?.value ?? NaN), add(({ amount }) => amount.value)];
  return [{ ...termOf(first, cost), value, shown, thing: run, subject: undefined }];
}

/** A figure that is said again must not have moved to another row or another step. */
function mayRepeat(figure: Figure, other: Figure): boolean {
  const { passage, cites } = figure;
  if (other.trace?.chosen) return false;
  if (other.passage.block === passage.block && (passage.cell || other.passage.line !== passage.line))
    return false;
  const shared = agreements(figure, other, 'keys');
  const sameStep =
    cites.length === 0 || other.cites.length === 0 || cites.some((cite) => other.cites.includes(cite));
  return shared.every(Boolean) && (sameStep || shared.length > 0);
}

/** Offers the figure as one that the user wrote. */
export function offerAsked({ amount }: Figure, { asked }: Setting, odds: Odds): void {
  for (const written of asked.amounts)
    for (const factor of amount.sign * written.sign >= 0 ? factorsBetween(amount, written) : [])
      if (odds.matches(written.value * factor)) odds.offer(written.value * factor, 0);
}

/** The terms that the answer and the question show. Those that the figure may simply be are offered as well. */
export function shownTerms(figure: Figure, { beside, around, runs, asked }: Setting, odds: Odds): Term[] {
  const { amount, cues, counts, passage, words } = figure;
  const offer = (term: Term, cost: number, by = 1): void => {
    for (const factor of factorsBetween(amount, term.unit))
      for (const value of [term.value, term.shown ?? NaN])
        odds.offer((value * factor) / by, cost, term.column && { columns: [term.column] });
  };
  const terms = beside.map((other) =>
    termOf(other, other.clause.start === figure.clause.start ? 0 : COST.otherClause),
  );
  for (const other of beside)
    if (agreements(figure, other, 'keys').includes(false)) odds.offerMisplaced(other.trace?.value ?? NaN, 0);
  // The same in other units: "90 minutes (1.5 hours)".
  for (const term of terms)
    if (term.unit.measure !== amount.measure && amount.measure) offer(term, term.thingCost + COST.cued);

  for (const [rank, other] of around.entries()) {
    const named = agreements(figure, other, 'around');
    const above = !!passage.cell && other.passage.cell?.header === passage.cell.header;
    const near = other.passage.line === passage.line || above || (named.length > 0 && named.every(Boolean));
    const cost = (near ? COST.otherSentence : COST.otherBlock) + Math.log2(1 + rank) * COST.perDoubling;
    const term = termOf(other, cost);
    terms.push(term);
    if (mayRepeat(figure, other)) offer(term, cost + COST.repeated);
  }

  const earlier = [...beside, ...around].filter((other) => other.passage.line === passage.line);
  const groups = [beside, beside.filter((other) => other.amount.start > amount.start), earlier].flatMap(
    (group) => Array.from(Map.groupBy(group, (other) => other.amount.kind).values()),
  );
  for (const run of [...groups, ...runs, ...runs.map((each) => each.slice(0, cues.top ?? 0))])
    for (const sum of sumOf(run, COST.run)) {
      terms.push(sum);
      offer(sum, COST.run + (cues.total || cues.top ? 0 : COST.sumUncued));
      offer(sum, COST.run + (cues.average ? 0 : COST.uncued + COST.unusual), run.length);
    }
  if (amount.kind === 'percent' && cues.total) odds.offer(100, COST.cued);

  for (const count of counts) terms.push({ ...loneTerm(count, COUNT, COST.smallCount), thing: passage });
  for (const [rank, written] of asked.amounts.slice(0, MOST_ASKED).entries())
    terms.push(loneTerm(written.value, written, COST.asked + Math.log2(1 + rank) * COST.perDoubling));
  for (const [names, lengths] of CALENDAR) {
    const cost = words.values().some((word) => names.test(word)) ? COST.calendarCued : COST.calendar;
    terms.push(...lengths.map((length) => ({ ...loneTerm(length, COUNT, cost), factor: true })));
  }
  return terms;
}
