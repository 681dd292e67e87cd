import type { Settings } from '../settings/settings.ts';
import type { Quotas } from '../identity/quotas.ts';
import type { Tokens } from '../identity/tokens.ts';
import type { Scheduler } from './loop/scheduler.ts';
import type { Records } from '../audit/records.ts';
import type { Store } from '../store/store.ts';
import type { Hub } from '../threads/hub.ts';
import type { Threads } from '../threads/threads.ts';
import type { Db } from '../store/database.ts';

/** Deletes the rows that an extension keeps. */
export interface Erasure {
  /** Called in the transaction that erases these threads. */
  threads?(db: Db, ids: string[]): Promise<unknown>;
  /** For what belongs to a user and to none of their threads. */
  user?(db: Db, site: string, owner: string): Promise<unknown>;
}

/** The parts of one running gateway. Two gateways in a process share none. */
export interface Services {
  settings: Settings;
  store: Store;
  hub: Hub;
  threads: Threads;
  tokens: Tokens;
  quotas: Quotas;
  records: Records;
  scheduler: Scheduler;
  erasures: Erasure[];
  /** Aborts when the gateway has drained and its streams must end. */
  closing: AbortSignal;
}
