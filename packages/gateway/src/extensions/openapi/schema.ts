// A document's schema as one that stands alone, is small enough for a prompt, and that every provider takes.
import type { JsonSchema } from '@agent-run/protocol';
import { head, isRecord } from '../../core/util/json.ts';
import { targetOf } from './document.ts';
import type { Node } from './node.ts';

const deepest = 8;
const mostNodes = 300;
const descriptionChars = 300;

const types = new Set(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const bounds = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
];

/** Documents are written for other engines than JavaScript's too. */
function compiles(pattern: string): boolean {
  try {
    return !!new RegExp(pattern, 'u');
  } catch {
    return false;
  }
}

export const isFile = ({ format, contentMediaType, contentEncoding, type, items }: Node): boolean =>
  format === 'binary' ||
  type === 'file' ||
  (!!contentMediaType && !contentEncoding) ||
  (!!items && isFile(items));

/** What a schema says of the value itself. */
function ownKeywords(node: Node): Node {
  const schema: Node = {};
  const known = [node.type].flat().filter((type) => types.has(type));
  if (known.length > 0) schema.type = known.length === 1 ? known[0] : known;
  if (typeof node.description === 'string')
    schema.description = head(node.description.trim(), descriptionChars);
  if (Array.isArray(node.enum) && node.enum.length > 0 && !known.includes('array'))
    schema.enum = [...new Set([...node.enum, ...(known.includes('null') ? [null] : [])])];
  if (/^(date|date-time|email|uuid)$/.test(node.format)) schema.format = node.format;
  if (typeof node.pattern === 'string' && compiles(node.pattern)) schema.pattern = node.pattern;
  for (const keyword of bounds) if (typeof node[keyword] === 'number') schema[keyword] = node[keyword];
  for (const keyword of ['const', 'default'])
    if (node[keyword] !== undefined) schema[keyword] = node[keyword];
  return schema;
}

/** The parts of an `allOf` describe one object, so they become one. */
function merge(one: Node, other: Node): Node {
  const schema = { ...one, ...other };
  if (one.properties && other.properties) {
    schema.properties = { ...one.properties };
    for (const [name, field] of Object.entries<Node>(other.properties))
      schema.properties[name] = merge(Object.hasOwn(one.properties, name) ? one.properties[name] : {}, field);
    delete schema.additionalProperties;
  }
  if (one.required && other.required) schema.required = [...new Set([...one.required, ...other.required])];
  return schema;
}

/** The server sets a read-only field, and a model cannot write a file. */
function withoutUnsendable(schema: Node): Node {
  if (!schema.properties) return schema;
  const fields = Object.entries<Node>(schema.properties);
  const leftOut = new Set(fields.flatMap(([name, field]) => (field.readOnly ? name : [])));
  return {
    ...schema,
    properties: Object.fromEntries(fields.filter(([name]) => !leftOut.has(name))),
    ...(schema.required && { required: schema.required.filter((name: string) => !leftOut.has(name)) }),
  };
}

/** Gives nothing if it takes more than `room` nodes. */
function expand(document: Node, root: unknown, levels: number, room: number): JsonSchema | undefined {
  const inner = (node: unknown, depth: number, above: string[]): Node =>
    withoutUnsendable(visit(node, depth, above));

  function visit(given: unknown, depth: number, above: string[]): Node {
    if (!isRecord(given) || --room < 0) return {};
    const node: Node = given;
    const parts: Node[] = [];
    if (typeof node.$ref === 'string') {
      const target = targetOf(document, node);
      const repeats = above.includes(node.$ref);
      parts.push(repeats ? ownKeywords(target as Node) : visit(target, depth, [...above, node.$ref]));
    }
    if (Array.isArray(node.allOf)) parts.push(...node.allOf.map((part) => visit(part, depth, above)));

    const schema = ownKeywords(node);
    if (node.readOnly === true || isFile(node)) schema.readOnly = true;
    if (Array.isArray(node.required)) schema.required = node.required.map(String);
    if (depth > 0) {
      // A `oneOf` often tells its branches apart by a discriminator alone, which a validator does not know.
      const choices: unknown = node.oneOf ?? node.anyOf;
      if (Array.isArray(choices) && choices.length > 0)
        schema.anyOf = choices.map((choice) => inner(choice, depth - 1, above));
      if (isRecord(node.properties)) {
        schema.properties = Object.fromEntries(
          Object.entries(node.properties).map(([name, field]) => [name, inner(field, depth - 1, above)]),
        );
        if (node.additionalProperties === false && !choices) schema.additionalProperties = false;
      }
      if (isRecord(node.additionalProperties))
        schema.additionalProperties = inner(node.additionalProperties, depth - 1, above);
      if (isRecord(node.items)) schema.items = inner(node.items, depth - 1, above);
    } else delete schema.required;
    return [...parts, schema].reduce(merge);
  }

  const schema = inner(root, levels, []);
  return room < 0 ? undefined : schema;
}

/** Where a schema contains itself or is too large, its deeper levels take any value. The API checks those itself. */
export function standalone(document: Node, schema: unknown): JsonSchema {
  for (let levels = deepest; ; levels--) {
    const expanded = expand(document, schema, levels, levels > 1 ? mostNodes : 20 * mostNodes);
    if (expanded || levels === 0) return expanded ?? {};
  }
}
