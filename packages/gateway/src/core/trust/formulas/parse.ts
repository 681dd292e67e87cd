// A formula is read into a tree, and never run as code.
import { inAscii } from '../text/amounts.ts';
import { SMALL_COUNT } from '../text/claims.ts';

export const LONGEST_FORMULA = 1000;
const DEEPEST = 32;

export type Formula =
  | { kind: 'number'; value: number; step: number; percent: boolean }
  | { kind: 'text'; value: string }
  /** `^1.rows.amount`, or within a function over rows just `amount`. */
  | { kind: 'field'; cite?: number; path: string[] }
  | { kind: 'call'; name: string; args: Formula[] }
  | { kind: 'operation'; sign: string; left: Formula; right: Formula };

/** Its message is for the model. */
export class FormulaError extends Error {}

const LEVELS = [['or'], ['and'], ['=', '!=', '<', '<=', '>', '>=', '~'], ['+', '-'], ['*', '/']];
const SPELLINGS = new Map(
  Object.entries({
    '==': '=',
    '<>': '!=',
    '×': '*',
    '÷': '/',
    '&&': 'and',
    '||': 'or',
    AND: 'and',
    OR: 'or',
    '≥': '>=',
    '≤': '<=',
  }),
);
const TOKEN =
  /"[^"]*"|'[^']*'|“[^”]*”|\^\d+|\d+(?:\.\d+)?%?(?![\p{L}_\d])|[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*|[<>!=]=|<>|&&|\|\||[^\s$€£¥₩]/gu;
const isQuoted = (token: string): boolean => token.length > 1 && /^["'“]/.test(token);

/** Tells `{{1 + 2}}` from `{{name}}`, and from the `{{1}}` of a message template. */
export const looksLikeFormula = (source: string): boolean =>
  /^[\s(+$-]*(?:\d|\[?\^\d|\w+\([\s($-]*(?:\d|\[?\^\d|\w+\())/.test(inAscii(source)) &&
  !/^\s*\d\d?\s*$/.test(source);

export function parse(source: string): Formula {
  if (source.length > LONGEST_FORMULA)
    throw new FormulaError(`it is longer than ${LONGEST_FORMULA} characters`);
  // Only outside quotes. A comma within digits groups them, unless that is how this formula parts its arguments.
  const groups = /, /.test(source) || !/\w\(/.test(source);
  const plain = source.replace(/"[^"]*"|'[^']*'|([^"']+)/g, (all, bare?: string) => {
    if (!bare) return all;
    const text = inAscii(bare)
      .replace(/\[(\^\d+)\]/g, '$1')
      // The model is sent a long list as its `$columns` and `$rows`.
      .replaceAll('.$rows', '')
      .replaceAll('،', ',')
      .replaceAll('\\', '');
    return groups
      ? text.replace(/(?<![\d.^])\d{1,3}(?:,\d{3})+(?!\d)/g, (digits) => digits.replaceAll(',', ''))
      : text;
  });
  const tokens = Array.from(plain.matchAll(TOKEN), ([token]) => SPELLINGS.get(token) ?? token);
  let next = 0;
  const take = (token: string): boolean => tokens[next] === token && ++next > 0;
  const unexpected = (token = tokens[next]): never => {
    throw new FormulaError(token ? `${JSON.stringify(token)} is not expected there` : 'it ends too early');
  };

  function path(names: string[]): string[] {
    for (let bracket; (bracket = take('[')) || take('.');) {
      const name = tokens[next++] ?? unexpected();
      if (bracket && name === ']') continue;
      if (name !== '*') names.push(isQuoted(name) ? name.slice(1, -1) : name);
      if (bracket && !take(']')) unexpected();
    }
    return names;
  }

  function operand(depth: number): Formula {
    if (depth > DEEPEST) throw new FormulaError('it is nested too deeply');
    const token = tokens[next++] ?? unexpected();
    if (token === '+') return operand(depth + 1);
    if (token === '-') return { kind: 'call', name: '-', args: [operand(depth + 1)] };
    if (token === '(') {
      const inner = expression(0, depth + 1);
      return take(')') ? inner : unexpected();
    }
    if (isQuoted(token)) return { kind: 'text', value: token.slice(1, -1) };
    if (/^\^\d/.test(token)) return { kind: 'field', cite: Number(token.slice(1)), path: path([]) };
    // No number holds so many digits, so it is an id.
    if (/^\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)))
      return { kind: 'text', value: token };
    const digits = /^\d+(?:\.(\d+))?(%?)$/.exec(token);
    if (digits)
      return {
        kind: 'number',
        value: parseFloat(token),
        step: 10 ** -(digits[1]?.length ?? 0),
        percent: !!digits[2],
      };
    if (!/^[\p{L}\p{N}_]/u.test(token)) unexpected(token);
    if (!take('(')) return { kind: 'field', path: path([token]) };
    const args: Formula[] = [];
    do args.push(expression(0, depth + 1));
    while (take(','));
    return take(')') ? { kind: 'call', name: token.toLowerCase(), args } : unexpected();
  }

  function expression(level: number, depth: number): Formula {
    if (level === LEVELS.length) return operand(depth);
    let left = expression(level + 1, depth);
    for (let sign; LEVELS[level]!.includes((sign = tokens[next]!));) {
      next++;
      left = { kind: 'operation', sign, left, right: expression(level + 1, depth) };
    }
    return left;
  }

  const formula = expression(0, 0);
  return next < tokens.length ? unexpected() : formula;
}

export function partsOf(formula: Formula): Formula[] {
  const children =
    formula.kind === 'call'
      ? formula.args
      : formula.kind === 'operation'
        ? [formula.left, formula.right]
        : [];
  return [formula, ...children.flatMap(partsOf)];
}

/** The formula as a reader is shown it. */
export function working(formula: Formula, number: (value: number) => string, within = 0): string {
  const show = (part: Formula, level?: number): string => working(part, number, level);
  if (formula.kind === 'number') return number(formula.value) + (formula.percent ? '%' : '');
  if (formula.kind === 'text') return `“${formula.value}”`;
  if (formula.kind === 'field') return formula.path.at(-1) ?? `[${formula.cite}]`;
  const operation = (sign: string, left: Formula, right: Formula): Formula => ({
    kind: 'operation',
    sign,
    left,
    right,
  });
  if (formula.kind === 'call') {
    const [first, second] = formula.args as [Formula, Formula];
    if (formula.name === '-') return `−${show(first, LEVELS.length)}`;
    if (formula.name === 'round') return show(first, within);
    if (formula.name === 'abs') return `|${show(first)}|`;
    if (formula.name === 'share') return show(operation('/', first, second), within);
    if (formula.name === 'change') return show(operation('/', operation('-', second, first), first), within);
    return `${formula.name}(${formula.args.map((arg) => show(arg)).join(', ')})`;
  }
  const level = LEVELS.findIndex((signs) => signs.includes(formula.sign));
  const sign = { '*': '×', '/': '÷', '-': '−' }[formula.sign] ?? formula.sign;
  const text = `${show(formula.left, level)} ${sign} ${show(formula.right, level + 1)}`;
  return level < within ? `(${text})` : text;
}

export const isFilter = (formula: Formula): boolean =>
  formula.kind === 'operation' && !'+-*/'.includes(formula.sign);

/** What turns one unit into another: of time, of size, and between metric and imperial. */
const CONSTANTS = new Set([
  24,
  28,
  30,
  31,
  52,
  60,
  360,
  365,
  3600,
  86_400,
  100,
  1000,
  1e4,
  1e6,
  1e8,
  1e9,
  1024,
  1024 ** 2,
  1024 ** 3,
  1.8,
  2.54,
  1.609,
  2.205,
]);
/** The whole of a percentage, and the freezing point in Fahrenheit. */
const OFFSETS = new Set([100, 32]);

/** The numbers that have to come from somewhere: all but small counts, unit constants, and what only picks rows or digits. */
export function operandsOf(formula: Formula, isFactor = false): (Formula & { kind: 'number' })[] {
  if (formula.kind === 'number') {
    const { value, step, percent } = formula;
    const isFree = percent
      ? value === 100
      : isFactor && ((step === 1 && value <= SMALL_COUNT) || CONSTANTS.has(value) || OFFSETS.has(value));
    return isFree ? [] : [formula];
  }
  if (formula.kind === 'call') {
    const args = /^(?:round|top|bottom|rows)$/.test(formula.name) ? formula.args.slice(0, 1) : formula.args;
    return args.flatMap((arg) =>
      operandsOf(arg, arg.kind === 'number' && (arg.value <= SMALL_COUNT || formula.name === 'mod')),
    );
  }
  if (formula.kind !== 'operation' || isFilter(formula)) return [];
  const scales = '*/'.includes(formula.sign);
  return [formula.left, formula.right].flatMap((side) =>
    operandsOf(
      side,
      scales || (side.kind === 'number' && (side.value <= SMALL_COUNT || OFFSETS.has(side.value))),
    ),
  );
}
