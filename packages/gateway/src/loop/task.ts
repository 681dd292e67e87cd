import type { ReadyAgent } from '../config/settings.ts';
import type { User } from '../config/types.ts';
import type { Log } from '../log.ts';
import type { Services } from '../services.ts';
import type { Draft } from '../threads/draft.ts';

/** What one task of a worker is given. */
export interface TaskContext {
  services: Services;
  thread: string;
  agent: ReadyAgent;
  user: User;
  /** Aborts when the task is no longer wanted. */
  signal: AbortSignal;
  /** Adds the thread's and the run's id. */
  log: Log;
  /** Changes the thread. Rejects, storing nothing, once the task is no longer wanted. */
  change: <Result>(decide: (draft: Draft) => Result) => Promise<Result>;
}
