import { isRecord } from '../../core/util/json.ts';
import { wording, type Wording } from './schema.ts';

/** Whether a text has this name, or this number: exactly, or rounded to the digits that the text gives. */
export function states(text: string, value: string | number): boolean {
  if (typeof value === 'string') return patternOf(folded(value)).test(folded(text));
  return text
    .replaceAll(/\[\^\d+\]|\d{4}-\d\d-\d\d|(?<=\d),(?=\d{3})/g, '')
    .matchAll(/\d+(?:\.(\d+))?/g)
    .some(([digits, decimals = '']) => {
      // Only a value that is finer than a cent, such as a share, may be rounded.
      const exact = Number(value.toFixed(2)) === value;
      return Math.abs(Number(digits) - value) <= (exact ? 0 : 0.5 / 10 ** decimals.length);
    });
}

/** Models and keyboards differ in their spaces, apostrophes and bold type. */
const folded = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('**', '')
    .replaceAll('’', "'")
    .replaceAll(/\s+/g, ' ')
    .trim();

/** A figure at either end must not be a piece of a longer one: "$14" is not in "$140". */
function patternOf(part: string): RegExp {
  const before = /^\d/.test(part) ? String.raw`(?<!\d[.,]?)` : '';
  const after = /\.\d+$/.test(part)
    ? String.raw`(?!\d*[1-9])`
    : /\d$/.test(part)
      ? String.raw`(?!\d|,\d{3}|\.\d*[1-9])`
      : '';
  return new RegExp(before + part.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&') + after);
}

/** 16 is not in "160", and is in "16.00". */
const has = (text: string, part: string): boolean =>
  states(text, /^(0|[1-9]\d{0,14})(\.\d+)?$/.test(part) ? Number(part) : part);

/** How a text differs from what is expected of it. */
export function flawsOf(text: string, { includes = [], excludes = [], matches = [] }: Wording): string[] {
  return [
    ...includes.filter((part) => !has(text, part)).map((part) => `lacks "${part}"`),
    ...excludes.filter((part) => has(text, part)).map((part) => `has "${part}"`),
    ...matches.filter((one) => !new RegExp(one, 'iu').test(text)).map((one) => `does not match /${one}/`),
  ];
}

const isScalar = (value: unknown): value is string | number =>
  typeof value === 'string' || typeof value === 'number';

/** Whether a value has what is expected. It may have more fields, and a text may be described by its wording. */
export function fits(actual: unknown, expected: unknown): boolean {
  if (expected === undefined) return true;
  if (Array.isArray(expected))
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((one, n) => fits(actual[n], one))
    );
  // `order: 1041` is a number to YAML, whatever the tool takes.
  if (isScalar(expected) && isScalar(actual)) return String(actual) === String(expected);
  if (!isRecord(expected)) return actual === expected;
  if (typeof actual === 'string') {
    const asText = (_key: string, value: unknown): unknown =>
      typeof value === 'number' ? String(value) : value;
    const { data } = wording.safeParse(JSON.parse(JSON.stringify(expected, asText)));
    return !!data && flawsOf(actual, data).length === 0;
  }
  return isRecord(actual) && Object.entries(expected).every(([key, one]) => fits(actual[key], one));
}
