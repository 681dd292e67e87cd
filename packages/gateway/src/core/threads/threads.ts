import { setTimeout as sleep } from 'node:timers/promises';
import { backoff } from '../util/backoff.ts';
import { Refusal } from '../util/errors.ts';
import { storeCommits } from '../store/commit.ts';
import type { Db } from '../store/database.ts';
import { Outage } from '../store/outage.ts';
import { readRuns } from '../store/reads.ts';
import type { Store } from '../store/store.ts';
import { toChange, type Change, type Recorder } from './change.ts';
import { Draft, type ThreadState } from './draft.ts';
import type { PubSub } from './pubsub.ts';
import type { Tail } from './tail.ts';
import { parseWork } from './work.ts';

export const threadNotFound = (): Refusal =>
  new Refusal(
    404,
    'thread_not_found',
    'There is no such conversation. It may have been deleted; start a new one.',
  );

interface Entry {
  state?: ThreadState;
  /** The end of the line of changes. */
  tail: Promise<unknown>;
  users: number;
}

/** Races that a change may lose before it locks the thread. */
const racesLost = 2;

/** The one way to change a thread: decide on its state, store, and only then tell the readers. */
export class Threads {
  readonly #store: Store;
  readonly #pubsub: PubSub;
  readonly #record: Recorder;
  /** Only threads that are in use, so one that waits for a person costs no memory. */
  readonly #entries = new Map<string, Entry>();
  #waitsOutOutages = true;

  constructor(store: Store, pubsub: PubSub, record: Recorder) {
    this.#record = record;
    this.#store = store;
    this.#pubsub = pubsub;
  }

  /** Keeps the thread's state in memory while `use` runs. */
  async hold<Result>(id: string, use: () => Promise<Result>): Promise<Result> {
    const entry = this.#entries.get(id) ?? { tail: Promise.resolve(), users: 0 };
    this.#entries.set(id, entry);
    entry.users++;
    try {
      return await use();
    } finally {
      if (--entry.users === 0) this.#entries.delete(id);
    }
  }

  /** The stored state, or nothing for an id that was never used. */
  read(id: string): Promise<ThreadState | undefined> {
    return this.#inTurn(id, async (entry) => {
      if (entry.state && (await this.#isStale(entry.state))) entry.state = undefined;
      return (entry.state ??= await this.#load(id));
    });
  }

  /** As `read`, for a worker: it waits out an outage, and trusts what is in memory, since a worker hears of every change. */
  watch(id: string): Promise<ThreadState | undefined> {
    return this.retryOnOutage(() =>
      this.#inTurn(id, async (entry) => (entry.state ??= await this.#load(id))),
    );
  }

  /** Drops what is in memory, after another instance has changed the thread. */
  drop(id: string): Promise<void> {
    if (!this.#entries.has(id)) return Promise.resolve();
    return this.#inTurn(id, async (entry) => (entry.state = undefined));
  }

  /** Drops what is in memory on every instance, after the threads were changed some other way than by `change`. */
  async forget(ids: string[]): Promise<void> {
    await Promise.all(ids.map((id) => this.drop(id)));
    await this.#store.peers?.tell(
      this.#store.db,
      ids.map((thread) => ({ thread })),
    );
  }

  /** `decide` runs again if another process changed the thread first. `initial` is the state of a thread to create. */
  change<Result>(id: string, decide: (draft: Draft) => Result, initial?: ThreadState): Promise<Result> {
    return this.#inTurn(id, async (entry) => {
      for (let races = 0; races < racesLost || !this.#store.peers; races++) {
        // A thread to create was just looked for. If it has come since, the commit is refused.
        if (!initial || races > 0) entry.state ??= await this.#load(id);
        const state = entry.state ?? initial;
        if (!state) throw threadNotFound();
        const draft = new Draft(state);
        let result: Result;
        // No commit will test the state behind a refusal, or behind a decision to do nothing.
        try {
          result = decide(draft);
        } catch (error) {
          if (!(await this.#isStale(state))) throw error;
          entry.state = undefined;
          continue;
        }
        if (draft.isEmpty && !(await this.#isStale(state))) return result;
        // After a failed commit nobody knows what was stored.
        entry.state = undefined;
        if (draft.isEmpty) continue;
        const change = toChange(draft, this.#record);
        let stored = false;
        try {
          stored = await this.#store.commit(change.commit);
        } finally {
          // What seems to have failed may have been stored, so readers must look for themselves.
          if (stored) this.#announce(entry, change);
          else this.#pubsub.publish(id);
        }
        if (stored) return result;
      }
      return this.#changeUnderLock(id, entry, decide);
    });
  }

  /** As `change`, for a worker, whose result must not be lost: it waits out an outage, and is stored once. */
  changeWithRetry<Result>(id: string, decide: (draft: Draft) => Result): Promise<Result> {
    let result: Result;
    let wasStored: Outage['wasStored'];
    return this.retryOnOutage(async () => {
      if (await wasStored?.()) {
        await this.drop(id);
        this.#pubsub.publish(id);
        return result;
      }
      wasStored = undefined;
      return this.change(id, (draft) => (result = decide(draft))).catch((error: unknown) => {
        if (error instanceof Outage) ({ wasStored } = error);
        throw error;
      });
    });
  }

  /** Repeats `work` until an outage is over. */
  async retryOnOutage<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    for (let failures = 0; ; failures++) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Outage && this.#waitsOutOutages)) throw error;
      }
      await sleep(backoff(failures, 100, 750), undefined, { signal });
    }
  }

  /** From now on nothing waits for an outage to end. */
  giveUp(): void {
    this.#waitsOutOutages = false;
  }

  #inTurn<Result>(id: string, use: (entry: Entry) => Promise<Result>): Promise<Result> {
    return this.hold(id, () => {
      const entry = this.#entries.get(id) as Entry;
      const result = entry.tail.then(() => use(entry));
      entry.tail = result.catch(() => {});
      return result;
    });
  }

  async #isStale({ row }: ThreadState): Promise<boolean> {
    const { db, peers } = this.#store;
    if (!peers) return false;
    const stored = await db
      .selectFrom('threads')
      .select('version')
      .where('id', '=', row.id)
      .executeTakeFirst();
    return (stored?.version ?? 0) !== row.version;
  }

  /** A run that streams on another instance commits all the time, and could win every race against a Stop. */
  async #changeUnderLock<Result>(
    id: string,
    entry: Entry,
    decide: (draft: Draft) => Result,
  ): Promise<Result> {
    const { result, change } = await this.#store.write(true, async (db) => {
      await db.selectFrom('threads').select('id').where('id', '=', id).forNoKeyUpdate().execute();
      const state = await this.#load(id, db);
      if (!state) throw threadNotFound();
      const draft = new Draft(state);
      const decided = {
        result: decide(draft),
        change: draft.isEmpty ? undefined : toChange(draft, this.#record),
      };
      if (decided.change) await storeCommits(this.#store, db, [decided.change.commit]);
      return decided;
    });
    if (change) this.#announce(entry, change);
    return result;
  }

  /** The row is read first: if the thread changes before the rest is read, a commit on this state is refused. */
  async #load(id: string, db: Db = this.#store.db): Promise<ThreadState | undefined> {
    const found = await db
      .selectFrom('threads')
      .leftJoin('work', 'work.thread', 'threads.id')
      .leftJoin('tails', 'tails.thread', 'threads.id')
      .selectAll('threads')
      .select(['work.json', 'tails.json as tail'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (!found) return undefined;
    const { json, tail, ...row } = found;
    const { seq, runs } = await readRuns(db, id, 1);
    // It has been erased, perhaps between the two reads.
    if (json === null || runs.length === 0) throw threadNotFound();
    return {
      row,
      seq,
      run: runs[0],
      work: parseWork(json),
      tail: tail ? (JSON.parse(tail) as Tail) : undefined,
    };
  }

  #announce(entry: Entry, { commit, next }: Change): void {
    entry.state = next;
    this.#pubsub.publish(commit.thread, commit.update);
  }
}
