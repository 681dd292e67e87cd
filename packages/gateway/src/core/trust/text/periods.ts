import type { Amount } from './amounts.ts';

const LENGTH =
  /^[\d,]+[ -]?(?:(?:business|working|calendar|more|straight|consecutive) |영업)?(?:(?<day>days?\b|일)|(?<week>weeks?\b|주(?:일|간|째| 동안))|(?<month>months?\b|개월)|(?<year>years?\b|년))/;
const KEYS: Record<string, RegExp> = {
  day: /^days?$|일수|기간/,
  week: /^weeks?$|기간/,
  month: /^months?$|개월|기간/,
  year: /^(?:years?|age)$|연수|기간/,
};

/** For whole days, weeks, months or years: how a result's key would say that it holds such lengths. */
export function periodKey(text: string, { start }: { start: number }): RegExp | undefined {
  const groups = LENGTH.exec(text.slice(start, start + 32))?.groups ?? {};
  return Object.entries(KEYS).find(([unit]) => groups[unit])?.[1];
}

/** Whether a text has a length of time in the unit that `key` is for. */
export const statesPeriod = (text: string, key: RegExp): boolean =>
  text.matchAll(/(?<![\d월] ?)\d+/g).some(({ index }) => periodKey(text, { start: index }) === key);

/** "Within 30 days" and "every 24 hours" say when, and not how much. */
export function isWindow(text: string, amount: Amount): boolean {
  if (amount.step !== 1 || (amount.measure?.of !== 'time' && !periodKey(text, amount))) return false;
  return (
    /(?:\b(?:within|every|(?:over|for|across|during|in) (?:the|these|those|all))|앞으로) $/i.test(
      text.slice(Math.max(0, amount.start - 16), amount.start),
    ) ||
    /^(?: \w+)? (?:ahead|in advance)|^(?:개월|주|년)? ?(?:이내|안에|내에?\s|마다|[후뒤])/.test(
      text.slice(amount.end, amount.end + 20),
    )
  );
}
