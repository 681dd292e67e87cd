// Finds the values that an answer's numbers may have been copied from, in one pass over the evidence.
import { isRecord } from '../util/json.ts';
import type { Work } from '../util/slices.ts';
import type { Placed } from './formulas/present.ts';
import { findAmounts, inAscii, statedScales, UNITS } from './text/amounts.ts';
import type { Evidence, ToolResult } from './types.ts';
import { Input } from './results/echo.ts';
import type { Names } from './results/names.ts';
import { labelsIn, walk, type Cell, type Row } from './results/walk.ts';

const COUNT = /(?:^|[_ ])(?:units|qty|quantity|count)$|^orders$/i;
const COUNT_OR_MONEY =
  /(?:^|[_ ])(?:orders|units|qty|quantity|count|rating|stock|price|revenue|cost|total)$/i;

/** Where values come from. */
export interface Place {
  source?: ToolResult;
  input?: Input;
  given?: 'user' | 'instructions';
  formula?: Placed;
  /** Whether the reader may see its labels and values. */
  visible: boolean;
  /** What it says that its numbers are counted in. */
  scales: Set<number>;
}

export interface Match {
  cell: Cell;
  place: Place;
  /** The number as written, over the cell's. */
  factor: number;
}

export interface Wanted {
  /** The ways in which it can be read. */
  values: number[];
  tolerance: number;
  unit?: string;
  isOperand?: boolean;
  /** A result has it, but only as the model passed it in. */
  isEchoed?: boolean;
  matches: Match[];
}

/** A number's first three digits, which no scale changes. */
const leading = (value: number): number =>
  value && Math.floor(value / 10 ** (Math.floor(Math.log10(value)) - 2) + 1e-9);

/** Each way of reading the numbers in JSON that was cut, where a comma may group digits or part two cells. */
function numbersIn(json: string): Set<number> {
  const text = inAscii(json).replace(/\\[nrt]/g, '\n');
  return new Set([
    ...findAmounts(text).map(({ value }) => value),
    ...Array.from(text.matchAll(/\d+(?:\.\d+)?(?:e[-+]\d+)?/g), ([digits]) => Number(digits)),
  ]);
}

/** The currency that a record, or one around it, gives in a field of its own. */
function currencyOf(row: Row | undefined): string | undefined {
  const code = row?.record?.currency;
  return typeof code === 'string' ? UNITS.get(code.toLowerCase()) : row && currencyOf(row.outer);
}

function fits({ unit, isOperand }: Wanted, { cell, place, factor }: Match): boolean {
  const words = cell.key
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .split(/[_\s()]+/);
  const stored = cell.unit ?? words.map((word) => UNITS.get(word)).find(Boolean);
  if (unit && (cell.names || (stored ? stored !== unit : COUNT.test(cell.key)))) return false;
  const isNamed = (label: string): boolean => UNITS.get(label.toLowerCase()) === unit;
  if (
    unit &&
    unit !== '%' &&
    !stored &&
    (currencyOf(cell.row) ?? unit) !== unit &&
    !cell.row.labels.some(isNamed)
  )
    return false;
  const mayBePercent = stored ? stored === '%' : !cell.prose && !COUNT_OR_MONEY.test(cell.key);
  if (unit === '%')
    return mayBePercent && (factor === 1 || (factor === 100 && !cell.unit && Math.abs(cell.value) < 10));
  if (words.includes('cents')) return factor === 0.01 || (factor === 1 && !unit);
  if (factor === 1) return true;
  if (factor < 1)
    return !!isOperand && (factor === 0.01 ? mayBePercent : factor === 1 / (cell.prose?.scale ?? 1));
  return (
    !cell.prose &&
    (place.scales.has(factor) || (factor === 100 && !!isOperand && mayBePercent && cell.value < 1))
  );
}

/** Fills in each number's `matches`, and tells `names` of every row. Gives the places that it read. */
export function* search(
  wanted: Wanted[],
  evidence: Evidence,
  formulas: Placed[],
  names: Names,
): Work<Place[]> {
  const byDigits = new Map<number, Set<Wanted>>();
  for (const each of wanted) {
    for (const value of each.values) {
      const [low, high] = value
        ? [leading(Math.max(value - each.tolerance, value / 2)), leading(value + each.tolerance)]
        : [0, 0];
      for (let digits = low, left = 900; left-- > 0; digits = digits >= 999 ? 100 : digits + 1) {
        byDigits.set(digits, (byDigits.get(digits) ?? new Set<Wanted>()).add(each));
        if (digits === high) break;
      }
    }
    yield;
  }

  const places: Place[] = [];
  /** The model cannot have copied what it never read, and among so many numbers, any would find a match. */
  function* read(value: unknown, from: Omit<Place, 'scales'>, root: Row, seen?: Set<number>): Work {
    // What is computed from a table in thousands is in thousands too.
    const place = {
      ...from,
      scales: new Set(from.formula ? places.flatMap(({ scales }) => [...scales]) : []),
    };
    const earlier = places.flatMap(({ input }) => input ?? []);
    places.push(place);
    names.add(root);
    yield* walk(value, root, {
      row: (row) => names.add(row),
      text: (text) => statedScales(text).forEach((scale) => place.scales.add(scale)),
      cell(cell) {
        const size = Math.abs(cell.value);
        if (seen && !seen.has(size)) return;
        for (const each of byDigits.get(leading(size)) ?? []) {
          for (const written of each.values) {
            const factor = size ? 10 ** Math.round(Math.log10(written / size)) : 1;
            if (!(Math.abs(size * factor - written) <= each.tolerance * (1 + 1e-9))) continue;
            const echoed = place.input?.holds(
              size,
              each.tolerance / factor,
              cell.unit === '%' || /pct|percent/i.test(cell.key),
              cell.key,
            );
            each.isEchoed ||= echoed && factor === 1;
            if (!echoed && !(place.source && earlier.some((input) => input.wrote(cell))))
              each.matches.push({ cell, place, factor });
          }
        }
      },
    });
  }

  for (const source of evidence.sources.filter(({ succeeded, output }) => succeeded && output !== null)) {
    const input = new Input(source.input);
    // Two calls of one tool are told apart by what they asked for.
    const labels = isRecord(source.input) ? labelsIn(source.input) : [];
    const { outline, excerpt } = source;
    const seen = excerpt ? numbersIn(excerpt) : undefined;
    if (source.shown === 'picked')
      yield* read(
        source.picked,
        { source, input, visible: true },
        { table: `${source.tool} shown`, labels: [] },
        outline ? numbersIn(JSON.stringify(outline)) : seen,
      );
    yield* read(
      outline ?? source.output,
      { source, input, visible: source.shown === 'all' },
      { table: source.tool, labels },
      seen,
    );
  }
  yield* read(evidence.userWords, { given: 'user', visible: true }, { table: ' user', labels: [] });
  yield* read(
    evidence.instructions,
    { given: 'instructions', visible: false },
    { table: ' instructions', labels: [] },
  );
  const listed = evidence.computeReplies === undefined ? undefined : numbersIn(evidence.computeReplies);
  for (const [index, formula] of formulas.entries()) {
    const { list, value = 0, percent } = formula.computed ?? {};
    const output = list ?? { value: percent ? `${(value * 100).toFixed(10)}%` : value };
    if (formula.computed)
      yield* read(
        output,
        { formula, visible: false },
        { table: ` formula ${index}`, labels: [] },
        list && listed,
      );
  }
  for (const each of wanted) {
    const kept: Match[] = [];
    for (const match of each.matches) {
      if (fits(each, match)) kept.push(match);
      yield;
    }
    each.matches = kept;
  }
  return places;
}
