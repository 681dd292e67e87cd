import { Refusal } from '../util/errors.ts';
import type { Log } from '../util/log.ts';

const kinds = {
  store_unavailable: {
    retryMs: 2000,
    message: 'The gateway cannot reach its database. Try again in a moment.',
    advice: 'The database cannot be reached. Runs wait, and go on when it is back.',
  },
  locked: {
    retryMs: 2000,
    message: 'Another program has locked the database. Try again in a moment.',
    advice: 'Another program has locked the SQLite file. Runs wait, and go on when it ends its transaction.',
  },
  store_full: {
    retryMs: 30_000,
    message: "The database's disk is full or cannot be written to. Try again once there is room.",
    advice: "The database's disk is full or cannot be written to. Runs wait, and go on once there is room.",
  },
};

/** The store cannot do its work for now. A request gets a 503, and a run waits. */
export class Outage extends Refusal {
  override name = 'Outage';
  readonly advice: string;
  /** Present if the reply to a commit was lost. It rejects with another `Outage` until the store can tell. */
  wasStored?: () => Promise<boolean>;

  constructor(code: keyof typeof kinds, cause?: unknown) {
    const { message, retryMs, advice } = kinds[code];
    // To a client, a lock is one more way for the store to be away.
    super(503, code === 'locked' ? 'store_unavailable' : code, message, retryMs);
    this.advice = advice;
    this.cause = cause;
  }
}

const quietMs = 10_000;

/** Makes outages, and logs one now and then: every request and every run meets the same one. */
export function outages(log?: Log): (...args: ConstructorParameters<typeof Outage>) => Outage {
  let loggedAt = -Infinity;
  return (code, cause) => {
    const outage = new Outage(code, cause);
    if (performance.now() - loggedAt >= quietMs) {
      loggedAt = performance.now();
      log?.('error', outage.advice, { error: cause });
    }
    return outage;
  };
}

/** For work that is repeated anyway. The store has logged an outage itself. */
export const logUnlessOutage =
  (log: Log, message: string, fields?: Record<string, unknown>) =>
  (error: unknown): void => {
    if (!(error instanceof Outage)) log('error', message, { ...fields, error });
  };
