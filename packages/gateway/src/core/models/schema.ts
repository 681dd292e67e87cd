import type { JsonSchema } from '@agent-run/protocol';
import { isRecord } from '../util/json.ts';

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const recordOf = (value: unknown) => (isRecord(value) ? value : {});
const anyOf = (options: unknown[]) => (options.length === 1 ? options[0] : { anyOf: options });

export const propertiesOf = (schema: JsonSchema) => recordOf(schema.properties);
export const requiredOf = (schema: JsonSchema) => listOf(schema.required).map(String);

const combiners = ['allOf', 'anyOf', 'oneOf'];
const holdsSchemas = new Set([...combiners, 'items', 'prefixItems', 'additionalProperties', 'not']);
const holdsNamedSchemas = new Set(['properties', 'patternProperties', '$defs', 'definitions']);
const leftOut = new Set(['$schema', '$id', '$comment', 'propertyNames', 'additionalItems']);

const knownFormats = /^(date|time|date-time|duration|email|uuid|ipv4|ipv6|uri|hostname)$/;

/** Zod spells each format out as a long pattern too, and bounds every integer by the largest safe one. */
const saysNothing = (keyword: string, node: JsonSchema): boolean =>
  keyword === 'pattern'
    ? knownFormats.test(String(node.format)) && String(node.pattern).length > 40
    : node[keyword] === Number.MAX_SAFE_INTEGER || node[keyword] === Number.MIN_SAFE_INTEGER;

function simplify(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(simplify);
  if (!isRecord(node)) return node;

  const schema: JsonSchema = {};
  for (const [keyword, value] of Object.entries(node)) {
    if (holdsSchemas.has(keyword)) schema[keyword] = simplify(value);
    else if (holdsNamedSchemas.has(keyword)) {
      const entries = Object.entries(recordOf(value)).map(([name, each]) => [name, simplify(each)]);
      schema[keyword] = Object.fromEntries(entries);
    }
    // Gemini knows `enum` but not `const`.
    else if (keyword === 'const') schema.enum = [value];
    else if (!leftOut.has(keyword) && !saysNothing(keyword, node)) schema[keyword] = value;
  }
  // Anthropic checks schemas against draft 2020-12, in which a tuple is `prefixItems`.
  if (Array.isArray(schema.items)) schema.prefixItems = schema.items;
  // OpenAI refuses an array without a schema for its items.
  if ([schema.type].flat().includes('array') && !isRecord(schema.items)) {
    const tuple = listOf(schema.prefixItems);
    schema.items = tuple.length > 0 ? anyOf(tuple) : {};
  }
  return schema;
}

/** Follows a reference within the root. */
export function resolve(schema: JsonSchema, root: JsonSchema): JsonSchema {
  const { $ref, ...rest } = schema;
  if (typeof $ref !== 'string') return schema;
  const keys = $ref.split('/').slice(1);
  const target = keys.reduce<unknown>((node, key) => (node as JsonSchema | undefined)?.[key], root);
  return { ...recordOf(target), ...rest };
}

/** Anthropic and OpenAI take only a plain object at the top, so a union becomes one object with every branch's fields. */
function flatten(node: JsonSchema, root: JsonSchema, above: unknown[] = []): JsonSchema {
  if (node.$ref && above.includes(node.$ref)) return {};
  const schema = resolve(node, root);
  const branches = (keyword: string) =>
    listOf(schema[keyword]).map((branch) => flatten(recordOf(branch), root, [...above, node.$ref]));
  const always = [schema, ...branches('allOf')];
  const choices = [...branches('anyOf'), ...branches('oneOf')];

  const variants = new Map<string, Map<string, unknown>>();
  for (const [name, field] of [...always, ...choices].flatMap((each) => Object.entries(propertiesOf(each)))) {
    variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(field), field));
  }
  const inEveryChoice = requiredOf(choices[0] ?? {}).filter((name) =>
    choices.every((choice) => requiredOf(choice).includes(name)),
  );
  const required = [...new Set([...always.flatMap(requiredOf), ...inEveryChoice])];
  return {
    ...Object.fromEntries(
      Object.entries(schema).filter(([keyword]) => ![...combiners, 'not', 'enum'].includes(keyword)),
    ),
    type: 'object',
    properties: Object.fromEntries([...variants].map(([name, each]) => [name, anyOf([...each.values()])])),
    ...(required.length > 0 && { required }),
  };
}

const portable = new WeakMap<JsonSchema, JsonSchema>();

/** A form of `schema` that every provider takes. It may allow more: inputs are checked against the original. */
export function portableSchema(schema: JsonSchema): JsonSchema {
  let result = portable.get(schema);
  if (!result) {
    const root = recordOf(simplify(schema));
    portable.set(schema, (result = flatten(root, root)));
  }
  return result;
}
