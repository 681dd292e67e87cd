// Reads the numbers of a text, as people write them.
import { blank } from './literals.ts';
import { PERIOD } from './periods.ts';

export interface Amount {
  start: number;
  end: number;
  /** Without its sign, and with its scale applied: 1,200,000 for `-$1.2M`. */
  value: number;
  /** What the last digit shown is worth: 100,000 for `$1.2M`. */
  step: number;
  scale: number;
  /** 0 when none is written. */
  sign: number;
  /** `%`, or a currency's sign. */
  unit?: string;
}

const byName = <Value>(entries: [names: string, value: Value][]): Map<string, Value> =>
  new Map(entries.flatMap(([names, value]) => names.split(' ').map((name) => [name, value] as const)));

/** All dollars are one currency here, because `$` does not say which. */
export const UNITS = byName([
  ['% percent pct pp 퍼센트 パーセント بالمئة بالمائة', '%'],
  ['$ usd cad aud dollar dollars 달러 ドル دولار', '$'],
  ['€ eur euro euros 유로 ユーロ يورو', '€'],
  ['£ gbp', '£'],
  ['₩ krw won 원', '₩'],
  ['¥ jpy cny yen yuan 엔 円 元', '¥'],
  ['₹ inr rupees', '₹'],
  ['chf', 'CHF'],
  ['sar aed ريال درهم ر.س د.إ', 'ريال'],
]);

const SCALES = byName([
  ['백 百', 100],
  ['k thousand thousands 천 千 ألف آلاف الآلاف', 1e3],
  ['만 万', 1e4],
  ['lakh', 1e5],
  [
    'm mm mn mio million millions millionen millón millones milhão milhões 백만 百万 مليون ملايين الملايين',
    1e6,
  ],
  ['crore 천만 千万', 1e7],
  ['억 億 亿', 1e8],
  ['b bn billion billions mrd milliarde milliarden milliard milliards 십억 十億 مليار مليارات', 1e9],
  ['tn trillion 조 兆', 1e12],
]);

const anyOf = (names: Iterable<string>): string =>
  [...names]
    .toSorted((a, b) => b.length - a.length)
    .join('|')
    .replace(/[$.]/g, '\\$&');

const DIGITS =
  /(?<![\w.,])\d{1,3}(?: \d{3}){1,4}(?:,\d\d?)?(?![\w%-]|[.,]\d)|\d+(?:[.,]\d+|['\u00a0\u202f\u2009]\d{3}(?!\d)){0,8}|(?<![\w.)])\.\d+/g;
const PREFIX =
  /(?:(?<![\p{L}\d%).])([-–+]))?(?:(?:US|CA|AU|[ACS])?([$€£¥₩₹]) ?|\b(USD|EUR|GBP|KRW|JPY|CHF|SAR|AED) ?)?(?:(?<=[$€£¥₩₹])(-))?$/u;
const SCALE = new RegExp(String.raw` ?(${anyOf(SCALES.keys())})(?![a-z족큼료각건])`, 'iy');
const UNIT = new RegExp(String.raw`[ \u00a0\u202f]?(${anyOf(UNITS.keys())})(?![a-z]|(?<=[$€£¥₩₹])\d)`, 'iy');
/** The `2,300` of `1억 2,300만`. */
const NEXT_PART = / ?(\d,\d{3}|\d{1,4})(?![\d%]|[.,]\d)/y;
/** Times, dates in digits, phone numbers and serial numbers. */
const NO_NUMBERS =
  /\b\d\d?:\d\d(?::\d\d)?|\b\d\d?\/\d\d?(?:\/\d{2,4})?\b|(?<![\w-])\w{1,12}(?:-\w{1,12}){0,4}-\d{1,12}-\w{1,12}\b|\(\d{3}\) ?\d{3}-\d{4}|\+\d{1,3}(?:[ -]\d{1,4}){2,4}\b|\b(?:\d{3}|1[568]\d\d)-\d{4}\b(?! ?[원개円%])|\d\d?[시時] ?\d\d?[분分]/g;

const SIGNS: Record<string, string> = {
  '，': ',',
  '٬': ',',
  '．': '.',
  '٫': '.',
  '％': '%',
  '٪': '%',
  '＄': '$',
  '￥': '¥',
  '￦': '₩',
  '−': '-',
  '－': '-',
  '＋': '+',
};

/** Any script's digits and signs as ASCII, at the same offsets. */
export const inAscii = (text: string): string =>
  text.replace(/(?=[\u0660-\uffff])(?:[\p{Nd}٬٫％٪＄￥￦−－＋]|(?<=\p{Nd})[，．](?=\p{Nd}))/gu, (char) => {
    // Unicode keeps each script's digits in a run from 0 to 9.
    let zero = char.charCodeAt(0);
    while (/\p{Nd}/u.test(String.fromCharCode(zero - 1))) zero--;
    return SIGNS[char] ?? String((char.charCodeAt(0) - zero) % 10);
  });

function at(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Reads `1,234.5`, `1.234,5`, `1'234.5` and `12,5`. Anything else, such as `1.2.3`, is no number. */
function plainDigits(digits: string): string | undefined {
  const compact = digits.replace(/['\s]/g, '');
  if (/^\d*\.?\d+$/.test(compact)) return compact;
  if (/^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/.test(compact)) return compact.replaceAll(',', '');
  if (/^\d{1,3}(?:\.\d{3})+(?:,\d+)?$|^\d+,\d+$/.test(compact))
    return compact.replaceAll('.', '').replace(',', '.');
  return undefined;
}

function rescale(amount: Amount, scale: number): void {
  amount.value *= scale;
  amount.step *= scale;
  amount.scale *= scale;
}

/** Reads on through `1.2M`, `3만 5천` or `2천500만`. */
function readScale(text: string, amount: Amount): void {
  let { value: digits, step } = amount;
  let [total, section] = [0, 0];
  for (let parts = 0; parts < 8; parts++) {
    const [written = '', name = ''] = at(SCALE, text, amount.end) ?? [];
    // Without a currency, `5m` is metres or minutes.
    const isMeasure = /^(?: ?m|mm| [kb])$/i.test(written) && !amount.unit && written !== 'M';
    // After a price with cents, 만 means "only".
    const isOnly = name === '만' && !!amount.unit && step === 0.01;
    const scale = isMeasure || isOnly ? 1 : (SCALES.get(name.toLowerCase()) ?? 1);
    if (scale >= 1e4) [total, section] = [total + (section + digits) * scale, 0];
    else section += digits * scale;
    Object.assign(amount, { value: total + section, step: step * scale, scale });
    if (scale === 1) return;
    amount.end += written.length;
    const next = name > '\u3000' && at(NEXT_PART, text, amount.end);
    if (!next || (digits = Number(next[1]!.replace(',', ''))) >= scale) return;
    step = 1;
    amount.end += next[0].length;
  }
}

/** `$1.2–1.5M` and `10~15%` write their scale and unit once. */
function shareUnits(text: string, first: Amount, second: Amount): void {
  if (!/^ ?(?:[-–—~〜]|to|and) ?$/.test(text.slice(first.end, Math.min(second.start, first.end + 6)))) return;
  // In "from $2M in 2025 to $3M", the year begins no range.
  if (/^(?:19|20)\d\d$/.test(text.slice(first.start, first.end)) || !/\d/.test(text[second.start]!)) return;
  const isList = text.startsWith(' and', first.end) && !text.endsWith('between ', first.start);
  const likeness = first.value / (second.value / second.scale);
  if (first.scale === 1 && !isList && likeness > 0.05 && likeness < 10) rescale(first, second.scale);
  if (!isList) first.unit ??= second.unit;
}

/** The numbers of a text that has been through `inAscii`, without its dates and times. */
export function findAmounts(source: string): Amount[] {
  if (!/\d/.test(source)) return [];
  const text = source.replace(PERIOD, blank).replace(NO_NUMBERS, blank);
  const amounts: Amount[] = [];
  for (let from = 0, match; (match = at(DIGITS, text, from));) {
    const floor = Math.max(from, match.index - 8);
    from = match.index + match[0].length;
    const digits = match[0].length < 32 && plainDigits(match[0]);
    if (!digits) continue;
    const [prefix = '', outer, symbol, code, inner] =
      PREFIX.exec(text.slice(Math.max(0, floor - 1), match.index)) ?? [];
    const sign = outer ?? inner;
    const amount: Amount = {
      start: Math.max(floor, match.index - prefix.length),
      end: from,
      value: Number(digits),
      step: 10 ** -(digits.split('.')[1]?.length ?? 0),
      scale: 1,
      sign: sign ? (sign === '+' ? 1 : -1) : 0,
      unit: UNITS.get(symbol ?? code?.toLowerCase() ?? ''),
    };
    readScale(text, amount);
    const unit = !amount.unit && at(UNIT, text, amount.end);
    if (unit)
      Object.assign(amount, { unit: UNITS.get(unit[1]!.toLowerCase()), end: amount.end + unit[0].length });
    from = amount.end;
    if (amounts.length > 0) shareUnits(text, amounts.at(-1)!, amount);
    amounts.push(amount);
  }
  return amounts;
}

/** The number that a table's cell holds: `1200`, `"$ 1,200"`, `"12%"`, or an accountant's `"(1,200)"`. */
export function cellAmount(cell: unknown): Pick<Amount, 'value' | 'unit'> | undefined {
  if (typeof cell === 'number') return { value: cell };
  if (typeof cell !== 'string' || cell.length > 40) return undefined;
  if (/^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(cell)) return { value: Number(cell) };
  if (!/^[\s(+−-]*(?:[A-Z]{0,3}[$€£¥₩₹￥]|[A-Z]{3} )?[\s(-]*(?!0\d)\p{Nd}/u.test(cell)) return undefined;
  const text = inAscii(cell)
    .replace(/[()]|(?<=\D)\s+/g, '')
    .trim();
  const [amount] = findAmounts(text);
  if (!amount || amount.end - amount.start < text.length) return undefined;
  return { value: amount.sign < 0 || cell.includes('(') ? -amount.value : amount.value, unit: amount.unit };
}

const STATED_SCALE = new RegExp(
  String.raw`(?:(?:\bin|단위 ?:?|単位 ?[:：]?|ب) ?(?:[$€£¥] ?)?|^|[(_]|[$€£¥]|\b(?:USD|EUR|GBP) )(${anyOf(SCALES.keys())}|['’]?000s?|1,000(?=\)))(?=$|[)_,:|;.]|\s+(?:of|\||[A-Z]{3}\b|except|unless)|\s?[원円]|\s+(?:ال)?(?:ريال|دولار|درا?هم))|\bin ?(thousands|millions|billions)\b`,
  'gim',
);

/** What a note or a heading says that its numbers are counted in: "in thousands", "£m", "단위: 백만 원". */
export const statedScales = (text: string): number[] =>
  Array.from(
    text.matchAll(STATED_SCALE),
    ([, name, plural]) => SCALES.get((name ?? plural!).toLowerCase()) ?? 1e3,
  );
