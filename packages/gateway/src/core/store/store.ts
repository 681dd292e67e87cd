import { randomBytes } from 'node:crypto';
import type { Kysely } from 'kysely';
import { ConfigError } from '../util/errors.ts';
import type { Log } from '../util/log.ts';
import { createCommitter, type Commit } from './commit.ts';
import type { Database, Opening } from './database.ts';
import { formatVersion, migrate } from './migrations.ts';
import { Outage } from './outage.ts';
import { openSqlite } from './sqlite.ts';

export interface Store extends Database {
  commit(commit: Commit): Promise<boolean>;
  /** A random key that is made on first use and then stays with the data. */
  key(name: string): Promise<string>;
}

/** Never repeats a URL, which may hold a password. */
export function isPostgres(location: string): boolean {
  const scheme = /^\s*([a-z][\w+]+):\/\//i.exec(location)?.[1];
  if (!scheme || /^postgres(ql)?:/.test(location)) return !!scheme;
  throw new ConfigError(
    `db: a URL starts with postgres://, and this one with ${scheme}://. For SQLite, name a file.`,
  );
}

async function open(location: string, opening: Opening): Promise<Database> {
  if (isPostgres(location))
    return (await import('../../extensions/postgres/store.ts')).openPostgres(location, opening);
  const database = openSqlite(location, opening);
  try {
    if (!opening.readOnly) await migrate(database.db);
    return database;
  } catch (error) {
    await database.close();
    throw error instanceof Outage
      ? new ConfigError(`db: cannot set up ${location}. ${error.message}`)
      : error;
  }
}

export async function openStore(location: string, log?: Log): Promise<Store> {
  const database = await open(location, { log });
  const { db } = database;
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

export async function openForReading(location: string): Promise<Database> {
  const database = await open(location, { readOnly: true });
  const applied = await (database.db as Kysely<any>)
    .selectFrom('migrations')
    .select('version')
    .execute()
    .catch(() => []);
  // What the commands read has not changed since the first format, so an old backup needs no upgrade.
  if (applied.length > 0 && applied.length <= formatVersion) return database;
  await database.close();
  const fix = applied.length > 0 ? 'Upgrade agent-run.' : 'Name the one that the gateway uses, with --db.';
  throw new ConfigError(
    `The database has format ${applied.length}, and this agent-run reads format ${formatVersion}. ${fix}`,
  );
}
