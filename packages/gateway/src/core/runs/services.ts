import type { Settings } from '../settings/settings.ts';
import type { Quotas } from '../identity/quotas.ts';
import type { Tokens } from '../identity/tokens.ts';
import type { Scheduler } from './loop/scheduler.ts';
import type { Records } from '../audit/records.ts';
import type { Store } from '../store/store.ts';
import type { Hub } from '../threads/hub.ts';
import type { Threads } from '../threads/threads.ts';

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
  /** Aborts when the gateway has drained and its streams must end. */
  closing: AbortSignal;
}
