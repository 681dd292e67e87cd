import { globSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { sep } from 'node:path';
import * as analyzer from '@custom-elements-manifest/analyzer';
import type TypeScript from 'analyzer-typescript';
import type * as Schema from 'custom-elements-manifest/schema.d.ts';
import { fromRoot } from '../paths.ts';

/** A public element: a class whose JSDoc has `@tag`. */
export type Element = Schema.ClassDeclaration &
  Schema.CustomElement & {
    tagName: string;
    /** Its file, within `packages/widget`. */
    file: string;
    members?: Member[];
  };
export type Field = Schema.ClassField & { readonly?: boolean };
export type Member = Field | Schema.ClassMethod;

// The analyzer declares no types for these.
export const { create, ts } = analyzer as unknown as {
  create(options: object): Schema.Package;
  ts: typeof TypeScript;
};
const { litPlugin } = createRequire(import.meta.url)(
  '@custom-elements-manifest/analyzer/src/features/framework-plugins/lit/lit.js',
) as { litPlugin(): analyzer.Plugin[] };

export const sourceOf = (file: string): string => readFileSync(fromRoot('packages/widget', file), 'utf8');

/** A description is asked for, since the analyzer takes any assignment in a constructor for a field. */
const isPublic = ({ name, description, privacy = 'public', static: isStatic }: Member): boolean =>
  !!description && privacy === 'public' && !isStatic && !name.startsWith('#');

/** The first entry of each name. */
const unique = <Item extends { name: string }>(items: Item[]): Item[] =>
  items.filter(({ name }, index) => items.findIndex((item) => item.name === name) === index);

/** `<agent-run>` first, then its family by name. */
export function analyzeElements(): Element[] {
  const files = globSync('src/elements/**/*.ts', { cwd: fromRoot('packages/widget') })
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => !file.endsWith('.test.ts') && /\bclass\b/.test(sourceOf(file)))
    .sort();
  const { modules } = create({
    modules: files.map((file) => ts.createSourceFile(file, sourceOf(file), ts.ScriptTarget.Latest, true)),
    plugins: litPlugin(),
  });
  const elements = modules
    .flatMap(({ path, declarations = [] }) =>
      declarations.map((each) => ({ ...each, file: path }) as Element),
    )
    .filter(({ tagName }) => tagName)
    .map((element) => ({
      ...element,
      members: element.members?.filter(isPublic),
      // The analyzer takes private state in `static properties` for an attribute.
      attributes: element.attributes?.filter(
        ({ name }) =>
          !element.members?.some((member) => member.name === name && member.privacy === 'private'),
      ),
      // The analyzer also lists what an element dispatches to its own kind.
      events: element.events?.filter(({ description }) => description),
    }));

  const root = elements.find(({ tagName }) => tagName === 'agent-run');
  if (!root) throw new Error('No class in packages/widget/src/elements has "@tag agent-run".');
  const family = elements.filter((element) => element !== root);
  // It cannot use Lit's decorators, from which the analyzer learns the property of each attribute.
  for (const attribute of root.attributes ?? []) {
    const camel = attribute.name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    if (root.members?.some(({ name }) => name === camel)) attribute.fieldName = camel;
  }
  // The analyzer takes the list in `observedAttributes` for more attributes, such as the global `id`.
  root.attributes = root.attributes
    ?.filter(({ description }) => description)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return [root, ...family];
}

/** The manifest of a package in which the widget's entry point is `path`. */
export function manifestOf(elements: Element[], path: string): Schema.Package {
  const [root, ...family] = elements as [Element, ...Element[]];
  // The default layout exports the parts of the whole family, and custom properties are inherited.
  const reaching = {
    ...root,
    cssParts: unique(elements.flatMap(({ cssParts = [] }) => cssParts)),
    cssProperties: unique(elements.flatMap(({ cssProperties = [] }) => cssProperties)),
  };
  // These point into the source, which is not in the package.
  const omitted = ['file', 'superclass', 'inheritedFrom'];
  const declarations = JSON.parse(
    JSON.stringify([reaching, ...family], (key, value: unknown) =>
      omitted.includes(key) ? undefined : value,
    ),
  ) as Element[];
  const exports = elements.map(({ name, tagName }) => ({
    kind: 'custom-element-definition' as const,
    name: tagName,
    declaration: { name, module: path },
  }));
  const rootClass = { kind: 'js' as const, name: root.name, declaration: { name: root.name, module: path } };
  return {
    schemaVersion: '1.0.0',
    modules: [{ kind: 'javascript-module', path, declarations, exports: [rootClass, ...exports] }],
  };
}
