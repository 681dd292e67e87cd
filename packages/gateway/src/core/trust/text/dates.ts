export const GRAINS = ['year', 'quarter', 'month', 'day', 'hour'] as const;
export type Grain = (typeof GRAINS)[number];

/** `key` is as much as was written: `2025-11-03`, `-11-03` or `-03`; `2025-Q4` or `-Q4`; `T14`. */
export interface Period {
  grain: Grain;
  key: string;
}

export interface DateMention {
  start: number;
  end: number;
  periods: Period[];
}

type Parts = Partial<Record<string, string>>;

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH =
  '(?<name>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\\b';
const YEAR = '(?<year>(?:19|20)\\d\\d)';
const MM = '(?<month>1[0-2]|0?[1-9])';
const DAYS = '(?:3[01]|[12]\\d|0?[1-9])';
const DAY = `(?<day>${DAYS})`;
const UNTIL = `(?<until>${DAYS})`;
const TH = '(?:st|nd|rd|th)';
const TO = ' ?(?:[-–~]|to|and|through|부터) ?';
const START = '(?<![\\w$€£¥₩]|\\d[.,])';
/** What follows shows that the digits were not the start of an amount, as in "in May 12% left". */
const END = '(?![\\d%a-zA-Z]|[.,]\\d| (?:units|orders|percent|million))';

/** In order: an earlier form takes the text from a later one. */
const FORMS = [
  `${START}${YEAR}(?<sep>[-/.]) ?${MM}\\k<sep> ?${DAY}(?!\\d)(?:[T ](?<hour>\\d\\d):[\\d:.]{2,15}(?:Z|[+-]\\d\\d:?\\d\\d)?)?`,
  `${START}${YEAR}(?:[-/]|\\.(?=\\d\\d))${MM}${END}`,
  `${START}${MM}/${DAY}(?:/(?:${YEAR}|\\d\\d))?${END}`,
  `${START}${DAY}[./]${MM}[./]${YEAR}`,
  `${START}(?:${YEAR}년 ?)?${MM}월(?: ?${DAY}(?:일?${TO}${UNTIL})?일)?`,
  `${START}(?:${YEAR}(?:년 ?|[- ])?)?(?:Q(?=[1-4]\\b)|(?=[1-4]분기))(?<quarter>[1-4])(?:분기| (?<late>20\\d\\d)${END})?`,
  `\\b${MONTH}\\.? ${DAY}${TH}?(?:${TO}${UNTIL}${TH}?)?${END}(?:,? ${YEAR}${END})?`,
  `${START}${DAY}${TH}?(?:${TO}${UNTIL}${TH}?)? (?:of )?${MONTH}(?: ${YEAR}${END})?`,
  `\\b${MONTH}(?:\\.? ${YEAR}${END})?`,
  `${START}(?<hour>[01]?\\d|2[0-4])(?:(?::[0-5]\\d){1,2}(?!\\d)|(?= ?[aApP]\\.?[mM]\\b))(?: ?(?<half>[aApP])\\.?[mM]\\b)?`,
  `${START}(?:(?<half>오전|오후) ?)?(?<hour>[01]?\\d|2[0-4])(?:~\\d\\d?)?시(?!간)(?: ?[0-5]?\\d분)?`,
  `(?<=the )${DAY}${TH}|${START}(?<until>${DAYS})일(?=에|부터|까지|\\()`,
  `(?:\\bFY ?|${START})${YEAR}(?:[-–/]\\d\\d)?${END}(?! ?(?:원|개|건|명|만|억|달러|ms\\b|USD|EUR|KRW|dollars|users|items|visitors|tickets))`,
].map((form) => new RegExp(form, 'g'));

const two = (digits: string | number): string => String(digits).padStart(2, '0');

function periodsOf({ year, late, name, month, day, until, quarter, hour, half }: Parts): Period[] {
  const prefix = year ?? late ?? '';
  const mm = name ? MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1 : month;
  const monthKey = mm ? `${prefix}-${two(mm)}` : '';
  const periods: Period[] = [];
  for (const dd of [day, until]) if (dd) periods.push({ grain: 'day', key: `${monthKey}-${two(dd)}` });
  if (hour) {
    const hours = half ? (Number(hour) % 12) + (/p|후/i.test(half) ? 12 : 0) : hour;
    periods.push({ grain: 'hour', key: `T${two(hours)}` });
  }
  if (periods.length > 0) return periods;
  if (quarter) return [{ grain: 'quarter', key: `${prefix}-Q${quarter}` }];
  return [mm ? { grain: 'month', key: monthKey } : { grain: 'year', key: prefix }];
}

/** The dates, times and years of a text, and the text with them blanked. */
export function findDates(text: string): { dates: DateMention[]; rest: string } {
  const dates: DateMention[] = [];
  let rest = text;
  for (const form of FORMS) {
    let kept = '';
    form.lastIndex = 0;
    for (let match; (match = form.exec(rest));) {
      dates.push({ start: match.index, end: form.lastIndex, periods: periodsOf(match.groups ?? {}) });
      kept += rest.slice(kept.length, match.index) + ' '.repeat(match[0].length);
    }
    if (kept) rest = kept + rest.slice(kept.length);
  }
  return { dates, rest };
}

const ISO = /^((?:19|20)\d\d-\d\d-\d\d)(?:[T ](\d\d):[\d:.Z+-]+)?$/;

/** Every period that a label lies in, if it is nothing but a date: a day is also in a month, quarter and year. */
export function periodsOfLabel(label: string): Partial<Record<Grain, string>> | undefined {
  const keys: Partial<Record<Grain, string>> = {};
  const iso = ISO.exec(label);
  if (iso) {
    keys.day = iso[1];
    if (iso[2]) keys.hour = `T${iso[2]}`;
  } else {
    const { dates, rest } = findDates(label.charAt(0).toUpperCase() + label.slice(1));
    if (dates.length === 0 || /[\p{L}\d]/u.test(rest)) return undefined;
    for (const { grain, key } of dates.flatMap((date) => date.periods)) keys[grain] ??= key;
  }
  if (keys.day && keys.day.length > 3) keys.month ??= keys.day.slice(0, -3);
  if (keys.month)
    keys.quarter ??= `${keys.month.slice(0, -2)}Q${Math.ceil(Number(keys.month.slice(-2)) / 3)}`;
  if (keys.quarter && keys.quarter.length > 3) keys.year ??= keys.quarter.slice(0, 4);
  return keys;
}
