import { setImmediate } from 'node:timers/promises';
import type { BatchRow, RowState } from '@agent-run/protocol';
import { allEnded } from '../../core/util/all-ended.ts';
import type { ExtensionLookup, Write } from '../../core/tools/context.ts';
import { cutOff, updateRow, updateRows } from './rows.ts';

/** Stores what happens to rows. Those that run side by side share a commit, and so one wait for the disk. */
export class RowWriter {
  readonly #lookup: ExtensionLookup;
  #queue: Write[] = [];
  #next?: Promise<void>;
  #last: Promise<unknown> = Promise.resolve();
  /** Outcomes that are known and not yet stored. */
  readonly #unsaved = new Set<Write>();

  /** The state of each row that this has worked on, for when the thread is erased meanwhile. */
  readonly states = new Map<number, RowState>();

  constructor(lookup: ExtensionLookup) {
    this.#lookup = lookup;
  }

  /** Resolves once this and all before it is on the disk. */
  store(...writes: Write[]): Promise<void> {
    this.#queue.push(...writes);
    this.#next ??= this.#last
      .then(() => setImmediate())
      .then(async () => {
        const taken = this.#queue.splice(0);
        this.#next = undefined;
        // Each is about a row of its own, so on PostgreSQL they can travel together.
        await this.#lookup.write([(db) => allEnded(taken.map((write) => write(db)))], true);
        for (const write of taken) this.#unsaved.delete(write);
      });
    return (this.#last = this.#next);
  }

  /** Stored before the tool is entered: after a crash, this is how we know not to run the row again. */
  async enter({ line }: BatchRow, state: keyof typeof cutOff): Promise<void> {
    await this.store((db) => updateRows(db, this.#lookup).set({ state }).where('n', '=', line).execute());
    this.states.set(line, state);
  }

  /** Ends what `enter` began. It goes with the next commit, which the caller need not wait for. */
  settle(row: BatchRow, also: Write[] = []): void {
    const write: Write = async (db) => {
      const { numUpdatedRows } = await updateRow(db, this.#lookup, row)
        .where('state', 'in', Object.keys(cutOff))
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0n) for (const more of also) await more(db);
    };
    this.states.set(row.line, row.state);
    this.#unsaved.add(write);
    // Every later commit fails with this one.
    this.store(write).catch(() => {});
  }

  /** Ends a row that is not entered at all. */
  pass(row: BatchRow): Promise<void> {
    return this.store((db) => updateRow(db, this.#lookup, row).execute());
  }

  /** After a Stop the thread takes no more from this task, but what is known of a row is still better than "unknown". */
  async saveKnown(): Promise<void> {
    await this.#last.catch(() => {});
    if (this.#unsaved.size > 0) await this.#lookup.writeLate([...this.#unsaved]);
  }
}
