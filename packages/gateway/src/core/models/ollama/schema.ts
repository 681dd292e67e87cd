import type { JsonSchema } from '@agent-run/protocol';
import { isRecord } from '../../util/json.ts';
import { listOf, propertiesOf, recordOf, requiredOf, resolve } from '../schema.ts';

/** All that Ollama's `ToolProperty` holds. It drops other keywords without a word. */
const kept = new Set(['type', 'description', 'enum', 'required']);
const needless = new Set(['$defs', 'definitions', 'title', 'prefixItems']);
/** Definitions that each use the next twice would otherwise double at every level. */
const mostReferences = 200;

function merge(into: JsonSchema, part: JsonSchema): JsonSchema {
  const properties = { ...propertiesOf(part), ...propertiesOf(into) };
  const required = [...new Set([...requiredOf(into), ...requiredOf(part)])];
  return {
    ...part,
    ...into,
    ...(Object.keys(properties).length > 0 && { properties }),
    ...(required.length > 0 && { required }),
  };
}

/** Says `root` with the keywords that Ollama keeps: references are written out, and other rules go into descriptions. */
export function ollamaSchema(root: JsonSchema): JsonSchema {
  let references = 0;

  function write(node: JsonSchema, above: unknown[]): JsonSchema {
    const { $ref } = node;
    if ($ref) {
      const target = resolve(node, root);
      if (!above.includes($ref) && references++ < mostReferences) return write(target, [...above, $ref]);
      return { type: target.type, description: target.description };
    }
    const below = (each: unknown) => write(recordOf(each), above);
    const { allOf, anyOf, oneOf, properties, items, ...rest } = node;
    const schema: JsonSchema = {};
    const rules: string[] = [];
    for (const [keyword, value] of Object.entries(rest)) {
      if (kept.has(keyword)) schema[keyword] = value;
      else if (needless.has(keyword) || value === false) continue;
      else rules.push(`${keyword}: ${JSON.stringify(value)}`);
    }
    if (rules.length > 0) schema.description = [rest.description, `(${rules.join(', ')})`].join(' ').trim();
    if (anyOf ?? oneOf) schema.anyOf = [...listOf(anyOf), ...listOf(oneOf)].map(below);
    if (isRecord(items)) schema.items = below(items);
    if (isRecord(properties))
      schema.properties = Object.fromEntries(
        Object.entries(properties).map(([name, each]) => [name, below(each)]),
      );
    return listOf(allOf).map(below).reduce(merge, schema);
  }

  return write(root, []);
}
