// That deleted rows have yet to be cleared from the engine's files is stored, so that a restart does not forget it.
import type { Db } from './database.ts';

const name = 'scrub_owed_since';

export async function oweScrub(db: Db): Promise<void> {
  await db
    .insertInto('settings')
    .values({ name, value: String(Date.now()) })
    .onConflict((on) => on.doNothing())
    .execute();
}

export async function scrubOwedSince(db: Db): Promise<number | undefined> {
  const row = await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirst();
  return row && Number(row.value);
}

/** Resolves to false if nothing was owed. */
export async function payScrub(db: Db): Promise<boolean> {
  return (
    (await db.deleteFrom('settings').where('name', '=', name).executeTakeFirstOrThrow()).numDeletedRows > 0n
  );
}
