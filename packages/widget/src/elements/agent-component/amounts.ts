export type Format = (value: number) => string;

/** `unit` is a currency code, `%`, `id` or a word. `whole` says that no value has a fraction. */
export function formatOf(
  locale: string,
  unit = '',
  whole = false,
  more: Intl.NumberFormatOptions = {},
): Format {
  if (unit === 'id') return String;
  const currency = /^[A-Z]{3}$/.test(unit);
  const style: Intl.NumberFormatOptions = currency
    ? { style: 'currency', currency: unit, minimumFractionDigits: whole ? 0 : undefined }
    : unit === '%'
      ? { style: 'unit', unit: 'percent' }
      : {};
  const { format } = new Intl.NumberFormat(locale, { ...style, maximumFractionDigits: 4, ...more });
  const suffix = unit && !style.style ? `\u00a0${unit}` : '';
  // A small amount must not read as none.
  return (value) => (value && Math.abs(value) < 0.001 ? value.toPrecision(3) : format(value)) + suffix;
}

/** As short as an axis needs it: `$48K`. A small sum keeps both digits of its cents. */
export function shortFormatOf(locale: string, unit = ''): Format {
  const currency = /^[A-Z]{3}$/.test(unit);
  const compact = formatOf(locale, currency || unit === '%' ? unit : '', true, {
    notation: 'compact',
    maximumSignificantDigits: 4,
  });
  const exact = formatOf(locale, unit, false, { maximumFractionDigits: undefined });
  const hasCents = (value: number): boolean =>
    Math.abs(value) >= 0.1 && Math.abs(value) < 1000 && !Number.isInteger(value);
  return (value) => (currency && hasCents(value) ? exact : compact)(value);
}
