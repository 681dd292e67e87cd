// Declarations that teach each framework's templates the elements' tags. They lie in the widget's `dist`.
import { type Element, type Field, sourceOf } from './manifest.ts';

const moduleOf = ({ file }: Element): string => `./types/widget/${file.replace(/\.ts$/, '.js')}`;

const entry = (name: string, type: string, description = ''): string =>
  `  /** ${description.replaceAll(/\s+/g, ' ')} */\n  '${name}'?: ${type};`;

/** A name in a JSDoc type is the element's own export, or else the protocol's. */
const qualify = (element: Element, type: string): string =>
  type.replaceAll(/(?<!')\b(?!CustomEvent\b)[A-Z]\w*/g, (name) => {
    const own = new RegExp(`export (interface|type) ${name}\\b`).test(sourceOf(element.file));
    return `import('${own ? moduleOf(element) : './types/protocol/src/index.js'}').${name}`;
  });

function props(element: Element): string[] {
  const { name: className, tagName, attributes = [], members = [] } = element;
  const fields = members.filter((member): member is Field => member.kind === 'field');
  // The family is defined late. Until then a framework writes each prop as an attribute, which holds no object.
  const settable = fields.filter(
    ({ name, readonly }) =>
      !readonly && (tagName === 'agent-run' || attributes.some(({ fieldName }) => fieldName === name)),
  );
  const spelledApart = attributes.filter(({ name, fieldName }) => fieldName && name !== fieldName);
  return [
    ...settable.map(({ name, description }) => entry(name, `${className}['${name}']`, description)),
    ...spelledApart.map(({ name, type, description }) => entry(name, type?.text ?? 'string', description)),
  ];
}

interface Framework {
  imports: string;
  /** The props that listen to an event. */
  listeners(event: string): string[];
  /** Adds the tags' entries to the framework's own list. */
  register(tags: string): string;
  /** The type of a tag, from its class and its props. */
  tag(element: string, props: string): string;
}

export const frameworks: Record<string, Framework> = {
  react: {
    imports: "import type { DetailedHTMLProps, HTMLAttributes } from 'react';",
    listeners: (event) => [`on${event}`],
    register: (tags) =>
      `declare module 'react' { namespace JSX { interface IntrinsicElements {\n${tags}\n} } }`,
    tag: (element, props) =>
      `Omit<DetailedHTMLProps<HTMLAttributes<${element}>, ${element}>, keyof ${props}> & ${props}`,
  },
  vue: {
    imports: "import type { HTMLAttributes, PublicProps } from 'vue';",
    listeners: (event) => [`on-${event}`.replaceAll(/-(.)/g, (_, letter: string) => letter.toUpperCase())],
    register: (tags) => `declare module 'vue' { interface GlobalComponents {\n${tags}\n} }`,
    tag: (element, props) =>
      `new () => ${element} & { $props: Omit<HTMLAttributes, keyof ${props}> & PublicProps & ${props} }`,
  },
  svelte: {
    imports: "import type { HTMLAttributes } from 'svelte/elements';",
    listeners: (event) => [`on${event}`, `on:${event}`],
    register: (tags) => `declare module 'svelte/elements' { interface SvelteHTMLElements {\n${tags}\n} }`,
    tag: (element, props) => `Omit<HTMLAttributes<${element}>, keyof ${props}> & ${props}`,
  },
};

export function typesFor(framework: Framework, elements: Element[]): string {
  const interfaces = elements.map((element) => {
    const listeners = (element.events ?? []).flatMap(({ name, type, description }) =>
      framework
        .listeners(name)
        .map((prop) => entry(prop, `(event: ${qualify(element, type.text)}) => void`, description)),
    );
    return `export interface ${element.name}Props {\n${[...props(element), ...listeners].join('\n')}\n}`;
  });
  const tags = elements.map(({ name, tagName, description }) =>
    entry(tagName, framework.tag(name, `${name}Props`), description).replace("'?:", "':"),
  );
  return [
    framework.imports,
    ...elements.map((element) => `import type { ${element.name} } from '${moduleOf(element)}';`),
    "export * from './types/widget/src/index.js';",
    ...interfaces,
    framework.register(tags.join('\n')),
    '',
  ].join('\n');
}
