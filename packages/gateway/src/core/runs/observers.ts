// How an extension watches work without deciding any of it.
import type { ThreadState } from '../threads/draft.ts';
import type { Task } from '../threads/work.ts';
import type { TaskContext } from './loop/task.ts';

/** Watches one worker, which has a thread from when there is something to do until the run ends or waits. */
export interface Observer {
  /** Must call `perform` once. It may pass on a context whose `change` or `onAttempt` does more. */
  task(
    context: TaskContext,
    task: Task,
    state: ThreadState,
    perform: (context: TaskContext) => Promise<void>,
  ): Promise<void>;
  /** Gets the thread as the worker last saw it. */
  end?(state: ThreadState | undefined): void;
}

export interface Observation {
  /** Gives nothing if there is nothing to watch for. */
  worker(): Promise<Observer> | undefined;
  /** The trace that a command's request belongs to, which is kept as the work's `caller`. */
  callerOf?(headers: Headers): Promise<Record<string, string> | undefined> | undefined;
}
