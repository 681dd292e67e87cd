import type { JsonSchema } from '@agent-run/protocol';
import { isRecord } from './fields.ts';

export type Kind = 'text' | 'number' | 'boolean' | 'choice' | 'object' | 'array' | 'json';

/** One value of a form, with what its schema says of it. */
export interface Field {
  key: string;
  kind: Kind;
  schema: JsonSchema;
  required: boolean;
  nullable: boolean;
  choices: unknown[];
  /** `schema` is one of several that the value may fit. */
  union: boolean;
  /** What is typed is no value of its kind. */
  unreadable?: boolean;
  /** It held its form back, and has not been changed since. */
  flagged?: boolean;
  initial: unknown;
  /** For an object or an array this only says that it is there: its content is in `children`. */
  value: unknown;
  children: Field[];
}

const list = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined ? [] : [value];
const record = (value: unknown): JsonSchema => (isRecord(value) ? value : {});
const own = (value: unknown, key: string): unknown =>
  isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
const typeOf = (value: unknown): string =>
  Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
const choicesOf = (schema: JsonSchema): unknown[] => ('const' in schema ? [schema.const] : list(schema.enum));

/** The alternatives that a schema allows, with local references followed and `allOf` merged. */
function alternatives(raw: unknown, root: JsonSchema, depth = 0): JsonSchema[] {
  const { $ref, allOf, anyOf, oneOf, ...schema } = record(raw);
  // A schema may refer to itself.
  if (depth > 8) return [schema];
  const merge = (base: JsonSchema, other: JsonSchema): JsonSchema => ({
    ...other,
    ...base,
    properties: { ...record(other.properties), ...record(base.properties) },
    required: [...list(other.required), ...list(base.required)],
  });
  const groups = list(allOf).map((each) => [each]);
  if (anyOf ?? oneOf) groups.push(list(anyOf ?? oneOf));
  if (typeof $ref === 'string' && $ref.startsWith('#')) {
    const path = $ref.split('/').slice(1);
    groups.push([
      path.reduce<unknown>((at, key) => own(at, key.replaceAll('~1', '/').replaceAll('~0', '~')), root),
    ]);
  }
  let found = Array.isArray(schema.type)
    ? schema.type.map((type): JsonSchema => ({ ...schema, type }))
    : [schema];
  for (const group of groups) {
    const options = group.flatMap((each) => alternatives(each, root, depth + 1));
    found = found.flatMap((base) => options.map((option) => merge(base, option)));
  }
  return found;
}

function fits(schema: JsonSchema, value: unknown): boolean {
  if (schema.type && (schema.type === 'integer' ? 'number' : schema.type) !== typeOf(value)) return false;
  // The branch of a tagged union is the one whose constants agree.
  return Object.entries(record(schema.properties)).every(
    ([key, property]) => own(property, 'const') === undefined || own(property, 'const') === own(value, key),
  );
}

const kinds: Record<string, Kind | undefined> = {
  string: 'text',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
  object: 'object',
  array: 'array',
};

export function fieldOf(
  key: string,
  raw: unknown,
  value: unknown,
  required: boolean,
  root: JsonSchema,
): Field {
  const all = alternatives(raw, root);
  const options = all.filter(({ type }) => type !== 'null');
  const schema = options.find((option) => fits(option, value)) ?? options[0] ?? {};
  const nullable = options.length < all.length || value === null || schema.nullable === true;
  const listed = options.length > 0 && options.every((option) => choicesOf(option).length > 0);
  let choices = listed ? options.flatMap(choicesOf) : [];
  // The value's own type comes first, so that no control is handed what it cannot show.
  let kind = kinds[value == null ? String(schema.type) : typeOf(value)] ?? 'json';
  if (listed && !choices.some((choice) => choice && typeof choice === 'object')) kind = 'choice';
  // A checkbox has no way to say "not set".
  if (kind === 'boolean' && (nullable || !required)) [kind, choices] = ['choice', [true, false]];
  if (kind === 'choice' && value != null) choices.push(value);
  const field: Field = {
    key,
    kind,
    schema,
    required,
    nullable: nullable || choices.includes(null),
    choices: [...new Set(choices)].filter((choice) => choice !== null),
    union: options.length > 1,
    initial: value,
    value,
    children: [],
  };
  if (value != null) field.children = childrenOf(field, root);
  return field;
}

function childrenOf({ kind, schema, value }: Field, root: JsonSchema): Field[] {
  if (kind === 'array')
    return list(value).map((item, at) => fieldOf('', itemSchema(schema, at), item, true, root));
  if (kind !== 'object') return [];
  const keys = new Set([...Object.keys(record(schema.properties)), ...Object.keys(record(value))]);
  return [...keys].map((key) => {
    const property = own(schema.properties, key) ?? schema.additionalProperties;
    return fieldOf(key, property, own(value, key), list(schema.required).includes(key), root);
  });
}

const itemSchema = (schema: JsonSchema, at: number): unknown => list(schema.prefixItems)[at] ?? schema.items;

/** Gives a field that has no value a first one: its default, or an empty one of its kind. */
export function start(field: Field, root: JsonSchema, depth = 0): Field {
  const empty: Partial<Record<Kind, unknown>> = { object: {}, array: [], boolean: false };
  field.value = field.schema.default ?? empty[field.kind];
  field.children = childrenOf(field, root);
  for (const child of field.children) {
    if (child.value !== undefined) continue;
    if (child.required && child.nullable) child.value = null;
    else if ((child.required || 'default' in child.schema) && depth < 8) start(child, root, depth + 1);
  }
  return field;
}

export function addItem(field: Field, root: JsonSchema): void {
  const { schema, children } = field;
  // With no schema for its items, an array takes more of what it holds.
  const like = children[0] && { type: typeOf(children[0].value) };
  field.value ??= [];
  children.push(start(fieldOf('', itemSchema(schema, children.length) ?? like, undefined, true, root), root));
}

/** What an emptied field stands for. */
export function clear(field: Field): void {
  const { initial, required, nullable, kind } = field;
  field.children = [];
  if (initial === null || initial === '') field.value = initial;
  else if (nullable && (required || initial !== undefined)) field.value = null;
  else field.value = required && kind === 'text' ? '' : undefined;
}

/** The form's value. Whatever was not touched comes back as it went in, in the same order. */
export function valueOf({ kind, value, children }: Field): unknown {
  if (value == null) return value;
  if (kind === 'array') return children.map((child) => valueOf(child) ?? null);
  if (kind !== 'object') return value;
  const entries = new Map(Object.entries(record(value)));
  for (const child of children) entries.set(child.key, valueOf(child));
  return Object.fromEntries([...entries].filter(([, item]) => item !== undefined));
}
