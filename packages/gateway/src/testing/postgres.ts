import { connect, createServer, type Socket } from 'node:net';
import { inject, onTestFinished, type ProvidedContext } from 'vitest';
import { listenOnLoopback } from '../../../../scripts/lib/loopback.ts';
import { createDatabase, query } from '../../../../scripts/lib/postgres.ts';

export { query };

const server = (): NonNullable<ProvidedContext['postgres']> => {
  const given = inject('postgres');
  if (!given) throw new Error('This test belongs to the vitest project "postgres".');
  return given;
};

const emptied: string[] = [];
const empty = `
  do $$ declare name text; begin
    for name in select tablename from pg_tables
      where schemaname = 'agent_run' and tablename not in ('migrations', 'audit_head', 'channel')
    loop execute format('delete from agent_run.%I', name); end loop;
  end $$;
  update agent_run.audit_head set n = 0, hash = repeat('0', 64)`;

/** A store with nothing in it. Emptying one for the next test is much quicker than making another. */
export async function emptyDatabase(): Promise<string> {
  const url = emptied.pop() ?? (await createDatabase(server().url, server().template));
  onTestFinished(async () => {
    await query(url, empty);
    emptied.push(url);
  });
  return url;
}

/** A database that no gateway has set up. */
export const bareDatabase = (): Promise<string> => createDatabase(server().url);

export interface Wire {
  /** The database's URL, by way of the wire. */
  url: string;
  /** Breaks every connection, and refuses new ones. */
  cut(): void;
  /** Passes nothing on, and closes nothing. */
  stall(): void;
  mend(): void;
  /** Sees what the gateway sends, once it is on its way to the server. */
  onSent?: (text: string) => void;
  /** Sees what the server sends, before the gateway does. */
  onReply?: (text: string) => void;
}

/** The network between one gateway and its database. */
export async function wireTo(database: string): Promise<Wire> {
  const url = new URL(database);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let state: 'whole' | 'cut' | 'stalled' = 'whole';
  const listener = createServer({ noDelay: true }, (near) => {
    if (state === 'cut') return void near.destroy();
    const far = connect({ port, host: url.hostname, noDelay: true });
    near.on('data', (bytes) => (far.write(bytes), wire.onSent?.(bytes.toString())));
    far.on('data', (bytes) => (wire.onReply?.(bytes.toString()), near.write(bytes)));
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(socket.on('error', () => {}));
      socket.on('close', () => (sockets.delete(socket), other.destroy()));
      if (state === 'stalled') socket.pause();
    }
  });
  url.port = String(await listenOnLoopback(listener));
  const become = (next: typeof state, action: 'destroy' | 'pause' | 'resume') => (): void => {
    state = next;
    for (const socket of sockets) socket[action]();
  };
  const wire: Wire = {
    url: url.href,
    cut: become('cut', 'destroy'),
    stall: become('stalled', 'pause'),
    mend: become('whole', 'resume'),
  };
  onTestFinished(() => {
    wire.cut();
    listener.close();
  });
  return wire;
}
