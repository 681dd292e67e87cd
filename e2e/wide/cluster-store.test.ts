// Moving, backing up and filling the store.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { signToken } from '../../packages/gateway/src/index.ts';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { startPostgres } from '../../scripts/lib/postgres.ts';
import { runCli } from '../support/cli.ts';
import { Customer, inParallel } from '../support/cluster/customer.ts';
import { cli, Instance, secret } from '../support/cluster/instance.ts';

const token = await signToken({ user: 'u1', secret });
const run = (...args) => runCli(args, { program: [process.execPath, cli] });
const get = (url, bearer = token) => fetch(url, { headers: { Authorization: `Bearer ${bearer}` } });
const ending = (customer) => customer.state.runs[0].ended?.reason;

function serve(db, options = {}) {
  const instance = new Instance({ db, ...options });
  onTestFinished(() => instance.stop());
  return instance.start();
}

it('copies a SQLite store to PostgreSQL, where its trail, its approvals and its visitors go on', async () => {
  const file = join(tempFolder(), 'store.db');
  const postgres = await startPostgres({ fsync: 'off' });
  onTestFinished(() => postgres.remove());
  const copy = () => run('db', 'copy', '--from', file, '--to', postgres.url);
  const before = await serve(file);
  const way = { url: before.url, token };
  // Enough events for several statements.
  await inParallel(60, 10, () => new Customer(way).shop());
  const waiting = new Customer(way);
  await waiting.ask();
  const visitor = (await (await fetch(`${before.url}/v1/visitors`, { method: 'POST' })).json()).token;
  const list = await (await get(`${before.url}/v1/threads?limit=100`)).json();
  expect(await copy()).toMatchObject({ code: 1, stderr: expect.stringContaining('Stop the gateway') });
  await before.stop('SIGTERM');

  const trail = (await run('audit', 'export', '--db', file)).stdout;
  const { hash } = JSON.parse(trail.trim().split('\n').at(-1));
  expect(await copy()).toMatchObject({ code: 0, stdout: expect.stringContaining(`Head: ${hash}`) });
  expect(await copy()).toMatchObject({ code: 1, stderr: expect.stringContaining('Copy into an empty one') });
  expect((await run('audit', 'export', '--db', postgres.url)).stdout).toBe(trail);

  way.url = (await serve(postgres.url)).url;
  expect(await (await get(`${way.url}/v1/threads?limit=100`)).json()).toEqual(list);
  expect((await get(`${way.url}/v1/threads`, visitor)).status).toBe(200);
  await waiting.decide('approve');
  await waiting.follow();
  expect(ending(waiting)).toBe('completed');
  expect((await run('audit', 'verify', '--db', postgres.url, '--head', hash)).code).toBe(0);
  expect((await run('db', 'backup', '--db', postgres.url, '--out', 'x')).stderr).toMatch(/pg_dump/);
});

it('backs up a store that is being written to, as one that verifies and whose runs go on', async () => {
  const folder = tempFolder();
  const [file, out] = [join(folder, 'store.db'), join(folder, 'backup.db')];
  const { url } = await serve(file, { paceMs: 10 });
  await new Customer({ url, token }).shop();
  let busy = true;
  const traffic = inParallel(5, 5, async () => {
    while (busy) await new Customer({ url, token }).shop();
  });
  const backup = await run('db', 'backup', '--db', file, '--out', out);
  busy = false;
  await traffic;
  expect([backup.code, statSync(out).mode & 0o777]).toEqual([0, 0o600]);
  expect((await run('db', 'backup', '--db', file, '--out', out)).stderr).toMatch(/exists already/);
  expect(readdirSync(folder).filter((name) => name.startsWith('backup'))).toEqual(['backup.db']);
  expect((await run('audit', 'verify', '--db', out)).code).toBe(0);

  const restored = await serve(out);
  const unsettled = async () =>
    (await (await get(`${restored.url}/v1/threads?limit=100`)).json()).threads.map(
      ({ status, waiting }) => !waiting && !['done', 'partial'].includes(status),
    );
  await expect.poll(unsettled).not.toContain(true);
  expect((await unsettled()).length).toBeGreaterThan(1);
});

// A limit on file size fails a write as a full disk does, and takes no privilege.
it.runIf(process.platform === 'linux')(
  'says that the disk is full, still opens, and goes on once there is room',
  async () => {
    const file = join(tempFolder(), 'store.db');
    const first = await serve(file);
    const way = { url: first.url, token };
    const waiting = new Customer(way);
    await waiting.ask();
    await first.stop('SIGTERM');

    const wrapper = ['prlimit', `--fsize=${statSync(file).size + 100_000}:`];
    const cramped = await serve(file, { wrapper });
    const accepted = [];
    let refused;
    while (!refused) {
      const thread = crypto.randomUUID();
      const response = await fetch(`${cramped.url}/v1/threads/${thread}/commands`, {
        method: 'POST',
        headers: { Authorization: `Bearer ${token}` },
        body: JSON.stringify({ id: 'c1', type: 'send', agent: 'shop', text: `Pay order-${thread}` }),
      });
      if (response.ok) accepted.push(thread);
      else refused = response;
    }
    expect([refused.status, refused.headers.get('Retry-After')]).toEqual([503, '30']);
    expect((await refused.json()).error).toEqual({
      code: 'store_full',
      message: expect.stringContaining('disk is full'),
    });
    await expect.poll(() => cramped.logs[0]?.message).toMatch(/disk is full/);
    await cramped.stop();

    const again = await serve(file, { wrapper });
    way.url = again.url;
    expect((await get(`${way.url}/v1/threads/${waiting.thread}`)).status).toBe(200);
    expect((await run('audit', 'verify', '--db', file)).code).toBe(0);
    execFileSync('prlimit', ['--pid', `${again.pid}`, '--fsize=unlimited:']);
    await waiting.decide('approve');
    await waiting.follow();
    expect(ending(waiting)).toBe('completed');
    expect(accepted).not.toEqual([]);
    for (const thread of accepted)
      expect(await (await get(`${way.url}/v1/threads/${thread}/events`)).text()).toContain(
        'approval.requested',
      );
  },
);
