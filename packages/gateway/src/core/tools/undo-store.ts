// What an undo needs, for a step or for a row of a batch: what the tool kept before its change, and what it did.
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Db } from '../store/database.ts';
import type { Fault } from '@agent-run/protocol';
import { FaultError } from '../util/errors.ts';
import { toJson } from '../util/json.ts';
import type { ExtensionLookup, Write } from './context.ts';

export type UndoOwner = Pick<ExtensionLookup, 'thread' | 'run' | 'step' | 'limits'>;

export const undoExpired: Fault = {
  kind: 'tool_error',
  code: 'undo_expired',
  message: 'It is too late to undo this.',
};

const blank = { key: '', kept: null, done: null };

/**
 * Keeps the data of one attempt at a call. What an earlier attempt with the same input kept stays, since that attempt
 * may have made the change, and then only it saw the value from before.
 */
export class UndoKeeper {
  readonly #owner: UndoOwner;
  readonly #call: string;
  /** The stored key of each try: the call's idempotency key, and after it what tells tries apart. */
  readonly #keys = new Map<AbortSignal, string>();

  constructor(owner: UndoOwner, idempotencyKey: string) {
    this.#owner = owner;
    this.#call = idempotencyKey;
  }

  /**
   * `signal` is that of the try. Within one try the latest data counts. A later try writes too, since only the store
   * knows whether the data of an earlier one arrived.
   */
  keep(data: unknown, signal: AbortSignal, timeoutMs = this.#owner.limits.toolMs): Write[] {
    const key = this.#keys.get(signal) ?? `${this.#call} ${randomUUID()}`;
    this.#keys.set(signal, key);
    const { thread, run, step, limits } = this.#owner;
    const expiry = Math.ceil(Date.now() + limits.undoMs + timeoutMs);
    const change = { key, kept: toJson(data), expires_at: expiry };
    const isOtherCall = sql<boolean>`substr(undo.key, 1, ${sql.lit(this.#call.length)}) != ${this.#call}`;
    return [
      (db) =>
        db
          .insertInto('undo')
          .values({ thread, step, run, ...blank, ...change })
          .onConflict((on) =>
            on
              .columns(['thread', 'step'])
              .doUpdateSet(change)
              .where((eb) => eb.or([isOtherCall, eb('undo.key', '=', key)])),
          )
          .execute(),
    ];
  }

  /** For an attempt that is known to have changed nothing: by the next one, what it saw may be out of date. */
  discard(): Write[] {
    const keys = [...this.#keys.values()];
    return keys.length > 0 ? [(db) => deleteOf(db, this.#owner).where('key', 'in', keys).execute()] : [];
  }
}

const rowOf = (db: Db, { thread, step }: Pick<UndoOwner, 'thread' | 'step'>) =>
  db.selectFrom('undo').selectAll().where('thread', '=', thread).where('step', '=', step).executeTakeFirst();

const deleteOf = (db: Db, { thread, step }: Pick<UndoOwner, 'thread' | 'step'>) =>
  db.deleteFrom('undo').where('thread', '=', thread).where('step', '=', step);

/** Hands what an unfinished step kept to another that makes the same call. */
export const copyKept =
  (from: string, { thread, run, step }: Omit<UndoOwner, 'limits'>, idempotencyKey: string): Write =>
  async (db) => {
    const row = await rowOf(db, { thread, step: from });
    if (!row || row.done) return;
    await db
      .insertInto('undo')
      .values({ ...row, run, step, key: idempotencyKey })
      .onConflict((on) => on.doNothing())
      .execute();
  };

/** Stores what was done, as JSON, and gives the time until which it can be undone. */
export function keepDone(
  { thread, run, step, limits }: UndoOwner,
  done: string,
): { until: number; write: Write } {
  const change = { done, expires_at: Math.ceil(Date.now() + limits.undoMs) };
  return {
    until: change.expires_at,
    write: (db) =>
      db
        .insertInto('undo')
        .values({ thread, step, run, ...blank, ...change })
        .onConflict((on) => on.columns(['thread', 'step']).doUpdateSet(change))
        .execute(),
  };
}

/** Rejects if there is nothing, or it has expired. */
export async function readUndo({
  thread,
  step,
  read,
}: ExtensionLookup): Promise<{ done: unknown; kept: unknown }> {
  const row = await read((db) => rowOf(db, { thread, step }));
  if (!row?.done || row.expires_at <= Date.now()) throw new FaultError(undoExpired);
  return { done: JSON.parse(row.done), kept: row.kept === null ? undefined : JSON.parse(row.kept) };
}

export const forgetUndo =
  (owner: UndoOwner): Write =>
  (db) =>
    deleteOf(db, owner).execute();
