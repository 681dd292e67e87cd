import type { Budget } from '../results/groups.ts';
import type { Work } from '../work.ts';
import { offerArithmetic } from './arithmetic.ts';
import { columnCosts } from './columns.ts';
import { ODDS } from './costs.ts';
import type { Figure } from './figure.ts';
import { Odds } from './odds.ts';
import { scopesOf } from './scopes.ts';
import { type Asked, type Setting, settingOf } from './setting.ts';
import { offerAsked, shownTerms } from './shown.ts';
import { offerCells, offerNotes, offerOtherRows } from './stored.ts';
import { storedTerms } from './totals.ts';

/** Of rows that cost more, only totals are tried. */
const FAR = 4;
const PAIRING_STEPS = 30_000;

type Depth = 'values' | 'totals' | 'arithmetic';

/** What is sure goes first, since it tells what the other figures are about and what they are worked out from. */
const ROUNDS: [Depth, odds: number][] = [
  ['values', ODDS.sure],
  ['totals', ODDS.sure],
  ['arithmetic', ODDS.sure],
  ['arithmetic', ODDS.likely],
  ['arithmetic', ODDS.likely],
];

function weigh(figure: Figure, setting: Setting, depth: Depth, budget: Budget): Odds {
  const { beside, around } = setting;
  const odds = new Odds(
    figure,
    [...beside, ...around].flatMap(({ trace }) => trace?.value ?? []),
    budget,
  );
  const columnCost = columnCosts(figure, setting);
  const scopes = scopesOf(figure, setting, columnCost, depth !== 'values');
  offerAsked(figure, setting, odds);
  for (const scope of scopes) {
    if (!scope.own || scope.subject.wider) continue;
    if (scope.cost > FAR && scope.subject.rows.rows.length > 1) continue;
    offerCells(figure, scope, columnCost, odds);
    offerNotes(figure, scope, odds);
  }
  if (depth === 'values') return odds;

  const terms = scopes.flatMap((scope) => storedTerms(figure, scope, columnCost, odds));
  if (depth === 'totals') return odds;
  budget.spend(PAIRING_STEPS);
  offerOtherRows(figure, odds);
  offerArithmetic(figure, [...shownTerms(figure, setting, odds), ...terms], odds);
  return odds;
}

/** Gives each figure its trace, if it has one. */
export function* traceAll(figures: Figure[], asked: Asked, budget: Budget): Work {
  // A figure is weighed again only if the search goes deeper or another one has been traced since.
  const weighed = new Map<Figure, { state: string; odds: Odds }>();
  let traced = 0;
  for (const [depth, needed] of ROUNDS)
    for (const [index, figure] of figures.entries()) {
      if (figure.trace) continue;
      yield;
      const [state, last] = [`${depth} ${traced}`, weighed.get(figure)];
      const odds =
        last?.state === state
          ? last.odds
          : weigh(figure, settingOf(figures, index, asked, depth === 'arithmetic'), depth, budget);
      weighed.set(figure, { state, odds });
      figure.trace = odds.verdict(needed);
      if (figure.chosen && depth === 'totals') figure.trace ??= { value: figure.amount.value, chosen: true };
      if (figure.trace) traced++;
    }
}
