export type Row = (string | undefined)[];

export const code = (text?: string): string => (text ? `\`${text}\`` : '');
export const oneLine = (text = ''): string => text.replaceAll(/\s+/g, ' ').trim();

/** Nothing, if there are no rows. Columns that are empty throughout are left out. */
export function table(heads: string[], rows: Row[]): string {
  if (rows.length === 0) return '';
  const used = (_: unknown, column: number) => rows.some((row) => row[column]);
  const line = (cells: Row) =>
    `| ${cells
      .filter(used)
      .map((cell) => oneLine(cell).replaceAll('|', '\\|'))
      .join(' | ')} |`;
  return [heads, heads.map(() => '-'), ...rows].map(line).join('\n');
}

/** Fails the script, but lets it go on to name all that is unexplained. */
export function sentence(of: string, text?: string): string {
  if (text) return text;
  console.error(`${of} has no sentence for the reference. Give it a doc comment.`);
  process.exitCode = 1;
  return '';
}
