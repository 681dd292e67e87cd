import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { SchedulerHost } from '../../core/runs/loop/scheduler.ts';
import type { Peers } from '../../core/store/database.ts';
import type { Scheduler } from '../../core/runs/services.ts';
import { pack } from './notices.ts';
import { clusterScheduler } from './scheduler.ts';
import type { Server } from './server.ts';

export interface Cluster extends Peers {
  /** This instance may have stored something without knowing, and must read its threads again. */
  markStale(): void;
  /** Makes this process one of the instances. */
  join: (host: SchedulerHost) => Scheduler;
}

/** Any user of a database may listen on any channel, so its name is a secret of those who can read our tables. */
export function createPeers(server: Server, channel: string): Cluster {
  const sender = randomUUID();
  let joined: ReturnType<typeof clusterScheduler> | undefined;
  return {
    async tell(db, notices) {
      if (notices.length === 0) return;
      await sql`select pg_notify(${channel}, payload) from unnest(${pack(sender, notices)}::text[]) as payload`.execute(
        db,
      );
    },
    markStale: () => joined?.markStale(),
    join: (host) => (joined = clusterScheduler(host, server, channel, sender)),
  };
}
