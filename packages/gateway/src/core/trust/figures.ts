import type { Mark } from '@agent-run/protocol';
import { Budget, OutOfBudget } from './results/groups.ts';
import { readingOrder } from './results/needed.ts';
import { readResults, type Results } from './results/sheets.ts';
import { findAmounts } from './text/amounts.ts';
import { findBounds } from './text/bounds.ts';
import { findCitations } from './text/citations.ts';
import { type Claim, claimsOf } from './text/claims.ts';
import { findDates } from './text/dates.ts';
import { withoutAddresses } from './text/literals.ts';
import { passagesOf, type Span } from './text/passages.ts';
import { statesPeriod } from './text/periods.ts';
import { COMMON, inDigits, wordsOf } from './text/words.ts';
import type { Figure } from './trace/figure.ts';
import { Names } from './trace/names.ts';
import type { Trace } from './trace/odds.ts';
import { picksOf } from './trace/picks.ts';
import { traceAll } from './trace/rounds.ts';
import { subjectsOf } from './trace/subjects.ts';
import type { Evidence } from './types.ts';
import type { Work } from './work.ts';

/** A step is about one row visited. This many take about two seconds. */
const STEPS = 40_000_000;
const FIGURE_STEPS = 1200;
const LONGEST_QUESTION = 1000;
/** From a user, "order 20 kettles" gives a quantity, though "order 20" alone would be an id. */
const TO_ORDER = /\border(?= \d+ [a-z])/gi;

export interface Figures {
  total: number;
  untraced: Mark[];
  /** How many were left out of `total` as the writer's own suggestions. */
  proposed: number;
  /** The search was cut short, so some of the untraced figures were never looked for. */
  gaveUp: boolean;
}

/** Whether a number is part of what a row is called: "iPhone 15", "orders 1042 and 1043". */
function isInName({ amount, passage }: Claim, names: Names, { passed }: Results): boolean {
  if (amount.kind !== 'plain') return false;
  return names.in(passage).some(({ start, end, keys }) => {
    if (start > amount.start || end < amount.end) return false;
    if (start === amount.start && end === amount.end && passage.cell) return passage.cell.column === 0;
    if (start === amount.start && end === amount.end)
      return !/^\W*\d+\W*$/.test(passage.text) && !/:\s*$/.test(passage.text.slice(0, start - passage.start));
    // A title that the model wrote must not pass its figures off as a name.
    const short =
      amount.value < 1000 &&
      keys.every((key) => wordsOf(key).length <= 4 && !wordsOf(key).some((word) => COMMON.has(word)));
    return short || ![...passed.values()].some((input) => input.explains(amount));
  });
}

/** The calls to look in, or undefined for all. Citing a report that only repeats the figure points back to the rest. */
function callsFor(
  { amount, cites }: Claim,
  succeeded: Set<number>,
  { passed }: Results,
): string[] | undefined {
  const valid = cites.filter((cite) => succeeded.has(cite));
  return valid.length === 0 || valid.some((cite) => passed.get(cite)?.explains(amount))
    ? undefined
    : [...new Set(valid)].map(String);
}

function figureOf(
  claim: Claim,
  names: Names,
  results: Results,
  succeeded: Set<number>,
  budget: Budget,
): Figure {
  const { passage, clause, label } = claim;

  const picks = picksOf(claim, names, budget);
  const calls = callsFor(claim, succeeded, results);
  const subjects = results.sheets.flatMap((sheet) => {
    budget.spend(20 + sheet.dimensions.length + picks.size);
    return subjectsOf(sheet, picks, calls);
  });
  const text = passage.text.slice(
    Math.max(clause.start, claim.amount.start - 160) - passage.start,
    Math.min(clause.end, claim.amount.end + 80) - passage.start,
  );
  const headers = passage.cell ? `${passage.cell.header.text} ${passage.cell.rowLabel.text}` : '';
  const rowWords = new Set([...picks.values()].flatMap(({ keys }) => keys.slice(0, 4).flatMap(wordsOf)));
  const ownWords = ({ text: written }: Span): string[] =>
    wordsOf(findDates(written.replace(/\([^()]*\)|'s\b/g, '')).rest).filter((word) => !rowWords.has(word));
  // In a table whose columns are the things, the row says which field it is.
  const labelWords =
    passage.cell && ownWords(label).length === 0 ? ownWords(passage.cell.rowLabel) : ownWords(label);
  const qualified = labelWords.some((word) =>
    /^(?:last|previou|prior|new|old|before|after|up|down|from|by|per|to|total|average|지난|이전)$/.test(word),
  );
  const called = qualified || claim.amount.sign ? [] : labelWords.filter((word) => !COMMON.has(word));
  return {
    ...claim,
    passed: [...results.passed.values()].some((input) => input.explains(claim.amount)),
    chosen: claim.proposed || isMerePeriod(claim, results, budget),
    picks,
    subjects,
    words: new Set(wordsOf(`${text} ${headers}`)),
    called,
  };
}

/** "19 days" is an amount only where a result counts in days, and "within 45 days" where a text such as a policy does. */
function isMerePeriod({ period, window }: Claim, { sheets }: Results, budget: Budget): boolean {
  return (
    !!period &&
    !sheets.some(({ columns, texts }) => {
      budget.spend(columns.length + texts.length * 100);
      return (
        (!window && columns.some(({ words }) => words.some((word) => period.test(word)))) ||
        texts.some((text) => statesPeriod(text, period))
      );
    })
  );
}

/** Traces the amounts of an answer. `text` is the answer with its code and addresses blanked. */
export function* traceFigures(answer: string, text: string, { sources, userWords }: Evidence): Work<Figures> {
  const claims: Claim[] = [];
  for (const passage of passagesOf(text)) yield void claims.push(...claimsOf(passage));
  if (claims.length === 0) return { total: 0, untraced: [], proposed: 0, gaveUp: false };

  const budget = new Budget(STEPS);
  const succeeded = new Set(sources.filter((source) => source.succeeded).map(({ cite }) => cite));
  const cited = new Set(findCitations(text).map(({ cite }) => cite));
  const question = userWords.at(-1)?.slice(0, LONGEST_QUESTION) ?? '';
  const asked = {
    amounts: userWords.toReversed().flatMap((words) => findAmounts(inDigits(words.replace(TO_ORDER, '')))),
    bounds: findBounds(question),
    words: new Set(wordsOf(question)),
  };
  let checked = claims;
  const traces = new Map<Claim, Trace>();
  let gaveUp = false;
  try {
    // An answer with too many figures fails here, before any time goes into them.
    budget.spend(claims.length * FIGURE_STEPS);
    for (const wanted of readingOrder(sources, cited)) {
      const results = yield* readResults(sources, wanted, budget);
      const names = new Names(withoutAddresses(answer), question, budget);
      yield* names.index(results.sheets);
      const figures = new Map<Claim, Figure>();
      for (const claim of claims) {
        yield;
        if (!isInName(claim, names, results))
          figures.set(claim, figureOf(claim, names, results, succeeded, budget));
      }
      checked = [...figures.keys()].filter((claim) => !isMerePeriod(claim, results, budget));
      try {
        yield* traceAll([...figures.values()], asked, budget);
      } finally {
        for (const [claim, { trace }] of figures) if (trace) traces.set(claim, trace);
      }
      // More results cannot help a figure that says which ones it is from.
      if (checked.every((claim) => traces.has(claim) || callsFor(claim, succeeded, results))) break;
    }
  } catch (error) {
    if (!(error instanceof OutOfBudget)) throw error;
    gaveUp = true;
  }
  const proposed = checked.filter((claim) => traces.get(claim)?.chosen).length;
  const untraced = checked
    .filter((claim) => !traces.has(claim))
    .map(({ amount: { start, end } }) => ({ start, end }));
  return { total: checked.length - proposed, untraced, proposed, gaveUp };
}
