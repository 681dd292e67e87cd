/** `points` are differences of percentages; `count` is a number of things, such as orders. */
export type Kind = 'plain' | 'count' | 'money' | 'percent' | 'points' | 'multiple';

/** A physical unit, as a multiple of its dimension's base unit. */
export interface Measure {
  of: 'time' | 'data' | 'mass' | 'length' | 'energy';
  size: number;
}

export interface Unit {
  kind: Kind;
  currency?: string | undefined;
  measure?: Measure | undefined;
}

function byName<Value>(entries: [names: string, value: Value][]): Map<string, Value> {
  return new Map(entries.flatMap(([names, value]) => names.split(' ').map((name) => [name, value] as const)));
}

/** All dollars are one currency here, because `$` does not say which. */
export const CURRENCIES = byName([
  ['$ usd cad aud sgd nzd hkd dollar dollars 달러', '$'],
  ['€ eur euro euros 유로', '€'],
  ['£ gbp 파운드', '£'],
  ['₩ krw won 원', '₩'],
  ['¥ jpy yen cny yuan 엔 위안 円', '¥'],
  ['₹ inr rupees', '₹'],
  ['chf', 'CHF'],
]);

export const SCALES = byName([
  ['십', 10],
  ['백', 100],
  ['k thousand thousands 천', 1e3],
  ['만', 1e4],
  ['lakh', 1e5],
  ['m mm mn million millions 백만', 1e6],
  ['crore', 1e7],
  ['억', 1e8],
  ['b bn billion billions', 1e9],
  ['t tn trillion 조', 1e12],
]);

export const MEASURES = byName<Measure>([
  ['ms millisecond milliseconds', { of: 'time', size: 0.001 }],
  ['s sec secs second seconds 초', { of: 'time', size: 1 }],
  ['min mins minute minutes 분', { of: 'time', size: 60 }],
  ['h hr hrs hour hours 시간', { of: 'time', size: 3600 }],
  ['day days 일', { of: 'time', size: 86_400 }],
  ['byte bytes', { of: 'data', size: 1 }],
  ['kb kib', { of: 'data', size: 1e3 }],
  ['mb mib', { of: 'data', size: 1e6 }],
  ['gb gib', { of: 'data', size: 1e9 }],
  ['tb tib', { of: 'data', size: 1e12 }],
  ['mg', { of: 'mass', size: 0.001 }],
  ['g gram grams', { of: 'mass', size: 1 }],
  ['kg', { of: 'mass', size: 1e3 }],
  ['tonne tonnes 톤', { of: 'mass', size: 1e6 }],
  ['mm', { of: 'length', size: 0.001 }],
  ['cm', { of: 'length', size: 0.01 }],
  ['m meter meters metre metres', { of: 'length', size: 1 }],
  ['km', { of: 'length', size: 1e3 }],
  ['wh', { of: 'energy', size: 1 }],
  ['kwh', { of: 'energy', size: 1e3 }],
  ['mwh', { of: 'energy', size: 1e6 }],
]);

/** The factors that turn a value in one unit into the other. Data sizes count in 1,000s or in 1,024s. */
export function conversions(from: Measure, to: Measure): number[] {
  if (from.of !== to.of) return [];
  const factor = from.size / to.size;
  return from.of === 'data' && factor !== 1 ? [factor, 1024 ** (Math.log10(factor) / 3)] : [factor];
}

export const COUNTED =
  /^(?:unit|order|item|customer|user|visitor|visit|click|ticket|session|signup|seat|people|employee|request|conversion|impression|transaction)s?$|^(?:개(?!월)|건|명|회|곳|권|잔)/;
