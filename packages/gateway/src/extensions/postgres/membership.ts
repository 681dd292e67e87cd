import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type pg from 'pg';
import type { Lease } from '../../core/runs/loop/lease.ts';
import { instanceOf } from '../../core/threads/work.ts';
import type { SchedulerHost } from '../../core/runs/loop/scheduler.ts';
import type { Server } from './server.ts';

export const heartbeatMs = 500;
/** An instance that has been silent for this long is evicted, and its runs go to the others. */
const silenceMs = 5000;
/** For this long after it sent a beat that arrived, an instance knows that it has not been. */
const certainMs = 3000;

/** Lasts while the instance is a member. An instance that was evicted comes back under a new one. */
class MemberLease implements Lease {
  readonly instance = randomUUID();
  readonly #host: SchedulerHost;
  #beat = { steady: -Infinity, wall: -Infinity };

  constructor(host: SchedulerHost) {
    this.#host = host;
  }

  /** Renews the lease if the query changes a row. */
  async renew(client: pg.Client, query: string, ...values: string[]): Promise<boolean> {
    const sent = { steady: performance.now(), wall: Date.now() };
    const { rowCount } = await client.query(query, [this.instance, ...values]);
    if (rowCount) this.#beat = sent;
    return !!rowCount;
  }

  async isHeldElsewhere(holder: string): Promise<boolean> {
    const instance = instanceOf(holder);
    if (instance === this.instance) return false;
    const { rows } = await sql`select from instances where id = ${instance}`.execute(this.#host.db);
    return rows.length > 0;
  }

  async guard<Result>(signal: AbortSignal, enter: () => Promise<Result>): Promise<Result> {
    // Both clocks: the steady one stands still while a machine is suspended, and the other can be set back.
    while (Math.max(performance.now() - this.#beat.steady, Date.now() - this.#beat.wall) >= certainMs)
      await sleep(50, undefined, { signal });
    return enter();
  }
}

interface Listener {
  onNotice(payload: string): void;
  /** Notifications may have been missed. */
  onGap(): void;
  onEvicted(): void;
}

/** Says that this instance is alive and listens for the others, on a connection that no query has to queue for. */
export class Membership {
  #lease: MemberLease;
  #enrolled = false;
  #client?: pg.Client;
  #lastBeat = -Infinity;
  #steadySince = Infinity;
  readonly #host: SchedulerHost;
  readonly #server: Server;
  readonly #channel: string;
  readonly #listener: Listener;

  constructor(host: SchedulerHost, server: Server, channel: string, listener: Listener) {
    this.#host = host;
    this.#server = server;
    this.#channel = channel;
    this.#listener = listener;
    this.#lease = new MemberLease(host);
  }

  get lease(): Lease {
    return this.#lease;
  }

  get connected(): boolean {
    return !!this.#client;
  }

  async beat(): Promise<void> {
    const had = this.#client;
    try {
      if (had) return await this.#beatOn(had);
    } catch {
      // A connection that was closed says nothing of the server, so a new one is tried first.
    }
    this.#client = undefined;
    this.#lastBeat = -Infinity;
    had?.connection.stream.destroy();
    try {
      const client = await this.#server.connect(silenceMs);
      client.on('notification', ({ payload = '' }) => this.#listener.onNotice(payload));
      await client.query(`listen ${this.#channel}`);
      await this.#beatOn(client);
      this.#client = client;
    } catch (error) {
      return this.#server.markDown(error);
    }
    if (this.#server.markUp()) this.#host.settings.log('info', 'The database is back.');
    this.#listener.onGap();
  }

  /** The others need not wait out the silence. */
  async leave(): Promise<void> {
    await this.#client?.query('delete from instances where id = $1', [this.#lease.instance]).catch(() => {});
    this.#client?.connection.stream.destroy();
  }

  async #beatOn(client: pg.Client): Promise<void> {
    if (!(await this.#lease.renew(client, 'update instances set seen_at = now() where id = $1')))
      await this.#enrol(client);
    const now = performance.now();
    if (now - this.#lastBeat > certainMs) this.#steadySince = now;
    this.#lastBeat = now;
    // After an outage everyone has been silent. Only an instance that has been heard all along may judge the others.
    if (now - this.#steadySince >= silenceMs) await this.#strikeOff(client);
  }

  async #enrol(client: pg.Client): Promise<void> {
    const lease = new MemberLease(this.#host);
    await lease.renew(client, 'insert into instances values ($1, $2, now())', this.#server.name);
    this.#lease = lease;
    if (this.#enrolled) {
      this.#host.settings.log(
        'warn',
        'This instance was silent for too long, and others have taken over its runs.',
      );
      this.#listener.onEvicted();
    }
    this.#enrolled = true;
  }

  /** Also ends their sessions: one that froze in the middle of a statement is not idle, and would keep its locks. */
  async #strikeOff(client: pg.Client): Promise<void> {
    const { rows } = await client.query<{ id: string }>(
      `delete from instances where id in
         (select id from instances where seen_at < now() - interval '${silenceMs} ms' for update skip locked)
       returning id, (select count(pg_terminate_backend(pid)) from pg_stat_activity
         where application_name = session and session != $1 and usename = current_user)`,
      [this.#server.name],
    );
    for (const { id } of rows)
      this.#host.settings.log('warn', 'An instance has gone silent, so its runs are taken over.', {
        instance: id,
      });
  }
}
