import { setTimeout as sleep } from 'node:timers/promises';

/** Does `work` now and then again `ms` after each end, until `stop`. It does not keep the process alive. */
export async function repeat(
  ms: number,
  stop: AbortSignal,
  work: () => Promise<unknown>,
  onError: (error: unknown) => void,
): Promise<void> {
  for (let wait = 0; await sleep(wait, true, { signal: stop, ref: false }).catch(() => false); wait = ms)
    await work().catch(onError);
}
