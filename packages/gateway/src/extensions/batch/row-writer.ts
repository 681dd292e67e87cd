import { setImmediate as breathe } from 'node:timers/promises';
import type { BatchRow } from '@agent-run/protocol';
import { allEnded } from '../../core/util/all-ended.ts';
import type { Tables } from '../../core/store/tables.ts';
import type { Place } from '../../core/tools/inner.ts';
import { commit, cutOff, stored, updateRows, type Write } from './rows.ts';

/** A row's name where a step's is expected: in undo data, and in the keys that tools make from their place. */
export const rowStep = ({ step }: Place, { line }: BatchRow): string => `${step}/${line}`;

/** Stores what happens to rows. Those that run side by side share a commit, and so one wait for the disk. */
export class RowWriter {
  readonly #place: Place;
  #queue: Write[] = [];
  #next?: Promise<void>;
  #last: Promise<unknown> = Promise.resolve();
  /** Outcomes that are known and not yet stored. */
  readonly #unsaved = new Set<Write>();

  constructor(place: Place) {
    this.#place = place;
  }

  /** Resolves once this and all before it is on the disk. */
  store(...writes: Write[]): Promise<void> {
    this.#queue.push(...writes);
    this.#next ??= this.#last
      .then(() => breathe())
      .then(async () => {
        const taken = this.#queue.splice(0);
        this.#next = undefined;
        // Each is about a row of its own, so on PostgreSQL they can travel together.
        await commit(this.#place, [(db) => allEnded(taken.map((write) => write(db)))], true);
        for (const write of taken) this.#unsaved.delete(write);
      });
    return (this.#last = this.#next);
  }

  /** Stored before the tool is entered: after a crash, this is how we know not to run the row again. */
  enter({ line }: BatchRow, state: keyof typeof cutOff): Promise<void> {
    return this.store((db) => updateRows(db, this.#place).set({ state }).where('n', '=', line).execute());
  }

  /** Ends what `enter` began. It goes with the next commit, which the caller need not wait for. */
  settle(row: BatchRow, also?: Write): void {
    const { state, json } = stored(this.#place, row);
    const write: Write = async (db) => {
      const { numUpdatedRows } = await updateRows(db, this.#place)
        .set({ state, json })
        .where('n', '=', row.line)
        .where('state', 'in', Object.keys(cutOff))
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0n) await also?.(db);
    };
    this.#unsaved.add(write);
    // Every later commit fails with this one.
    this.store(write).catch(() => {});
  }

  /** Ends a row that is not entered at all. */
  pass(row: BatchRow): Promise<void> {
    const { state, json } = stored(this.#place, row);
    return this.store((db) =>
      updateRows(db, this.#place).set({ state, json }).where('n', '=', row.line).execute(),
    );
  }

  /** After a Stop the thread takes no more from this task, but what is known of a row is still better than "unknown". */
  async saveKnown(): Promise<void> {
    await this.#last.catch(() => {});
    if (this.#unsaved.size === 0) return;
    await this.#place.services.store.write(true, async (db) => {
      for (const write of this.#unsaved) await write(db);
    });
  }

  /** A row's undo data lies with the steps', and expires as theirs does. Under the same `key`, the first `kept` stays. */
  undoData(
    row: BatchRow,
    data: Pick<Tables['undo'], 'key' | 'kept'> | Pick<Tables['undo'], 'done'>,
    extraMs = 0,
  ): Write {
    const { services, thread, run } = this.#place;
    const change = { ...data, expires_at: Math.ceil(Date.now() + services.settings.limits.undoMs + extraMs) };
    return (db) =>
      db
        .insertInto('undo')
        .values({ thread, step: rowStep(this.#place, row), run, key: '', kept: null, done: null, ...change })
        .onConflict((on) =>
          on
            .columns(['thread', 'step'])
            .doUpdateSet(change)
            .where('undo.key', '!=', 'key' in data ? data.key : '-'),
        )
        .execute();
  }
}
