/** A calendar day as `YYYY-MM-DD`, so that days compare as strings, here and in SQL. */
export type Day = string;

/** Both ends are included. */
export interface Period {
  from: Day;
  to: Day;
}

const dayMs = 86_400_000;
const iso = (time: number): Day => new Date(time).toISOString().slice(0, 10);

/** `month` counts from 1. Values out of range roll over, so day 0 is the last of the month before. */
export const dayOf = (year: number, month: number, date: number): Day => iso(Date.UTC(year, month - 1, date));
export const yearOf = (day: Day): number => Number(day.slice(0, 4));
export const monthOf = (day: Day): number => Number(day.slice(5, 7));
const dateOf = (day: Day): number => Number(day.slice(8));
/** Monday is 0. */
export const weekdayOf = (day: Day): number => (new Date(day).getUTCDay() + 6) % 7;
export const addDays = (day: Day, count: number): Day => iso(Date.parse(day) + count * dayMs);
export const lengthOf = ({ from, to }: Period): number => (Date.parse(to) - Date.parse(from)) / dayMs + 1;
export const covers = ({ from, to }: Period, day: Day): boolean => from <= day && day <= to;

export function today(): Day {
  const now = new Date();
  return dayOf(now.getFullYear(), now.getMonth() + 1, now.getDate());
}

export function daysOf(period: Period): Day[] {
  return Array.from({ length: lengthOf(period) }, (_, index) => addDays(period.from, index));
}

/** `count` whole months, the first of which is `offset` months from the one that holds `day`. */
export function monthsFrom(day: Day, offset: number, count = 1): Period {
  const first = monthOf(day) + offset;
  return { from: dayOf(yearOf(day), first, 1), to: dayOf(yearOf(day), first + count, 0) };
}

const isWholeMonths = ({ from, to }: Period): boolean => dateOf(from) === 1 && dateOf(addDays(to, 1)) === 1;

export const monthSpan = ({ from, to }: Period): number =>
  (yearOf(to) - yearOf(from)) * 12 + monthOf(to) - monthOf(from) + 1;

/** The same dates, some months away. Whole months stay whole. */
export function shiftMonths(period: Period, offset: number): Period {
  if (isWholeMonths(period)) return monthsFrom(period.from, offset, monthSpan(period));
  const shift = (day: Day): Day => {
    const month = monthsFrom(day, offset);
    return addDays(month.from, Math.min(dateOf(day), dateOf(month.to)) - 1);
  };
  return { from: shift(period.from), to: shift(period.to) };
}

/** What a period is fairly compared with: a month that has only begun meets the same days of the one before. */
export function periodBefore(period: Period): Period {
  if (dateOf(period.from) === 1 && lengthOf(period) > 1) return shiftMonths(period, -monthSpan(period));
  return { from: addDays(period.from, -lengthOf(period)), to: addDays(period.from, -1) };
}

export function periodName(period: Period, locale = 'en-US'): string {
  const day = isWholeMonths(period) ? undefined : 'numeric';
  const format = new Intl.DateTimeFormat(locale, { year: 'numeric', month: 'long', day, timeZone: 'UTC' });
  const [from, to] = [new Date(period.from), new Date(period.to)];
  if (!locale.startsWith('ko')) return format.formatRange(from, to).replaceAll(/\s*–\s*/g, '–');
  // ICU writes Korean ranges in bare digits ("2026. 1. 1. ~ 2026. 1. 2.").
  const [first, last] = [format.format(from).split(' '), format.format(to).split(' ')];
  const differs = last.findIndex((word, index) => word !== first[index]);
  return first.join(' ') + (differs < 0 ? '' : `~${last.slice(differs).join(' ')}`);
}
