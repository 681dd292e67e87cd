// How an extension watches work without deciding any of it.
import type { TurnRequest } from '../models/types.ts';
import type { ReadyAgent, Settings } from '../settings/settings.ts';
import type { ChangeObserver } from '../threads/change.ts';
import type { Draft, ThreadState } from '../threads/draft.ts';
import type { Threads } from '../threads/threads.ts';
import type { Task, Work } from '../threads/work.ts';
import type { Hide } from '../util/hide.ts';
import type { Log } from '../util/log.ts';

/** What an observer has of a task. */
export interface Observed {
  services: { settings: Settings; threads: Pick<Threads, 'change'>; closing: AbortSignal };
  thread: string;
  run: string;
  /** As it was when the task began. */
  work: Work;
  agent: ReadyAgent;
  /** Takes the user's credential out of a value. */
  hide: Hide;
  /** Aborts when the task is no longer wanted. */
  signal: AbortSignal;
  /** Adds the thread's and the run's id. */
  log: Log;
  /** Changes the thread. Rejects, storing nothing, once the task is no longer wanted. */
  change: <Result>(decide: (draft: Draft) => Result) => Promise<Result>;
  onAttempt?: TurnRequest['onAttempt'];
}

export type Perform = (context: Observed) => Promise<void>;

/** Watches one worker, which has a thread from when there is something to do until the run ends or waits. */
export interface Observer {
  /** Must call `perform` once. It may pass on a context whose `change` or `onAttempt` does more. */
  task(context: Observed, task: Task, perform: Perform): Promise<void>;
  /** Gets the thread as the worker last saw it. */
  end?(state: ThreadState | undefined): void;
}

export interface Observation {
  /** Loaded when the store opens. */
  changes?(): Promise<ChangeObserver>;
  /** Gives nothing if there is nothing to watch for. */
  worker(): Promise<Observer> | undefined;
  /** The trace that a command's request belongs to, which is kept as the work's `caller`. */
  callerOf?(headers: Headers): Promise<Record<string, string> | undefined> | undefined;
}
