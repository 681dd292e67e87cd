import { code, oneLine, table } from '../reference/table.ts';
import type { Element, Field } from './manifest.ts';

const typeOf = ({ type }: { type?: { text: string } }): string =>
  code(type?.text.replace(/ \| undefined$/, ''));

/** What the element declares itself, or else what it has from `base`. */
function tables(element: Element, base?: string): string[] {
  const pick = <Item extends object>(items: Item[] = []) =>
    items.filter((item) => {
      const from = (item as Field).inheritedFrom?.name;
      return base ? from === base : from !== shared;
    });
  const members = pick(element.members);
  const attributes = pick(element.attributes);
  const fields = members.filter((member): member is Field => member.kind === 'field');
  const fieldOf = (name?: string) => fields.find((field) => field.name === name);
  // A property needs a row of its own only if it takes more than its attribute can hold.
  const mirrored = (field: Field) =>
    attributes.some((attribute) => attribute.fieldName === field.name && typeOf(attribute) === typeOf(field));
  const described = ({ name, description }: { name: string; description?: string }) => [
    code(name) || 'The default slot',
    description,
  ];
  return [
    table(
      ['Attribute', 'Property', 'Type', 'Meaning'],
      attributes.map((each) => [
        code(each.name),
        code(fieldOf(each.fieldName)?.name),
        typeOf(each),
        each.description,
      ]),
    ),
    table(
      ['Property', 'Type', 'Meaning'],
      fields
        .filter((field) => !mirrored(field))
        .map((each) => [
          code(each.name),
          typeOf(each),
          `${each.readonly ? 'Read-only. ' : ''}${each.description ?? ''}`,
        ]),
    ),
    table(
      ['Method', 'Returns', 'Meaning'],
      members
        .filter((member) => member.kind === 'method')
        .map(({ name, parameters = [], return: result, description }) => {
          const list = parameters.map(
            ({ name, optional, type }) => `${name}${optional ? '?' : ''}: ${type?.text}`,
          );
          return [code(`${name}(${list.join(', ')})`), typeOf(result ?? {}), description];
        }),
    ),
    table(
      ['Event', 'Type', 'Meaning'],
      pick(element.events).map((each) => [code(each.name), typeOf(each), each.description]),
    ),
    table(['Slot', 'Holds'], pick(element.slots).map(described)),
    table(
      ['Custom property', 'Default', 'Sets'],
      pick(element.cssProperties).map((each) => [code(each.name), code(each.default), each.description]),
    ),
    // A list, since a table would pad each of these many rows to the longest.
    pick(element.cssParts)
      .map(
        ({ name, description }, index) =>
          `${index ? '' : 'Parts:\n\n'}- ${code(name)}: ${oneLine(description)}`,
      )
      .join('\n'),
  ];
}

/** The class whose members every element of the family has. They are listed once. */
const shared = 'AgentElement';

/** The reference part of docs/reference/elements.md. */
export function referenceOf(elements: Element[]): string {
  const [root, ...family] = elements as [Element, Element, ...Element[]];
  const section = (element: Element) => [
    `## \`<${element.tagName}>\``,
    element.description,
    ...tables(element),
  ];
  return [
    elements.map(({ tagName }) => `[\`<${tagName}>\`](#${tagName})`).join(' · '),
    ...section(root),
    '## The whole family',
    'Each element below has these. The custom properties also apply to `<agent-run>`.',
    ...tables(family[0], shared),
    ...family.flatMap(section),
  ]
    .filter(Boolean)
    .join('\n\n');
}
