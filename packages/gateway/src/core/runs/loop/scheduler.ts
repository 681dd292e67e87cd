import { repeat } from '../../util/repeat.ts';
import type { Services } from '../services.ts';
import { logUnlessOutage } from '../../store/outage.ts';
import { Crew } from './crew.ts';
import { soleLease } from './lease.ts';

/** Sees to it that a thread with something to do has a worker. */
export interface Scheduler {
  /** Present if threads may be woken only once it has resolved. */
  ready?: Promise<void>;
  /** The thread has changed. */
  wake(thread: string): void;
  wakeAfter: Crew['wakeAfter'];
  /** Lets running tasks end, for `limits.drainMs` at most, and leaves the rest to another instance or the next start. */
  drain(): Promise<void>;
}

export const sweepMs = 500;
const sweepSize = 200;

/** For a store that only this process uses. A sweep of the store finds expired approvals and runs left by a crash. */
export function localScheduler(services: () => Services): Scheduler {
  const crew = new Crew(services, () => soleLease);
  const stopped = new AbortController();

  async function sweep(): Promise<void> {
    const due = await services()
      .store.db.selectFrom('threads')
      .select('id')
      .where('wake_at', '<=', Date.now())
      .orderBy('wake_at')
      .limit(crew.size + sweepSize)
      .execute();
    for (const { id } of due) if (!crew.has(id)) crew.wake(id);
  }
  const sweeping = repeat(sweepMs, stopped.signal, sweep, (error) =>
    logUnlessOutage(services().settings.log, 'Could not look for runs that are due.')(error),
  );

  return {
    wake: (thread) => crew.wake(thread),
    wakeAfter: (thread, change) => crew.wakeAfter(thread, change),
    async drain() {
      stopped.abort();
      await Promise.all([sweeping, crew.drain()]);
    },
  };
}
