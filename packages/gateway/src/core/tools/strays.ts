// Errors that a tool's code leaves behind: a promise that nobody awaits, or a throw in its timer or listener.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Log } from '../util/log.ts';

interface Origin {
  log: Log;
  /** Absent for the agent's own functions, such as `verify`. */
  tool?: string;
}

const origins = new AsyncLocalStorage<Origin>();
let isWatching = false;

/** Call it from a listener of the process. Gives false for an error that is not known to come from `containStrays`. */
export function logStray(error: unknown): boolean {
  const origin = origins.getStore();
  if (!origin) return false;
  const { log, tool } = origin;
  log('error', `${tool ? 'A tool' : 'An agent'} left an error unhandled. Await each promise, or catch it.`, {
    tool,
    error,
  });
  return true;
}

/**
 * Node tells its monitors first, and then ends the process unless it has a listener. So one is added for just this
 * error, and a host that has mounted the gateway still crashes, or not, from its own errors as it did before.
 */
function outlive(error: unknown): void {
  if (logStray(error)) process.once('uncaughtException', () => {});
}

/** Runs the config's code so that what it leaves unhandled, however late, is logged and ends nobody's run. */
export function containStrays<Result>(origin: Origin, work: () => Result): Result {
  if (!isWatching) process.on('uncaughtExceptionMonitor', outlive);
  isWatching = true;
  return origins.run(origin, work);
}
