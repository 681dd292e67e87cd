import type { Insertable, Kysely } from 'kysely';
import type { Log } from '../util/log.ts';
import type { Tables, Activity } from './tables.ts';

export type Db = Kysely<Tables>;

export interface Opening {
  /** Changes nothing, and works beside a running gateway. */
  readOnly?: boolean;
  log?: Log;
}

/** Opens the databases whose URL has one of its schemes. Without one, `db` names a SQLite file. */
export interface Engine<Opened extends Database = Database> {
  schemes: string[];
  open(url: string, opening: Opening): Promise<Opened>;
}

/** An event as it goes over the wire. */
export interface Line {
  seq: number;
  json: string;
}

/** A stored change: the events that follow `after`, and the state that they leave. */
export interface Update {
  after: number;
  lines: Line[];
  activity: Activity;
}

/** That a thread has changed. With its update, readers on other instances need no query. */
export interface Notice {
  thread: string;
  update?: Update;
}

/** The other instances on a database. */
export interface Peers {
  /** In a transaction, they hear of it if and when it commits. */
  tell(db: Db, notices: Notice[]): Promise<void>;
}

/** What differs between database engines. Queries are written once, against `db`. */
export interface Database {
  db: Db;
  /** Present if other instances can use the database too. */
  peers?: Peers;
  /** Whether queries are piling up, so that a further request would only take from the runs under way. */
  isOverloaded?: () => boolean;
  /**
   * A transaction. A `durable` one is on the disk, not just with the operating system, when it resolves. `work` may be
   * run again after a rollback.
   */
  write<Result>(durable: boolean, work: (db: Db) => Promise<Result>): Promise<Result>;
  /** Copies the log into the file now, if the engine does that on the event loop. */
  flush?: () => Promise<void>;
  /** Removes what deleted rows have left in the engine's files. */
  scrub(): Promise<void>;
  /** Finishes a scrub that had to wait, if now is the time. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

/** Keeps a statement far below the engines' limits on bound values. */
export const rowsPerStatement = 500;

export async function insertAll<Table extends keyof Tables>(
  db: Db,
  table: Table,
  rows: Insertable<Tables[Table]>[],
): Promise<void> {
  for (let start = 0; start < rows.length; start += rowsPerStatement) {
    await db
      .insertInto(table)
      .values(rows.slice(start, start + rowsPerStatement) as never)
      .execute();
  }
}
