// What stands between a gateway and a hosted database: a real PgBouncer, and TLS under a private authority.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { freePort } from '../../../../../scripts/lib/loopback.ts';
import { createDatabase, query, startPostgres } from '../../../../../scripts/lib/postgres.ts';
import { ensureProgram } from '../../../../../scripts/lib/programs.ts';
import { setUp, spyTool } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

let postgres;
beforeAll(async () => void (postgres = await startPostgres({ fsync: 'off' })), 300_000);
afterAll(() => postgres?.remove());

const open = (db) => setUp({ model: scriptedModel(call('pay'), 'Paid.'), tools: { pay: spyTool() } }, { db });

async function runsOn(db) {
  const { user, gateway } = await open(db);
  await user.send();
  expect((await user.approve()).status).toBe('done');
  await gateway.close();
}

/** The URL of a new database, by way of the pooler. */
async function pooled(settings) {
  const program = ensureProgram({
    commands: ['pgbouncer', '/usr/sbin/pgbouncer'],
    setting: 'PGBOUNCER_PATH',
    apt: 'pgbouncer',
    conda: ['pgbouncer'],
  });
  const url = new URL(await createDatabase(postgres.url));
  const target = `host=127.0.0.1 port=${url.port} user=postgres password=${url.password}`;
  url.port = String(await freePort());
  const own = `listen_addr = 127.0.0.1\nlisten_port = ${url.port}\nunix_socket_dir =\nauth_type = any`;
  const file = join(postgres.folder, `${url.port}.ini`);
  writeFileSync(file, `[databases]\n* = ${target}\n[pgbouncer]\n${own}\n${settings}\n`, { mode: 0o644 });
  // It refuses to run as root, as PostgreSQL does.
  const { uid, gid } = statSync(postgres.folder);
  const child = spawn(program, [file], { uid, gid, stdio: 'ignore' });
  onTestFinished(() => child.kill('SIGKILL') && once(child, 'exit'));
  await vi.waitFor(() => query(url.href, 'select'), { timeout: 20_000 });
  return url.href;
}

/** What the host's own app finds in each of that many sessions. */
async function leftBehind(db, sessions) {
  const look = `select pg_sleep(0.2), current_setting('search_path') as path, current_setting('lock_timeout') as timeout,
    (select count(*)::int from pg_locks where locktype = 'advisory') as locks`;
  const found = await Promise.all(Array.from({ length: sessions }, () => query(db, look)));
  return [...new Set(found.map(([{ path, timeout, locks }]) => `${path} ${timeout} ${locks}`))];
}
const nothing = ['"$user", public 0 0'];

it.each([
  ['pool_mode = transaction', 5],
  ['pool_mode = transaction\ndefault_pool_size = 1', 1],
  ['pool_mode = transaction\nserver_round_robin = 1', 2],
  ['pool_mode = transaction\nserver_round_robin = 1', 5],
  ['pool_mode = statement', 5],
])('refuses %j with %i sessions at each start, and leaves nothing in them', async (settings, sessions) => {
  const db = await pooled(settings);
  await leftBehind(db, sessions);
  for (let start = 0; start < 2; start++)
    await expect(open(db)).rejects.toThrow(/pooler in transaction mode.*direct address/);
  expect(await leftBehind(db, sessions)).toEqual(nothing);
});

it('works through a pooler in session mode, start after start', async () => {
  const db = await pooled('pool_mode = session');
  await runsOn(db);
  await runsOn(db);
  expect(await leftBehind(db, 20)).toEqual(nothing);
});

it('names what is wrong with TLS, and works with each fix that it names', async () => {
  const db = await createDatabase(postgres.url);
  await expect(open(`${db}?sslmode=require`)).rejects.toThrow('Turn TLS on at the server');

  const openssl = ensureProgram({
    commands: ['openssl'],
    setting: 'OPENSSL_PATH',
    apt: 'openssl',
    conda: ['openssl'],
  });
  const data = join(postgres.folder, 'data');
  const issue = (name, more) =>
    execFileSync(
      openssl,
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key -out ${name}.crt ${more}`.split(
        ' ',
      ),
      { cwd: data, stdio: 'pipe' },
    );
  issue('authority', '-subj /CN=Private');
  issue(
    'server',
    '-subj /CN=db -CA authority.crt -CAkey authority.key -addext subjectAltName=DNS:db.internal',
  );
  const { uid, gid } = statSync(data);
  chownSync(join(data, 'server.key'), uid, gid);
  chmodSync(join(data, 'server.key'), 0o600);
  writeFileSync(join(data, 'pg_hba.conf'), 'hostssl all all 127.0.0.1/32 scram-sha-256\n');
  await query(db, 'alter system set ssl = on');
  await postgres.stop();
  await postgres.start();

  const root = `sslrootcert=${join(data, 'authority.crt')}`;
  await expect(open(db)).rejects.toThrow('may take only TLS');
  await expect(open(`${db}?sslmode=require`)).rejects.toThrow(/authority that Node trusts.*sslrootcert=FILE/);
  await expect(open(`${db}?sslmode=verify-full&${root}`)).rejects.toThrow(/for another name.*verify-ca/);
  await runsOn(`${db}?uselibpqcompat=true&sslmode=verify-ca&${root}`);

  issue('server', '-subj /CN=db -CA authority.crt -CAkey authority.key -addext subjectAltName=IP:127.0.0.1');
  await postgres.stop();
  await postgres.start();
  await runsOn(`${db}?sslmode=verify-full&${root}`);
});
