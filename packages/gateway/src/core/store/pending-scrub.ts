// That deleted rows have yet to be cleared from the engine's files is stored, so that a restart does not forget it.
import type { Db } from './database.ts';

const name = 'scrub_owed_since';

export async function requestScrub(db: Db): Promise<void> {
  await db
    .insertInto('settings')
    .values({ name, value: String(Date.now()) })
    .onConflict((on) => on.doNothing())
    .execute();
}

export async function scrubRequestedAt(db: Db): Promise<number | undefined> {
  const row = await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirst();
  return row && Number(row.value);
}

/** Takes the request away. Resolves to false if there was none. */
export async function claimScrub(db: Db): Promise<boolean> {
  return (
    (await db.deleteFrom('settings').where('name', '=', name).executeTakeFirstOrThrow()).numDeletedRows > 0n
  );
}
