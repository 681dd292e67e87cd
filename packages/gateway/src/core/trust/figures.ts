// Proves each figure of an answer: a copied one by the value that it matches, and a formula by its operands.
import type { Mark } from '@agent-run/protocol';
import type { Work } from '../util/slices.ts';
import { operandsOf, partsOf } from './formulas/parse.ts';
import type { Placed, Presented } from './formulas/present.ts';
import { Selections } from './formulas/selections.ts';
import {
  isMisfiltered,
  isMisnamed,
  isMissigned,
  runsBackwards,
  wordsAround,
  type Figure,
  type Sought,
} from './mismatches.ts';
import { Names } from './results/names.ts';
import { search, type Match, type Place } from './search.ts';
import { findAmounts, inAscii, statedScales, type Amount } from './text/amounts.ts';
import { directionOf, isClaim, isGiven, isHedged, isProposal, SMALL_COUNT } from './text/claims.ts';
import { blank } from './text/literals.ts';
import { CITATION, sentencesOf } from './text/sentences.ts';
import { wordsOf } from './text/words.ts';
import type { Evidence } from './types.ts';

/** How far from a figure its sentence is read. */
const REACH = 300;
/** A few seconds' worth. Figures that are left after that stay unproven. */
const MOST_COMPARISONS = 3_000_000;

function typed(amount: Amount, before: string, after: string, header = ''): Sought {
  const { value, step, unit, sign } = amount;
  // Zeros at the end are rounding after "about", or when two or more of them hide under 0.5%.
  const zeros = /0*$/.exec(String(Math.round(value / step)))![0].length;
  const hidden = isHedged(before, after) ? 0.05 : zeros > 1 ? 0.005 : 0;
  const tolerance = Math.max(step / 2, Math.min((step * 10 ** zeros) / 2, value * hidden));
  const [scale = 1] = amount.scale === 1 && unit !== '%' ? statedScales(header) : [];
  const isPercent = !unit && header.includes('%');
  // Many languages write a thousand as 1.000.
  const values =
    step === 0.001 && value >= 1 && scale === 1 ? [value, Math.round(value * 1000)] : [value * scale];
  return { values, tolerance: tolerance * scale, unit: isPercent ? '%' : unit, sign, matches: [] };
}

function* figuresOf(
  text: string,
  formulas: Placed[],
  words: Set<string>,
): Work<{ figures: Figure[]; proposed: Amount[] }> {
  const figureOf = (formula: Placed): Figure => {
    const numbers = (formula.computed ? operandsOf(formula.computed.formula) : []).map(
      ({ value, step, percent }): Sought => {
        // 0.85 and 1.15 may both stand for 15%.
        const values =
          !percent && step < 1 && value < 2 ? [value, Number(Math.abs(1 - value).toFixed(10))] : [value];
        return {
          values,
          tolerance: values.length > 1 ? Math.min(step / 2, 1e-3) : step / 2,
          unit: percent ? '%' : undefined,
          isOperand: true,
          sign: 0,
          matches: [],
        };
      },
    );
    return { at: formula.at, formula, numbers, before: '', after: '' };
  };
  const figures = formulas.map(figureOf);
  const placed = figures.filter(({ at }) => at).reverse();
  const bounds = new Set(
    formulas
      .flatMap(({ computed }) => (computed?.read.length ? partsOf(computed.formula) : []))
      .map((part) => part.kind === 'number' && part.value),
  );
  const proposed: Amount[] = [];
  for (const sentence of sentencesOf(text)) {
    const { start, end, header, context, cites } = sentence;
    const around = (at: Mark) => ({
      at,
      sentence,
      before: text.slice(Math.max(start, at.start - REACH), at.start),
      after: text.slice(at.end, Math.min(end, at.end + REACH)),
    });
    const own = text.slice(start, end).replace(CITATION, blank);
    for (const { word } of wordsOf(`${own} | ${context}`)) words.add(word);
    const computed: Mark[] = [];
    while (placed.length > 0 && placed.at(-1)!.at!.start < end)
      computed.push(Object.assign(placed.at(-1)!, around(placed.pop()!.at!)).at);
    for (const amount of findAmounts(own)) {
      const figure = around({ start: start + amount.start, end: start + amount.end });
      const { at, before, after } = figure;
      if (
        computed.some((value) => value.start < at.end && value.end > at.start) ||
        !isClaim(amount, own, header)
      )
        continue;
      // The 500 of "orders over $500" is a filter of the formula that counts them.
      if (bounds.has(amount.value) && isGiven(before, after)) continue;
      if (isProposal(amount, before, after, cites.length > 0, context)) proposed.push(amount);
      else figures.push({ ...figure, numbers: [typed(amount, before, after, header)] });
      yield;
    }
    yield;
  }
  return { figures, proposed };
}

/** Whether the figure may rest on this match at all, by its citation and its sign. */
function admits(figure: Figure, number: Sought, match: Match, alone: boolean, cited: Place[]): boolean {
  const { before, after, formula } = figure;
  const { place } = match;
  if (isMissigned(figure, number, match)) return false;
  if (formula) return place.formula !== formula;
  if (cited.length === 0 || place.formula || cited.includes(place)) return true;
  // A cited call that was only handed the figure points back to where it came from.
  if (cited.some(({ input }) => input?.holds(number.values[0]!, number.tolerance, number.unit === '%')))
    return true;
  return !!place.given && (!alone || isGiven(before, after));
}

/** The 15 of "iPhone 15" is part of what a row is called, and the 1042 of "1042: $69" may be all of it. */
function isInName({ formula, before, numbers: [number] }: Figure, written: string, names: Names): boolean {
  if (formula || number!.unit) return false;
  if (number!.matches.length === 0) return names.isLabel(written);
  const word = /\p{L}+ $/u.exec(before)?.[0];
  return (
    !!word &&
    number!.matches.some(
      ({ cell: { prose, row } }) =>
        prose &&
        prose.text.length < 40 &&
        row.labels.includes(prose.text) &&
        prose.text.endsWith(word, prose.start),
    )
  );
}

function problemWith(figure: Figure, number: Sought): string {
  const { formula, sentence } = figure;
  const { values, isEchoed, matches, best: [match] = [] } = number;
  const subject = formula ? values[0] : 'it';
  if (!match && matches.some((each) => isMissigned(figure, number, each)))
    return `${subject} has the opposite sign in the results`;
  if (!match && isEchoed)
    return `${subject} only repeats what you passed to the tool. Write the formula that it came from`;
  if (!match)
    return `${subject} is not in the ${!formula && sentence?.cites.length ? 'cited result' : 'results'}`;
  if (match.place.formula)
    return `${subject} was computed from other rows than the sentence names, or from numbers that are not in the results`;
  return `${subject} stands under ${[...match.cell.row.labels, match.cell.key].join(', ')}, and the sentence names something else`;
}

export function* proveFigures(
  { text, formulas }: Presented,
  evidence: Evidence,
): Work<{ figures: Figure[]; proposed: number }> {
  const vocabulary = new Set<string>();
  const { figures: found, proposed } = yield* figuresOf(inAscii(text), formulas, vocabulary);
  const names = new Names(vocabulary);
  const selections = new Selections(vocabulary);
  const numbers = found.flatMap((figure) => figure.numbers);
  const places = numbers.length > 0 ? yield* search(numbers, evidence, formulas, names) : [];
  const figures = found.filter(
    (figure) => !isInName(figure, text.slice(figure.at?.start, figure.at?.end), names),
  );
  const bySentence = Map.groupBy(figures, (figure) => figure.sentence ?? figure);

  for (const figure of figures) {
    const words = wordsAround(figure);
    const cited = places.filter(({ source }) => source && figure.sentence?.cites.includes(source.cite));
    const alone = bySentence.get(figure.sentence ?? figure)!.length === 1;
    for (const number of figure.numbers) {
      const ranked: { match: Match; rank: number }[] = [];
      for (const match of number.matches) {
        yield;
        if (names.comparisons > MOST_COMPARISONS || !admits(figure, number, match, alone, cited)) continue;
        const { place, cell } = match;
        const named = names.naming(cell.row, words).reduce((sum, part) => sum + part, 0);
        const exact = number.values.includes(Math.abs(cell.value));
        const rank =
          named +
          [cited.includes(place), place.visible, exact, !cell.prose, !place.formula].reduce(
            (sum, has, at) => sum + Number(has) / 2 ** (at + 1),
            0,
          );
        ranked.splice(ranked.findLastIndex((other) => other.rank >= rank) + 1, 0, { match, rank });
        ranked.length = Math.min(ranked.length, 4);
      }
      number.best = ranked.map(({ match }) => match);
    }
  }

  // Formulas come first, in the order in which they were written, so each can rest on those before it.
  const proven = new Set<Placed | undefined>([undefined]);
  for (const figure of figures) {
    const { formula, before, after } = figure;
    const beside = bySentence
      .get(figure.sentence ?? figure)!
      .filter(({ at }) => Math.abs((at?.start ?? 0) - (figure.at?.start ?? 0)) < REACH);
    const proof: Match[] = [];
    yield;
    figure.problem = formula?.problem;
    for (const number of figure.numbers) {
      let found: Match | undefined;
      for (const match of number.best!)
        if (
          !found &&
          proven.has(match.place.formula) &&
          names.comparisons <= MOST_COMPARISONS &&
          !(yield* isMisnamed(figure, number, match, beside, names)) &&
          !(yield* isMisfiltered(figure, match.place.formula, beside, selections))
        )
          found = match;
      if (found) proof.push(found);
      else if (
        !formula ||
        !proposed.some(({ value }) =>
          number.values.some((own) => own === value || Math.abs(own * 100 - value) < 1e-6),
        )
      )
        figure.problem ??= problemWith(figure, number);
    }
    const { value = 0, read = [], direction = value < 0 ? -1 : 0 } = formula?.computed ?? {};
    if (yield* isMisfiltered(figure, formula, beside, selections))
      figure.problem ??= 'its filter picks other rows than the sentence names';
    if (runsBackwards(figure))
      figure.problem ??= 'it goes from the later period to the earlier. Write change(earlier, later)';
    if (direction * directionOf(before, after) < 0)
      figure.problem ??= `it is a ${direction < 0 ? 'fall' : 'rise'}, and the text says the opposite`;
    if (
      formula &&
      figure.numbers.length + read.length === 0 &&
      !(Number.isInteger(value) && value <= SMALL_COUNT)
    )
      figure.problem ??= 'none of its numbers is from the results';
    if (figure.problem) continue;
    figure.proof = proof;
    proven.add(formula);
  }
  return { figures, proposed: proposed.length };
}
