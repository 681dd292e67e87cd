import type { Kysely } from 'kysely';
import type { Tables } from './tables.ts';

export type Db = Kysely<Tables>;

/** What differs between database engines. Queries are written once, against `db`. */
export interface Database {
  db: Db;
  /** A transaction. A `durable` one is on the disk, not just with the operating system, when it resolves. */
  write<Result>(durable: boolean, work: (db: Db) => Promise<Result>): Promise<Result>;
  /** Removes what deleted rows have left in the engine's files. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}
