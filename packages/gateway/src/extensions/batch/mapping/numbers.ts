// Numbers as people write them. A text can have two readings, and then the file or the person must settle it.
import type { BatchRequest } from '@agent-run/protocol';

export type Readings<Convention extends string, Value> = Partial<Record<Convention, Value>>;
type DecimalMark = NonNullable<BatchRequest['decimal']>;

const written = (mark: string, group: string): RegExp =>
  new RegExp(
    `^(?:\\d+|[1-9]\\d{0,2}([${group} '’])(?:\\d{3}\\1)*\\d{3}|[1-9]\\d?(?:,\\d\\d)+,\\d{3}|(?=[${mark}]\\d))(?:[${mark}]\\d+)?(?:e[+-]?\\d+)?$`,
    'i',
  );
const patterns = { '.': written('.', ','), ',': written(',', '.') };
export const longestFigure = 64;

/** With ASCII digits and marks. Of NFKC only the full-width forms: all of it would read 2² as 22. */
export const plain = (text: string): string =>
  text
    .replace(/[\uff01-\uffe6]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/\p{Cf}/gu, '')
    .replace(/\u2212/g, '-')
    .replace(/\u066a/g, '%');

const codes = new Set(Intl.supportedValuesOf('currency'));
/** In the encodings of Korean and Japanese Windows, the backslash is the currency's sign. */
const signs: Record<string, string | undefined> = { 원: '₩', 円: '¥', '\\': '₩/¥' };
const otherSigns =
  /^(?:[A-Z]{0,3}\p{Sc}|元|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|Rp|(?:\p{sc=Arab}\.){1,2}\p{sc=Arab}\.?|ريال|درهم|دينار|جنيه)$/u;

/** `$` for USD and for CAD. */
export const signOf = (currency: string): string =>
  (codes.has(currency) &&
    new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' })
      .formatToParts(0)
      .find(({ type }) => type === 'currency')?.value) ||
  currency;

export interface Amount {
  readings: Readings<DecimalMark, number>;
  currency?: string;
  percent?: boolean;
}

/** What stands before and after the digits, if it is a currency or a percent sign. */
function unitOf(before: string, after: string): Omit<Amount, 'readings'> | undefined {
  const units = [before, after].map((side) => side.replace(/[-+() ]/g, '')).filter(Boolean);
  if (units.join() === '%') return { percent: true };
  const currencies = units.map((unit) =>
    codes.has(unit) || otherSigns.test(unit) ? unit : Object.hasOwn(signs, unit) && signs[unit],
  );
  if (!currencies.every((each) => typeof each === 'string')) return undefined;
  // "$5 USD" has both, and the code says more.
  return { currency: currencies.find((each) => codes.has(each)) ?? currencies[0] };
}

export function readAmount(given: string): Amount {
  const text = given.length > longestFigure ? '' : plain(given);
  // The accounting format shows zero as a dash.
  const [, before = '', digits = '', after = ''] =
    /^(\D*?)((?:(?<!\p{L})[.,])?\d(?:.*\d)?)(\D*)$/u.exec(text.replace(/(?<=^\p{Sc} *)-$/u, '0')) ?? [];
  const unit = unitOf(before, after);
  const sign = `${before}0${after}`.replace(/[^-+()0]/g, '');
  if (!unit || !/^(?:[-+]?0|0-|\(0\))$/.test(sign)) return { readings: {} };

  const readings: Amount['readings'] = {};
  const body = digits.replace(/\u066c/g, '').replace('\u066b', '.');
  for (const mark of ['.', ','] as const) {
    if (!patterns[mark].test(body)) continue;
    const value = Number(body.replace(mark === '.' ? /[, '’]/g : /[. '’]/g, '').replace(',', '.'));
    if (!Number.isNaN(value)) readings[mark] = /[-(]/.test(sign) ? 0 - value : value;
  }
  // Nobody means thousandths by ₩8,500 or $1,200.
  const isGrouped = /^[₩¥$£]|^KRW|^JPY/.test(unit.currency ?? '') && body.includes(',');
  // Arabic has a decimal mark of its own.
  if ((isGrouped || digits.includes('\u066b')) && readings['.'] !== undefined) delete readings[','];
  return { readings, ...unit };
}
