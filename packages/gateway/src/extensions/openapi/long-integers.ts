// A 64-bit id does not fit a JavaScript number. Replies give it as text, and the model is told to pass it so.
import type { JsonSchema } from '@agent-run/protocol';
import type { Schema } from '../../core/tools/schema.ts';
import { isRecord } from '../../core/util/json.ts';
import type { Node } from './node.ts';

const choicesOf = (schema: Node | undefined): Node[] =>
  schema ? [schema, ...(schema.anyOf ?? []).flatMap(choicesOf)] : [];

/** Converts each such text that stands where one of these schemas wants an integer. */
function converted(value: unknown, schemas: Node[], convert: (digits: string) => unknown): unknown {
  const choices = schemas.flatMap(choicesOf);
  const inner = (item: unknown, schemaIn: (choice: Node) => Node): unknown =>
    converted(item, choices.map(schemaIn), convert);
  if (Array.isArray(value)) return value.map((item) => inner(item, ({ items }) => items));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, inner(item, ({ properties }) => properties?.[key])]),
    );
  if (typeof value !== 'string' || !/^-?[1-9]\d{15,19}$/.test(value)) return value;
  const types = choices.flatMap(({ type }) => type);
  return types.includes('integer') && !types.includes('string') ? convert(value) : value;
}

export function withLongIntegers(strict: Schema): Schema {
  const { json } = strict;
  return {
    json,
    async parse(input) {
      const parsed = await strict.parse(converted(input, [json], Number));
      return 'problem' in parsed ? parsed : { value: input };
    },
  };
}

/** For a JSON body, where they are numbers again. */
export const withRawIntegers = (value: unknown, schema: JsonSchema): unknown =>
  converted(value, [schema], (digits) => (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(digits));
