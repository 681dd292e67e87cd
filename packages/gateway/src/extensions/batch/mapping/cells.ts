// A cell as the value that a field's schema asks for.
import type { BatchChoice, BatchRequest, CellCause, RowCause } from '@agent-run/protocol';
import { precision, rounded, textOf, type Cell } from '../../../shared/tables/types.ts';
import { readDate } from './dates.ts';
import type { Field } from './fields.ts';
import { readAmount, type Amount, type Readings } from './numbers.ts';

/** Each is absent where it is not known. */
export interface Conventions extends Pick<BatchRequest, 'decimal' | 'dates' | 'percent'> {
  yearMayLead?: boolean;
}

export type Converted = ({ value: unknown; exact?: number } | { cause: RowCause }) & {
  /** The cell has several readings, between which a convention has picked or would pick. */
  choice?: Pick<BatchChoice, 'name' | 'options'>;
};

const failed = (code: CellCause): Converted => ({ cause: { code } });

function pick(
  name: 'decimal' | 'dates' | 'percent',
  readings: Readings<string, string | number>,
  conventions: Conventions,
): Converted {
  const options = Object.entries(readings).flatMap(([value, gives]) =>
    gives === undefined ? [] : [{ value, gives }],
  );
  const values = [...new Set(options.map(({ gives }) => gives))];
  if (values.length === 0) return failed(name === 'dates' ? 'not_date' : 'not_number');
  if (values.length === 1) return { value: values[0] };
  const value = readings[conventions[name] ?? ''];
  const choice = { name, options };
  if (value !== undefined) return { value, choice };
  return { cause: { code: name === 'dates' ? 'which_date' : 'which_number', values }, choice };
}

/** How a spreadsheet saves a number of twelve digits or more as text. */
const shortened = /^\d(?:[.,]\d+)?E\+(?:1[1-9]|[2-9]\d)$/i;

function hasLostDigits(cell: Cell): boolean {
  const number = typeof cell === 'object' ? cell.value : cell;
  return typeof number === 'number' ? Math.abs(number) >= 10 ** precision : shortened.test(textOf(cell));
}

export function amountOf(cell: Cell): Amount {
  if (typeof cell === 'number') return { readings: { '.': rounded(cell), ',': rounded(cell) } };
  const amount = readAmount(textOf(cell));
  if (typeof cell === 'string' || cell.value === undefined) return amount;
  return {
    readings: { '.': cell.value, ',': cell.value },
    currency: amount.currency ?? /\p{Sc}/u.exec(cell.text)?.[0],
    percent: cell.text.includes('%'),
  };
}

function asText(cell: Cell, { choices }: Field): Converted {
  const text = textOf(cell);
  // A narrow column shortens smaller numbers too, but a code such as 12E+05 is left alone.
  if (hasLostDigits(cell) || /^\d[.,]\d+E\+\d\d$/.test(text)) return failed('lost_digits');
  const alike = choices.filter((choice) => choice.toLowerCase() === text.toLowerCase());
  return { value: alike.length === 1 ? alike[0] : text };
}

function asNumber(cell: Cell, _field: Field, conventions: Conventions): Converted {
  if (hasLostDigits(cell)) return failed('lost_digits');
  const { readings, percent } = amountOf(cell);
  const read = pick('decimal', readings, conventions);
  if (!('value' in read)) return read;
  const shown = read.value as number;
  if (Math.abs(shown) > Number.MAX_SAFE_INTEGER) return failed('too_large');
  const exact = typeof cell === 'object' ? cell.exact : undefined;
  if (!percent) return { ...read, exact };
  const meant = pick('percent', { points: shown, fraction: rounded(shown / 100) }, conventions);
  return { ...meant, exact: exact && conventions.percent === 'fraction' ? rounded(exact / 100) : exact };
}

/** Excel writes TRUE and FALSE in its own language. */
const truthWords =
  /^(?:(true|yes|y|1|wahr|vrai|verdadero|vero|verdadeiro|waar|예|はい|نعم)|false|no|n|0|falsch|faux|falso|onwaar|아니[요오]|いいえ|لا)$/i;

const converters: Record<Field['kind'], (cell: Cell, field: Field, conventions: Conventions) => Converted> = {
  text: asText,
  number: asNumber,
  date(cell, _field, conventions) {
    const text = (typeof cell === 'object' && cell.date) || textOf(cell);
    return pick('dates', readDate(text, conventions.yearMayLead), conventions);
  },
  boolean(cell) {
    const [word, yes] = truthWords.exec(textOf(cell)) ?? [];
    return word ? { value: !!yes } : failed('not_boolean');
  },
  json(cell) {
    try {
      return { value: JSON.parse(textOf(cell)) };
    } catch {
      return failed('not_json');
    }
  },
};

const formulaError = /^(?:#(?:N\/A|NAME\?|(?:DIV\/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)|#{4,}|Err:5\d\d)$/;

export function convert(given: Cell, field: Field, conventions: Conventions): Converted {
  if (typeof given === 'object' && given.flaw) return failed(given.flaw);
  // `="007"` is how exports keep a spreadsheet from dropping zeros.
  const cell = typeof given === 'string' ? given.replace(/^="([^"]*)"$/, '$1') : given;
  if (formulaError.test(textOf(cell))) return failed('formula_error');
  // A spreadsheet saves question marks for letters that the encoding lacks.
  if (/\ufffd|^\?[? ]+$/.test(textOf(cell))) return failed('garbled');
  return converters[field.kind](cell, field, conventions);
}
