import { closeSync, mkdirSync, openSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { Kysely, sql, SqliteDialect, type SqliteDatabase, type SqliteStatement } from 'kysely';
import { ConfigError } from '../util/errors.ts';
import type { Log } from '../util/log.ts';
import type { Database, Opening } from './database.ts';
import { outages } from './outage.ts';
import { scrubbing } from './sqlite-scrub.ts';
import type { Tables } from './tables.ts';

/** The whole process stands still while SQLite waits for a lock. So it waits briefly, and then not again for a while. */
const lockWait = { ms: 250, restMs: 5000 };

const pragmas = [
  'journal_mode = wal',
  'synchronous = normal',
  'secure_delete = on',
  // Streams rewrite the same few pages every beat, so a longer log saves most of the copying and syncing.
  'wal_autocheckpoint = 8000',
  // A statement of many rows keeps a copy of each page that it changes, and by default in a file.
  'temp_store = memory',
  // In KiB. A beat touches about three pages for each stream, and the default holds 500.
  'cache_size = -16000',
  `busy_timeout = ${lockWait.ms}`,
];

const cachedStatements = 300;
/** SQLITE_IOERR, which a quota or a limit on file size gives, and SQLITE_FULL. */
const diskErrors = new Set([10, 13]);

const codeOf = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;
const isDiskError = (error: unknown): boolean => diskErrors.has(codeOf(error));
/** SQLITE_BUSY. */
const isLocked = (error: unknown): boolean => codeOf(error) === 5;

/** Kysely speaks better-sqlite3's interface. */
function adapt(database: DatabaseSync, log?: Log): SqliteDatabase {
  const outage = outages(log);
  const waitForLocks = (ms: number): unknown =>
    database.isOpen && database.exec(`pragma busy_timeout = ${ms}`);
  let resting: NodeJS.Timeout | undefined;
  const onDisk = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      if (isDiskError(error)) throw outage('store_full', error);
      if (!isLocked(error)) throw error;
      waitForLocks(0);
      clearTimeout(resting);
      resting = setTimeout(waitForLocks, lockWait.restMs, lockWait.ms).unref();
      throw outage('locked', error);
    }
  };
  const statements = new Map<string, SqliteStatement>();
  const prepare = (text: string): SqliteStatement => {
    const statement = onDisk(() => database.prepare(text));
    return {
      reader: statement.columns().length > 0,
      all: (values) => onDisk(() => statement.all(...(values as SQLInputValue[]))),
      run: (values) => onDisk(() => statement.run(...(values as SQLInputValue[]))),
      iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
    };
  };
  return {
    close: () => database.close(),
    get inTransaction() {
      return database.isTransaction;
    },
    prepare(text) {
      // A pragma takes effect when it is prepared.
      if (text.startsWith('pragma')) return prepare(text);
      let statement = statements.get(text);
      if (!statement) {
        if (statements.size >= cachedStatements) statements.clear();
        statements.set(text, (statement = prepare(text)));
      }
      return statement;
    },
  };
}

export class StoreInUseError extends ConfigError {}

/**
 * Holds the file for this process. The lock is the operating system's, so it ends with the process however that
 * ends; and it is on a file of its own, so that backups and reports can still read the store.
 */
function lock(file: string): DatabaseSync {
  const holder = new DatabaseSync(`${realpathSync(file)}.lock`);
  try {
    holder.exec('pragma journal_mode = memory; begin exclusive');
    return holder;
  } catch (cause) {
    holder.close();
    throw new StoreInUseError(
      `Another gateway is already using ${file}, and two would repeat each other's work. Stop it, or give this one its own file with --db.`,
      { cause },
    );
  }
}

/** `readOnly` takes no lock, so it works beside a running gateway. */
export function openSqlite(file: string, { readOnly = false, log }: Opening = {}): Database {
  let holder: DatabaseSync | undefined;
  let database: DatabaseSync;
  try {
    if (file !== ':memory:' && !readOnly) {
      mkdirSync(dirname(file), { recursive: true });
      // Conversations are private. SQLite gives its side files the same mode.
      closeSync(openSync(file, 'a', 0o600));
      holder = lock(file);
    }
    database = new DatabaseSync(file, { timeout: 5000, readOnly });
    if (!readOnly) database.exec(pragmas.map((pragma) => `pragma ${pragma};`).join(''));
  } catch (cause) {
    holder?.close();
    if (cause instanceof ConfigError) throw cause;
    const fix = isDiskError(cause)
      ? 'Make room on its disk.'
      : isLocked(cause)
        ? 'Close the program that has locked it.'
        : readOnly
          ? 'Name the file that the gateway uses, with --db.'
          : 'Name a SQLite file in a folder that you can write to.';
    throw new ConfigError(`db: cannot open ${file} (${String(cause)}). ${fix}`, { cause });
  }
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: adapt(database, log) }) });

  return {
    db,
    write(durable, work) {
      if (!durable) return db.transaction().execute(work);
      return db.connection().execute(async (connection) => {
        await sql`pragma synchronous = full`.execute(connection);
        try {
          return await connection.transaction().execute(work);
        } finally {
          await sql`pragma synchronous = normal`.execute(connection);
        }
      });
    },
    async flush() {
      await sql`pragma wal_checkpoint(passive)`.execute(db);
    },
    ...scrubbing(db, file),
    async close() {
      await db.destroy();
      holder?.close();
    },
  };
}
