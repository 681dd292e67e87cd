import type { Budget } from '../results/groups.ts';
import type { Work } from '../work.ts';
import { offerArithmetic } from './arithmetic.ts';
import { Ranking } from './columns.ts';
import { COST, ODDS } from './costs.ts';
import type { Figure } from './figure.ts';
import { offerBound } from './filters.ts';
import { Odds } from './odds.ts';
import { type Depth, scopesOf } from './scopes.ts';
import { type Asked, type Setting, settingOf } from './setting.ts';
import { offerAsked, shownTerms } from './shown.ts';
import { offerCells, offerNotes, offerOtherRows } from './stored.ts';
import type { Term } from './term.ts';
import { storedTerms } from './totals.ts';

const MOST_SCOPES = 200;

/** What is sure goes first, since it tells what the other figures are about and what they are worked out from. */
const ROUNDS: [Depth, odds: number][] = [
  ['values', ODDS.sure],
  ['totals', ODDS.sure],
  ['arithmetic', ODDS.sure],
  ['arithmetic', ODDS.enough],
  ['arithmetic', ODDS.enough],
];

function* weigh(figure: Figure, setting: Setting, depth: Depth, budget: Budget): Work<Odds> {
  const { beside, around } = setting;
  const odds = new Odds(
    figure,
    [...beside, ...around].flatMap(({ trace }) => trace?.value ?? []),
    budget,
  );
  for (const { sheet } of figure.subjects) budget.spend(100 + sheet.columns.length * 20);
  const ranking = new Ranking(figure, setting);
  const scopes = yield* scopesOf(figure, setting, ranking, depth);
  offerAsked(figure, setting, odds);
  for (const scope of scopes) {
    if (!scope.own || scope.subject.wider) continue;
    if (scope.cost > COST.guessed && scope.subject.rows.rows.length > 1) continue;
    yield* offerCells(figure, scope, ranking, odds);
    yield* offerNotes(figure, scope, odds);
  }
  if (depth === 'values') return odds;

  const terms: Term[] = [];
  for (const scope of scopes.slice(0, MOST_SCOPES))
    terms.push(...(yield* storedTerms(figure, scope, ranking, odds)));
  if (depth === 'totals') return odds;
  offerBound(figure, setting, ranking, odds);
  offerOtherRows(figure, ranking, odds);
  const shown = shownTerms(figure, setting, odds);
  yield* offerArithmetic(figure, [...shown, ...terms], setting, ranking.isField, odds);
  return odds;
}

/** Gives each figure its trace, if it has one. */
export function* traceAll(figures: Figure[], asked: Asked, budget: Budget): Work {
  // A figure is weighed again only if the search goes deeper or one around it has been traced since.
  const weighed = new Map<Figure, { state: string; odds: Odds }>();
  for (const [depth, needed] of ROUNDS)
    for (const [index, figure] of figures.entries()) {
      if (figure.trace) continue;
      yield;
      const setting = settingOf(figures, index, asked, depth === 'arithmetic');
      const [state, last] = [
        `${depth} ${setting.beside.length + setting.around.length}`,
        weighed.get(figure),
      ];
      const odds = last?.state === state ? last.odds : yield* weigh(figure, setting, depth, budget);
      weighed.set(figure, { state, odds });
      figure.trace = odds.verdict(needed);
      if (figure.chosen && depth === 'totals') figure.trace ??= { value: figure.amount.value, chosen: true };
    }
}
