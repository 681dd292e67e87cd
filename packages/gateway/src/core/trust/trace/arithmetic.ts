import type { Work } from '../work.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsBetween, isRatio, PLAIN, unitCost } from './likeness.ts';
import type { Odds } from './odds.ts';
import { BETWEEN_NUMBERS, type Operation, operationCosts, WITH_PERCENT } from './operations.ts';
import type { Setting } from './setting.ts';
import { contains } from './subjects.ts';
import { cheapest, costOf, type Term } from './term.ts';

const MOST_TERMS = 160;
const MOST_PAIRS = 200;
const MOST_STEPS = 600;
const MOST_PARTNERS = 24;

type Visit = (operation: Operation, a: Term, b: Term) => void;

function eachOperation(a: Term, b: Term, visit: Visit): void {
  const mixed = isRatio(a.unit) !== isRatio(b.unit);
  if (mixed ? isRatio(a.unit) : a.value < b.value) return eachOperation(b, a, visit);
  for (const operation of mixed ? WITH_PERCENT : BETWEEN_NUMBERS) visit(operation, a, b);
}

const isSameThing = (a: Term, b: Term): boolean =>
  (a.thing !== undefined && a.thing === b.thing) || (!!a.subject && a.subject.rows === b.subject?.rows);

const isNested = ({ subject: a }: Term, { subject: b }: Term): boolean =>
  !!a && !!b && (contains(a, b) || contains(b, a));

/** Two terms go well together when they are two fields of one thing, or one field of two things. */
function pairCosts(a: Term, b: Term): Pick<Term, 'thingCost' | 'fieldCost'> {
  const sameThing = isSameThing(a, b);
  const unrelated =
    !sameThing &&
    a.column !== b.column &&
    [a, b].every(({ subject }) => subject && subject.sheet.all.rows.length > 1);
  return {
    thingCost: sameThing ? Math.max(a.thingCost, b.thingCost) : a.thingCost + b.thingCost,
    fieldCost:
      a.field !== undefined && a.field === b.field
        ? Math.min(a.fieldCost, b.fieldCost)
        : a.fieldCost + b.fieldCost + (unrelated ? COST.guessed : 0),
  };
}

/** What is odd about doing this with these two. */
function oddness({ name, rare = 0, turned }: Operation, a: Term, b: Term): number {
  const alike = a.field !== undefined && a.field === b.field;
  const [top, bottom] = turned ? [b, a] : [a, b];
  const cost = rare * COST.usual;
  // A share or a change that the answer worked out is an end, and is seldom applied to something else.
  if (isRatio(a.unit) !== isRatio(b.unit))
    return cost + (/^(?:share|change)\(/.test(b.field ?? '') || a.factor ? COST.unlikely : 0);
  if (isRatio(a.unit) && name !== 'difference' && name !== 'sum')
    return cost + (alike ? COST.guessed : COST.unlikely);
  if (name === 'product') return alike ? COST.guessed : 0;
  if (a.thing === b.thing && b.field === `mean ${a.field}`) return Infinity;
  if (name === 'quotient' && alike) return cost;
  if (name === 'quotient')
    return top.factor ? Infinity : bottom.unit.kind === 'money' && top.unit.kind !== 'money' ? COST.usual : 0;
  if (!alike) {
    if (a.factor || b.factor) return name === 'share' ? COST.guessed : Infinity;
    return cost + unitCost(a.unit, b.unit) + (name === 'share' || name === 'difference' ? 0 : COST.implied);
  }
  // A part is a share of its whole, and a peer is compared with a peer.
  if (name === 'difference' || !a.subject || !b.subject) return cost;
  return cost + (isNested(a, b) === (name === 'share') ? 0 : COST.usual);
}

/** The result of one step. A formula that a figure close by has used costs next to nothing. */
function stepOf(operation: Operation, a: Term, b: Term, cost: number, { used }: Setting): Term | undefined {
  const unit = operation.unit(a.unit, b.unit);
  const value = operation.of(a.value, b.value);
  const odd = oddness(operation, a, b);
  if (!unit || value <= 0 || cost + odd === Infinity || (a.value === b.value && a.field === b.field))
    return undefined;
  // Going there and back is no step.
  const isValue = (part: Term): boolean => Math.abs(part.value - value) < value * 1e-9;
  if (a.parts?.some(isValue) || b.parts?.some(isValue)) return undefined;
  const ordered = operation.name === 'share' || operation.name === 'quotient';
  const turned = ordered ? operation.turned : (a.field ?? '') > (b.field ?? '');
  const name = operation.name === 'rise' || operation.name === 'fall' ? 'change' : operation.name;
  const field = turned ? `${name}(${b.field},${a.field})` : `${name}(${a.field},${b.field})`;
  const sameThing = isSameThing(a, b);
  const { thingCost, fieldCost } = pairCosts(a, b);
  const again = used.has(field) && a.field !== b.field && (sameThing || !a.subject || !b.subject);
  return {
    value,
    unit,
    field,
    parts: [a, b],
    thing: sameThing ? a.thing : undefined,
    subject: sameThing ? a.subject : undefined,
    thingCost,
    fieldCost: again ? Math.min(cost, COST.usual) : fieldCost + cost + odd,
  };
}

/** Adds each length, size or time in the unit that the first of its kind has, so that they can be added up. */
function withConversions({ amount }: Figure, terms: Term[]): Term[] {
  const units = [amount, ...terms.map(({ unit }) => unit)].filter(({ measure }) => measure);
  return terms.flatMap((term) => {
    const { measure } = term.unit;
    const unit = units.find((each) => each.measure?.of === measure?.of);
    if (!unit || unit.measure === measure) return term;
    const factors = factorsBetween(unit, term.unit);
    return [term, ...factors.map((by) => ({ ...term, unit, value: term.value * by, shown: undefined }))];
  });
}

/** Offers what follows from the terms in one step and, from the simplest of those results, in two or three. */
export function* offerArithmetic(
  figure: Figure,
  all: Term[],
  setting: Setting,
  isField: boolean,
  odds: Odds,
): Work {
  const { amount, cues } = figure;
  const costs = operationCosts(figure);
  const base = isField ? COST.guessed : 0;
  const doubts = ({ name }: Operation, { value, parts = [] }: Term): number => {
    const unshown = parts.filter(({ shown }) => shown === undefined);
    return (
      // Writers show what they work from, or say what they do with it.
      (costs[name] >= COST.guessed ? unshown.length * COST.implied : 0) +
      // A number that is all but the figure is likelier to have been misprinted than adjusted.
      (unshown.some((part) => Math.abs(part.value - value) < value / 50) ? COST.guessed : 0) +
      (cues.ofChange ? parts.filter((part) => !part.field?.startsWith('difference')).length * COST.usual : 0)
    );
  };
  const offer: Visit = (operation, a, b) => {
    const exact = operation.of(a.value, b.value);
    const rounded = a.shown || b.shown ? operation.of(a.shown ?? a.value, b.shown ?? b.value) : exact;
    if (!odds.concerns(exact) && (rounded === exact || !odds.concerns(rounded))) return;
    // A step too small to show would let any number stand for any other field.
    const idle = odds.matches(a.value) && odds.matches(exact);
    const step = !idle && stepOf(operation, a, b, costs[operation.name], setting);
    if (!step) return;
    // "0.5 points" reads as a plain number.
    const unit =
      operation.name === 'difference' && amount.kind === 'plain' && isRatio(a.unit) ? PLAIN : step.unit;
    if (factorsBetween(amount, unit)[0] !== 1) return;
    const cost = base + costOf(step) + unitCost(amount, step.unit) + doubts(operation, step);
    odds.offer(exact, cost, step);
    if (rounded !== exact) odds.offer(rounded, cost + COST.implied, step);
  };
  /** Both lists are in order of cost. One list given twice yields each pair once. */
  function* offerPairs(firsts: Term[], seconds: Term[]): Work {
    for (const a of firsts) {
      const { ceiling } = odds;
      if (costOf(a) > ceiling) return;
      let tried = 0;
      for (const b of seconds) {
        if (b === a) break;
        const least =
          Math.max(a.thingCost, b.thingCost) + (a.field === b.field ? 0 : a.fieldCost + b.fieldCost);
        if (least >= ceiling) continue;
        eachOperation(a, b, offer);
        tried++;
      }
      yield odds.spend(tried * BETWEEN_NUMBERS.length);
    }
  }

  const terms = cheapest(withConversions(figure, cheapest(all, MOST_TERMS)), MOST_TERMS);
  for (const term of isRatio(amount) ? terms : [])
    if (term.unit.kind === 'percent')
      odds.offer(100 - term.value, base + costOf(term) + (cues.other ? 0 : COST.guessed));
  yield* offerPairs(terms, terms);

  if (odds.ceiling <= COST.usual) return;
  const pairs = terms.flatMap((a, index) =>
    terms
      .slice(0, index)
      .filter((b) => index < MOST_PARTNERS || a.thing === b.thing || a.field === b.field)
      .map((b) => ({ a, b, cost: costOf(pairCosts(a, b)) })),
  );
  const steps: Term[] = [];
  const keep: Visit = (operation, a, b) => {
    const { name } = operation;
    const isChange = name === 'difference' && cues.ofChange && !isNested(a, b);
    const cost = isChange ? 0 : name === 'mean' || name === 'rise' ? Infinity : COST.unlikely;
    const step = stepOf(operation, a, b, cost, setting);
    if (step && costOf(step) < odds.ceiling) steps.push(step);
  };
  const affordable = pairs.filter(({ cost }) => cost + COST.usual < odds.ceiling);
  for (const { a, b } of affordable.toSorted((x, y) => x.cost - y.cost).slice(0, MOST_PAIRS))
    eachOperation(a, b, keep);
  yield odds.spend((pairs.length + steps.length) * 10);
  const simplest = cheapest(steps, MOST_STEPS);
  yield* offerPairs(simplest, terms.slice(0, MOST_PARTNERS));
  // One formula for two things, as when margins are compared.
  for (const like of Map.groupBy(simplest, ({ field }) => field).values())
    yield* offerPairs(like, like.slice(0, MOST_PARTNERS));
  yield* offerPairs(simplest.slice(0, MOST_PAIRS), simplest.slice(0, MOST_PAIRS));
}
