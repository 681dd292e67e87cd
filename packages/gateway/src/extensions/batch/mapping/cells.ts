// A cell as the value that a field's schema asks for.
import { head, isRecord } from '../../../core/util/json.ts';
import { readDate, readNumber, type DateOrder, type DecimalMark, type Readings } from './numbers.ts';
import type { Cell } from '../../../core/files/tables/sheet.ts';

export interface Field {
  kind: 'text' | 'number' | 'boolean' | 'date' | 'json';
  nullable: boolean;
  choices: string[];
}

/** Each is absent where it is not known. */
export interface Conventions {
  decimal?: DecimalMark;
  dates?: DateOrder;
}

export type Converted = { value: unknown } | { problem: string };

/** The schemas that a value may match, through unions and references. */
function optionsOf(schema: unknown, root: unknown, depth = 0): Record<string, unknown>[] {
  if (!isRecord(schema) || depth > 8) return [];
  const { $ref, anyOf, oneOf, allOf } = schema;
  const target =
    typeof $ref === 'string' &&
    $ref
      .split('/')
      .slice(1)
      .reduce((at, name) => (isRecord(at) ? at[name] : undefined), root);
  return [
    schema,
    ...[target, anyOf, oneOf, allOf].flat().flatMap((inner) => optionsOf(inner, root, depth + 1)),
  ];
}

export function fieldOf(schema: unknown, root: unknown): Field {
  const options = optionsOf(schema, root);
  const listed = options.flatMap((option) => option.enum ?? option.const ?? []);
  const types = new Set([
    ...options.flatMap(({ type }) => type ?? []),
    ...listed.map((value) => typeof value),
  ]);
  const kinds: [Field['kind'], boolean][] = [
    ['date', options.some(({ format }) => format === 'date')],
    // Where text will do, the cell stays as it is written.
    ['text', types.has('string')],
    ['number', types.has('number') || types.has('integer')],
    ['boolean', types.has('boolean')],
    ['json', types.has('array') || types.has('object')],
  ];
  return {
    kind: kinds.find(([, holds]) => holds)?.[0] ?? 'text',
    nullable: types.has('null'),
    choices: listed.filter((value) => typeof value === 'string'),
  };
}

export const quoted = (cell: Cell): string => JSON.stringify(head(String(cell), 60));

/** A spreadsheet keeps this many digits of a number. */
const precision = 15;
export const rounded = (value: number): number =>
  Number.isInteger(value) ? value : Number(value.toPrecision(precision));

function pick<Convention extends string>(
  readings: Readings<Convention, string | number>,
  convention: Convention | undefined,
  words: { none: string; both: string },
): Converted {
  const values = [...new Set(Object.values<string | number | undefined>(readings))].filter(
    (value) => value !== undefined,
  );
  const value = values.length === 1 ? values[0] : convention && readings[convention];
  if (value !== undefined) return { value };
  return { problem: values.length === 0 ? words.none : `could be ${values.join(' or ')}. ${words.both}` };
}

function asText(cell: Cell, { choices }: Field): Converted {
  const text = typeof cell === 'number' ? String(rounded(cell)) : cell;
  if (typeof cell === 'number' ? Math.abs(cell) >= 10 ** precision : /^\d[.,]\d+E\+\d\d$/.test(cell))
    return { problem: 'has lost digits in a spreadsheet. Format the column as text and enter it again' };
  const alike = choices.filter((choice) => choice.toLowerCase() === text.toLowerCase());
  return { value: alike.length === 1 ? alike[0] : text };
}

function asNumber(cell: Cell, _field: Field, { decimal }: Conventions): Converted {
  const read =
    typeof cell === 'number'
      ? { value: rounded(cell) }
      : pick(readNumber(cell), decimal, {
          none: 'is not a number. Write only its digits, such as 1234.5',
          both: 'Say whether the file has decimal points or decimal commas',
        });
  const tooLarge = 'value' in read && Math.abs(read.value as number) > Number.MAX_SAFE_INTEGER;
  return tooLarge ? { problem: 'is too large to be kept exactly as a number' } : read;
}

const converters: Record<Field['kind'], (cell: Cell, field: Field, conventions: Conventions) => Converted> = {
  text: asText,
  number: asNumber,
  date: (cell, _field, { dates }) =>
    pick(readDate(String(cell)), dates, {
      none: 'is not a date that can be read. Write it like 2025-01-31',
      both: 'Say whether the day or the month comes first',
    }),
  boolean(cell) {
    const [word, yes] = /^(?:(true|yes|y|1)|false|no|n|0)$/i.exec(String(cell)) ?? [];
    return word
      ? { value: !!yes }
      : { problem: 'is neither true nor false. Write one of those, or yes or no' };
  },
  json(cell) {
    try {
      return { value: JSON.parse(String(cell)) };
    } catch {
      return { problem: 'is not JSON, which this field takes, such as ["a", "b"]' };
    }
  },
};

export function convert(given: Cell, field: Field, conventions: Conventions): Converted {
  // `="007"` is how exports keep a spreadsheet from dropping zeros.
  const cell = typeof given === 'string' ? given.replace(/^="([^"]*)"$/, '$1') : given;
  const converted = /^#(N\/A|NAME\?|(DIV\/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)$/.test(String(cell))
    ? { problem: "is a spreadsheet's error. Mend its formula" }
    : converters[field.kind](cell, field, conventions);
  return 'problem' in converted ? { problem: `${quoted(cell)} ${converted.problem}` } : converted;
}
