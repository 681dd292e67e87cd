// Schedules run on vitest's fake timers, one timer at a time: a wait costs nothing, and every run goes the same way.
import { vi } from 'vitest';

const realImmediate = setImmediate;

/** Lets every promise that needs no timer settle. */
export const settle = (): Promise<void> => new Promise((resolve) => realImmediate(resolve));

export async function tick(): Promise<void> {
  await settle();
  vi.advanceTimersToNextTimer();
  await settle();
}

export async function tickUntil(done: () => unknown, what: string): Promise<void> {
  const deadline = Date.now() + 120_000;
  await settle();
  for (let ticks = 0; !(await done()); ticks++) {
    if (Date.now() > deadline || ticks > 20_000) throw new Error(`It never came to this: ${what}.`);
    await tick();
  }
}

/** Stands in for `node:timers/promises`, which fake timers do not reach. */
export function sleep<Value>(ms: number, value?: Value, { signal }: { signal?: AbortSignal } = {}) {
  return new Promise<Value | undefined>((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    }, ms);
    signal?.addEventListener('abort', abort);
  });
}
