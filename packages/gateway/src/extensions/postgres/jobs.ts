import { Logger, runMigrations, runTaskList, type WorkerPool } from 'graphile-worker';
import type pg from 'pg';
import { jobsSchema, type Server } from './server.ts';

const concurrency = 32;
const mostPerSweep = 2000;
/** Time for the instance that took a command to start on it. */
const headStartMs = 1000;

export async function migrateJobs(server: Server): Promise<void> {
  const pgPool = server.pool(1).on('connect', () => {});
  try {
    await runMigrations({ pgPool, schema: jobsSchema, logger: new Logger(() => () => {}) });
  } finally {
    await pgPool.end();
  }
}

/** One instance at a time, or two would lock the same jobs in different orders. */
const addDue = `
  select count(*) from (
    select array_agg(('wake', json_build_object('thread', id), null, null, 1, id, null, null)::${jobsSchema}.job_spec) as specs
    from (
      select id from threads
      where (select pg_try_advisory_xact_lock(hashtext('${jobsSchema} sweep')))
        and wake_at <= $1 and not exists (select from instances where instances.id = holder)
      order by wake_at limit ${mostPerSweep}
    ) as due having count(*) > 0
  ) as found, ${jobsSchema}.add_jobs(specs, true)`;

/** What an instance had taken when it died. The sweep has long since added those threads again. */
const clearLeftovers = `
  select ${jobsSchema}.force_unlock_workers(array(
    select distinct locked_by from ${jobsSchema}.jobs where locked_at < now() - interval '1 minute'));
  select from ${jobsSchema}.complete_jobs(array(
    select id from ${jobsSchema}.jobs where attempts >= max_attempts and locked_at is null))`;

/**
 * Shares out the threads that are due and that no living instance holds: expired approvals, runs that were handed back,
 * and those of a dead instance. A job ends once its thread is taken, so long runs fill no slot and hold no connection.
 */
export class Jobs {
  readonly #pool: pg.Pool;
  readonly #take: (thread: string) => Promise<unknown>;
  #runner?: WorkerPool;
  #stopping: Promise<unknown> = Promise.resolve();
  #clearedAt = -Infinity;

  constructor(server: Server, take: (thread: string) => Promise<unknown>) {
    this.#pool = server.pool(3);
    this.#take = take;
  }

  async sweep(): Promise<void> {
    await this.#pool.query(addDue, [Date.now() - headStartMs]);
    this.#runner ??= this.#start();
    if (performance.now() - this.#clearedAt < 60_000) return;
    this.#clearedAt = performance.now();
    await this.#pool.query(clearLeftovers);
  }

  async close(): Promise<void> {
    this.#stop(this.#runner);
    await this.#stopping;
    await this.#pool.end();
  }

  /**
   * After a lost connection graphile-worker shuts down, backs off for up to a minute, or keeps a failed lookup for good.
   * So any error of its own ends it, and the next sweep that reaches the database starts another.
   */
  #start(): WorkerPool {
    const logger = new Logger(() => (level) => {
      if (String(level) === 'error') setImmediate(() => this.#stop(runner));
    });
    const worker = {
      schema: jobsSchema,
      concurrentJobs: concurrency,
      localQueue: { size: concurrency },
      // Unbatched, a completion that fails is an unhandled rejection.
      completeJobBatchDelay: 20,
      failJobBatchDelay: 20,
    };
    const runner = runTaskList(
      { logger, noHandleSignals: true, preset: { worker } },
      {
        wake: (payload) =>
          this.#take((payload as { thread: string }).thread).then(
            () => {},
            () => {},
          ),
      },
      this.#pool,
    );
    const ended = (): void => this.#stop(runner);
    runner.promise.then(ended, ended);
    return runner;
  }

  #stop(runner?: WorkerPool): void {
    if (!runner || runner !== this.#runner) return;
    this.#runner = undefined;
    this.#stopping = Promise.allSettled([runner.gracefulShutdown()]);
  }
}
