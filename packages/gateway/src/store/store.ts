import { randomBytes } from 'node:crypto';
import { createCommitter, type Commit } from './commit.ts';
import type { Database } from './database.ts';
import { migrate } from './migrations.ts';
import { openSqlite } from './sqlite.ts';

export interface Store extends Database {
  commit(commit: Commit): Promise<boolean>;
  /** A random key that is made on first use and then stays with the data. */
  key(name: string): Promise<string>;
}

export async function openStore(location: string): Promise<Store> {
  const database = openSqlite(location);
  const { db } = database;
  try {
    await migrate(db);
  } catch (error) {
    await database.close();
    throw error;
  }
  return {
    ...database,
    commit: createCommitter(database),
    async key(name) {
      const value = randomBytes(32).toString('base64url');
      await db
        .insertInto('settings')
        .values({ name, value })
        .onConflict((on) => on.doNothing())
        .execute();
      return (
        await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirstOrThrow()
      ).value;
    },
  };
}
