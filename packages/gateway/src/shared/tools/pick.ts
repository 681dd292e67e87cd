import { isRecord } from '../../core/util/json.ts';

/** Keeps only these fields, such as `title` and `user.name`. A list is picked row by row, at any depth. */
export function pickFields(value: unknown, paths: string[] | undefined): unknown {
  return paths ? picker(paths.map((path) => path.split('.')))(value) : value;
}

/** For a read. Picking the rows' fields from the object around them leaves nothing, which would pass for "none found". */
export function checkPicked(value: unknown, paths: string[] = []): void {
  const hasOne = (row: unknown): boolean =>
    isRecord(row) && paths.some((path) => Object.hasOwn(row, path.split('.')[0] as string));
  if (!isRecord(value) || hasOne(value)) return;
  const [list] = Object.entries(value).find(([, rows]) => Array.isArray(rows) && hasOne(rows[0])) ?? [];
  if (list)
    throw new Error(
      `"pick" names no field of the reply. For those of its rows, write "${list}.${paths[0]}".`,
    );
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
