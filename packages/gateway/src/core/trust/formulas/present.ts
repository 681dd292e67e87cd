// Turns what the model wrote into what is read: formulas become their values, and citations get one spelling.
import type { Mark } from '@agent-run/protocol';
import type { Work } from '../../util/slices.ts';
import { directionOf } from '../text/claims.ts';
import { withoutCode } from '../text/literals.ts';
import { CITATION } from '../text/sentences.ts';
import type { Calculator, Computed, Value } from './evaluate.ts';
import { FormulaError, LONGEST_FORMULA, looksLikeFormula } from './parse.ts';

/** A formula, and where its value stands in the text. One that the model asked `compute` for stands nowhere. */
export interface Placed {
  source: string;
  at?: Mark;
  computed?: Computed;
  problem?: string;
}

export interface Presented {
  text: string;
  formulas: Placed[];
}

const FAILED = '(?)';
/** Braces after `\frac` or `^` are TeX's. */
const SYNTAX =
  /(?<!\\[a-z]{0,12}|\^)(?:\{\{([^{}\n]+)\}\}|(?:\[\^|【\^?)(\d{1,9}(?:\s?[,，、]\s?\^?\d{1,9})*)(?:†[^】\n]{0,40})?[\]】])|(?<=^ {0,3}\[\^\d{1,9}\]):/gm;
/** What may yet become a formula or a citation, and a formula whose unit may yet follow. */
const UNFINISHED = new RegExp(
  String.raw`(?:\{(?:\{[^{}\n]{0,${LONGEST_FORMULA}}(?:\}(?:\}[^\n{]{0,11})?)?)?|\[\^\d+[\s,，、][\d\s,，、^]{0,40}|【[^】\n]{0,50})$`,
);
const HAS_PERCENT = /^\**\s?(?:[%％٪]|percent|pp\b|points?\b|퍼센트|포인트|パーセント|ポイント|نقط|بالم[ئا])/;

/** Making one costs far more than using it, and a streaming answer is written out again at each beat. */
const formats = new Map<string, Intl.NumberFormat>();

export function formatter(
  locale: string | undefined,
  options: Intl.NumberFormatOptions,
): (value: number) => string {
  try {
    const key = JSON.stringify([locale, options]);
    if (formats.size > 200) formats.clear();
    const format =
      formats.get(key) ??
      new Intl.NumberFormat([locale ?? 'en', 'en'], {
        numberingSystem: 'latn',
        signDisplay: 'negative',
        ...options,
      });
    formats.set(key, format);
    // A mark of direction would go along when the text is copied.
    return (value) => format.format(value).replace(/[\u200e\u200f\u061c]/g, '');
  } catch (error) {
    // A page's `lang` may be anything.
    if (!locale) throw error;
    return formatter(undefined, options);
  }
}

/** Rounded as a person would: money to its cents, a percentage to a tenth, and a small number to three digits. */
function written(
  { value, percent, decimals }: Value,
  before: string,
  after: string,
  locale?: string,
): string {
  // "Fell by" says the sign already.
  const signed = value < 0 && directionOf(before, after) < 0 ? -value : value;
  const shown = Number((percent ? signed * 100 : signed).toPrecision(15));
  const isWhole = /[₩¥￥]\**$/.test(before) || /^\**\s?[원円]/.test(after);
  const isMoney =
    !/^\**\s?(?:[kmMB]|bn|[mb]illion)\b/.test(after) &&
    (/\d\.\d\d(?![\d%])\D*$/.test(before.replace(CITATION, '')) ||
      /[$€£]\s?\**$/.test(before) ||
      /^\**\s?(?:[$€£]|USD|EUR|GBP|dollar|euro|달러|ドル|دولار|ريال|درهم)/.test(after));
  const most = decimals ?? (isWhole ? 0 : percent ? 1 : 2);
  const options =
    decimals === undefined && Math.abs(shown) < (percent || isMoney ? 0.1 : 1)
      ? { maximumSignificantDigits: percent ? 2 : 3 }
      : {
          maximumFractionDigits: most,
          minimumFractionDigits: (isMoney || percent) && !Number.isInteger(shown) ? most : 0,
        };
  const count = (digit: RegExp): number => before.replace(CITATION, '').split(digit).length;
  const digits = count(/[٠-٩]/) > count(/\d/) ? { numberingSystem: 'arab' } : {};
  return (
    formatter(locale, { ...options, ...digits })(shown) + (percent && !HAS_PERCENT.test(after) ? '%' : '')
  );
}

export function* place(source: string, calculator: Calculator): Work<Placed> {
  const result = yield* calculator.compute(source);
  return result instanceof FormulaError ? { source, problem: result.message } : { source, computed: result };
}

export interface Presenting {
  calculator: Calculator;
  locale?: string;
  /** Braces that the user wrote stay as they are when the answer quotes them. */
  userWords: string[];
  /** More may follow, so the text stops before whatever is half written. */
  streaming?: boolean;
}

export function* present(
  whole: string,
  { calculator, locale, userWords, streaming }: Presenting,
): Work<Presented> {
  // A span of code that is still open is taken for code.
  const prose = withoutCode(
    streaming && whole.slice(whole.lastIndexOf('\n') + 1).split('`').length % 2 === 0 ? `${whole}\`` : whole,
  );
  const tail = Math.max(0, whole.length - LONGEST_FORMULA - 20);
  const unfinished = streaming ? prose.slice(tail, whole.length).search(UNFINISHED) : -1;
  const end = unfinished < 0 ? whole.length : tail + unfinished;
  const formulas: Placed[] = [];
  let [text, done] = ['', 0];
  for (const { 0: match, 1: source, 2: cites, index } of prose.slice(0, end).matchAll(SYNTAX)) {
    if (source && (!looksLikeFormula(source) || userWords.some((words) => words.includes(match)))) continue;
    text += whole.slice(done, index);
    done = index + match.length;
    if (cites)
      text += cites
        .match(/\d+/g)!
        .map((cite) => `[^${cite}]`)
        .join('');
    if (!source) continue;
    const formula = yield* place(whole.slice(index + 2, done - 2), calculator);
    if (formula.computed?.list)
      Object.assign(formula, {
        computed: undefined,
        problem: 'it gives a list, and only a number can stand in the text',
      });
    const before = text.slice(-400);
    const value = formula.computed
      ? written(formula.computed, before, whole.slice(done, done + 12), locale)
      : FAILED;
    formulas.push({ ...formula, at: { start: text.length, end: (text += value).length } });
    yield;
  }
  return { text: text + whole.slice(done, end), formulas };
}
