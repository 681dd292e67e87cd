import { setTimeout as sleep } from 'node:timers/promises';
import type { Services } from '../services.ts';
import { Outage } from '../../store/outage.ts';
import type { Lease } from './lease.ts';
import { Worker } from './worker.ts';

const retryMs = 500;

/** This process's workers: one for a thread at most. */
export class WorkerPool {
  readonly #services: () => Services;
  readonly #lease: () => Lease;
  readonly #workers = new Map<string, { worker: Worker; done: Promise<void>; again: boolean }>();
  #draining = false;

  constructor(services: () => Services, lease: () => Lease) {
    this.#services = services;
    this.#lease = lease;
  }

  get size(): number {
    return this.#workers.size;
  }

  has(thread: string): boolean {
    return this.#workers.has(thread);
  }

  threads(): string[] {
    return [...this.#workers.keys()];
  }

  wake(thread: string): void {
    const active = this.#workers.get(thread);
    if (active) {
      // The worker may be on its way out and miss the nudge.
      active.again = true;
      return active.worker.nudge();
    }
    if (!this.#draining) this.#start(thread, new Worker(this.#services(), thread, this.#lease()));
  }

  /**
   * Makes a change and wakes its thread, also if the change fails, since it may have been stored. A thread that has no
   * worker here gets one first, which the change may name as the holder: that saves the worker a commit of its own.
   */
  wakeAfter<Result>(thread: string, change: (holder?: string) => Promise<Result>): Promise<Result> {
    if (this.has(thread) || this.#draining) return change().finally(() => this.wake(thread));
    const worker = new Worker(this.#services(), thread, this.#lease());
    // The change is first in the thread's line, so the worker's first read waits for it.
    const changed = change(worker.id);
    this.#start(thread, worker);
    changed.catch((error: unknown) => this.#wakeIfStored(thread, error)).catch(() => {});
    return changed;
  }

  /** A commit whose outcome is unknown may land after the worker that it names has left, and no sweep takes a thread from a living instance. */
  async #wakeIfStored(thread: string, error: unknown): Promise<void> {
    const { threads } = this.#services();
    if (!(error instanceof Outage && error.wasStored && (await threads.retryOnOutage(error.wasStored))))
      return;
    await threads.drop(thread);
    this.wake(thread);
  }

  #start(thread: string, worker: Worker): void {
    const entry = {
      worker,
      again: false,
      done: worker.run().then((ended) => {
        this.#workers.delete(thread);
        if (entry.again) this.wake(thread);
        // The thread still reads as this instance's, so no other would take it.
        else if (!ended) setTimeout(() => this.wake(thread), retryMs).unref();
      }),
    };
    this.#workers.set(thread, entry);
  }

  /** Has every worker hand its thread back at once. */
  handBackAll(): void {
    for (const { worker } of this.#workers.values()) worker.drain(true);
  }

  /** Starts no more workers, and lets running tasks end, for `limits.drainMs` at most. */
  async drain(): Promise<void> {
    this.#draining = true;
    const { settings, threads } = this.#services();
    const all = Promise.all([...this.#workers.values()].map(({ done }) => done));
    for (const { worker } of this.#workers.values()) worker.drain();
    const patience = new AbortController();
    await Promise.race([all, sleep(settings.limits.drainMs, undefined, { signal: patience.signal })]);
    patience.abort();
    threads.giveUp();
    this.handBackAll();
    await all;
  }
}
