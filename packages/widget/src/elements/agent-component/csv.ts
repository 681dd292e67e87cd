import { csvLine } from '@agent-run/protocol';
import { rawText, type Sheet } from './rows.ts';

const cellOf = (value: unknown): string | number => (typeof value === 'number' ? value : rawText(value));

/** Numbers are not formatted. Excel needs the mark at the start to read UTF-8. */
export function csvOf({ columns }: Sheet, rows: unknown[][]): string {
  const lines = [columns.map(({ label }) => label), ...rows];
  return `\ufeff${lines.map((row) => csvLine(columns.map((_, at) => cellOf(row[at])))).join('')}`;
}
