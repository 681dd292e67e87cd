// Numbers and dates as people write them. A text can have two readings, and then the file or the caller must settle it.

export type DecimalMark = '.' | ',';
export type DateOrder = 'day-first' | 'month-first';
export type Readings<Convention extends string, Value> = Partial<Record<Convention, Value>>;

const written = (mark: string, group: string): RegExp =>
  new RegExp(
    `^(?:\\d+|[1-9]\\d{0,2}([${group} '’])(?:\\d{3}\\1)*\\d{3}|[1-9]\\d?(?:,\\d\\d)+,\\d{3}|(?=[${mark}]\\d))(?:[${mark}]\\d+)?(?:e[+-]?\\d+)?$`,
    'i',
  );
const patterns = { '.': written('.', ','), ',': written(',', '.') };
const longestNumber = 64;

export const currencyOf = (text: string): string | undefined => /\p{Sc}/u.exec(text.normalize('NFKC'))?.[0];

export function readNumber(given: string): Readings<DecimalMark, number> {
  if (given.length > longestNumber) return {};
  const text = given
    // Only the full-width forms: all of NFKC would read 2² as 22.
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\u2212/g, '-')
    .replace(/^([-(]?)\p{Sc} ?| ?\p{Sc}$/u, '$1');
  const negative = /^-(.*)$|^\((.*)\)$|^(.*)-$/.exec(text);
  const digits = negative ? negative.slice(1).join('') : text.replace(/^\+/, '');
  const readings: Readings<DecimalMark, number> = {};
  for (const mark of ['.', ','] as const) {
    if (!patterns[mark].test(digits)) continue;
    const value = Number(digits.replace(mark === '.' ? /[, '’]/g : /[. '’]/g, '').replace(',', '.'));
    if (!Number.isNaN(value)) readings[mark] = negative ? 0 - value : value;
  }
  return readings;
}

function isoDate(year = '', month = '', day = ''): string | undefined {
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}

export function readDate(text: string): Readings<DateOrder, string> {
  const yearFirst = /^(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?$/.exec(text);
  const date = yearFirst && isoDate(...yearFirst.slice(1));
  if (date) return { 'day-first': date, 'month-first': date };
  const [, one, two, year] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(text) ?? [];
  return year ? { 'day-first': isoDate(year, two, one), 'month-first': isoDate(year, one, two) } : {};
}
