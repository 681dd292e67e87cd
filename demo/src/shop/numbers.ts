export const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

/** There is no change in percent from nothing. */
export const percentChange = (before: number, after: number): number | undefined =>
  before === 0 ? undefined : rounded(((after - before) / before) * 100, 1);

export const count = (value: number): string => value.toLocaleString('en-US');

/** Cents show only where there are some. */
export const amount = (value: number): string =>
  Math.abs(value).toLocaleString('en-US', { minimumFractionDigits: Number.isInteger(value) ? 0 : 2 });

export const dollars = (value: number): string => `$${amount(value)}`;
export const percent = (value: number): string => `${Math.abs(value).toFixed(1)}%`;

export const signed = (value: number, format: (value: number) => string): string =>
  `${value < 0 ? '−' : value > 0 ? '+' : ''}${format(value)}`;
