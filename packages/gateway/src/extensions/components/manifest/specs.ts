// Turns a custom elements manifest into the specs that `components` takes.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JsonSchema } from '@agent-run/protocol';
import { z } from 'zod';
import { componentSpec, type ComponentSpec } from '../config.ts';
import { isReserved } from '../hosted.ts';
import { compile, type Compiled, type TypeScript, type Wanted } from './compiler.ts';
import { mayBeAbsent, schemaOf, Unresolved } from './schemas.ts';

const text = z.string().optional();
const described = { name: z.string().default(''), description: text, type: z.object({ text }).optional() };
const member = z.object({
  ...described,
  kind: z.string(),
  privacy: text,
  default: text,
  static: z.boolean().optional(),
  readonly: z.boolean().optional(),
});
const declaration = z.object({
  ...described,
  tagName: text,
  summary: text,
  members: z.array(member).default([]),
  events: z.array(z.object(described)).default([]),
  attributes: z.array(z.object({ ...described, fieldName: text })).default([]),
});

export const manifestSchema = z.object({
  modules: z.array(z.object({ path: z.string(), declarations: z.array(declaration).default([]) })),
});

export interface Report {
  specs: ComponentSpec[];
  /** What a spec does without. */
  warnings: string[];
  /** Why an element has no spec. */
  errors: string[];
}

const isSettable = (field: z.infer<typeof member>): boolean =>
  field.kind === 'field' &&
  (field.privacy ?? 'public') === 'public' &&
  !field.static &&
  !field.readonly &&
  !/^[_#]/.test(field.name);

function elementOf(declared: z.infer<typeof declaration>, tag: string, file: string) {
  const fields = declared.members.filter(isSettable).map((field) => {
    // Through the class, the compiler also knows inferred and inherited types.
    const type = existsSync(file)
      ? `${declared.name}[${JSON.stringify(field.name)}]`
      : (field.type?.text ?? 'any');
    return { ...field, wanted: { file, text: type } };
  });
  const replies = declared.events
    .filter(({ name, description = '' }) => name === 'reply' || /^\s*reply:/i.test(description))
    .map(({ name, type }) => {
      const typed = type?.text?.includes('<') && { file, text: `(${type.text})["detail"]` };
      return { name, wanted: typed || undefined };
    });
  return { ...declared, tag, fields, replies };
}

function specOf(
  element: ReturnType<typeof elementOf>,
  compiled: Compiled,
  warnings: string[],
): ComponentSpec {
  const { tag, fields, replies, attributes } = element;
  const description = element.description?.trim() || element.summary?.trim();
  if (!componentSpec.shape.name.safeParse(tag).success)
    throw new Unresolved(`${tag}: the tag must be at most 59 of a-z, 0-9 and single hyphens`);
  if (!description)
    throw new Unresolved(`${tag}: it has no description. Say in the class's JSDoc when to use it`);
  if (replies.length > 1)
    throw new Unresolved(`${tag}: ${replies.length} events are marked as the reply. Keep one`);
  const resolved = (wanted: Wanted, at: string): JsonSchema =>
    schemaOf(compiled, compiled.typeOf(wanted) ?? compiled.checker.getAnyType(), at);

  const properties: [string, JsonSchema][] = [];
  const required: string[] = [];
  for (const { name, description: words, default: initial, type: written, wanted } of fields) {
    const type = compiled.typeOf(wanted);
    // A type that cannot be found swallows its `| undefined`.
    const optional =
      initial !== undefined ||
      (type && mayBeAbsent(compiled, type)) ||
      written?.text?.endsWith('| undefined');
    try {
      if (isReserved(name))
        throw new Unresolved(`${tag}.${name}: the name belongs to the DOM, and is never set`);
      const hint = [words, initial && `Default: ${initial}`].filter(Boolean).join(' ');
      properties.push([name, { ...resolved(wanted, `${tag}.${name}`), description: hint || undefined }]);
      if (!optional) required.push(name);
    } catch (error) {
      if (!optional || !(error instanceof Unresolved)) throw error;
      warnings.push(`${error.message}. "${name}" is left out.`);
    }
  }
  for (const { name, fieldName = name } of attributes) {
    if (
      !element.members.some((each) => each.name.toLowerCase() === fieldName.replaceAll('-', '').toLowerCase())
    )
      warnings.push(`${tag}: the attribute "${name}" has no property, so it is left out.`);
  }

  const [reply] = replies;
  if (reply && !reply.wanted)
    warnings.push(
      `${tag}: "${reply.name}" has no type, so any reply is accepted. Write @fires {CustomEvent<TYPE>} ${reply.name}.`,
    );
  return {
    name: tag,
    description,
    props: {
      type: 'object',
      properties: Object.fromEntries(properties),
      required,
      additionalProperties: false,
    },
    reply: reply && {
      event: reply.name,
      schema: reply.wanted && resolved(reply.wanted, `${tag} @fires ${reply.name}`),
    },
  };
}

/** `folder` is where the analyzer ran. Without `tags`, every element gets a spec. */
export function specsOf(
  compiler: TypeScript,
  { modules }: z.infer<typeof manifestSchema>,
  folder: string,
  tags?: string[],
): Report {
  const found = modules.flatMap(({ path, declarations }) =>
    declarations.flatMap((each) =>
      each.tagName ? elementOf(each, each.tagName, resolve(folder, path)) : [],
    ),
  );
  const report: Report = { specs: [], warnings: [], errors: [] };
  if (found.length === 0)
    report.errors.push('The manifest has no element with a tag. Add @tag NAME to its JSDoc.');
  for (const tag of tags ?? []) {
    if (!found.some((each) => each.tag === tag))
      report.errors.push(
        `${tag}: the manifest has no such element. It has: ${found.map((each) => each.tag).join(', ')}.`,
      );
  }
  const elements = found.filter(({ tag }) => tags?.includes(tag) ?? true);
  const wanted = elements.flatMap(({ fields, replies }) =>
    [...fields, ...replies].flatMap((each) => each.wanted ?? []),
  );
  const compiled = compile(compiler, folder, wanted);
  for (const element of elements) {
    try {
      report.specs.push(specOf(element, compiled, report.warnings));
    } catch (error) {
      if (!(error instanceof Unresolved)) throw error;
      report.errors.push(`${error.message}.`);
    }
  }
  return report;
}
