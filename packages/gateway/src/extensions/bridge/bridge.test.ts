import { expect, it, onTestFinished, vi } from 'vitest';
import { Client, lastingDatabase, readTool, setUp } from '../../testing/gateway.ts';
import { call as calling, scriptedModel } from '../../testing/model.ts';
import { obedient, order, stepOf } from '../mcp/testing/agent.ts';
import { overHttp } from '../mcp/testing/partners.ts';
import { Toolbox } from './client/toolbox.ts';
import { goneAfterMs } from './contract.ts';
import { lentName } from './registry.ts';

const tool = (name, more = {}) => ({ name, description: 'A tool.', input: { type: 'object' }, ...more });
const register = (user, tools = [tool('look', { risk: 'read' }), tool('save')], id) =>
  user.request('POST', '/v1/bridge', { id, timeoutMs: 1000, tools });
const status = async (user) => (await user.request('GET', '/v1/bridge')).body;
const poll = (user, id, held = []) => user.request('POST', '/v1/bridge/poll', { id, held });
const nextCall = (user, id) =>
  vi.waitUntil(async () => (await poll(user, id)).body.calls[0], { timeout: 20_000 });

it('lends tools to their own user, on agents that take them, and under names of their own', async () => {
  const tools = { look: readTool(), bridge__save: readTool({ run: () => 'own' }) };
  const { user, as, visitor, offered } = await obedient({ bridge: true, access: 'public', tools });
  expect(await status(user)).toEqual({ connected: false, tools: 0 });
  await register(user);
  expect(await status(user)).toEqual({ connected: true, tools: 2 });
  expect(await offered()).toEqual(['look', 'bridge__save', 'bridge__look']);
  expect((await stepOf(user.send(order('bridge__save')))).output).toBe('own');

  for (const other of [await as({ user: 'bob' }), await visitor()])
    expect([await offered(other), (await status(other)).connected]).toEqual([
      ['look', 'bridge__save'],
      false,
    ]);
  expect((await register(await visitor())).status).toBe(403);
});

it.each([{}, { bridge: true, allow: () => false }])(
  'is refused where no agent takes it (%o)',
  async (agent) => {
    expect((await register((await obedient(agent)).user)).body.error.code).toBe('no_bridge');
  },
);

it("lends a server's instructions with its first tool", async () => {
  const toolbox = new Toolbox({ s: (await overHttp('modern')).address }, { only: ['fail', 'pid'] }, () => {});
  onTestFinished(() => toolbox.close());
  await toolbox.start();
  expect(toolbox.tools().map(({ lent }) => lent.description)).toEqual([
    expect.stringContaining('Orders are in cents.'),
    'pid',
  ]);
});

it('bounds what is registered', async () => {
  const { user } = await obedient({ bridge: true });
  const many = (count, more) => Array.from({ length: count }, (_, n) => tool(`t${n}`, more));
  const statuses = [];
  for (const tools of [
    many(101),
    many(1, { description: 'x'.repeat(4001) }),
    many(1, { input: {} }),
    many(100, { description: 'x'.repeat(4000) }),
  ])
    statuses.push((await register(user, tools)).status);
  expect(statuses).toEqual([400, 400, 400, 413]);
});

it('hands an approved write to its own bridge, and says when it is no longer wanted', async () => {
  const { user, as } = await obedient({ bridge: true });
  const { id } = (await register(user, [tool('notes/save')])).body;
  const { approvals, steps } = await user.send(order(lentName('notes/save'), { a: 'b' }));
  expect(steps).toMatchObject([{ source: 'bridge', risk: 'write', description: 'Notes save: b' }]);
  await user.tell({ type: 'approve', approval: approvals[0].id });
  const call = await nextCall(user, id);
  expect(call).toMatchObject({ thread: user.thread, tool: 'notes/save', input: { a: 'b' } });
  expect((await poll(await as({ user: 'bob' }), id)).status).toBe(409);

  await user.tell({ type: 'claim', request: call.request });
  await user.do({ type: 'stop' });
  expect((await poll(user, id, [call])).body).toEqual({ calls: [], ended: [call.request] });
});

it('lets a newer bridge take over, and keeps it over a restart', async () => {
  const db = await lastingDatabase();
  const { user, gateway } = await obedient({ bridge: true }, { db });
  const [older, newer] = [(await register(user)).body.id, (await register(user, [tool('new')])).body.id];
  const refused = [
    poll(user, older),
    register(user, [], older),
    user.request('DELETE', `/v1/bridge?id=${older}`),
  ];
  expect((await Promise.all(refused)).map((reply) => reply.status)).toEqual([409, 409, 409]);
  await gateway.close();
  const again = await obedient({ bridge: true }, { db });
  expect((await register(again.user, [tool('new')], newer)).status).toBe(200);
  await again.user.request('DELETE', `/v1/bridge?id=${newer}`);
  expect(await again.offered()).toEqual([]);
});

it('fails a call that nobody claims as not run', async () => {
  const { user } = await obedient({ bridge: true }, { limits: { claimMs: 30 } });
  await register(user);
  await user.send(order('bridge__save'));
  const { error } = await stepOf(user.approve());
  expect([error.code, error.outcomeUnknown]).toEqual(['bridge_gone', undefined]);
});

it.each([
  ['falls silent', undefined],
  ['replies with nonsense', 'nonsense'],
])('gives a write an unknown outcome when the bridge that claimed it %s', async (_, value) => {
  const { user } = await obedient({ bridge: true }, { limits: { claimMs: 3000 } });
  const { id } = (await register(user)).body;
  const { approvals } = await user.send(order('bridge__save'));
  await user.tell({ type: 'approve', approval: approvals[0].id });
  const { request } = await nextCall(user, id);
  await user.tell({ type: 'claim', request });
  if (value) await user.tell({ type: 'reply', request, value });
  else {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + goneAfterMs, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
  }
  expect((await stepOf(user.settled())).error.outcomeUnknown).toBe(true);
  expect((await status(user)).connected).toBe(!!value);
});

it("leaves a run the claims and the credential that came from its user's page", async () => {
  const after = readTool({ run: (_, { user, credential }) => [user.claims, credential === 'from-the-page'] });
  const model = scriptedModel(calling('bridge__look'), calling('after'), 'Done.');
  const authenticate = (credential) => ({ id: 'u1', claims: { tenant: 't1' }, credential });
  const { gateway, user: bridge } = await setUp({ model, bridge: true, tools: { after } }, { authenticate });
  const page = new Client(gateway, 'from-the-page', bridge.thread);
  const { id } = (await register(bridge)).body;
  await page.start();
  const { request } = await nextCall(bridge, id);
  await bridge.tell({ type: 'claim', request });
  const { steps } = await bridge.do({ type: 'reply', request, value: { output: 'seen' } });
  expect(steps[1].output).toEqual([{ tenant: 't1' }, true]);
});
