import type { JsonSchema } from '@agent-run/protocol';
import { Validator } from '@cfworker/json-schema';
import { z } from 'zod';
import { canonical } from '../util/json.ts';
import { withStrictPatterns } from './patterns.ts';

export type Parsed = { value: unknown } | { problem: string };

/** An input schema, whichever way it was written. */
export interface Schema {
  json: JsonSchema;
  parse(input: unknown): Promise<Parsed>;
}

const shownProblems = 8;

function problem(issues: { path: string; message: string }[]): Parsed {
  const lines = issues
    .slice(0, shownProblems)
    .map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return { problem: lines.join('; ') };
}

export function jsonSchemaOf(schema: z.core.$ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return json;
}

function fromZod(schema: z.core.$ZodType): Schema {
  return {
    json: jsonSchemaOf(schema),
    async parse(input) {
      const result = await z.safeParseAsync(schema, input);
      if (result.success) return { value: result.data };
      return problem(result.error.issues.map(({ path, message }) => ({ path: path.join('.'), message })));
    },
  };
}

function fromJsonSchema(json: JsonSchema): Schema {
  const dialect = /draft-0([47])/.exec(typeof json.$schema === 'string' ? json.$schema : '')?.[1] as
    | '4'
    | '7'
    | undefined;
  // A copy, also since the validator writes its own notes into the schema that it is given.
  const validator = new Validator(withStrictPatterns(json) as JsonSchema, dialect ?? '2020-12', false);
  return {
    json,
    async parse(input) {
      const { valid, errors } = validator.validate(input);
      if (valid) return { value: input };
      // The others only say that something inside them failed.
      const leaves = errors.filter(
        ({ keyword }) => !['properties', 'items', '$ref', 'false'].includes(keyword),
      );
      return problem(
        (leaves.length > 0 ? leaves : errors).map(({ instanceLocation, error }) => ({
          path: decodeURI(instanceLocation).slice(2).replaceAll('/', '.'),
          message: error,
        })),
      );
    },
  };
}

export function toSchema(source: z.core.$ZodType | JsonSchema = z.object({})): Schema {
  return '_zod' in source ? fromZod(source as z.core.$ZodType) : fromJsonSchema(source);
}

/**
 * Parses an input, and picks the JSON that stands for it in the dialog and the store. That is the parsed value, with
 * defaults filled in and unknown fields gone, unless parsing it again would change it (a transform): then the original.
 */
export async function admit(
  schema: Schema,
  input: unknown,
): Promise<{ value: unknown; input: unknown } | { problem: string }> {
  const parsed = await schema.parse(input);
  if ('problem' in parsed) return parsed;
  try {
    const plain: unknown = JSON.parse(JSON.stringify(parsed.value));
    const again = await schema.parse(plain);
    if ('value' in again && canonical(again.value) === canonical(parsed.value))
      return { value: parsed.value, input: plain };
  } catch {
    // The parsed value has no JSON form.
  }
  return { value: parsed.value, input };
}
