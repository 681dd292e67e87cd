import { findDates } from './dates.ts';
import { blank } from './literals.ts';
import { COUNTED, CURRENCIES, type Measure, MEASURES, SCALES, type Unit } from './units.ts';

export interface Amount extends Unit {
  start: number;
  end: number;
  /** Without its sign, and with its scale applied: 1,200,000 for `-$1.2M`. */
  value: number;
  /** What the last digit shown is worth: 100,000 for `$1.2M`. */
  step: number;
  scale: number;
  /** 0 when no sign is written. */
  sign: number;
}

const NUMBER =
  /\d{1,3}(?: \d{3}){1,4}(?:,\d\d?)?(?= ?€)|\d+(?:[.,'\u00a0\u202f\u2009]\d+){0,8}|(?<![\w.)])\.\d+/g;
/** Phone numbers, UUIDs, card endings and the like. */
const SERIALS =
  /(?<![\w-])(?:\w{1,12}(?:-\w{1,12}){0,4}-\d{1,12}-\d{1,12}|[\da-f]{8}-[\da-f-]{27})\b|(?:\+\d{1,3} ?)?\(\d{3}\) ?\d{3}-\d{4}|\+\d{1,3}(?:[ -]\d{2,4}){2,4}\b|\b(?:\d{3}|1[568]\d\d)-\d{4}\b(?! ?[원개%])|\b24\/7|\b401\(?k/g;
const PREFIX =
  /(?:(?<![\w%)가-힣.])([-−–+]))?(?:(?:US|CA|AU|[ACS])?([$€£¥₩₹]) ?|\b(USD|EUR|GBP|KRW|JPY|CNY|INR|CAD|AUD|CHF) ?)?([-−])?$/;
const LATIN_SCALE =
  /(?:[kKMBT]|MM|[mbt]n?| ?(?:[Tt]housand|[MmBb]illion|[Tt]rillion|lakh|crore|bn|mn))(?![a-zA-Z])/y;
const KOREAN_SCALE = /여?([십백천])? ?(만(?![족큼료])|억|조(?![각건]))?/y;
const KOREAN_REST = / ?(\d{1,3}(?:,\d{3})?|\d{4})(?![\d%]|[.,]\d)/y;
/** An order's line, such as `20 × Travel Mug`, is no multiple. */
const RATIO =
  / ?(?:(?<points>%p\b|% ?포인트|퍼센트 ?포인트|pp\b|p\.p\.|ppts?\b|-?percentage[- ]points?)|(?<basis>bps?\b|basis points?)|(?<percent>[%％]|percent\b|per cent\b|퍼센트)|(?<multiple>[x×](?![a-zA-Z]| ?[\d$€£]|(?<= .) [A-Z])|-?fold\b|times(?= (?:the|as|that|what|more|its|your|\w+er)\b)|배(?![송달]))|(?<cents>cents?\b|¢))/y;
const UNIT = /[ \u00a0]?([a-zA-Z]{1,14}|[가-힣]{1,4}|[€$£₩円])/y;
const KOREAN_UNIT = /^(?:달러|유로|파운드|위안|시간|[원엔초분일톤])/;
const OTHER_ATTACHED_UNIT = /^(?:ml|l|lbs?|oz|mi|ft|kcal|kw|mw|mph|[mg]bps|bpm|rps|pts?)$/;

const NAMED_BY =
  /(?:[a-zA-Z_#№§*제]|[a-zA-Z][-_/]|\b(?:no\.|id|sku|version|v\.|ver\.|port|http|status|error|code|zip|ext\.|pin|isbn|iso|rfc|ending(?: in)?):? |(?:번호|코드|버전)[는은:]? ?)$/i;
const NUMBERED =
  /(?:\b(?:order|invoice|ticket|issue|case|account|customer|room|gate|flight|step|page|line|section|chapter|article|week|day|build|release|store|route|suite|floor|sprint|pr|po|top|bottom|last|past|next|previous|prior|first|trailing)|상위|하위|최근|지난|향후|주문번호) $/i;
const ORDINAL =
  /^(?:번|호|위|차(?!례)|층|주차|학년|년대|인치|대 (?:[남여]성|고객)|-(?!unit|point|order|seat|person|item|ticket|user)[a-z]|\+? ?["″])/;
const BASE = /(?:\bper|out of|\/) ?$/;
const SMALL_COUNT = 12;

function at(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Reads `1,234.5`, `1.234,5`, `1'234.5` and `12,5`. Anything else, such as `1.2.3`, is no number. */
function readDigits(digits: string, beforeEuro: boolean): { value: number; step: number } | undefined {
  const compact = digits.replace(/['\s]/g, '');
  let plain: string;
  if (/^\d*\.?\d+$/.test(compact) && !(beforeEuro && /^\d{1,3}\.\d{3}$/.test(compact))) plain = compact;
  else if (/^\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/.test(compact)) plain = compact.replaceAll(',', '');
  else if (/^\d{1,3}(?:\.\d{3})+(?:,\d+)?$|^\d+,\d\d?$/.test(compact))
    plain = compact.replaceAll('.', '').replace(',', '.');
  else return undefined;
  return { value: Number(plain), step: 10 ** -(plain.split('.')[1]?.length ?? 0) };
}

/** Reads on through `1억 2,300만` or `3만 5천`, where each part is smaller than the unit before it. */
function readKoreanScale(text: string, amount: Amount): void {
  let { value: digits, step, end } = amount;
  let total = 0;
  let section = 0;
  for (let parts = 0; parts < 8; parts++) {
    const [written = '', minor = '', major = ''] = at(KOREAN_SCALE, text, end) ?? [];
    const [small, large] = [SCALES.get(minor) ?? 1, SCALES.get(major) ?? 1];
    section += digits * small;
    if (major) [total, section] = [total + section * large, 0];
    if (minor || major) end += written.trimEnd().length;
    Object.assign(amount, { value: total + section, step: step * small * large, scale: small * large, end });
    const rest = at(KOREAN_REST, text, end);
    digits = Number(rest?.[1]?.replace(',', ''));
    if (!rest || !(digits < amount.scale) || amount.scale === 1) return;
    [step, end] = [1, end + rest[0].length];
  }
}

function readScale(text: string, amount: Amount): void {
  const [written] = at(LATIN_SCALE, text, amount.end) ?? [];
  // Without a currency, `5m` is metres or minutes.
  if (!written || (/^[mbt]$/.test(written) && !amount.currency)) return readKoreanScale(text, amount);
  rescale(amount, SCALES.get(written.trim().toLowerCase()) ?? 1);
  amount.end += written.length;
}

export function rescale(amount: Amount, scale: number): void {
  amount.value *= scale;
  amount.step *= scale;
  amount.scale *= scale;
}

/** False when letters follow that make the digits a name or an ordinal: `1080p`, `2FA`, `21st`. */
function readUnit(text: string, amount: Amount): boolean {
  const ratio = amount.currency ? null : at(RATIO, text, amount.end);
  if (ratio) {
    const { percent, multiple, basis, cents } = ratio.groups ?? {};
    amount.kind = percent ? 'percent' : multiple ? 'multiple' : cents ? 'money' : 'points';
    if (basis || cents) rescale(amount, 0.01);
    amount.end += ratio[0].length;
    return true;
  }
  const [written = '', word = ''] = at(UNIT, text, amount.end) ?? [];
  if (amount.currency) return true;
  const attached = written === word;
  const korean = KOREAN_UNIT.exec(word)?.[0];
  // After a space, 일 and 분 begin other words more often than they are units.
  const unit = korean && (attached || CURRENCIES.has(korean)) ? korean : word.toLowerCase();
  const currency = /^[$€£₩]\d/.test(
    text.slice(amount.end + written.length - 1, amount.end + written.length + 1),
  )
    ? undefined
    : CURRENCIES.get(unit);
  if (currency) Object.assign(amount, { kind: 'money', currency });
  else if (MEASURES.has(unit) && word !== 'G') amount.measure = MEASURES.get(unit);
  else {
    if (COUNTED.test(unit)) amount.kind = 'count';
    return !attached || !/^[a-z]/.test(unit) || OTHER_ATTACHED_UNIT.test(unit);
  }
  amount.end += written.length - word.length + unit.length;
  return true;
}

/** Whether the words around a number make it an id, a version, a rank, a time window or the base of a rate. */
function isName(text: string, amount: Amount, digits: string): boolean {
  const before = text.slice(Math.max(0, amount.start - 16), amount.start);
  if (amount.kind === 'money') return false;
  if (amount.kind === 'percent')
    return (
      /^% (?:confidence|CI|신뢰)/.test(text.slice(amount.end - 1, amount.end + 12)) ||
      /(?:top|bottom|상위|하위) $/i.test(before)
    );
  if (amount.kind === 'points' || amount.kind === 'multiple') return false;
  if (/^0\d/.test(digits) || (NAMED_BY.test(before) && !amount.sign)) return true;
  if (ORDINAL.test(text.slice(amount.end, amount.end + 8))) return true;
  if (
    BASE.test(before) &&
    /^1[0,]+$/.test(digits) &&
    !/^ [a-z]+ed\b/.test(text.slice(amount.end, amount.end + 14))
  )
    return true;
  return /^\d+$/.test(digits) && amount.scale === 1 && NUMBERED.test(before);
}

/** `$1.2–1.5M` and `10~15%` write the unit once; `2 h 15 min` is one amount. True if `second` was merged. */
function join(text: string, first: Amount, second: Amount): boolean {
  if (second.start - first.end > 5) return false;
  const gap = text.slice(first.end, second.start);
  const timeOf = ({ measure }: Amount): Measure | undefined =>
    measure === MEASURES.get('m') ? MEASURES.get('min') : measure?.of === 'time' ? measure : undefined;
  const [larger, measure] = [timeOf(first), timeOf(second)];
  if (/^ ?$/.test(gap) && larger && measure && larger.size > measure.size && !second.sign) {
    const value = (first.value * larger.size) / measure.size + second.value;
    Object.assign(first, { ...second, start: first.start, value, measure });
    return true;
  }
  const between = gap === ' and ' && /between $/i.test(text.slice(Math.max(0, first.start - 8), first.start));
  if (!between && !/^ ?(?:[-–—~→]|to) ?$/.test(gap)) return false;
  const likeness = first.value / (second.value / second.scale);
  const bare = /\d/.test(text.charAt(first.end - 1));
  if (bare && likeness > 0.05 && likeness < 10) rescale(first, second.scale);
  const { kind, currency } = second;
  if (first.kind === 'plain' && !first.measure && (bare || kind !== 'percent'))
    Object.assign(first, { kind, currency, measure: second.measure });
  else if (first.currency && kind === 'plain' && !second.measure && gap.length === 1)
    Object.assign(second, { kind: 'money', currency: first.currency });
  return false;
}

/** The amounts of a text in order, small counts included. Dates, ids and ordinals are left out. */
export function findAmounts(source: string): Amount[] {
  if (!/\d/.test(source)) return [];
  const text = findDates(source).rest.replace(SERIALS, blank);
  const amounts: Amount[] = [];
  for (let from = 0, match; (match = at(NUMBER, text, from));) {
    const [digits] = match;
    const floor = Math.max(amounts.at(-1)?.end ?? 0, match.index - 8);
    from = match.index + digits.length;
    const read = digits.length < 32 && readDigits(digits, /^\s?€/.test(text.slice(from, from + 2)));
    if (!read) continue;
    const lead = text.slice(Math.max(0, match.index - 9), match.index);
    const [prefix = '', outer, symbol, code, inner] = /[^ a-z]$|[A-Z$€£¥₩₹] $/.test(lead)
      ? (PREFIX.exec(lead) ?? [])
      : [];
    const currency = CURRENCIES.get(symbol ?? code?.toLowerCase() ?? '');
    // A dash straight after a word or a figure joins a range or a name.
    const sign = outer ?? (currency ? inner : undefined);
    const start = Math.max(floor, match.index - (sign || currency ? prefix.length : 0));
    const kind = currency ? 'money' : 'plain';
    const amount: Amount = {
      start,
      end: from,
      ...read,
      scale: 1,
      sign: sign ? (sign === '+' ? 1 : -1) : 0,
      kind,
      currency,
      measure: undefined,
    };
    readScale(text, amount);
    const known = readUnit(text, amount);
    from = amount.end;
    if (!known || isName(text, amount, digits)) continue;
    const previous = amounts.at(-1);
    if (!previous || !join(text, previous, amount)) amounts.push(amount);
  }
  return amounts;
}

/** "3 products" and "2 weeks" are counted by eye or said in passing, so no result needs to hold them. */
export function isSmallCount({ kind, value, step, measure }: Amount): boolean {
  const counts = (kind === 'plain' || kind === 'count') && (!measure || measure.of === 'time');
  return counts && step === 1 && value <= SMALL_COUNT;
}
