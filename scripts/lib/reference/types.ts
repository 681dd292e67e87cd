// The gateway's public types as an editor sees them, with what the extensions add.
import type TypeScript from 'analyzer-typescript';
import { ts } from '../elements/manifest.ts';
import { code, oneLine } from './table.ts';
import { fromRoot } from '../paths.ts';

const entry = fromRoot('packages/gateway/src/index.ts');
const { config } = ts.readConfigFile(fromRoot('tsconfig.json'), (file) => ts.sys.readFile(file));
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, fromRoot('.'));
export const program = ts.createProgram([entry], { ...options, types: ['node'] });
const checker = program.getTypeChecker();

export function exported(name: string): TypeScript.Type {
  const module = checker.getSymbolAtLocation(program.getSourceFile(entry)!)!;
  const symbol = checker.tryGetMemberInModuleExports(name, module);
  if (!symbol) throw new Error(`agent-run/gateway exports no type ${name}.`);
  return checker.getDeclaredTypeOfSymbol(symbol);
}

export interface Field {
  name: string;
  /** Tells a field that several types share from another of its name. */
  declaration: TypeScript.Declaration;
  types: TypeScript.Type[];
  required: boolean;
  comment: string;
}

const membersOf = (type: TypeScript.Type): TypeScript.Type[] =>
  (type.isUnion() ? type.types : [type]).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));
const itemOf = (type: TypeScript.Type): TypeScript.Type | undefined =>
  checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
const isText = (type: TypeScript.Type): boolean =>
  type.isIntersection() ? type.types.some(isText) : !!(type.flags & ts.TypeFlags.StringLike);

/** The fields that we declare in these types, their lists and their records. Of a union's, the first of each name. */
export function fieldsOf(types: TypeScript.Type[]): Field[] {
  // JSON holds JSON.
  const seen = new Set<TypeScript.Type>();
  const within = (type: TypeScript.Type): TypeScript.Type[] =>
    membersOf(type).flatMap((member) => {
      if (seen.has(member)) return [];
      seen.add(member);
      const inner = itemOf(member) ?? member.getStringIndexType();
      return inner ? within(inner) : member;
    });
  const kinds = types
    .flatMap(within)
    .map((type) =>
      type
        .getProperties()
        .filter(
          ({ declarations: [first] = [] }) =>
            first?.getSourceFile().fileName.includes('node_modules') === false,
        ),
    )
    .filter((properties) => properties.length > 0);
  return [...Map.groupBy(kinds.flat(), ({ name }) => name)].map(([name, symbols]) => ({
    name,
    declaration: symbols[0]!.declarations![0]!,
    types: [...new Set(symbols.flatMap((symbol) => membersOf(checker.getTypeOfSymbol(symbol))))],
    required: symbols.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).length === kinds.length,
    // Where types meet in an intersection, the last says what is particular.
    comment: commentOf(symbols.flatMap(({ declarations = [] }) => declarations.toReversed())),
  }));
}

/** The first doc comment on one of these. */
export function commentOf(nodes: TypeScript.Node[]): string {
  const before = (node: TypeScript.Node) => node.getFullText().slice(0, node.getLeadingTriviaWidth());
  const text = nodes.map((node) => /\/\*\*([^]*)\*\//.exec(before(node))?.[1]).find(Boolean);
  return oneLine(text?.replaceAll(/^\s*\* /gm, ''));
}

/** More choices than this are for the field's sentence to name. */
const mostChoices = 5;

/** Shorter than TypeScript's own words: the fields of an object have rows of their own. */
export function typeOf(types: TypeScript.Type[]): string {
  const named = (members: TypeScript.Type[]): string[] => {
    const choices = members.filter((type) => type.isStringLiteral()).length;
    const names = members.map((type) => {
      const [call] = type.getCallSignatures();
      const item = itemOf(type);
      if (call) return `(${call.parameters.map(({ name }) => name).join(', ')}) => …`;
      if (item)
        return `${named(membersOf(item))
          .join(' | ')
          .replace(/.*\|.*/, '($&)')}[]`;
      if (type.isStringLiteral() && choices <= mostChoices) return `'${type.value}'`;
      if (isText(type)) return 'string';
      if (type.flags & ts.TypeFlags.BooleanLike) return 'boolean';
      if (type.flags & ts.TypeFlags.NumberLike) return 'number';
      if (['Date', 'URL', 'AbortSignal'].includes(type.symbol?.name)) return type.symbol.name;
      return fieldsOf([type]).length > 0 && type.getStringIndexType() ? '{ NAME: object }' : 'object';
    });
    return [...new Set(names)];
  };
  return named(types).map(code).join(', ');
}
