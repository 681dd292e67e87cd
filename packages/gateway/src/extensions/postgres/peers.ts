import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Scheduler } from '../../core/runs/loop/scheduler.ts';
import type { Services } from '../../core/runs/services.ts';
import type { Db } from '../../core/store/database.ts';
import type { Server } from './server.ts';
import { pack, type News } from './news.ts';
import { clusterScheduler } from './scheduler.ts';

/** The other instances on a database. */
export interface Peers {
  /** In a transaction, they hear of it if and when it commits. */
  tell(db: Db, news: News[]): Promise<void>;
  /** This instance may have stored something without knowing. */
  doubt(): void;
  /** Makes this process one of the instances. */
  join(services: () => Services): Scheduler;
}

/** Any user of a database may listen on any channel, so its name is a secret of those who can read our tables. */
export function createPeers(server: Server, channel: string): Peers {
  const sender = randomUUID();
  let joined: ReturnType<typeof clusterScheduler> | undefined;
  return {
    async tell(db, news) {
      if (news.length === 0) return;
      await sql`select pg_notify(${channel}, payload) from unnest(${pack(sender, news)}::text[]) as payload`.execute(
        db,
      );
    },
    doubt: () => joined?.doubt(),
    join: (services) => (joined = clusterScheduler(services, server, channel, sender)),
  };
}
