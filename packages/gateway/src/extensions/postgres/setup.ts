import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { ConfigError } from '../../core/util/errors.ts';
import type { Db } from '../../core/store/database.ts';
import { migrate } from '../../core/store/migrations.ts';
import { refuseSharedSessions } from './pooler.ts';
import { codeOf, schema, type Server } from './server.ts';

const startMs = 10_000;

const unknownAuthority =
  "The server's certificate is not from an authority that Node trusts. Get the authority's certificate from whoever hosts the database, and end the URL with ?sslmode=verify-full&sslrootcert=FILE.";

/** For errors whose code does not tell. */
const fixesByWords: [RegExp, string][] = [
  [/does not support SSL/, 'Turn TLS on at the server, or take sslmode out of the URL.'],
  [
    /no encryption|SSL off|(SSL|TLS).* required|connection is insecure/i,
    'The server may take only TLS: end the URL with ?sslmode=verify-full.',
  ],
];

const fixes: Record<string, string> = {
  '28P01': 'Check the user and the password in the URL.',
  '28000': "Check the user in the URL, and the server's pg_hba.conf.",
  '3D000': 'Create the database, or correct its name in the URL.',
  '42501': 'Make the user the owner of the database, or grant it CREATE on the database.',
  DEPTH_ZERO_SELF_SIGNED_CERT: unknownAuthority,
  SELF_SIGNED_CERT_IN_CHAIN: unknownAuthority,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: unknownAuthority,
  UNABLE_TO_GET_ISSUER_CERT: unknownAuthority,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: unknownAuthority,
  CERT_HAS_EXPIRED: "Renew the server's certificate.",
  ERR_TLS_CERT_ALTNAME_INVALID:
    "The server's certificate is for another name. Use that name in the URL, or check only its authority, with ?uselibpqcompat=true&sslmode=verify-ca&sslrootcert=FILE.",
};

export function explain(server: Server, error: unknown): ConfigError {
  if (error instanceof ConfigError) return error;
  const cause = error instanceof Error && error.name === 'Outage' ? error.cause : error;
  const { message, code } = cause as NodeJS.ErrnoException;
  const fix =
    [fixes[code ?? ''], fixesByWords.find(([words]) => words.test(message))?.[1]].filter(Boolean).join(' ') ||
    'Check that the server is running, and that the URL names it.';
  return new ConfigError(`db: cannot use PostgreSQL at ${server.place} (${message || code}). ${fix}`);
}

/** A server that is started together with the gateway needs a moment. */
export async function firstConnection(server: Server, waits: boolean): Promise<pg.Client> {
  for (const deadline = performance.now() + startMs; ; await sleep(250)) {
    try {
      await refuseSharedSessions(server);
      return await server.connect();
    } catch (error) {
      const starting = codeOf(error) === '57P03' || (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
      if (!waits || !starting || performance.now() > deadline) throw error;
    }
  }
}

/** What only a shared store needs. None of it is data to keep. */
const sharedTables = `
  create schema if not exists ${schema};
  create table if not exists instances (id text primary key, session text not null, seen_at timestamptz not null);
  create table if not exists writers (id text primary key, stamp text not null, at timestamptz not null default now());
  create table if not exists channel as select 'agent_run_' || replace(gen_random_uuid()::text, '-', '') as name`;

/** Brings the database to this version's format, one instance at a time. Gives the channel on which instances talk. */
export async function setUp(server: Server, db: Db, lock: pg.Client): Promise<string> {
  const { rows } = await lock.query<{ encoding: string; version: number }>(
    "select current_setting('server_encoding') as encoding, current_setting('server_version_num')::int as version",
  );
  if (rows[0]?.encoding !== 'UTF8' || rows[0].version < 140_000) {
    throw new ConfigError(
      `db: ${server.place} must be a UTF8 database on PostgreSQL 14 or newer. Make one with: createdb --encoding UTF8 --template template0`,
    );
  }
  // Held until the connection ends, which the server sees to if this instance freezes.
  await lock.query(`set lock_timeout = 0; set idle_session_timeout = '10min';
    select pg_advisory_lock(hashtext('${schema} setup'))`);
  await lock.query(sharedTables);
  await migrate(db);
  await (await import('./jobs.ts')).migrateJobs(server);
  return (await lock.query<{ name: string }>('select name from channel')).rows[0]?.name as string;
}
