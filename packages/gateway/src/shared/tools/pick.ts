import { isRecord } from '../../core/util/json.ts';

/** Keeps only these fields, such as `title` and `user.name`. A list is picked row by row, at any depth. */
export function pickFields(value: unknown, paths: string[] | undefined): unknown {
  return paths ? picker(paths.map((path) => path.split('.')))(value) : value;
}

function picker(paths: string[][]): (value: unknown) => unknown {
  if (paths.some((path) => path.length === 0)) return (value) => value;
  const fields = [...Map.groupBy(paths, ([first]) => first as string)].map(
    ([name, below]) => [name, picker(below.map((path) => path.slice(1)))] as const,
  );
  return function pick(value): unknown {
    if (Array.isArray(value)) return value.map(pick);
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      fields.flatMap(([name, inner]) => (Object.hasOwn(value, name) ? [[name, inner(value[name])]] : [])),
    );
  };
}
