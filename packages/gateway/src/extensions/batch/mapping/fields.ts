// What a field's schema asks of a cell.
import { strictPattern } from '../../../core/tools/patterns.ts';
import type { RowCause } from '@agent-run/protocol';
import { isRecord } from '../../../core/util/json.ts';

export interface Field {
  kind: 'text' | 'number' | 'boolean' | 'date' | 'json';
  nullable: boolean;
  /** The texts that it lists. */
  choices: string[];
  /** The one schema that a value must match, if there is no choice of several. */
  rules?: Record<string, unknown>;
}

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
  const typed = options.filter((option) => (option.type ?? option.enum ?? 'null') !== 'null');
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
    rules: typed.length === 1 ? typed[0] : undefined,
  };
}

function matches(pattern: string, text: string): boolean {
  try {
    return new RegExp(strictPattern(pattern), 'u').test(text);
  } catch {
    return true;
  }
}

/** Names the rule that a value breaks, in a form that can be translated. Only the schema decides whether a row runs. */
export function brokenRule({ rules = {} }: Field, value: unknown): RowCause | undefined {
  if (value === undefined || value === null) return undefined;
  if (Array.isArray(rules.enum) && !rules.enum.includes(value)) return { code: 'not_listed' };
  if (rules.type === 'integer' && !Number.isInteger(value)) return { code: 'not_whole' };
  const size = typeof value === 'string' ? value.length : Number(value);
  const limits: [RowCause['code'], unknown, (limit: number) => boolean][] = [
    ['at_least', rules.minimum, (limit) => size < limit],
    ['more_than', rules.exclusiveMinimum, (limit) => size <= limit],
    ['at_most', rules.maximum, (limit) => size > limit],
    ['less_than', rules.exclusiveMaximum, (limit) => size >= limit],
    ['too_short', rules.minLength, (limit) => size < limit],
    ['too_long', rules.maxLength, (limit) => size > limit],
  ];
  const [code, limit] = limits.find(([, each, misses]) => typeof each === 'number' && misses(each)) ?? [];
  if (code) return { code, values: [limit as number] };
  const { pattern } = rules;
  return typeof pattern === 'string' && typeof value === 'string' && !matches(pattern, value)
    ? { code: 'wrong_form' }
    : undefined;
}
