import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, globSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from './loopback.ts';
import { ensureProgram, type Program } from './programs.ts';

const postgres: Program = {
  // Debian keeps the server off PATH, in a folder that is named after its version.
  get commands() {
    return ['postgres', ...globSync('/usr/lib/postgresql/*/bin/postgres').sort().reverse()];
  },
  setting: 'POSTGRES_PATH',
  apt: 'postgresql',
  conda: ['postgresql'],
};

export interface Postgres {
  /** Of the database `postgres`, as its superuser. */
  url: string;
  folder: string;
  /** `crash` gives it no chance to write anything out. */
  stop(how?: 'clean' | 'crash'): Promise<void>;
  start(): Promise<void>;
  /** Stops it, and removes its files. */
  remove(): Promise<void>;
}

/** One statement, on a connection of its own. */
export async function query<Row = any>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows as Row[];
  } finally {
    await client.end();
  }
}

/** Gives the new database's URL. */
export async function createDatabase(url: string, template = 'template1'): Promise<string> {
  const name = `test_${randomBytes(8).toString('hex')}`;
  await query(url, `create database ${name} template ${template}`);
  return new URL(`/${name}`, url).href;
}

/** A server of its own on loopback, with its files in a temporary folder. */
export async function startPostgres(settings: Record<string, string> = {}): Promise<Postgres> {
  const programs = dirname(realpathSync(ensureProgram(postgres)));
  const folder = mkdtempSync(join(tmpdir(), 'agent-run-postgres-'));
  // PostgreSQL refuses to run as root.
  const nobody = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  if (nobody) chownSync(folder, nobody.uid, nobody.gid);
  const options = { ...nobody, cwd: folder, env: { LC_ALL: 'C' } };
  const password = randomBytes(12).toString('hex');
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  const init = '-D data -U postgres --pwfile password --auth scram-sha-256 --encoding UTF8 --no-sync';
  await promisify(execFile)(join(programs, 'initdb'), init.split(' '), options);

  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  let server: ChildProcess | undefined;
  const onExit = (): void => void server?.kill('SIGQUIT');
  process.on('exit', onExit);

  function start(): Promise<void> {
    const child = spawn(join(programs, 'postgres'), ['-D', 'data', ...flags], {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    server = child;
    let log = '';
    return new Promise((resolve, reject) => {
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        log = log.slice(-2000) + text;
        if (log.includes('ready to accept connections')) resolve();
      });
      child.on('error', reject).on('exit', () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
    });
  }

  async function stop(how = 'clean'): Promise<void> {
    const child = server;
    server = undefined;
    if (child?.kill(how === 'crash' ? 'SIGQUIT' : 'SIGINT')) await once(child, 'exit');
  }

  await start();
  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    folder,
    start,
    stop,
    async remove() {
      await stop('crash');
      process.off('exit', onExit);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
