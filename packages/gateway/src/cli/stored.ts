import { setFlagsFromString } from 'node:v8';
import type { Kysely } from 'kysely';
import { defaultDb } from '../core/config/limits.ts';
import type { Database, Db } from '../core/store/database.ts';
import { formatVersion } from '../core/store/migrations.ts';
import { openDatabase } from '../core/store/store.ts';
import { ConfigError } from '../core/util/errors.ts';
import type { Values } from '../shared/command.ts';
import { extensions } from '../extensions/index.ts';
import { findConfig, loadConfig, type storeFlags } from '../shared/load-config.ts';

export const engines = extensions.flatMap(({ database }) => database ?? []);

export async function openForReading(location: string): Promise<Database> {
  const database = await openDatabase(location, engines, { readOnly: true });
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

/** Reads the store that the flags name, also while a gateway is using it, and then ends the process. */
export async function readStore(
  flags: Values<typeof storeFlags>,
  read: (db: Db) => Promise<void>,
): Promise<void> {
  // Left alone, V8 answers a stream of short-lived rows by growing its young generation by a hundred megabytes, and
  // lets the old one fill with garbage to four times what is alive.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
  const file = flags.db ? undefined : findConfig(flags.config);
  const database = await openForReading(flags.db ?? (file && (await loadConfig(file)).db) ?? defaultDb);
  try {
    await read(database.db);
  } finally {
    await database.close();
  }
  // A config's own timers and connections would keep the process alive.
  if (file) process.exit(0);
}
