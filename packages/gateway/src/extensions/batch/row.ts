// What checking, running and undoing a row have in common.
import type { BatchRow, Fault } from '@agent-run/protocol';
import { allEnded } from '../../core/util/all-ended.ts';
import type { User } from '../../core/config/types.ts';
import { FaultError } from '../../core/util/errors.ts';
import { within } from '../../core/util/deadline.ts';
import { faultOf, isRefusal, notAllowed } from '../../core/tools/faults.ts';
import type { InnerLookup } from '../../core/tools/inner.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';

/** So many failures in a row mean that the trouble is not with the rows. */
export const mostFailures = 10;

const reportEveryMs = 250;

export const timeoutOf = ({ definition }: ReadyTool, { place }: InnerLookup): number =>
  definition.timeoutMs ?? place.services.settings.limits.toolMs;

export async function mustAllow({ definition }: ReadyTool, user: User, value: unknown): Promise<void> {
  if (definition.allow && !(await definition.allow(user, value))) throw new FaultError(notAllowed);
}

/** The row's parsed input, if this user may run it now. */
export function authoriseRow(tool: ReadyTool, { input }: BatchRow, lookup: InnerLookup): Promise<unknown> {
  return within(lookup.place.services.settings.limits.toolMs, lookup.signal, async () => {
    const parsed = await tool.schema.parse(structuredClone(input));
    if ('problem' in parsed) throw new FaultError({ kind: 'invalid_input', message: parsed.problem });
    await mustAllow(tool, lookup.user, parsed.value);
    return parsed.value;
  });
}

/** What the user hears of a row's exception. The rest goes to the log. */
export function rowFault(
  tool: ReadyTool,
  line: number,
  error: unknown,
  { place, signal }: InnerLookup,
): Fault {
  const { services, thread, run, step } = place;
  if (!isRefusal(error) && !signal.aborted)
    services.settings.log('warn', 'A row of a batch failed.', {
      thread,
      run,
      step,
      tool: tool.name,
      line,
      error,
    });
  return faultOf(error);
}

/** Passes on progress a few times a second: each report is stored, and a long batch would fill its thread with them. */
export async function withProgress<Result>(
  { progress }: InnerLookup,
  work: (report: InnerLookup['progress']) => Promise<Result>,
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

export const inLanes = (count: number, lane: () => Promise<void>): Promise<void> =>
  allEnded(Array.from({ length: count }, lane));

export const rowCount = (count: number): string => `${count} ${count === 1 ? 'row' : 'rows'}`;

/** "Line 7: It is empty." */
export const describe = ({ line, problem }: BatchRow): string => `Line ${line}: ${problem?.message}`;
