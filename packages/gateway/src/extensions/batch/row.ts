// What checking, running and undoing a row have in common.
import type { BatchRow, Fault } from '@agent-run/protocol';
import { reportFailure } from '../../core/tools/attempt.ts';
import type { ExtensionLookup } from '../../core/tools/context.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { allEnded } from '../../core/util/all-ended.ts';

/** So many failures in a row mean that the trouble is not with the rows. */
export const mostFailures = 10;

const reportEveryMs = 250;

/** A row counts as a step of its own in the log, in undo data, and in the keys that tools make from their step. */
export const rowLookup = (lookup: ExtensionLookup, line: number): ExtensionLookup => ({
  ...lookup,
  step: `${lookup.step}/${line}`,
  progress() {},
});

/** What the user hears of a row's exception. Its state says whether the outcome is known. */
export const rowFault = (tool: ReadyTool, line: number, error: unknown, lookup: ExtensionLookup): Fault =>
  reportFailure({ error }, tool.name, rowLookup(lookup, line));

/** Passes on progress a few times a second: each report is stored, and a long batch would fill its thread with them. */
export async function withProgress<Result>(
  { progress }: ExtensionLookup,
  work: (report: ExtensionLookup['progress']) => Promise<Result>,
): Promise<Result> {
  let latest: Parameters<typeof progress>[0] | undefined;
  const flush = (): void => {
    if (latest) progress(latest);
    latest = undefined;
  };
  const timer = setInterval(flush, reportEveryMs);
  try {
    return await work((fields) => (latest = { ...latest, ...fields, image: fields.image ?? latest?.image }));
  } finally {
    clearInterval(timer);
    flush();
  }
}

/** The same for a row and its duplicates. */
export const groupOf = ({ duplicateOf, line }: BatchRow): number => duplicateOf ?? line;

export const inLanes = (count: number, lane: () => Promise<void>): Promise<void> =>
  allEnded(Array.from({ length: count }, lane));

export const rowCount = (count: number): string => `${count} ${count === 1 ? 'row' : 'rows'}`;

/** "Line 7: It is empty." */
export const describe = ({ line, problem }: BatchRow): string => `Line ${line}: ${problem?.message}`;
