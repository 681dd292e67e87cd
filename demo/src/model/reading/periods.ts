import {
  addDays,
  dayOf,
  monthOf,
  monthsFrom,
  weekdayOf,
  yearOf,
  type Day,
  type Period,
} from '../../shop/calendar.ts';

export interface Mention {
  period: Period;
  start: number;
  end: number;
}

const monthNames =
  'jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?'.split(
    ' ',
  );
const numberWords = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const koreanNumbers = '한 두 세 네 다섯 여섯'.split(' ');
const ordinals = 'first second third fourth'.split(' ');

export const smallNumber = String.raw`(?:\d{1,3}|${[...numberWords, ...koreanNumbers].join('|')})`;
export const numberOf = (word: string): number =>
  numberWords.indexOf(word) + 1 || koreanNumbers.indexOf(word) + 1 || Number(word);

const year = String.raw`(?:19|20)\d\d`;
const yearAfter = String.raw`(?:,? (?:of )?(?<year>${year}|last year|this year)\b)?`;
const yearBefore = String.raw`(?:(?<year>${year}|작년|지난해|올해)년? ?)?`;

type Groups = Record<string, string | undefined>;
type Rule = [pattern: string, resolve: (today: Day, groups: Groups) => Period];

const oneDay = (day: Day): Period => ({ from: day, to: day });
const quarterStart = (today: Day): number => -((monthOf(today) - 1) % 3);
const week = (monday: Day): Period => ({ from: monday, to: addDays(monday, 6) });

/** Without a year, the latest such months that have begun. */
function months(today: Day, named: string | undefined, first: number, count = 1): Period {
  const stated = named && (Number(named) || yearOf(today) - (/this|올해/.test(named) ? 0 : 1));
  return monthsFrom(dayOf(stated || yearOf(today) - (first > monthOf(today) ? 1 : 0), first, 1), 0, count);
}

function monthOrDay(today: Day, { year, month = '', date, early }: Groups): Period {
  const number = Number(month) || monthNames.findIndex((name) => month.startsWith(name.slice(0, 3))) + 1;
  const whole = months(today, year, number);
  const day = date ?? early;
  return day ? oneDay(addDays(whole.from, Number(day) - 1)) : whole;
}

function recent(today: Day, { count = '1', unit = '' }: Groups): Period {
  const size = Math.max(1, numberOf(count));
  if (/month|월|달/.test(unit)) return monthsFrom(today, -size, size);
  if (/year|년/.test(unit)) return monthsFrom(today, -12 * size, 12 * size);
  return { from: addDays(today, 1 - size * (/week|주/.test(unit) ? 7 : 1)), to: today };
}

const quarter: Rule[1] = (today, { year, number = '' }) =>
  months(today, year, (Number(number) || ordinals.indexOf(number) + 1) * 3 - 2, 3);

const date = String.raw`3[01]|[12]\d|0?[1-9]`;

// The first rule to claim some words has them, so the longer phrases come first.
const rules: Rule[] = [
  [String.raw`\b(?<year>${year})-(?<month>0[1-9]|1[0-2])(?:-(?<date>${date}))?\b`, monthOrDay],
  [String.raw`${yearBefore}(?<!\d)(?<month>1[0-2]|0?[1-9])월(?: ?(?<date>${date})일)?`, monthOrDay],
  [
    String.raw`\b(?:(?<early>${date})(?:st|nd|rd|th) (?:of )?)?(?<month>${monthNames.join('|')})\b(?! (?:i|we|you|be|have)\b)(?: (?<date>${date})(?:st|nd|rd|th)?\b)?${yearAfter}`,
    monthOrDay,
  ],
  [String.raw`\bq(?<number>[1-4])\b${yearAfter}`, quarter],
  [String.raw`\b(?<number>${ordinals.join('|')}) quarter${yearAfter}`, quarter],
  [`${yearBefore}(?<number>[1-4])분기`, quarter],
  ['month before last|지지난 ?달', (today) => monthsFrom(today, -2)],
  [
    `(?<count>${smallNumber}) ?(?:months? ago|(?:개월|달) ?전)`,
    (today, { count = '' }) => monthsFrom(today, -numberOf(count)),
  ],
  [`(?:last|past) (?<count>${smallNumber}) (?<unit>day|week|month|year)s?`, recent],
  ['(?:past|over the last) (?<unit>week|year)', recent],
  [`(?:최근|지난) ?(?<count>${smallNumber}) ?(?<unit>일|주|개월|달|년)`, recent],
  ["(?:last|past) month(?:'s)?|(?:지난|저번) ?달", (today) => monthsFrom(today, -1)],
  ["this month(?:'s)?|이번 ?달|이달", (today) => monthsFrom(today, 0)],
  ['next (?:week|month|quarter|year)|다음 ?(?:달|주|분기)|내년', (today) => monthsFrom(today, 1)],
  ['last quarter|(?:지난|저번) ?분기', (today) => monthsFrom(today, quarterStart(today) - 3, 3)],
  ['this quarter|이번 ?분기', (today) => monthsFrom(today, quarterStart(today), 3)],
  ['last week|(?:지난|저번) ?주', (today) => week(addDays(today, -weekdayOf(today) - 7))],
  ['this week|이번 ?주', (today) => week(addDays(today, -weekdayOf(today)))],
  ['yesterday|어제', (today) => oneDay(addDays(today, -1))],
  ['today|오늘', oneDay],
  ['(?<year>last year|this year|작년|지난해|올해)', (today, { year }) => months(today, year, 1, 12)],
  [String.raw`\b(?:in|for|of) (?<year>${year})\b`, (today, { year }) => months(today, year, 1, 12)],
  [`(?<year>${year})년`, (today, { year }) => months(today, year, 1, 12)],
];

/** The periods that lower-case text names, in its order, and the text with blanks where they stood. */
export function findPeriods(text: string, today: Day): { mentions: Mention[]; rest: string } {
  const mentions: Mention[] = [];
  let rest = text;
  for (const [pattern, resolve] of rules) {
    for (const { 0: words, index: start, groups = {} } of rest.matchAll(new RegExp(pattern, 'g'))) {
      mentions.push({ period: resolve(today, groups), start, end: start + words.length });
    }
    rest = rest.replaceAll(new RegExp(pattern, 'g'), (words) => ' '.repeat(words.length));
  }
  return { mentions: mentions.toSorted((a, b) => a.start - b.start), rest };
}
