import { commandSchema, eventSchema } from '@agent-run/protocol';
import type TypeScript from 'analyzer-typescript';
import { z } from 'zod';
import { ts } from '../elements/manifest.ts';
import { code, sentence, table, type Row } from './table.ts';
import { fromRoot } from '../paths.ts';
import { commentOf, program } from './types.ts';

const protocol = {
  command: { union: commandSchema, head: 'Command', common: ['id', 'run', 'type'] },
  event: { union: eventSchema, head: 'Event', common: ['seq', 'at', 'run', 'type'] },
};

/** The calls such as `event('run.started', {…})`, by their first argument. */
function definitionsOf(kind: string): Map<string, TypeScript.CallExpression> {
  const found = new Map<string, TypeScript.CallExpression>();
  const visit = (node: TypeScript.Node): void => {
    if (ts.isCallExpression(node) && node.expression.getText() === kind)
      found.set((node.arguments[0] as TypeScript.StringLiteral).text, node);
    else node.forEachChild(visit);
  };
  visit(program.getSourceFile(fromRoot(`packages/protocol/src/${kind}s.ts`))!);
  return found;
}

/** Each command or event, and then those of its fields that have a comment or a fixed set of values. */
export function protocolTables(kind: keyof typeof protocol): string {
  const { union, head, common } = protocol[kind];
  const definitions = definitionsOf(kind);
  const [rows, notes]: [Row[], Row[]] = [[], []];
  for (const schema of union.def.options) {
    const { properties = {}, required = [] } = z.toJSONSchema(schema);
    const json = properties as Record<string, z.core.JSONSchema.JSONSchema>;
    const type = String(json.type!.const);
    const call = definitions.get(type)!;
    const names = Object.keys(json).filter((name) => !common.includes(name));
    const listed = names.map((name) => code(required.includes(name) ? name : `${name}?`));
    rows.push([code(type), listed.join(', '), sentence(`The ${kind} ${type}`, commentOf([call]))]);

    for (const property of (call.arguments[1] as TypeScript.ObjectLiteralExpression).properties) {
      const name = property.name!.getText();
      const values = json[name]!.enum?.map((value) => code(String(value))).join(', ');
      const comment = commentOf([property]);
      const isNamed = json[name]!.enum?.every((value) => comment.includes(code(String(value)))) ?? true;
      const note = isNamed ? comment : `${comment} One of ${values}.`;
      if (note) notes.push([code(type), code(name), note]);
    }
  }
  return [
    table([head, 'Fields', 'Meaning'], rows),
    `### Fields of ${kind}s`,
    table([head, 'Field', 'Meaning'], notes),
  ].join('\n\n');
}
