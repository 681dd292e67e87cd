import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { sql } from 'kysely';
import { ConfigError } from '../../core/util/errors.ts';
import type { Db } from '../../core/store/database.ts';
import { Outage } from '../../core/store/outage.ts';

/**
 * Writes a SQLite store, as it is at one moment, to a new file. `vacuum into` reads one snapshot, where SQLite's backup
 * API starts over whenever the gateway writes. The file gets its name only once it is whole and on the disk.
 */
export async function backUp(db: Db, file: string): Promise<void> {
  await sql`select sqlite_version()`.execute(db).catch(() => {
    throw new ConfigError(
      'This backs up SQLite. For PostgreSQL, use: pg_dump --format=custom --schema=agent_run',
    );
  });
  if (existsSync(file)) throw new ConfigError(`${file} exists already. Name a new file.`);
  const partial = `${file}.${process.pid}.partial`;
  let handle: number | undefined;
  try {
    handle = openSync(partial, 'w', 0o600);
    await sql`vacuum into ${partial}`.execute(db);
    fsyncSync(handle);
    renameSync(partial, file);
  } catch (error) {
    const cause = (error instanceof Outage ? error.cause : error) as Error;
    throw new ConfigError(
      `The backup could not be written to ${file} (${cause.message}). Name a folder that exists and has room.`,
    );
  } finally {
    if (handle !== undefined) {
      closeSync(handle);
      rmSync(partial, { force: true });
    }
  }
}
