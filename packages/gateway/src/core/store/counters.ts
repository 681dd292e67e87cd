import { sql } from 'kysely';
import type { Db } from './database.ts';

export interface Count {
  amount: number;
  resetsAt: number;
}

/** Adds to a counter, which starts again once its time is up. Atomic, so limits hold under concurrent requests. */
export async function count(db: Db, scope: string, amount: number, resetsAt: number): Promise<Count> {
  const live = sql`counters.resets_at > ${Date.now()}`;
  return db
    .insertInto('counters')
    .values({ scope, amount, resets_at: resetsAt })
    .onConflict((on) =>
      on.column('scope').doUpdateSet({
        amount: sql`case when ${live} then counters.amount + excluded.amount else excluded.amount end`,
        resets_at: sql`case when ${live} then counters.resets_at else excluded.resets_at end`,
      }),
    )
    .returning(['amount', 'resets_at as resetsAt'])
    .executeTakeFirstOrThrow();
}

/** Corrects an earlier `count`, unless the counter has started again since. */
export async function recount(db: Db, scope: string, change: number, resetsAt: number): Promise<void> {
  await db
    .updateTable('counters')
    .set({ amount: sql`amount + ${change}` })
    .where('scope', '=', scope)
    .where('resets_at', '=', resetsAt)
    .execute();
}
