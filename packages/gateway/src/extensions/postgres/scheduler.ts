import { sweepMs, type SchedulerHost } from '../../core/runs/loop/scheduler.ts';
import { repeat } from '../../core/util/repeat.ts';
import { logUnlessOutage } from '../../core/store/outage.ts';
import type { Notice } from '../../core/store/database.ts';
import type { Scheduler } from '../../core/runs/services.ts';
import type { Server } from './server.ts';
import { Jobs } from './jobs.ts';
import { heartbeatMs, Membership } from './membership.ts';
import { unpack } from './notices.ts';

/** How long closing waits for a server that does not answer. */
const closingMs = 3000;

/**
 * The instance that takes a command starts on it at once, unless a living one holds the thread, which then hears of the
 * change. Whatever is due and has no such holder becomes a job.
 */
export function clusterScheduler(
  host: SchedulerHost,
  server: Server,
  channel: string,
  self: string,
): Scheduler & { markStale(): void } {
  const pool = host.createWorkers(() => membership.lease);
  let isStale = false;

  function hear({ thread, update }: Notice): void {
    const { threads, pubsub } = host;
    void threads.drop(thread);
    if (pool.has(thread)) pool.wake(thread);
    pubsub.publish(thread, update);
  }

  function catchUp(): void {
    isStale = false;
    for (const thread of pool.threads()) hear({ thread });
    host.pubsub.publishAll();
  }

  const membership = new Membership(host, server, channel, {
    onNotice: (payload) => unpack(self, payload).forEach(hear),
    onGap: catchUp,
    onEvicted: () => pool.handBackAll(),
  });
  const jobs = new Jobs(server, async (thread) => {
    if (pool.has(thread)) return;
    pool.wake(thread);
    // Waits its turn behind the worker's first read, so that a busy instance takes fewer jobs.
    await host.threads.read(thread);
  });

  const ready = Promise.withResolvers<void>();
  const [stopped, left] = [new AbortController(), new AbortController()];
  const onError = (error: unknown): void =>
    logUnlessOutage(host.settings.log, 'Could not look for runs that are due.')(server.interpret(error));
  async function beat(): Promise<void> {
    await membership.beat().finally(ready.resolve);
    if (isStale && membership.connected) catchUp();
  }
  const beating = repeat(heartbeatMs, left.signal, beat, onError);
  const sweeping = ready.promise.then(() =>
    repeat(sweepMs, stopped.signal, async () => membership.connected && jobs.sweep(), onError),
  );

  return {
    ready: ready.promise,
    wake: (thread) => pool.wake(thread),
    wakeAfter: (thread, change) => pool.wakeAfter(thread, change),
    markStale: () => (isStale = true),
    async drain() {
      stopped.abort();
      const { drainMs } = host.settings.limits;
      const silence = setTimeout(
        () => server.markDown(new Error('No answer while closing.')),
        drainMs + closingMs,
      );
      await Promise.all([pool.drain(), sweeping.then(() => jobs.close())]);
      left.abort();
      await beating;
      await membership.leave();
      clearTimeout(silence);
    },
  };
}
