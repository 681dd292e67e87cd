import { AsyncResource } from 'node:async_hooks';

export class DeadlineError extends Error {
  override name = 'TimeoutError';
}

/** Waits for something that is not the code's own doing, and then gives the code its whole time again. */
export type Unclocked = <Result>(wait: Promise<Result>) => Promise<Result>;

/** Runs someone else's code, and settles at the deadline or the signal even if that code heeds neither. */
export async function within<Result>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal, unclocked: Unclocked) => Result | Promise<Result>,
): Promise<Result> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const cut = Promise.withResolvers<never>();
  const abort = (reason: unknown): void => {
    cut.reject(reason);
    controller.abort(reason);
  };
  // Bound, so that what the code's listeners throw or reject on a Stop is known to be theirs.
  const scope = new AsyncResource('within');
  const onAbort = (): void => scope.runInAsyncScope(abort, undefined, outer?.reason);
  let waits = 0;
  const timer = setTimeout(() => waits === 0 && abort(new DeadlineError(`No result within ${ms} ms.`)), ms);
  const unclocked: Unclocked = (wait) => {
    waits++;
    return wait.finally(() => {
      waits--;
      timer.refresh();
    });
  };
  outer?.addEventListener('abort', onAbort);
  try {
    return await Promise.race([cut.promise, work(controller.signal, unclocked)]);
  } catch (error) {
    // Ends whatever the code has left open.
    controller.abort(error);
    throw error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', onAbort);
  }
}
