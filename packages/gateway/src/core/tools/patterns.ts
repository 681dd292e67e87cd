// The validator reads a pattern in JavaScript's Unicode mode, which refuses much that other languages' schemas hold.
import { isRecord } from '../util/json.ts';

function isValid(pattern: string): boolean {
  try {
    return !!new RegExp(pattern, 'u');
  } catch {
    return false;
  }
}

const literal = (char: string): string => `\\u{${(char.codePointAt(0) as number).toString(16)}}`;
const anchors: Record<string, string> = { '\\A': '^', '\\Z': '$', '\\z': '$' };

/** An escaped sign stands for itself. */
const unescaped = (token: string): string => (/^\\[^a-z\d]$/iu.test(token) ? literal(token.slice(1)) : token);

/** In a class, a "-" beside `\w` and its like is no range. */
const mendClass = (text: string): string =>
  text.replace(/\\./gsu, unescaped).replace(/(?<=\\[dsw])-|-(?=\\[dsw])/gi, literal);

/** The same pattern, as Unicode mode takes it. Throws if it is none. */
export function strictPattern(pattern: string): string {
  if (isValid(pattern)) return pattern;
  const mended = pattern.replace(
    /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|\(\?P<|[{}\]]/gsu,
    (token) => {
      if (token === '(?P<') return '(?<';
      if (token.startsWith('[')) return mendClass(token);
      return token.length === 1 ? literal(token) : (anchors[token] ?? unescaped(token));
    },
  );
  return new RegExp(mended.replace(/^\(\?([ims]+)\)(.*)/s, '(?$1:$2)'), 'u').source;
}

const holdsData = new Set(['const', 'enum', 'default', 'examples']);
const holdsNames = new Set(['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']);

/** A copy of a schema, with each of its patterns made strict. */
export function withStrictPatterns(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withStrictPatterns);
  if (!isRecord(schema)) return schema;
  const copy = (keyword: string, value: unknown): unknown => {
    if (keyword === 'pattern' && typeof value === 'string') return strictPattern(value);
    if (holdsData.has(keyword)) return structuredClone(value);
    if (!holdsNames.has(keyword) || !isRecord(value)) return withStrictPatterns(value);
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [
        keyword === 'patternProperties' ? strictPattern(name) : name,
        withStrictPatterns(inner),
      ]),
    );
  };
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => [keyword, copy(keyword, value)]),
  );
}
