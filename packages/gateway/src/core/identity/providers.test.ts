// Tokens with the claims that each provider's documentation lists, against the settings in docs/reference/sign-in-tokens.md.
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { Client, readTool, setUp } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { call, scriptedModel } from '../../testing/model.ts';

const issuer = 'https://id.example';
const keys = { RS256: await generateKeyPair('RS256'), ES256: await generateKeyPair('ES256') };

async function provider(jwks, alg = 'RS256', access = 'signed-in') {
  const published = JSON.stringify({
    keys: [{ ...(await exportJWK(keys[alg].publicKey)), kid: 'k', use: 'sig' }],
  });
  const url = await listen((_request, response) => response.end(published));
  const seen = [];
  const look = readTool({ run: (_input, context) => void seen.push(context) });
  const agent = { model: scriptedModel(call('look'), 'Done.'), access, tools: { look } };
  const { gateway } = await setUp(agent, { jwks: { url, issuer, ...jwks } });
  const holderOf = async (claims) =>
    new Client(
      gateway,
      await new SignJWT({ sub: 'u1', iss: issuer, iat: 1.7e9, exp: 4e9, ...claims })
        .setProtectedHeader({ alg, kid: 'k' })
        .sign(keys[alg].privateKey),
    );
  const statusOf = async (claims) => (await (await holderOf(claims)).request('GET', '/v1/threads')).status;
  return { holderOf, statusOf, seen };
}

const providers = {
  Clerk: {
    jwks: { clients: ['https://app.example'], rolesClaim: 'o.rol' },
    claims: {
      azp: 'https://app.example',
      fva: [7, -1],
      sid: 'sess_1',
      sts: 'active',
      v: 2,
      o: { id: 'org_1', rol: 'admin' },
    },
    refused: [{ azp: 'https://blog.app.example' }, { azp: undefined }, { sts: 'pending' }],
  },
  Cognito: {
    jwks: { clients: ['1example23456789'], rolesClaim: 'cognito:groups' },
    claims: {
      client_id: '1example23456789',
      token_use: 'access',
      'cognito:groups': ['admin'],
      username: 'ann',
    },
    refused: [{ client_id: 'another' }],
  },
  Keycloak: {
    jwks: { clients: ['shop'], rolesClaim: 'realm_access.roles' },
    claims: { aud: 'account', azp: 'shop', typ: 'Bearer', realm_access: { roles: ['admin'] } },
    refused: [{ azp: 'admin-cli' }],
  },
  "Keycloak, with a client's roles": {
    jwks: { clients: ['shop.web'], rolesClaim: 'resource_access.shop.web.roles' },
    claims: {
      azp: 'shop.web',
      resource_access: { shop: { roles: ['operator'] }, 'shop.web': { roles: ['admin'] } },
    },
    refused: [{ azp: 'shop' }],
  },
  Supabase: {
    alg: 'ES256',
    jwks: { audience: 'authenticated', rolesClaim: 'app_metadata.roles' },
    claims: {
      aud: 'authenticated',
      role: 'authenticated',
      is_anonymous: false,
      app_metadata: { roles: ['admin'] },
      user_metadata: { roles: ['operator'] },
    },
    refused: [{ aud: 'anon' }, { sub: undefined }],
    anonymous: { is_anonymous: true },
  },
  Auth0: {
    jwks: { audience: 'https://api.example', clients: ['spa'], rolesClaim: 'https://app.example/roles' },
    claims: {
      sub: 'auth0|1',
      aud: ['https://api.example', `${issuer}/userinfo`],
      azp: 'spa',
      'https://app.example/roles': ['admin'],
    },
    refused: [{ aud: 'spa' }, { azp: 'another' }],
  },
  Entra: {
    jwks: { audience: ['api://shop', '00001111-aaaa'], clients: ['2222-bbbb'] },
    claims: { aud: 'api://shop', appid: '2222-bbbb', ver: '1.0', tid: 't1', oid: 'o1', roles: ['admin'] },
    refused: [{ aud: '00000003-0000-0000-c000-000000000000' }, { iss: `${issuer}/another-tenant` }],
  },
  Firebase: {
    jwks: { audience: 'shop-1234' },
    claims: { aud: 'shop-1234', user_id: 'u1', roles: ['admin'], firebase: { sign_in_provider: 'password' } },
    refused: [{ aud: 'another-project' }],
    anonymous: { provider_id: 'anonymous', firebase: { identities: {}, sign_in_provider: 'anonymous' } },
  },
};

describe.each(Object.entries(providers))('%s', (_, { jwks, alg, claims, refused, anonymous }) => {
  it("gives the user's roles and claims, and refuses tokens that are meant for others", async () => {
    const { holderOf, statusOf, seen } = await provider(jwks, alg);
    await (await holderOf(claims)).send();
    const { sub = 'u1', aud: _aud, roles: _roles, ...others } = claims;
    expect(seen[0].user).toEqual({
      id: sub,
      site: 'default',
      roles: ['admin'],
      visitor: false,
      claims: others,
    });
    expect(seen[0].credential).toBeUndefined();
    for (const wrong of refused) expect(await statusOf({ ...claims, ...wrong })).toBe(401);
  });

  it('is refused by the defaults', async () => {
    expect(await (await provider({}, alg)).statusOf(claims)).toBe(401);
  });

  if (!anonymous) return;
  it('has anonymous users, who are visitors', async () => {
    const closed = await (await provider(jwks, alg)).holderOf({ ...claims, ...anonymous });
    expect((await closed.command({ type: 'send', agent: 'main', text: 'Hi' })).body.error.code).toBe(
      'sign_in_required',
    );
    const { holderOf, seen } = await provider(jwks, alg, 'public');
    await (await holderOf({ ...claims, ...anonymous })).send();
    expect(seen[0].user).toMatchObject({ id: 'visitor:u1', visitor: true, roles: [] });
  });
});

it('makes the token the credential if asked to, and then takes none that has just expired', async () => {
  const { holderOf, statusOf, seen } = await provider({ credential: true });
  const user = await holderOf({ aud: 'agent-run' });
  await user.send();
  expect(seen[0].credential).toBe(user.token);
  expect(await statusOf({ aud: 'agent-run', exp: Math.floor(Date.now() / 1000) })).toBe(401);
});

it('takes no roles from what users can edit', async () => {
  await expect(provider({ rolesClaim: 'user_metadata.roles' })).rejects.toThrow('app_metadata');
});
