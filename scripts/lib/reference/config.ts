import { defaultLimits } from '../../../packages/gateway/src/core/config/limits.ts';
import { code, sentence, table, type Row } from './table.ts';
import { exported, fieldsOf, typeOf, type Field } from './types.ts';

/** The fields at a path such as `Config.agents.tools`. */
function fieldsAt(path: string): Field[] {
  const [type = '', ...names] = path.split('.');
  return names.reduce(
    (fields, name) => {
      const field = fields.find((each) => each.name === name);
      if (!field) throw new Error(`There is no ${path}.`);
      return fieldsOf(field.types);
    },
    fieldsOf([exported(type)]),
  );
}

/**
 * The table of the fields at `path`. `links` has a link to each path that has a table. The fields of any other object
 * are listed here with dots, so that none can be left out.
 */
export function fieldTable(path: string, links: Map<string, string>): string {
  const tables = [...links.keys()].map((each) => ({ path: each, fields: fieldsAt(each) }));
  const homeOf = ({ declaration, comment }: Field) =>
    tables.find(({ fields }) =>
      fields.some((each) => each.declaration === declaration && each.comment === comment),
    )?.path;

  const taken = (home: string, fields: Field[]) =>
    `From ${links.get(home)} it takes ${fields.map(({ name }) => code(name)).join(', ')}.`;

  /** Where the fields of an object are listed, if they have a table. */
  function pointerTo(inner: Field[], own: string): string | undefined {
    const homes = inner.map(homeOf);
    const home = links.has(own) ? own : homes.every(Boolean) && homes[0];
    if (!home) return undefined;
    return inner.length < fieldsAt(home).length ? taken(home, inner) : `See ${links.get(home)}.`;
  }

  function rowsOf(field: Field, prefix = ''): Row[] {
    const name = prefix + field.name;
    const inner = fieldsOf(field.types);
    const pointer = pointerTo(inner, `${path}.${name}`);
    const [meaning, byDefault] = field.comment.split(/ ?Default: (.*)\.$/);
    const row = [
      code(name),
      typeOf(field.types),
      field.required && path.startsWith('Config') ? 'required' : byDefault,
      `${sentence(`${path}.${name}`, meaning)} ${pointer ?? ''}`,
    ];
    return [row, ...(pointer ? [] : inner.flatMap((each) => rowsOf(each, `${name}.`)))];
  }

  const byHome = Map.groupBy(fieldsAt(path), (field) => homeOf(field)!);
  const own = byHome.get(path)?.toSorted((a, b) => Number(b.required) - Number(a.required)) ?? [];
  byHome.delete(path);
  return [
    table(
      ['Field', 'Type', 'Default', 'Meaning'],
      own.flatMap((field) => rowsOf(field)),
    ),
    ...[...byHome].map(([home, fields]) => taken(home, fields)),
  ].join('\n\n');
}

const times = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000, millisecond: 1 };
const sizes = { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10, bytes: 1 };

function amount(name: string, value: number): string {
  if (value === Infinity) return 'for ever';
  const isTime = name.endsWith('Ms');
  if (!isTime && !name.includes('Bytes')) return value.toLocaleString('en');
  const [unit, size] = Object.entries(isTime ? times : sizes).find(([, each]) => value % each === 0)!;
  return `${value / size} ${unit}${isTime && value > size ? 's' : ''}`;
}

/** A line comment among the limits starts a section. */
export function limitTables(): string {
  const sections: [string, Row[]][] = [];
  for (const { name, declaration, comment } of fieldsAt('Config.limits')) {
    const [, heading] = /^\s*\/\/ (.+)/.exec(declaration.getFullText()) ?? [];
    if (heading) sections.push([heading, []]);
    const value = defaultLimits[name as keyof typeof defaultLimits];
    sections.at(-1)![1].push([code(name), amount(name, value), sentence(`limits.${name}`, comment)]);
  }
  return sections
    .map(([heading, rows]) => `## ${heading}\n\n${table(['Limit', 'Default', 'What it bounds'], rows)}`)
    .join('\n\n');
}
