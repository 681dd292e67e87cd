// Which instance reads a source, and when: its row in `knowledge_sources`.
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Db } from '../../../core/store/database.ts';
import type { Tables } from '../../../core/store/tables.ts';
import type { Source } from '../sources.ts';

export type SourceRow = Tables['knowledge_sources'];

/** After this long without a sign of life, another instance takes over. */
const leaseMs = 30_000;
/** As a `due_at`: someone has asked for a reading. */
export const asked = 0;

export async function register(db: Db, id: string): Promise<void> {
  const now = Date.now();
  await db
    .insertInto('knowledge_sources')
    .values({ id, version: 0, wanted_at: now, due_at: asked, held_until: 0, done: 0, total: 0, failures: 0 })
    .onConflict((on) => on.column('id').doUpdateSet({ wanted_at: now }))
    .execute();
}

export async function rowsOf(db: Db, ids: string[]): Promise<Map<string, SourceRow>> {
  const rows = await db.selectFrom('knowledge_sources').selectAll().where('id', 'in', ids).execute();
  return new Map(rows.map((row) => [row.id, row]));
}

/** A reading that was cut off is due at once, and so is a source whose `refreshMs` has been lowered and has passed. */
export function isDue(
  { holder, held_until, due_at, read_at, failures }: SourceRow,
  { refreshMs }: Source,
): boolean {
  const now = Date.now();
  const isOld = failures === 0 && now >= (read_at ?? 0) + refreshMs;
  return held_until < now && (!!holder || now >= due_at || isOld);
}

export interface Lease {
  /** False if it was lost. */
  renew(progress: Pick<SourceRow, 'done' | 'total'>): Promise<boolean>;
  /** Leaves the reading to the next instance that looks. */
  abandon(): Promise<void>;
  end(result: Partial<SourceRow>, dueAt: number): Promise<unknown>;
}

/** Nothing, if the row has changed since it was read: another instance was first. */
export async function claim(db: Db, row: SourceRow, startedAt: number): Promise<Lease | undefined> {
  const holder = randomUUID();
  const update = db.updateTable('knowledge_sources').where('id', '=', row.id);
  const { numUpdatedRows } = await update
    .set({
      holder,
      held_until: Date.now() + leaseMs,
      due_at: Date.now(),
      started_at: startedAt,
      done: 0,
      total: 0,
    })
    .where('held_until', '=', row.held_until)
    .where('due_at', '=', row.due_at)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return undefined;
  const held = update.where('holder', '=', holder);
  return {
    renew: async (progress) =>
      (await held.set({ ...progress, held_until: Date.now() + leaseMs }).executeTakeFirstOrThrow())
        .numUpdatedRows > 0n,
    async abandon() {
      await held.set({ held_until: 0 }).execute();
    },
    end(result, dueAt) {
      // A request that came during the reading stands.
      const due_at = sql<number>`case when due_at = ${asked} then due_at else ${Math.round(dueAt)} end`;
      return held.set({ started_at: null, ...result, holder: null, held_until: 0, due_at }).execute();
    },
  };
}
