import { openApprovals, statusOf } from '@agent-run/protocol';
import { Refusal } from '../errors.ts';
import type { Commit } from '../store/commit.ts';
import { readRuns, readThread, type ThreadRow } from '../store/reads.ts';
import type { Store } from '../store/store.ts';
import { Draft, runNumber, type ThreadState } from './draft.ts';
import type { Hub } from './hub.ts';
import { tasksOf, type Work } from './work.ts';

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

/** What the row says of a thread follows from its work and its latest run. */
function summarise(draft: Draft): Pick<ThreadRow, 'status' | 'activity' | 'wake_at' | 'updated_at'> {
  const { run, now } = draft;
  const working = tasksOf(draft.peek).length > 0;
  const expiries = openApprovals(run).flatMap(({ expiresAt }) => expiresAt ?? []);
  if (working) expiries.push(now);
  return {
    status: statusOf(run),
    activity: working ? 'working' : run.ended ? 'idle' : 'waiting',
    wake_at: expiries.length > 0 ? Math.ceil(Math.min(...expiries)) : null,
    updated_at: now,
  };
}

/** The one way to change a thread: decide on its state, store, and only then tell the readers. */
export class Threads {
  readonly #store: Store;
  readonly #hub: Hub;
  /** Only threads that are in use, so one that waits for a person costs no memory. */
  readonly #entries = new Map<string, Entry>();

  constructor(store: Store, hub: Hub) {
    this.#store = store;
    this.#hub = hub;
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
    return this.#inTurn(id, async (entry) => (entry.state ??= await this.#load(id)));
  }

  /** Drops what is in memory, after the thread was changed some other way. */
  forget(id: string): Promise<void> {
    return this.#inTurn(id, async (entry) => (entry.state = undefined));
  }

  /** `decide` runs again if another process changed the thread first. `initial` is the state of a thread to create. */
  change<Result>(id: string, decide: (draft: Draft) => Result, initial?: ThreadState): Promise<Result> {
    return this.#inTurn(id, async (entry) => {
      for (;;) {
        const state = (entry.state ??= await this.#load(id)) ?? initial;
        if (!state) throw threadNotFound();
        const draft = new Draft(state);
        const result = decide(draft);
        if (draft.events.length === 0 && draft.writes.length === 0 && !draft.changedWork) return result;
        // After a failed commit nobody knows what was stored.
        entry.state = undefined;
        entry.state = await this.#commit(draft);
        if (entry.state) return result;
      }
    });
  }

  #inTurn<Result>(id: string, use: (entry: Entry) => Promise<Result>): Promise<Result> {
    return this.hold(id, () => {
      const entry = this.#entries.get(id) as Entry;
      const result = entry.tail.then(() => use(entry));
      entry.tail = result.catch(() => {});
      return result;
    });
  }

  /** The row is read first: if the thread changes before the rest is read, a commit on this state is refused. */
  async #load(id: string): Promise<ThreadState | undefined> {
    const { db } = this.#store;
    const row = await readThread(db, id);
    if (!row) return undefined;
    const work = await db.selectFrom('work').select('json').where('thread', '=', id).executeTakeFirst();
    if (!work) throw threadNotFound();
    const { seq, runs } = await readRuns(db, id, 1);
    return { row, seq, run: runs[0], work: JSON.parse(work.json) as Work };
  }

  async #commit(draft: Draft): Promise<ThreadState | undefined> {
    const { base, thread, writes, changedWork, durable } = draft;
    const { version } = base.row;
    const row = { ...base.row, version: version + 1 };
    if (changedWork) {
      if (tasksOf(changedWork).length === 0) changedWork.holder = undefined;
      const summary = summarise(draft);
      const json = JSON.stringify(changedWork);
      Object.assign(row, summary);
      writes.push(async (db) => {
        await db.updateTable('threads').set(summary).where('id', '=', thread).execute();
        await db
          .insertInto('work')
          .values({ thread, json })
          .onConflict((on) => on.column('thread').doUpdateSet((eb) => ({ json: eb.ref('excluded.json') })))
          .execute();
      });
    }
    const events = draft.events.map((event): Commit['events'][number] => ({
      thread,
      seq: event.seq,
      run: runNumber(event.run),
      part: event.type === 'text.delta' ? event.part : null,
      json: JSON.stringify(event),
    }));
    const create = version === 0 ? row : undefined;
    if (!(await this.#store.commit({ thread, version, create, events, writes, durable }))) return undefined;
    this.#hub.publish(thread, { after: base.seq, lines: events, activity: row.activity });
    return { row, seq: draft.seq, run: draft.latest, work: draft.peek };
  }
}
