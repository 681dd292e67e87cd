import type { ContentOf } from '../settings/content.ts';
import type { Settings } from '../settings/settings.ts';
import type { FileReader } from '../files/files.ts';
import type { Quotas } from '../identity/quotas.ts';
import type { Credential, Tokens } from '../identity/tokens.ts';
import type { Records } from '../audit/records.ts';
import type { Store } from '../store/store.ts';
import type { PubSub } from '../threads/pubsub.ts';
import type { Threads } from '../threads/threads.ts';
import type { User } from '../config/types.ts';
import type { Draft } from '../threads/draft.ts';
import type { Task, Work } from '../threads/work.ts';
import type { Failure } from '../tools/attempt.ts';
import type { Hide } from '../util/hide.ts';
import type { Db } from '../store/database.ts';
import type { Observation } from './observers.ts';

/** Sees to it that a thread with something to do has a worker. */
export interface Scheduler {
  /** Present if threads may be woken only once it has resolved. */
  ready?: Promise<void>;
  /** The thread has changed. */
  wake(thread: string): void;
  /** Makes a change and wakes its thread. The change may name the new worker as the holder, which saves a commit. */
  wakeAfter<Result>(thread: string, change: (holder?: string) => Promise<Result>): Promise<Result>;
  /** Lets running tasks end, for `limits.drainMs` at most, and leaves the rest to another instance or the next start. */
  drain(): Promise<void>;
}

/** Deletes the rows that an extension keeps. */
export interface Erasure {
  /** Called in the transaction that erases these threads. */
  threads?(db: Db, ids: string[]): Promise<unknown>;
  /** For what belongs to a user and to none of their threads. */
  user?(db: Db, site: string, owner: string): Promise<unknown>;
}

/** A thread's credential, as one task has it. */
export interface HeldCredential {
  /** Absent if it had run out when the task began. */
  credential?: string;
  hide: Hide;
  hasRunOut(): boolean;
  /** Gives the change to make in place of the task, or of its failure, if the task must wait for the user. */
  waitInstead(task: Task, failure?: Failure): ((draft: Draft) => void) | undefined;
}

export interface Credentials {
  /** Stores the credential that came with the user's request, and lets what has waited for one go on. */
  renew(draft: Draft, user: User): void;
  /** The same for a user who only reads their thread, if it needs one. */
  renewForReader(thread: string, user: User): Promise<void>;
  /** Nothing, if the thread's user had none. `given` is one that they have just brought. */
  open(work: Work, given?: Credential): HeldCredential | undefined;
}

/** The parts of one running gateway. Two gateways in a process share none. */
export interface Services {
  settings: Settings;
  store: Store;
  pubsub: PubSub;
  threads: Threads;
  tokens: Tokens;
  /** Loaded only if the config can give users one. */
  credentials?: Credentials;
  quotas: Quotas;
  records: Records;
  content: ContentOf;
  fileReader?: FileReader;
  scheduler: Scheduler;
  erasures: Erasure[];
  observations: Observation[];
  /** Aborts when the gateway has drained and its streams must end. */
  closing: AbortSignal;
}
