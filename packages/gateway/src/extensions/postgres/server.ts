// Connections to PostgreSQL, and what their errors mean.
import { randomUUID } from 'node:crypto';
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { ConfigError, Refusal } from '../../core/util/errors.ts';
import type { Log } from '../../core/util/log.ts';
import { Outage, outages } from '../../core/store/outage.ts';

/** Our tables have a schema of their own, so that they can share a database with an application's. */
export const schema = 'agent_run';
export const jobsSchema = 'agent_run_jobs';

/**
 * A frozen instance would hold its row locks for ever, the trail's head among them, so the server ends a transaction
 * that falls silent. Every commit waits for the disk: one that a restart took back would have been seen by readers.
 * The planner takes every thread for a short one, and with a bitmap scan would sort the rest of a long one for each page.
 */
const session = (name: string): string => `
  set search_path = ${schema};
  set application_name = '${name}';
  set default_transaction_isolation = 'read committed';
  set idle_in_transaction_session_timeout = '2s';
  set lock_timeout = '15s';
  set jit = off;
  set enable_bitmapscan = off;
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

/** Times, counts and sums are all far below 2^53, and SQLite gives them as numbers. */
const numbers = new pg.TypeOverrides();
numbers.setTypeParser(pg.types.builtins.INT8, Number);
numbers.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** SQLSTATEs: connection, resources, shutdown or cancellation, I/O; a silent transaction, a standby, a lock not had. */
const passing = /^(08|53|57|58|25P03|25006|55P03)/;

/** A line for a connection that is both this long and this slow is no passing burst. */
const overload = { queries: 100, ms: 1000 };

export const codeOf = (error: unknown): string | undefined =>
  error instanceof pg.DatabaseError ? error.code : undefined;

// A connection's error also fails its query. With no listener it would end the process.
const ignore = (): void => {};

export class Server {
  /** Marks this process's sessions, so that another can end them. */
  readonly name = `agent-run ${randomUUID()}`;
  /** For messages: the URL may hold a password. */
  readonly place: string;
  readonly outage: ReturnType<typeof outages>;
  /** While this is set, queries fail at once. */
  #down?: { cause: unknown };
  readonly #config: pg.ClientConfig;
  readonly #clients = new Set<pg.Client>();

  constructor(url: string, log?: Log) {
    this.outage = outages(log);
    this.#config = { connectionString: url, keepAlive: true, connectionTimeoutMillis: 10_000 };
    try {
      const { host, port, database } = new pg.Client(this.#config);
      this.place = `${host}:${port}/${database}`;
    } catch (error) {
      const { syscall, message } = error as NodeJS.ErrnoException;
      throw new ConfigError(
        syscall
          ? `db: a file that the URL names cannot be read (${message}).`
          : 'db: the URL is malformed. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode special characters in the password.',
      );
    }
  }

  /** A connection outside the pools. With `timeoutMs` it gives up on a server that takes longer to answer. */
  connect(timeoutMs?: number): Promise<pg.Client> {
    return this.#open(timeoutMs, session(this.name));
  }

  /** One that sets nothing, and so leaves nothing behind in a session that a pooler shares out. */
  connectBare(timeoutMs: number): Promise<pg.Client> {
    return this.#open(timeoutMs);
  }

  async #open(timeoutMs?: number, first?: string): Promise<pg.Client> {
    const limits = timeoutMs ? { connectionTimeoutMillis: timeoutMs, query_timeout: timeoutMs } : {};
    const client = new pg.Client({ ...this.#config, ...limits });
    this.#track(client);
    try {
      await client.connect();
      if (first) await client.query(first);
      return client;
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
  }

  pool(max: number, more?: pg.PoolConfig): pg.Pool {
    const onConnect = async (client: pg.ClientBase): Promise<void> => {
      this.#track(client as pg.Client);
      await client.query(session(this.name));
    };
    return new pg.Pool({ ...this.#config, ...more, max, onConnect }).on('error', ignore);
  }

  /** A pool for Kysely, whose errors are an `Outage` where waiting would help. */
  queryPool(max: number): PostgresPool & { isOverloaded(): boolean } {
    const waiting = new Set<{ since: number }>();
    const pool = this.pool(max, { types: numbers, pipeline: true });
    const connect = async (): Promise<PostgresPoolClient> => {
      if (this.#down) throw this.outage('store_unavailable', this.#down.cause);
      const waiter = { since: performance.now() };
      waiting.add(waiter);
      const client = await pool
        .connect()
        .catch((error: unknown) => {
          throw this.outage('store_unavailable', error);
        })
        .finally(() => waiting.delete(waiter));
      let broken = false;
      const query = (text: string, values: unknown[]): Promise<unknown> =>
        client.query(text, values).catch((error: unknown) => {
          const meaning = this.interpret(error);
          broken ||= meaning instanceof Outage;
          throw meaning;
        });
      return { query, release: (discard) => client.release(broken || !!discard) } as PostgresPoolClient;
    };
    const isOverloaded = (): boolean => {
      const [first] = waiting;
      return !!first && waiting.size > overload.queries && performance.now() - first.since > overload.ms;
    };
    return { connect, isOverloaded, end: () => pool.end(), options: {} };
  }

  /** What to throw in the place of a query's error. One that is not the server's own is the connection's. */
  interpret(error: unknown): unknown {
    const code = codeOf(error);
    if (code === '22021')
      return new Refusal(400, 'invalid_request', 'A name or an id holds the character U+0000. Remove it.');
    if (code && !passing.test(code)) return error;
    return this.outage(code === '53100' ? 'store_full' : 'store_unavailable', error);
  }

  /** Also fails the queries under way, which a server that has gone silent would never answer. */
  markDown(cause: unknown): void {
    this.#down = { cause };
    this.outage('store_unavailable', cause);
    this.cut();
  }

  /** Returns whether it was down. */
  markUp(): boolean {
    const wasDown = !!this.#down;
    this.#down = undefined;
    return wasDown;
  }

  cut(): void {
    for (const client of this.#clients) client.connection.stream.destroy();
  }

  #track(client: pg.Client): void {
    this.#clients.add(client.on('error', ignore).once('end', () => this.#clients.delete(client)));
  }
}
