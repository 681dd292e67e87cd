import { randomBytes } from 'node:crypto';
import { ConfigError } from '../util/errors.ts';
import { createCommitter, type Commit } from './commit.ts';
import type { Database, Opening, Engine } from './database.ts';
import { migrate } from './migrations.ts';
import { Outage } from './outage.ts';
import { openSqlite } from './sqlite.ts';

export interface Store extends Database {
  commit(commit: Commit): Promise<boolean>;
  /** A random key that is made on first use and then stays with the data. */
  key(name: string): Promise<string>;
}

/** The engine for a URL, or nothing for a SQLite file. Never repeats a URL, which may hold a password. */
export function engineFor<Kind extends Engine>(location: string, engines: Kind[]): Kind | undefined {
  const scheme = /^\s*([a-z][\w+]+):\/\//i.exec(location)?.[1];
  const engine = engines.find(({ schemes }) => schemes.some((one) => location.startsWith(`${one}://`)));
  if (engine || !scheme) return engine;
  const known = engines.map(({ schemes }) => `${schemes[0]}://`).join(' or ');
  const rule = known ? `a URL starts with ${known}, and this one with` : 'no extension opens';
  throw new ConfigError(`db: ${rule} ${scheme}://. For SQLite, name a file.`);
}

export async function openDatabase<Opened extends Database>(
  location: string,
  engines: Engine<Opened>[],
  opening: Opening = {},
): Promise<Opened | Database> {
  const engine = engineFor(location, engines);
  if (engine) return engine.open(location, opening);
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

export function storeOn(database: Database): Store {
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

export const openStore = async (location: string, engines: Engine[] = []): Promise<Store> =>
  storeOn(await openDatabase(location, engines));
