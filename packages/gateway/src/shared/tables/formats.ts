// What a workbook's cell shows under its number format.
import { format, getFormatDateInfo, getFormatInfo, isValidFormat, round, tokenize } from 'numfmt';
import { rounded, type Cell } from './types.ts';

export type Show = (value: string | number) => Cell;

/** The days from the 1900 calendar's start to that of the 1904 one. */
export const daysTo1904 = 1462;

const asItIs: Show = (value) => value;
const significant = (text: string): string => text.replace(/\D/g, '').replace(/^0+|0+$/g, '');

function showTime(pattern: string, is1904: boolean): (serial: number) => Cell {
  const { year, month, day, hours, minutes } = getFormatDateInfo(pattern);
  const isDuration = tokenize(pattern).some(({ type }) => type === 'DURATION');
  const iso = [year && month && day && 'yyyy-mm-dd', hours && minutes && 'hh:mm:ss'].filter(Boolean);
  const isPartial = (year || month || day) && !(year && month && day);
  const written = isDuration || isPartial || iso.length === 0 ? pattern : iso.join('"T"');
  return (given) => {
    const serial = is1904 && !isDuration ? given + daysTo1904 : given;
    const text = format(written, serial).replace(/T00:00:00$/, '');
    return { text, date: year || day ? format('yyyy-mm-dd', serial) : undefined };
  };
}

function showNumber(pattern: string): (value: number) => Cell {
  const { type, scale, maxDecimals } = getFormatInfo(pattern);
  return (given) => {
    const text = format(pattern, given);
    if (!text.trim()) return '';
    if (type === 'scientific') return { text };
    if (type === 'general' || type === 'fraction') return { text, value: rounded(given) };
    const exact = rounded(given * scale);
    const value = round(exact, maxDecimals);
    // A format can show thousands as units, or have another rule for some numbers. Then the text is all that is known.
    if (scale < 1 || !significant(text).includes(significant(String(value))) || (value && !/\d/.test(text)))
      return { text };
    return { text, value, exact: exact === value ? undefined : exact };
  };
}

export function showerOf(pattern: string, is1904: boolean): Show {
  if (/^(general|@)$/i.test(pattern) || !isValidFormat(pattern)) return asItIs;
  const show = getFormatInfo(pattern).isDate ? showTime(pattern, is1904) : showNumber(pattern);
  return (value) => (typeof value === 'number' ? show(value) : format(pattern, value));
}
