import { hash } from 'node:crypto';

/** Providers take at most 64 letters, digits, "_" and "-". */
const longestName = 64;

/**
 * The name that the model knows a tool by. It depends on nothing but these two, so an approval that waits through a
 * restart, or through a change of the server's list, can never come to mean another tool.
 */
export function qualifiedName(owner: string, tool: string): string {
  const name = `${owner}__${tool}`;
  const plain = name.replace(/[^\w-]/g, '_');
  if (plain === name && name.length <= longestName) return name;
  const mark = hash('sha256', name).slice(0, 8);
  return `${plain.slice(0, longestName - mark.length - 1)}_${mark}`;
}
