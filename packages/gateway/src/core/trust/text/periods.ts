const LOCALES = ['en', 'ar', 'de', 'es', 'fr', 'pt'];

/** Names of months, in lower case, with their numbers. */
const MONTHS = new Map<string, number>([['sept', 9]]);
for (const locale of LOCALES) {
  const { format } = new Intl.DateTimeFormat(locale, { month: 'long', timeZone: 'UTC' });
  for (let month = 1; month <= 12; month++) {
    const name = format(Date.UTC(2000, month - 1)).toLowerCase();
    MONTHS.set(name, month);
    if (locale === 'en') MONTHS.set(name.slice(0, 3), month);
  }
}

// English names need their capital, or "may" and "march" would be dates.
const MONTH = [...MONTHS.keys()]
  .flatMap((name) => [
    name[0]!.toUpperCase() + name.slice(1),
    ...(/^(may|mar|march|dec)$/.test(name) ? [] : [name]),
  ])
  .join('|');
const DAY = String.raw`(?:[12]\d|3[01]|0?[1-9])(?![\d%]|[.,]\d| (?:[mb]illion|thousand|percent|units|orders|مليون|مليار|ألف|ريال|دولار|درهم))(?:st|nd|rd|th)?`;
const FURTHER_DAYS = `(?:(?:[,،] ${DAY}){0,8}(?: ?[-–] ?|,? (?:and|or|to|إلى) | و ?)${DAY}){0,8}`;

/** A date or a part of one. A year that stands alone is left to be read as a number. */
export const PERIOD = new RegExp(
  [
    String.raw`(?<![\d.,])(?<year>(?:19|20)\d\d)(?:[-/]|\.(?=\d\d?\.\d))(?<month>1[0-2]|0?[1-9])(?:[-/.](?<day>\d\d?))?(?!\d)(?:T[\d:.]+Z?)?`,
    String.raw`(?:(?<![\d.,$€£])(?<before>${DAY})${FURTHER_DAYS}\.? (?:de |of )?)?(?<!\p{L})[وبل]?(?<name>${MONTH})(?!\p{L})(?:\.? (?<after>${DAY})${FURTHER_DAYS})?`,
    String.raw`(?<![\d.,])(?<counted>\d\d?)[월月](?: ?(?<ofMonth>\d\d?)(?:일?[~–〜-]\d\d?)?[일日])?`,
    String.raw`\bFY ?'?(?:20)?(?<fiscal>\d\d)\b`,
    String.raw`(?:\bQ|第)(?<quarter>[1-4])(?!\d)(?:四半期)?|(?<bungi>[1-4])분기`,
  ].join('|'),
  'gu',
);

/** The parts of a match of `PERIOD`, as words that are the same in every language. */
export function periodWords({ groups = {} }: RegExpMatchArray): string[] {
  const month = groups.month ?? groups.counted ?? MONTHS.get(groups.name?.toLowerCase() ?? '');
  const day = groups.day ?? groups.before ?? groups.after ?? groups.ofMonth;
  const quarter = groups.quarter ?? groups.bungi;
  return [
    groups.year ?? (groups.fiscal && `20${groups.fiscal}`),
    month && `@m${Number(month)}`,
    day && `@d${parseInt(day)}`,
    quarter && `@q${quarter}`,
  ].filter((word) => typeof word === 'string');
}

export const isPeriodWord = (word: string): boolean => /^(?:@|(?:19|20)\d\d$)/.test(word);

/** The date that these words give, in a form that sorts. Without one year there is none, since January may follow December. */
export function dateOf(words: string[]): string | undefined {
  const [year, ...others] = new Set(words.filter((word) => isPeriodWord(word) && word[0] !== '@'));
  const part = (mark: string): string =>
    words
      .find((word) => word.startsWith(mark))
      ?.slice(2)
      .padStart(2, '0') ?? '';
  return year && others.length === 0 ? year + ['@q', '@m', '@d'].map(part).join('') : undefined;
}
