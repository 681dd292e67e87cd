import { repeat } from '../../util/repeat.ts';
import type { Services, Scheduler } from '../services.ts';
import { logUnlessOutage } from '../../store/outage.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Db } from '../../store/database.ts';
import type { PubSub } from '../../threads/pubsub.ts';
import type { Threads } from '../../threads/threads.ts';
import { WorkerPool } from './worker-pool.ts';
import { soleLease, type Lease } from './lease.ts';

/** What a scheduler for a shared store works with. */
export interface SchedulerHost {
  settings: Settings;
  db: Db;
  threads: Pick<Threads, 'read' | 'drop'>;
  pubsub: Pick<PubSub, 'publish' | 'publishAll'>;
  createWorkers(lease: () => Lease): WorkerPool;
}

export const sweepMs = 500;
const sweepSize = 200;

/** For a store that only this process uses. A sweep of the store finds expired approvals and runs left by a crash. */
export function localScheduler(services: () => Services): Scheduler {
  const pool = new WorkerPool(services, () => soleLease);
  const stopped = new AbortController();

  async function sweep(): Promise<void> {
    const due = await services()
      .store.db.selectFrom('threads')
      .select('id')
      .where('wake_at', '<=', Date.now())
      .orderBy('wake_at')
      .limit(pool.size + sweepSize)
      .execute();
    for (const { id } of due) if (!pool.has(id)) pool.wake(id);
  }
  const sweeping = repeat(sweepMs, stopped.signal, sweep, (error) =>
    logUnlessOutage(services().settings.log, 'Could not look for runs that are due.')(error),
  );

  return {
    wake: (thread) => pool.wake(thread),
    wakeAfter: (thread, change) => pool.wakeAfter(thread, change),
    async drain() {
      stopped.abort();
      await Promise.all([sweeping, pool.drain()]);
    },
  };
}
