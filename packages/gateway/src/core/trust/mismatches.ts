// The ways in which a number that the results do hold may still not be the one that its sentence speaks of.
import type { Mark } from '@agent-run/protocol';
import type { Work } from '../util/slices.ts';
import { partsOf } from './formulas/parse.ts';
import type { Placed } from './formulas/present.ts';
import type { Selections } from './formulas/selections.ts';
import type { Names } from './results/names.ts';
import type { Row } from './results/walk.ts';
import type { Match, Wanted } from './search.ts';
import { cellAmount, findAmounts, inAscii } from './text/amounts.ts';
import {
  COMPARED,
  directionOf,
  EXCLUDES,
  INDIRECT,
  isClaim,
  LINKS_SUBJECT,
  NEGATIVE,
  SIGNED,
  SUMS_UP,
} from './text/claims.ts';
import { blank } from './text/literals.ts';
import { dateOf } from './text/periods.ts';
import { CITATION, type Sentence } from './text/sentences.ts';
import { wordsOf } from './text/words.ts';

const CLAUSE_END = /[,;]\s|[、，،；]| (?:and|while|but|vs\.?|versus) /;
const CHANGE_KEY = /change|growth|delta|diff|증감|増減/i;

export interface Sought extends Wanted {
  sign: number;
  /** The match that the sentence names best comes first. */
  best?: Match[];
}

export interface Figure {
  at?: Mark;
  formula?: Placed;
  /** The figure itself, or its formula's operands. */
  numbers: Sought[];
  sentence?: Sentence;
  before: string;
  after: string;
  /** Present once it is proven: a match for each of `numbers`. */
  proof?: Match[];
  /** For the model. */
  problem?: string;
}

const plainWords = (text: string): string[] => wordsOf(text.replace(CITATION, blank)).map(({ word }) => word);
const keyWords = (key: string): string[] => plainWords(key.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
const textAround = ({ before, after, sentence }: Figure): string =>
  `${before} | ${after} | ${sentence?.context ?? ''}`;
export const wordsAround = (figure: Figure): string[] => plainWords(textAround(figure));
const clauseOf = ({ before, after }: Figure): [string, string] => [
  before.split(CLAUSE_END).at(-1)!,
  after.split(CLAUSE_END)[0]!,
];

/** By its column, or else by its row, its formula or the words before it. */
function isSigned({ place, cell: { key, column, row, prose } }: Match): boolean {
  const labels = column === '*' ? [...row.labels, ...(row.outer?.labels ?? [])] : row.labels;
  const lead = prose?.text.slice(Math.max(0, prose.start - 30), prose.start);
  return [key, [key, ...labels, place.formula?.source, lead].join(' | ')]
    .map((name) => name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' '))
    .some((name) => SIGNED.test(name) && !NEGATIVE.test(name));
}

/** Whether the figure has lost the match's minus sign, or has a sign or a direction that the match has not. */
export function isMissigned(figure: Figure, number: Sought, match: Match): boolean {
  const { before, after, formula } = figure;
  const { value, key } = match.cell;
  const direction = match.place.formula?.computed?.direction;
  const isChange = value < 0 || CHANGE_KEY.test(key) || !!direction;
  const said = formula ? 0 : number.sign || (isChange ? directionOf(before, after) : 0);
  if (said) return said * (direction ?? value) < 0 && (isChange || number.unit === '%' || isSigned(match));
  if (value >= 0 || !isSigned(match)) return false;
  // A formula that subtracts may hold the sign, and an accountant writes it as brackets.
  const hasSign = formula ? /[-−]/.test(formula.source) : /[-−(]\**$/.test(before);
  return !hasSign && !NEGATIVE.test(textAround(figure));
}

/** Whether the sentence names another row or period, and not the match's own. */
export function* isMisnamed(
  figure: Figure,
  number: Sought,
  match: Match,
  beside: Figure[],
  names: Names,
): Work<boolean> {
  const { row, key, column, prose } = match.cell;
  const { before, after } = figure;
  if ((prose && !row.table.endsWith(':')) || column === '#' || EXCLUDES.test(before + after)) return false;
  const same = new Set(number.matches.map(({ cell }) => cell.row));
  const inTable = (other: Row): boolean => other.table === row.table && !same.has(other);
  const words = wordsAround(figure);
  // In "December fell from 84 to 69", December is there for the second figure.
  const used = beside.flatMap(({ numbers }) =>
    numbers.flatMap((other) => (other === number ? [] : (other.best ?? []))),
  );
  const excused = used
    .filter(({ cell }) => figure.formula || cell.column === column)
    .map(({ cell }) => names.naming(cell.row, words));
  const fitsAnother = yield* names.fitsAnother(row, words, inTable, excused);
  if (figure.formula) return fitsAnother;
  const uncompared = plainWords(textAround(figure).replace(COMPARED, ''));
  if (
    fitsAnother &&
    (uncompared.length === words.length || (yield* names.fitsAnother(row, uncompared, inTable, [])))
  )
    return true;

  // "48,210 orders", or a cell under "Orders", names another column of its row outright.
  const noun = figure.sentence?.header ?? /^ (\p{L}+)(?! \p{L}{5})/u.exec(number.unit ? '' : after)?.[1];
  // So does the subject of "North's revenue in December was $35,020".
  const subject = LINKS_SUBJECT.test(before) && !noun ? plainWords(clauseOf(figure)[0]) : [];
  const isCalled = ([name, value]: [string, unknown]): boolean => {
    const called = keyWords(name);
    if (called.length === 0 || !cellAmount(value) || row.labels.includes(String(value))) return false;
    if (noun) return called.join() === plainWords(noun).join();
    // In "Store 12: $69", that column has its value already.
    if (subject.includes(String(value))) return false;
    return (
      called.every((word) => subject.includes(word)) &&
      !used.some(({ cell }) => cell.key === name && cell.row === row)
    );
  };
  if (
    !keyWords(key).some((word) => (noun ? words : subject).includes(word)) &&
    Object.entries(row.record ?? {}).some(isCalled)
  )
    return true;

  // "North made 31 and South 48" names both rows, but each clause names one.
  const clauses = beside.map((other) => clauseOf(other));
  const isPaired =
    beside.length > 1 &&
    clauses.every(
      (clause) =>
        !findAmounts(clause.join(' | ').replace(CITATION, '')).some((amount) =>
          isClaim(amount, clause.join(' | ')),
        ) && plainWords(clause.join(' | ')).some((word) => names.has(word)),
    );
  if (isPaired && (yield* names.fitsAnother(row, plainWords(clauseOf(figure).join(' | ')), inTable, [])))
    return true;

  // A total is not North's.
  if (row.table.includes('[]') || SUMS_UP.test(before + after) || beside.length > 1) return false;
  const isPart = (other: Row): boolean =>
    other.table.endsWith('[]') &&
    other.record?.[key] !== undefined &&
    !same.has(other) &&
    rootOf(other) === rootOf(row);
  return yield* names.fitsAnother(row, plainWords(clauseOf(figure)[0]), isPart, []);
}

/** Whether a filter of `formula`, which the figure is or was copied from, picks other rows than the sentence names. */
export function* isMisfiltered(
  figure: Figure,
  formula: Placed | undefined,
  beside: Figure[],
  selections: Selections,
): Work<boolean> {
  const { before, after, sentence } = figure;
  if (!formula?.computed?.selectors.length || EXCLUDES.test(before + after)) return false;
  const clause = clauseOf(figure).join(' | ');
  if (INDIRECT.test(`${clause} | ${sentence?.header ?? ''}`)) return false;

  const own = yield* selections.of(formula);
  // In "December fell from {{November's}} to {{December's}}", December is there for the second figure.
  const matches = beside.flatMap(({ numbers }) => numbers.flatMap(({ best = [] }) => best));
  const used = matches.map(({ cell }) => cell.row);
  for (const other of [...beside, ...matches.map(({ place }) => place)])
    used.push(...(yield* selections.of(other.formula)).map(({ picked }) => picked));

  for (const { picked, names, isOther } of own) {
    function* namesOther(text: string, excused: Row[]): Work<boolean> {
      for (const words of [text, text.replace(COMPARED, '')].map(plainWords)) {
        const namings = excused.map((row) => names.naming(row, words));
        if (!(yield* names.fitsAnother(picked, words, isOther, namings))) return false;
      }
      return true;
    }
    // A later clause, as in ", followed by South", may name the figure's own rows but counts for no others.
    const upToClause = textAround({ ...figure, after: clauseOf(figure)[1] });
    if ((yield* namesOther(textAround(figure), used)) && (yield* namesOther(upToClause, used))) return true;
    // "North made {{South's}} and South {{North's}}" names both, but each beside the other's figure.
    const isSwapped = beside.some(
      (other) =>
        other !== figure && names.naming(picked, plainWords(clauseOf(other).join(' | '))).some(Boolean),
    );
    if (
      isSwapped &&
      (yield* namesOther(
        clause,
        own.map((each) => each.picked),
      ))
    )
      return true;
  }
  return false;
}

const rootOf = (row: Row): Row => (row.outer ? rootOf(row.outer) : row);

/** A `change` from December to November has the wrong base and the wrong sign, unless the sentence compares that way. */
export function runsBackwards({ formula, numbers, before, after }: Figure): boolean {
  if (!formula?.computed?.direction || numbers.length !== 2 || /\bthan\b|보다|より/.test(before + after))
    return false;
  const change = partsOf(formula.computed.formula).find(
    (part) => part.kind === 'call' && part.name === 'change',
  );
  if (change?.kind !== 'call' || change.args.some(({ kind }) => kind !== 'number')) return false;
  const dateOfRow = (row?: Row): string | undefined =>
    row && (dateOf(plainWords(inAscii(row.labels.join(' | ')))) ?? dateOfRow(row.outer));
  const [from, to] = numbers.map(({ best = [] }) => best.map(({ cell }) => dateOfRow(cell.row) ?? ''));
  return from!.every((later) => to!.every((earlier) => later.length === earlier.length && later > earlier));
}
