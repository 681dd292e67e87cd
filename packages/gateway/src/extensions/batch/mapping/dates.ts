// Dates as people write them, with each reading that is a day of the calendar.
import type { BatchRequest } from '@agent-run/protocol';
import { longestFigure, plain, type Readings } from './numbers.ts';

type DateReadings = Readings<NonNullable<BatchRequest['dates']>, string>;

const monthNumbers = new Map(
  ['en', 'en-GB', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'ar'].flatMap((locale) =>
    (['long', 'short'] as const).flatMap((month) => {
      const { format } = new Intl.DateTimeFormat(locale, { month, timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, index): [string, string] => [
        format(Date.UTC(2001, index)).toLowerCase().replace('.', ''),
        String(index + 1),
      ]);
    }),
  ),
);

/** A year of two digits is one of 1950 to 2049, as Windows has it. */
function isoDate(year = '', month = '', day = ''): string | undefined {
  const whole = year.length === 2 ? `${Number(year) < 50 ? 20 : 19}${year}` : year;
  const date = `${whole}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return /^\d{4}-\d\d-\d\d$/.test(date) && new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}

const inAnyOrder = (date: string | undefined): DateReadings => ({
  'day-first': date,
  'month-first': date,
  'year-first': date,
});

/** A time in a named zone may be on another day where the person is, so it stays and spoils the date, but for midnight UTC. */
const timeOfDay = /T00:00:00(?:\.0+)?Z$|(?:T|,? )(?:오[전후] )?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?$/i;
const weekday = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? | ?(?:\(.\)|.요일)$/i;

/** `yearMayLead` is for places where 27/01/31 is a way to write a day of 2027. With dashes it may be so anywhere. */
export function readDate(given: string, yearMayLead = false): DateReadings {
  if (given.length > longestFigure) return {};
  const text = plain(given).replace(timeOfDay, '').replace(weekday, '').toLowerCase();
  const [, ...spelled] =
    /^(\d+) ?[년年] ?(\d+) ?[월月] ?(\d+) ?[일日]$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? [];
  if (spelled.length > 0) return inAnyOrder(isoDate(...spelled));

  const parts = text
    .replace(/(?<=\d)(?:st|nd|rd|th)\b|\.$/g, '')
    .replace(/ (?:de|of) /g, ' ')
    .split(/[-/., ]+/);
  if (parts.length !== 3) return {};
  const [one = '', two = '', three = ''] = parts.map((part) => monthNumbers.get(part) ?? part);
  const named = parts.findIndex((part) => monthNumbers.has(part));
  if (one.length === 4) return inAnyOrder(isoDate(one, two, three));
  if (named !== -1) return inAnyOrder(named === 0 ? isoDate(three, one, two) : isoDate(three, two, one));
  return {
    'day-first': isoDate(three, two, one),
    'month-first': isoDate(three, one, two),
    'year-first': yearMayLead || text.includes('-') ? isoDate(one, two, three) : undefined,
  };
}
