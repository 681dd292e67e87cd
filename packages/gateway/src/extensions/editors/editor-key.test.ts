import { expect, it } from 'vitest';
import { editorKeyOf, editorsKid, signClaims } from '../../core/identity/tokens.ts';
import { Client, secret, setUp, spyTool } from '../../testing/gateway.ts';
import { scriptedModel } from '../../testing/model.ts';

const claims = { sub: 'u1', name: 'Ann', aud: 'agent-run', roles: ['operator'], console_session: 60 };
const sign = (kid, key = editorKeyOf(secret, kid), more = {}) =>
  signClaims({ ...claims, ...more }, key, 60, kid);
const codeKid = `${editorsKid}:1000`;

async function start(agent) {
  const setup = await setUp({ model: scriptedModel('Hi'), ...agent });
  const ask = (path, token, method = 'GET') =>
    new Client(setup.gateway, token).request(method, `/v1/${path}`);
  const withSession = async (link) => [link, (await ask('admin/session', link, 'POST')).body.token];
  return { ...setup, ask, withSession };
}

it.each([
  [editorsKid, 'editor:u1'],
  [codeKid, 'editor:cms:u1'],
])('lets the key %s sign in editors, and no operator or other user', async (kid, id) => {
  const { ask, withSession, user } = await start({ editable: true });
  await user.send('Hello');
  for (const token of await withSession(await sign(kid))) {
    expect((await ask('admin/me', token)).body).toMatchObject({ user: id, name: 'Ann', roles: ['editor'] });
    expect((await ask('admin/runs', token)).status).toBe(403);
    expect((await ask(`threads/${user.thread}`, token)).status).toBe(404);
  }
  for (const token of [
    await sign(undefined, editorKeyOf(secret, kid)),
    await sign(kid, editorKeyOf('another secret', kid)),
    await sign(`${editorsKid}:2000`, editorKeyOf(secret, kid)),
  ])
    expect((await ask('admin/me', token)).status).toBe(401);
});

it.each([
  [{}, []],
  [{ access: 'public' }, ['trial-live:']],
  [{ editable: true }, ['trial-live:']],
])('gives such an editor only trials, of public and editable agents: %j', async (agent, allowed) => {
  const { gateway, withSession } = await start({ tools: { refund: spyTool() }, ...agent });
  for (const token of await withSession(await sign(codeKid)))
    for (const prefix of ['', 'trial-live:']) {
      const { body } = await new Client(gateway, prefix + token).command({
        type: 'send',
        agent: 'main',
        text: 'Hi',
      });
      expect(body?.error?.code).toBe(allowed.includes(prefix) ? undefined : 'agent_not_allowed');
    }
});

it('ends the connection codes and their sessions, whatever date they sign, and no link or later code', async () => {
  const { gateway, ask, withSession } = await start({ editable: true });
  const old = await withSession(await sign(codeKid, undefined, { iat: 4e9 }));
  await gateway.revokeUser('editor:cms');
  for (const token of [...old, `trial-draft:${old[1]}`])
    expect((await ask('admin/me', token)).body.error.code).toBe('token_revoked');
  for (const kid of [editorsKid, `${editorsKid}:${Date.now() + 1}`])
    expect((await ask('admin/me', await sign(kid))).status).toBe(200);
});
