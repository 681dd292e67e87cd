import { SignJWT } from 'jose';
import { expect, it } from 'vitest';
import { editorKeyOf } from '../../core/identity/tokens.ts';
import { secret, setUp } from '../../testing/gateway.ts';
import { scriptedModel } from '../../testing/model.ts';

const sign = (kid, key = editorKeyOf(secret)) =>
  new SignJWT({ sub: 'u1', name: 'Ann', aud: 'agent-run', roles: ['operator'], console_session: 60 })
    .setProtectedHeader({ alg: 'HS256', kid })
    .setExpirationTime('1m')
    .sign(Buffer.from(key));

it("lets a CMS's key sign in editors, and no operator or other user", async () => {
  const { gateway } = await setUp({ model: scriptedModel('Hi'), editable: true });
  const ask = (path, token, method = 'GET') =>
    gateway.request(`/v1/admin/${path}`, { method, headers: { Authorization: `Bearer ${token}` } });
  const link = await sign('agent-run:editors');
  const { token: session } = await (await ask('session', link, 'POST')).json();
  for (const token of [link, session]) {
    expect(await (await ask('me', token)).json()).toMatchObject({
      user: 'editor:u1',
      name: 'Ann',
      roles: ['editor'],
    });
    expect((await ask('runs', token)).status).toBe(403);
  }
  expect((await ask('me', await sign(undefined))).status).toBe(401);
  expect((await ask('me', await sign('agent-run:editors', editorKeyOf('another secret')))).status).toBe(401);
});
