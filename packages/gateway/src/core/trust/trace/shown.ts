import type { Unit } from '../text/units.ts';
import { COST, gradeOf } from './costs.ts';
import type { Figure } from './figure.ts';
import { COUNT, factorsBetween } from './likeness.ts';
import type { Odds } from './odds.ts';
import type { Setting } from './setting.ts';
import type { Term } from './term.ts';
import { offerSelections } from './totals.ts';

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
  const { column, field, subject, cell, parts } = trace?.origin ?? {};
  return {
    value: trace?.value ?? NaN,
    shown: amount.value,
    unit: amount,
    thing: passage.cell ? passage.line : passage,
    field: field ?? passage.cell?.header.text,
    thingCost: cost,
    fieldCost: 0,
    column,
    // One step back is enough, and keeps a long chain of figures from growing.
    parts: parts?.map((part) => ({ ...part, parts: undefined })),
    subject: cell === undefined || subject?.rows.rows.length === 1 ? subject : undefined,
  };
}

const loneTerm = (value: number, unit: Unit, thingCost: number): Term => ({
  value,
  unit,
  shown: value,
  field: String(value),
  thingCost,
  fieldCost: 0,
});

function sumOf(run: Figure[], cost: number): Term[] {
  const [first] = run;
  if (!first || run.length < 2) return [];
  const add = (valueOf: (figure: Figure) => number): number =>
    Math.abs(run.reduce((sum, each) => sum + valueOf(each) * (each.amount.sign || 1), 0));
  const [value, shown] = [add(({ trace }) => trace?.value ?? NaN), add(({ amount }) => amount.value)];
  return [{ ...termOf(first, cost), value, shown, thing: run, subject: undefined, parts: undefined }];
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
        odds.offer((value * factor) / by, cost, { column: term.column, field: term.field });
  };
  const terms = beside.map((other) =>
    termOf(other, other.clause.start === figure.clause.start ? 0 : COST.implied),
  );
  for (const other of beside)
    if (agreements(figure, other, 'keys').includes(false)) odds.offerMisplaced(other.trace?.value ?? NaN, 0);
  // "67 of 140 (47.9%)": a count or a subtotal that went into the figure beside it.
  for (const part of beside.flatMap(({ trace }) => (trace?.sure && trace.origin?.parts) || []))
    if (part.parts || part.subject?.filter) offer(part, COST.implied);
  const alike = terms.filter(({ unit }) => factorsBetween(amount, unit)[0] === 1);
  offerSelections(
    alike.map(({ value }) => value),
    COST.implied,
    odds,
  );
  // The same in other units: "90 minutes (1.5 hours)".
  for (const term of terms)
    if (term.unit.measure !== amount.measure && amount.measure) offer(term, term.thingCost);

  for (const [rank, other] of around.entries()) {
    const named = agreements(figure, other, 'around');
    const above = !!passage.cell && other.passage.cell?.header === passage.cell.header;
    const near = other.passage.line === passage.line || above || (named.length > 0 && named.every(Boolean));
    const cost = (near ? COST.usual : COST.guessed) + Math.log2(1 + rank);
    const term = termOf(other, cost);
    terms.push(term);
    if (mayRepeat(figure, other)) offer(term, cost + COST.implied);
  }

  const earlier = [...beside, ...around].filter((other) => other.passage.line === passage.line);
  const groups = [beside, beside.filter((other) => other.amount.start > amount.start), earlier].flatMap(
    (group) => Array.from(Map.groupBy(group, (other) => other.amount.kind).values()),
  );
  for (const run of [...groups, ...runs, ...runs.map((each) => each.slice(0, cues.top ?? 0))])
    for (const sum of sumOf(run, COST.guessed)) {
      terms.push(sum);
      offer(sum, COST.guessed + (cues.total || cues.top ? 0 : COST.guessed));
      offer(sum, COST.guessed + (cues.average ? 0 : COST.unlikely), run.length);
    }
  if (amount.kind === 'percent' && odds.matches(100)) odds.offer(100, gradeOf(cues.total));

  for (const count of counts) terms.push({ ...loneTerm(count, COUNT, COST.implied), thing: passage });
  for (const [rank, written] of asked.amounts.slice(0, MOST_ASKED).entries())
    terms.push(loneTerm(written.value, written, COST.implied + Math.log2(1 + rank)));
  for (const [names, lengths] of CALENDAR) {
    const cost = words.values().some((word) => names.test(word)) ? COST.usual : COST.unlikely;
    terms.push(...lengths.map((length) => ({ ...loneTerm(length, COUNT, cost), factor: true })));
  }
  return terms;
}
