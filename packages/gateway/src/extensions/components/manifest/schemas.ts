import type { JsonSchema } from '@agent-run/protocol';
import type ts from 'analyzer-typescript';
import type { Compiled } from './compiler.ts';

/** A type that has no JSON Schema. The message starts with where it is. */
export class Unresolved extends Error {}

export const mayBeAbsent = ({ ts: { TypeFlags } }: Compiled, type: ts.Type): boolean =>
  (type.isUnion() ? type.types : [type]).some(({ flags }) => flags & TypeFlags.Undefined);

/** `outer` holds the types that this one is inside of. */
export function schemaOf(compiled: Compiled, type: ts.Type, at: string, outer: ts.Type[] = []): JsonSchema {
  const {
    checker,
    ts: { TypeFlags, SymbolFlags, ElementFlags, displayPartsToString },
  } = compiled;
  const is = (flags: number, given = type): boolean => !!(given.flags & flags);
  const inner = (part: ts.Type, where = at): JsonSchema => schemaOf(compiled, part, where, [...outer, type]);
  const refuse = (why: string): never => {
    throw new Unresolved(`${at}: ${checker.typeToString(type)} ${why}`);
  };

  if (is(TypeFlags.Any))
    refuse('is not a type that can be found. Declare or import it, or write unknown to allow any value');
  if (is(TypeFlags.Unknown)) return {};
  if (is(TypeFlags.Null)) return { type: 'null' };
  if (type.isStringLiteral() || type.isNumberLiteral())
    return { type: typeof type.value, enum: [type.value] };
  if (is(TypeFlags.BooleanLiteral)) return { type: 'boolean', enum: [type === checker.getTrueType()] };
  if (is(TypeFlags.String)) return { type: 'string' };
  if (is(TypeFlags.Number)) return { type: 'number' };
  if (outer.includes(type) || outer.length > 24) refuse('contains itself. Give it a fixed depth');

  if (type.isUnion()) {
    const options: JsonSchema[] = [];
    for (const option of type.types
      .filter((each) => !is(TypeFlags.Undefined, each))
      .map((each) => inner(each))) {
      const like = option.enum
        ? options.find((other) => other.enum && other.type === option.type)
        : undefined;
      // Two boolean constants are any boolean.
      if (like?.type === 'boolean') delete like.enum;
      else if (like) like.enum = [like.enum, option.enum].flat();
      else options.push(option);
    }
    return options.length > 1 ? { anyOf: options } : (options[0] ?? {});
  }
  // A branded primitive is that primitive.
  const base =
    type.isIntersection() && type.types.find((each) => is(TypeFlags.String | TypeFlags.Number, each));
  if (base) return inner(base);
  if (!is(TypeFlags.Object | TypeFlags.Intersection)) refuse('has no JSON form');

  if (checker.isArrayType(type) || checker.isTupleType(type)) {
    const reference = type as ts.TupleTypeReference;
    const items = checker.getTypeArguments(reference).map((item) => inner(item, `${at}[]`));
    if (checker.isArrayType(type)) return { type: 'array', items: items[0] };
    const { combinedFlags, minLength } = reference.target;
    if (combinedFlags & ElementFlags.Variable) refuse('has no fixed length. Use an array');
    return { type: 'array', prefixItems: items, minItems: minLength, maxItems: items.length };
  }

  const members = type.getProperties();
  const acts = type.getCallSignatures().length > 0 || members.some(({ flags }) => flags & SymbolFlags.Method);
  if (acts) refuse('has no JSON form. Use plain data, such as a string for a date');
  const rest = type.getStringIndexType();
  const properties = members.map((member) => {
    const description = displayPartsToString(member.getDocumentationComment(checker)) || undefined;
    return [member.name, { ...inner(checker.getTypeOfSymbol(member), `${at}.${member.name}`), description }];
  });
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: members
      .filter((member) => !mayBeAbsent(compiled, checker.getTypeOfSymbol(member)))
      .map(({ name }) => name),
    additionalProperties: rest ? inner(rest) : false,
  };
}
