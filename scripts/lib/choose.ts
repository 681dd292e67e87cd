/** The entries that the command line names, in their own order; all of them if it names none. */
export function choose<Value>(all: Record<string, Value>, names: string[]): [string, Value][] {
  const unknown = names.find((name) => !Object.hasOwn(all, name));
  if (unknown !== undefined) {
    console.error(`"${unknown}" is not one of: ${Object.keys(all).join(', ')}.`);
    process.exit(2);
  }
  return Object.entries(all).filter(([name]) => names.length === 0 || names.includes(name));
}
