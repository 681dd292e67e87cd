export class DeadlineError extends Error {
  override name = 'TimeoutError';
}

/** Runs someone else's code, and settles at the deadline or the signal even if that code heeds neither. */
export async function within<Result>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const cut = Promise.withResolvers<never>();
  const abort = (reason: unknown): void => {
    cut.reject(reason);
    controller.abort(reason);
  };
  const onAbort = (): void => abort(outer?.reason);
  const timer = setTimeout(() => abort(new DeadlineError(`No result within ${ms} ms.`)), ms);
  outer?.addEventListener('abort', onAbort);
  try {
    return await Promise.race([cut.promise, work(controller.signal)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', onAbort);
  }
}
