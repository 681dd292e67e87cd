import { cached } from '../results/groups.ts';
import type { Unit } from '../text/units.ts';
import { isField } from './columns.ts';
import { COST } from './costs.ts';
import type { Figure } from './figure.ts';
import { factorsBetween, isRatio, unitCost } from './likeness.ts';
import type { Odds } from './odds.ts';
import { contains, differences } from './scopes.ts';
import { changeIn, cheapest, costOf, isChangeIn, type Term } from './term.ts';

type Operation = 'difference' | 'sum' | 'rise' | 'fall' | 'share' | 'multiple' | 'product' | 'quotient';
type Emit = (operation: Operation, value: number, unit: Unit, cost: number) => void;

const PERCENT: Unit = { kind: 'percent' };
const PLAIN: Unit = { kind: 'plain' };
const MOST_TERMS = 160;
const MOST_UNRELATED = 32;
const MOST_TRIED = 1200;
const MOST_PAIRS = 80;
const MOST_STEPS = 48;
const MOST_PARTNERS = 12;

/** What each operation costs, given the words around the figure. */
function operationCosts({ amount, cues, words }: Figure): Record<Operation, number> {
  const direction = amount.sign || cues.direction;
  const moves = amount.sign !== 0 || amount.kind === 'points' || (cues.change && !cues.level);
  const points = amount.kind === 'points' ? COST.againstWording : 0;
  const change =
    points + (moves ? COST.change : cues.share || cues.level ? COST.againstWording : COST.changeUncued);
  const margin = ['margin', '이익률', '마진'].some((word) => words.has(word));
  return {
    difference:
      amount.kind === 'percent'
        ? COST.pointsAsPercent
        : moves || cues.result || cues.other
          ? COST.difference
          : COST.differenceUncued,
    sum: cues.total ? COST.sum : COST.sumUncued,
    // A rise is measured from the smaller value and a fall from the larger.
    rise: direction < 0 ? Infinity : change,
    fall: margin ? COST.change : direction > 0 ? Infinity : change,
    share: points + (cues.share ? COST.share : moves ? COST.againstWording : COST.shareUncued),
    multiple: amount.kind === 'multiple' ? COST.multiple : COST.uncued + COST.unusual,
    product: cues.result || cues.total || cues.level ? COST.product : COST.productUncued,
    quotient: cues.average ? COST.quotient : COST.quotientUncued,
  };
}

/** Everything that two numbers give and that their units allow. */
function combine(a: Term, b: Term, x: number, y: number, emit: Emit): void {
  if (isRatio(a.unit) && !isRatio(b.unit)) return combine(b, a, y, x, emit);
  if (isRatio(b.unit) && !isRatio(a.unit)) {
    for (const percent of [y, 100 - y, 100 + y]) {
      emit('product', (x * percent) / 100, a.unit, COST.percentOf);
      emit('quotient', (x / percent) * 100, a.unit, COST.unusual);
    }
    return;
  }
  const [toA] = factorsBetween(a.unit, b.unit);
  const counted = a.unit.kind !== 'money' && b.unit.kind !== 'money';
  if ((toA !== undefined || counted) && !a.factor && !b.factor) {
    const [low, high] = [Math.min(x, y * (toA ?? 1)), Math.max(x, y * (toA ?? 1))];
    const unit = a.unit.kind === 'plain' && !a.unit.measure ? b.unit : a.unit;
    const known = a.subject && b.subject && a.thing !== b.thing;
    const nested =
      !!a.subject && !!b.subject && (contains(a.subject, b.subject) || contains(b.subject, a.subject));
    // A part is a share of its whole, and a peer is compared with a peer.
    const [asPeers, asPart] =
      nested && a.field === a.column?.key && b.field === b.column?.key && !isRatio(unit)
        ? [COST.wholeAsPeer, 0]
        : [0, known && !nested ? COST.peerAsWhole : 0];
    const unlike = unitCost(a.unit, b.unit);
    const relative = unlike + (isRatio(unit) ? COST.ratioOfRatios : 0);
    emit('difference', high - low, unit, unlike);
    emit('sum', high + low, unit, asPeers + unlike);
    emit('rise', (high / low - 1) * 100, PERCENT, asPeers + relative);
    emit('fall', (1 - low / high) * 100, PERCENT, asPeers + relative);
    emit('share', (low / high) * 100, PERCENT, asPart + relative);
    emit('share', (high / low) * 100, PERCENT, asPeers + relative + COST.unusual);
    emit('multiple', high / low, { kind: 'multiple' }, asPeers + unlike);
    // "0.5 points" reads as a plain number.
    if (isRatio(unit)) return emit('difference', high - low, PLAIN, COST.looseUnit);
  }
  const alike = a.field !== undefined && a.field === b.field ? COST.unusual : 0;
  // Of two currencies, one is an exchange rate.
  const money = toA === undefined && a.unit.kind === b.unit.kind ? { kind: a.unit.kind } : undefined;
  const per = (top: Unit, bottom: Unit): Unit =>
    money ?? (bottom.kind === 'money' ? PLAIN : top.kind === 'count' ? PLAIN : top);
  if (a.unit.kind !== 'money' || b.unit.kind !== 'money' || money)
    emit('product', x * y, money ?? [a.unit, b.unit].find(({ kind }) => kind === 'money') ?? PLAIN, alike);
  if (!a.factor)
    emit('quotient', x / y, per(a.unit, b.unit), alike + (b.unit.kind === 'money' ? COST.perMoney : 0));
  if (!b.factor)
    emit('quotient', y / x, per(b.unit, a.unit), alike + (a.unit.kind === 'money' ? COST.perMoney : 0));
}

interface Pair {
  a: Term;
  b: Term;
  thingCost: number;
  fieldCost: number;
}

/** Two terms go well together when they are two fields of one thing, or one field of two things. */
function pairOf(a: Term, b: Term): Pair[] {
  const sameThing = a.thing !== undefined && a.thing === b.thing;
  const sameField = a.field !== undefined && a.field === b.field;
  if (a.value === b.value && a.column === b.column) return [];
  if (a.factor && b.factor) return [];
  const lone = a.thing === undefined || b.thing === undefined;
  const thingCost = sameThing
    ? Math.max(a.thingCost, b.thingCost)
    : a.thingCost + b.thingCost + Math.min(a.thingCost, b.thingCost) * COST.offSubject;
  const fieldCost = sameField
    ? Math.min(a.fieldCost, b.fieldCost)
    : a.fieldCost + b.fieldCost + (sameThing ? COST.twoFields : lone ? 0 : COST.unrelated);
  // One product in November has little to do with all of them in December.
  const { things, period } = differences(a.subject, b.subject);
  return [{ a, b, thingCost: thingCost + (things && period ? COST.unrelated : 0), fieldCost }];
}

/** The results of a pair as terms. Those of one formula share a field, so that two margins can be compared. */
function stepsOf(
  { a, b, thingCost, fieldCost }: Pair,
  extra: number,
  idOf: (field: unknown) => number,
): Term[] {
  const [first, second] = idOf(a.field) <= idOf(b.field) ? [a, b] : [b, a];
  const steps: Term[] = [];
  const { things, period } = differences(a.subject, b.subject);
  const nested = a.subject && b.subject && (contains(a.subject, b.subject) || contains(b.subject, a.subject));
  const isChange = !nested && (period || !things);
  let formula = 0;
  combine(first, second, first.value, second.value, (operation, value, unit, cost) => {
    const name = `${idOf(first.field)} ${idOf(second.field)} ${formula++}`;
    const field = operation === 'difference' && a.field === b.field && a.column ? changeIn(a.column) : name;
    const thing = a.thing === b.thing ? a.thing : {};
    if (operation !== 'rise' && operation !== 'multiple')
      steps.push({
        value,
        from: [a.value, b.value],
        unit,
        thing,
        field,
        thingCost,
        fieldCost: fieldCost + cost + (operation === 'difference' && isChange ? extra : COST.secondStep),
      });
  });
  return steps;
}

/** Offers what follows from the terms in one step and, from the simplest of those results, in two. */
export function offerArithmetic(figure: Figure, all: Term[], odds: Odds): void {
  const { amount, cues } = figure;
  const costs = operationCosts(figure);
  const base = isField(figure) ? COST.fieldNamed : 0;
  const offer = (pair: Pair): void => {
    const { a, b } = pair;
    const levels = cues.ofChange ? [a, b].filter((term) => !isChangeIn(term)).length : 0;
    const pairCost = base + costOf(pair) + levels * COST.uncued;
    if (pairCost > odds.ceiling) return;
    const origin = { columns: [...new Set([a.column, b.column])].filter((column) => !!column) };
    const from = [...(a.from ?? []), ...(b.from ?? [])];
    const offerFrom = (x: number, y: number, extra: number): void =>
      combine(a, b, x, y, (operation, value, unit, cost) => {
        // Going there and back would let any number stand for any other field.
        if (from.some((operand) => Math.abs(operand - value) < value * 1e-9)) return;
        for (const factor of factorsBetween(amount, unit))
          odds.offer(
            value * factor,
            pairCost + costs[operation] + cost + extra + unitCost(amount, unit),
            origin,
          );
      });
    offerFrom(a.value, b.value, 0);
    const [x, y] = [a.shown ?? a.value, b.shown ?? b.value];
    if (x !== a.value || y !== b.value) offerFrom(x, y, COST.rounded);
  };

  const terms = cheapest(all, MOST_TERMS);
  for (const term of isRatio(amount) ? terms : [])
    if (term.unit.kind === 'percent')
      odds.offer(100 - term.value, base + costOf(term) + (cues.other ? COST.cued : COST.rest));
  const pairs: Pair[] = [];
  for (const [index, a] of terms.entries())
    for (const b of terms) {
      if (b === a) break;
      if (index < MOST_UNRELATED || (a.thing === b.thing && a.thing) || (a.field === b.field && a.field))
        pairs.push(...pairOf(a, b));
    }
  pairs.sort((a, b) => costOf(a) - costOf(b));
  pairs.length = Math.min(pairs.length, MOST_TRIED);
  pairs.forEach(offer);

  const difference = cues.ofChange ? COST.cued : COST.secondStep;
  const ids = new Map<unknown, number>();
  const idOf = (field: unknown): number => cached(ids, field, () => ids.size);
  const steps = pairs
    .slice(0, MOST_PAIRS)
    .filter((pair) => costOf(pair) + difference < odds.ceiling)
    .flatMap((pair) => stepsOf(pair, difference, idOf));
  const formulas = Map.groupBy(steps, ({ field }) => field).values();
  for (const like of formulas.map((each) => cheapest(each, MOST_PARTNERS)))
    for (const [index, a] of like.entries())
      for (const b of like.slice(0, index)) pairOf(a, b).forEach(offer);
  for (const a of cheapest(steps, MOST_STEPS))
    for (const b of terms.slice(0, MOST_PARTNERS)) pairOf(a, b).forEach(offer);
}
