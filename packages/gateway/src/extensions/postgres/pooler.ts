import type pg from 'pg';
import { ConfigError } from '../../core/util/errors.ts';
import type { Server } from './server.ts';

const timeoutMs = 10_000;
/** Which of two clients asks, in turn. A pooler that reuses its latest session is found out, as is one that rotates them. */
const turns = [0, 0, 1, 1, 0, 1, 0, 0, 1, 1];

const sessionOf = async (client: pg.Client): Promise<number | undefined> =>
  (await client.query<{ pid: number }>('select pg_backend_pid() as pid')).rows[0]?.pid;

async function sharesSessions(server: Server, clients: pg.Client[]): Promise<boolean> {
  const first = await server.connectBare(timeoutMs);
  clients.push(first);
  const own = await sessionOf(first);
  // Only the server itself greets a client with the id of its session.
  if (own === (first as pg.Client & { processID?: number }).processID) return false;
  const second = await server.connectBare(timeoutMs);
  clients.push(second);
  const sessions = [own, await sessionOf(second)];
  if (sessions[0] === sessions[1]) return true;
  for (const turn of turns) if ((await sessionOf(turn ? second : first)) !== sessions[turn]) return true;
  return false;
}

/**
 * Our settings, locks and `LISTEN` belong to a session. A pooler in transaction mode would take them from us and hand them
 * to its other clients, so this is asked before any is made.
 */
export async function refuseSharedSessions(server: Server): Promise<void> {
  const clients: pg.Client[] = [];
  const shares = await sharesSessions(server, clients).finally(() =>
    Promise.allSettled(clients.map((client) => client.end())),
  );
  if (!shares) return;
  throw new ConfigError(
    `db: ${server.place} is a pooler in transaction mode, and the gateway needs sessions of its own. ` +
      'Use the direct address, or a pooler in session mode: on Neon, take "-pooler" out of the host; ' +
      'on Supabase, use port 5432; in PgBouncer, set pool_mode = session.',
  );
}
