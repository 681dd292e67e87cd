import { setTimeout as sleep } from 'node:timers/promises';
import { openApprovals } from '@agent-run/protocol';
import { expect, it } from 'vitest';
import { Client, readTool, secret, setUp, spyTool } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { signClaims } from './tokens.ts';

const blog = { secret: 'another-secret-for-the-blog-0123456789', agents: ['main'], roles: ['finance'] };
const revocation = '/v1/admin/users/u1/revocation';
const codeOf = async (client) => (await client.request('GET', '/v1/threads')).body.error?.code;

async function shop(agent = {}) {
  const refund = spyTool({ approver: 'finance', undo: { kind: 'compensate', run: () => undone.push(1) } });
  const undone = [];
  const signals = [];
  const slow = readTool({ run: (_, { signal }) => (signals.push(signal), never) });
  const model = scriptedModel(({ prompt }) =>
    prompt.at(-1).role === 'user' ? call(prompt.at(-1).content.at(-1).text) : 'Done.',
  );
  const setup = await setUp({ model, tools: { refund, slow }, ...agent }, { sites: { blog } });
  const operator = await setup.as({ user: 'op', roles: ['operator', 'finance'] });
  const approve = ({ thread }, approval) =>
    new Client(setup.gateway, operator.token, thread).command({ type: 'approve', approval });
  return { ...setup, operator, approve, refund, undone, signals };
}

it.each([
  ['an operator', async ({ operator }) => (await operator.request('POST', revocation)).body.stopped, 'staff'],
  [
    'the site',
    async ({ as }) => (await (await as({})).request('POST', '/v1/me/revocation')).body.stopped,
    'user',
  ],
  ['the host', ({ gateway }) => gateway.revokeUser('u1'), 'gateway'],
])("lets %s end a user's tokens and waiting work, and nobody else's", async (_, revoke, kind) => {
  const stage = await shop();
  const { user, as, operator, approve, refund, undone, signals } = stage;
  const [undoing, running] = [user.fresh(), user.fresh()];
  await approve(undoing, openApprovals(await undoing.send('refund'))[0].id);
  await undoing.settled();
  const { undoApproval } = (await undoing.do({ type: 'undo' })).steps[0];
  const [{ id }] = openApprovals(await user.send('refund'));
  await running.start('slow');
  await running.until(() => signals.length);
  const others = [await as({ user: 'u2' }), await as({ site: 'blog', secret: blog.secret })];
  for (const other of others) await other.send('refund');

  expect(await revoke(stage)).toBe(3);
  expect(await codeOf(user)).toBe('token_revoked');
  expect((await approve(user, id)).status).toBeGreaterThan(400);
  expect((await approve(undoing, undoApproval.id ?? undoApproval)).status).toBeGreaterThan(400);
  await expect.poll(() => signals[0].aborted).toBe(true);
  expect([refund.inputs.length, undone]).toEqual([1, []]);
  for (const other of others) expect(openApprovals(await other.run())).toHaveLength(1);
  expect((await operator.request('GET', '/v1/admin/audit?action=user.revoked')).body.entries).toMatchObject([
    { user: 'u1', actor: { kind } },
  ]);

  // Tokens are dated in whole seconds.
  await sleep(1002 - (Date.now() % 1000));
  expect((await (await as({}, user.thread)).run()).status).toBe('stopped');
});

it('refuses a token that does not say when it was issued, until the revocation is lifted', async () => {
  const { gateway, operator } = await shop();
  await operator.request('POST', revocation);
  const undated = new Client(gateway, await signClaims({ sub: 'u1', aud: 'agent-run' }, secret, 60));
  expect(await codeOf(undated)).toBe('token_revoked');
  expect((await operator.request('DELETE', revocation)).status).toBe(204);
  expect(await codeOf(undated)).toBeUndefined();
});

it('refuses a message that was on its way in', async () => {
  const [entered, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const { user, gateway, signals } = await shop({ allow: () => (entered.resolve(), released.promise) });
  const sent = user.command({ type: 'send', agent: 'main', text: 'slow' });
  await entered.promise;
  await gateway.revokeUser('u1');
  released.resolve(true);
  expect([(await sent).status, signals]).toEqual([401, []]);
});

it('refuses to revoke at a site that there is not', async () => {
  await expect((await shop()).gateway.revokeUser('u1', 'bolg')).rejects.toThrow('no site "bolg"');
});
