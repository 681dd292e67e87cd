import { WorkerPool } from '../../core/runs/loop/worker-pool.ts';
import { sweepMs, type Scheduler } from '../../core/runs/loop/scheduler.ts';
import { repeat } from '../../core/util/repeat.ts';
import type { Services } from '../../core/runs/services.ts';
import { logUnlessOutage } from '../../core/store/outage.ts';
import type { Server } from './server.ts';
import { Jobs } from './jobs.ts';
import { beatMs, Membership } from './membership.ts';
import { unpack, type News } from './news.ts';

/** How long closing waits for a server that does not answer. */
const lastWordMs = 3000;

/**
 * The instance that takes a command starts on it at once, unless a living one holds the thread, which then hears of the
 * change. Whatever is due and has no such holder becomes a job.
 */
export function clusterScheduler(
  services: () => Services,
  server: Server,
  channel: string,
  self: string,
): Scheduler & { doubt(): void } {
  const pool = new WorkerPool(services, () => membership.lease);
  let doubtful = false;

  function hear({ thread, update }: News): void {
    const { threads, hub } = services();
    void threads.drop(thread);
    if (pool.has(thread)) pool.wake(thread);
    hub.publish(thread, update);
  }

  function catchUp(): void {
    doubtful = false;
    for (const thread of pool.threads()) hear({ thread });
    services().hub.publishAll();
  }

  const membership = new Membership(services, server, channel, {
    onNews: (payload) => unpack(self, payload).forEach(hear),
    onGap: catchUp,
    onStruckOff: () => pool.handBackAll(),
  });
  const jobs = new Jobs(server, async (thread) => {
    if (pool.has(thread)) return;
    pool.wake(thread);
    // Waits its turn behind the worker's first read, so that a busy instance takes fewer jobs.
    await services().threads.read(thread);
  });

  const ready = Promise.withResolvers<void>();
  const [stopped, left] = [new AbortController(), new AbortController()];
  const onError = (error: unknown): void =>
    logUnlessOutage(
      services().settings.log,
      'Could not look for runs that are due.',
    )(server.interpret(error));
  async function beat(): Promise<void> {
    await membership.beat().finally(ready.resolve);
    if (doubtful && membership.connected) catchUp();
  }
  const beating = repeat(beatMs, left.signal, beat, onError);
  const sweeping = ready.promise.then(() =>
    repeat(sweepMs, stopped.signal, async () => membership.connected && jobs.sweep(), onError),
  );

  return {
    ready: ready.promise,
    wake: (thread) => pool.wake(thread),
    wakeAfter: (thread, change) => pool.wakeAfter(thread, change),
    doubt: () => (doubtful = true),
    async drain() {
      stopped.abort();
      const { drainMs } = services().settings.limits;
      const silence = setTimeout(
        () => server.markDown(new Error('No answer while closing.')),
        drainMs + lastWordMs,
      );
      await Promise.all([pool.drain(), sweeping.then(() => jobs.close())]);
      left.abort();
      await beating;
      await membership.leave();
      clearTimeout(silence);
    },
  };
}
