import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '@agent-run/protocol';
import { backoff } from '../util/backoff.ts';
import { within, type Unclocked } from '../util/deadline.ts';
import { FaultError } from '../util/errors.ts';
import { authorise, type Authorised } from './authorise.ts';
import type { ExtensionLookup } from './context.ts';
import { BusyError, faultOf, isRefusal, onlyTrial, withUnknownOutcome } from './faults.ts';

export interface Failure {
  error: unknown;
  /** It was a write, and some try at it may have taken effect. */
  mayHaveActed?: boolean;
}

export type Outcome = { result: unknown } | Failure;

export interface Work {
  /** Calls the tool's own code. */
  enter(value: any, signal: AbortSignal, unclocked: Unclocked): unknown;
  /** An undo is a write, and is never repeated unasked. */
  isUndo?: boolean;
  onRetry?(): Promise<unknown>;
  /** Whether the person has written since. A write that has surely done nothing is then not tried again. */
  isHeld?(): Promise<boolean>;
}

/** What the user and the model hear of a failure. The rest goes to the log. */
export function reportFailure(
  { error, mayHaveActed }: Failure,
  tool: string,
  { log, signal, step }: ExtensionLookup,
): Fault {
  if (!isRefusal(error) && !signal.aborted) log('warn', 'A tool failed.', { tool, step, error });
  return mayHaveActed ? withUnknownOutcome(faultOf(error)) : faultOf(error);
}

/**
 * Enters a tool, and again after a passing fault where that is safe. The caller has stored that it started: after a
 * crash, that is how we know not to run a write again.
 */
export async function attempt(call: Authorised, lookup: ExtensionLookup, work: Work): Promise<Outcome> {
  const { tool, input } = call;
  if (lookup.user.trial && (tool.risk === 'write' || work.isUndo))
    return { error: new FaultError(onlyTrial) };
  const { limits, log, guard, hide, step, signal: outer } = lookup;
  const { timeoutMs = limits.toolMs, retries = 2 } = tool.definition;
  const tries = tool.repeatable && !work.isUndo ? 1 + retries : 1;
  let mayHaveActed = false;
  for (let failures = 0; ; failures++) {
    let entered = false;
    try {
      // Parsed anew, since the try before may have changed its argument.
      const { value } = failures === 0 ? call : await authorise(tool, input, lookup);
      await lookup.admitUse(tool, work.isUndo ? 'undo' : 'call');
      const result = await guard(() =>
        within(timeoutMs, outer, (signal, unclocked) => {
          entered = true;
          return work.enter(value, signal, unclocked);
        }),
      );
      return { result: hide(result) };
    } catch (error) {
      const refused = isRefusal(error);
      mayHaveActed ||= entered && !refused && (tool.risk === 'write' || !!work.isUndo);
      const busy = error instanceof BusyError ? error : undefined;
      if (outer.aborted || (refused && !busy) || failures + 1 >= tries)
        return { error: hide(error), mayHaveActed };
      log('warn', 'A tool failed and will be tried again.', { tool: tool.name, step, error });
      await work.onRetry?.();
      // A Stop ends the wait, and the next try then fails before the tool is entered.
      const waitMs = (busy?.waitMs ?? 0) + backoff(failures, 200, 5000);
      await sleep(waitMs, undefined, { signal: outer }).catch(() => {});
      // One that may have acted goes on, since only its repeat can tell what came of it.
      if (!mayHaveActed && (await work.isHeld?.())) return { error: hide(error) };
    }
  }
}
