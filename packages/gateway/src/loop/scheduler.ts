import { setTimeout as sleep } from 'node:timers/promises';
import type { Services } from '../services.ts';
import { Worker } from './worker.ts';

/** Sees to it that a thread with something to do has a worker. */
export interface Scheduler {
  /** The thread has changed. */
  wake(thread: string): void;
  /** Lets running tasks end, for `limits.drainMs` at most, and leaves the rest for the next start. */
  drain(): Promise<void>;
}

const sweepMs = 500;
const sweepSize = 200;

/** For a store that only this process uses. A sweep of the store finds expired approvals and runs left by a crash. */
export function localScheduler(services: () => Services): Scheduler {
  const workers = new Map<string, { worker: Worker; done: Promise<void>; again: boolean }>();
  const stopped = new AbortController();

  function wake(thread: string): void {
    const active = workers.get(thread);
    if (active) {
      // The worker may be on its way out and miss the nudge.
      active.again = true;
      return active.worker.nudge();
    }
    if (stopped.signal.aborted) return;
    const worker = new Worker(services(), thread);
    const entry = {
      worker,
      again: false,
      done: worker.run().then(() => {
        workers.delete(thread);
        if (entry.again) wake(thread);
      }),
    };
    workers.set(thread, entry);
  }

  async function sweep(): Promise<void> {
    const { store, settings } = services();
    try {
      const due = await store.db
        .selectFrom('threads')
        .select('id')
        .where('wake_at', '<=', Date.now())
        .orderBy('wake_at')
        .limit(workers.size + sweepSize)
        .execute();
      for (const { id } of due) if (!workers.has(id)) wake(id);
    } catch (error) {
      settings.log('error', 'Could not look for runs that are due.', { error });
    }
  }

  const pause = (ms: number, signal: AbortSignal, ref: boolean): Promise<boolean> =>
    sleep(ms, true, { signal, ref }).catch(() => false);
  const sweeping = (async () => {
    for (let ms = 0; await pause(ms, stopped.signal, false); ms = sweepMs) await sweep();
  })();

  return {
    wake,
    async drain() {
      stopped.abort();
      await sweeping;
      const all = Promise.all([...workers.values()].map(({ done }) => done));
      for (const { worker } of workers.values()) worker.drain();
      const patience = new AbortController();
      await Promise.race([all, pause(services().settings.limits.drainMs, patience.signal, true)]);
      patience.abort();
      for (const { worker } of workers.values()) worker.drain(true);
      await all;
    },
  };
}
