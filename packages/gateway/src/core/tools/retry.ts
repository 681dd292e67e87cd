import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '@agent-run/protocol';
import { FaultError } from '../util/errors.ts';
import { isRefusal } from './faults.ts';

/** A refusal that waiting may mend. */
export class BusyError extends FaultError {
  readonly waitMs: number;

  constructor(fault: Fault, waitMs: number, options?: ErrorOptions) {
    super(fault, options);
    this.waitMs = waitMs;
  }
}

/** Takes up to half off at random, so that those who failed together come back apart. */
export const jittered = (ms: number): number => ms * (1 - Math.random() / 2);

export const mayPass = (error: unknown): boolean => error instanceof BusyError || !isRefusal(error);

export function waitToRetry(error: unknown, failures: number, signal: AbortSignal): Promise<void> {
  const asked = error instanceof BusyError ? error.waitMs : 0;
  return sleep(asked + jittered(Math.min(5000, 200 * 2 ** failures)), undefined, { signal });
}
