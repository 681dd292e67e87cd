import { inspect } from 'node:util';
import { expect, it, onTestFinished, vi } from 'vitest';
import { approverOf } from '../../testing/consent.ts';
import { Client, lastingDatabase, states } from '../../testing/gateway.ts';
import { obedient, order } from './testing/agent.ts';
import { overHttp } from './testing/partners.ts';

/** A token is `NAME KEY`. The server takes one key, and hears whose call it is. */
function authenticate(token) {
  const [id, credential] = token.split(' ');
  return { id, credential, credentialExpiresAt: Date.now() + 3_600_000 };
}
const headers = async ({ user, credential }) => ({ 'X-Key': credential, 'X-User': user.id });
const reads = { echo: { risk: 'read' }, grow: { risk: 'read' } };

async function start(server, tools = reads, config = {}) {
  const mcp = { shop: { url: server.address.url, headers, tools } };
  const setup = await obedient({ mcp }, { authenticate, ...config });
  return { ...setup, holderOf: (token, thread) => new Client(setup.gateway, token, thread) };
}

it.each(['legacy', 'modern'])(
  "makes each user's calls with their own headers, and none before: %s",
  async (era) => {
    const server = await overHttp(era);
    const { holderOf } = await start(server);
    expect(server.requests).toEqual([]);
    const names = ['ann', 'bob', 'ann', 'bob'];
    const runs = await Promise.all(names.map((name) => holderOf(`${name} k`).send(order('shop__echo'))));
    expect(runs.flatMap(states)).toEqual(names.map(() => 'shop__echo done'));
    const pairs = new Set(
      server.requests.map((sent) => `${sent.get('Mcp-Session-Id')} ${sent.get('X-User')}`),
    );
    const sessions = [...pairs].filter((pair) => !pair.startsWith('null')).map((pair) => pair.split(' '));
    expect(sessions.map(([, user]) => user).toSorted()).toEqual(era === 'legacy' ? ['ann', 'bob'] : []);
    expect(new Set(sessions.map(([id]) => id)).size).toBe(sessions.length);
    expect(pairs).toContain('null ann');
    expect(pairs).toContain('null bob');
  },
);

it("offers nobody another's tools, even where their headers are the same", async () => {
  const server = await overHttp('legacy');
  const mcp = {
    shop: {
      url: server.address.url,
      headers: ({ credential }) => ({ 'X-Key': `${credential}` }),
      tools: reads,
    },
  };
  const { gateway, offered, user, logs } = await obedient({ mcp }, { authenticate });
  const [ann, bob, eve] = ['ann k', 'bob k', 'eve a-key-that-is-wrong'].map(
    (token) => new Client(gateway, token),
  );
  await ann.send(order('shop__grow'));
  await expect.poll(() => offered(ann)).toContain('shop__grown');
  expect(await offered(bob)).toContain('shop__echo');
  expect([await offered(eve), await offered(user)]).toEqual([[], []]);
  expect(inspect(logs, { depth: 9 })).toMatch(
    /^(?![^]*a-key-that)(?=[^]*refused the credentials)[^]*"undefined"/,
  );
});

it('lets staff approve after a restart, and waits for the user if the server refuses their old key', async () => {
  const [server, db] = [await overHttp('legacy'), await lastingDatabase()];
  const tools = { echo: { approver: 'finance', audit: ['order'] } };
  const first = await start(server, tools, { db });
  const before = first.holderOf('ann k');
  await before.send(order('shop__echo', { order: 7 }));
  await first.gateway.close();

  server.key = 'next';
  const second = await start(server, tools, { db });
  expect((await approverOf(second).decide('approve')).status).toBe(202);
  const ann = second.holderOf('ann next', before.thread);
  await ann.until((run) => run.pause === 'paused');
  expect(server.journal()).toEqual([]);
  expect([states(await ann.settled()), server.journal()]).toEqual([['shop__echo done'], ['echo']]);
  const { entries } = (await ann.request('GET', `/v1/threads/${ann.thread}/audit`)).body;
  expect(entries.map(({ input }) => input?.values)).toContainEqual({ order: 7 });
});

it('does not ask the model without the tools, once the credential has run out', async () => {
  const server = await overHttp('modern');
  const setup = await start(server, { echo: { approver: 'finance' } });
  const ann = setup.holderOf('ann k');
  await ann.send(order('shop__echo'));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_700_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await approverOf(setup).decide('reject');
  await ann.until((run) => run.pause === 'paused');
  expect(setup.model.requests).toHaveLength(1);
  expect((await ann.settled()).ended).toBeTruthy();
  expect(setup.model.requests[1].tools.map(({ name }) => name)).toContain('shop__echo');
});

it('ends a session that nobody has used for a while', async () => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const server = await overHttp('legacy');
  const { holderOf } = await start(server);
  const sessions = () => new Set(server.requests.flatMap((sent) => sent.get('Mcp-Session-Id') ?? [])).size;
  for (const [minutes, expected] of [
    [0, 1],
    [9, 1],
    [12, 2],
  ]) {
    vi.advanceTimersByTime(minutes * 60_000);
    await holderOf('ann k').send(order('shop__echo'));
    expect(sessions()).toBe(expected);
  }
});
