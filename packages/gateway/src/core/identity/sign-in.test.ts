import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Client, secret, setUp } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { scriptedModel } from '../../testing/model.ts';
import { addressReader, network } from '../util/addresses.ts';

const model = scriptedModel();
const issuer = 'https://id.example/';
const me = (gateway, token) => new Client(gateway, token).request('GET', '/v1/admin/me');

describe('a JWKS', () => {
  async function provider() {
    const published = { keys: [], fetches: 0, down: false };
    const origin = await listen((_request, response) => {
      published.fetches++;
      response.writeHead(published.down ? 500 : 200).end(JSON.stringify({ keys: published.keys }));
    });
    async function addKey(kid, alg = 'ES256') {
      const { publicKey, privateKey } = await generateKeyPair(alg);
      published.keys.push({ ...(await exportJWK(publicKey)), kid });
      return (claims) =>
        new SignJWT({ sub: 'u1', iss: issuer, aud: 'agent-run', exp: 4e9, roles: ['operator'], ...claims })
          .setProtectedHeader({ alg, kid })
          .sign(privateKey);
    }
    const { gateway } = await setUp({ model }, { jwks: { url: `${origin}/keys`, issuer } });
    return { published, addKey, gateway };
  }

  it('admits its own issuer, audience and algorithms only', async () => {
    const { addKey, gateway, published } = await provider();
    const [sign, signOddly] = [await addKey('a'), await addKey('b', 'ES384')];
    expect((await me(gateway, await sign())).body).toMatchObject({ user: 'u1', operator: true });
    const claims = { sub: 'u1', iss: issuer, aud: 'agent-run', exp: 4e9 };
    const withPublicKey = await new SignJWT(claims)
      .setProtectedHeader({ alg: 'HS256', kid: 'a' })
      .sign(Buffer.from(JSON.stringify(published.keys[0])));
    const wrong = [
      await sign({ iss: 'other' }),
      await sign({ aud: 'other' }),
      await sign({ exp: undefined }),
      await sign({ exp: 1 }),
      await signOddly(),
      new UnsecuredJWT(claims).encode(),
      withPublicKey,
    ];
    for (const token of wrong) expect((await me(gateway, token)).status).toBe(401);
    expect(published.fetches).toBe(1);
  });

  it('finds a new key without a restart, and calls an outage what it is', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const { addKey, gateway, published } = await provider();
    const old = await (await addKey('a'))();
    published.down = true;
    expect((await me(gateway, old)).status).toBe(503);
    published.down = false;
    expect((await me(gateway, old)).status).toBe(200);
    const fresh = await (await addKey('b'))();
    vi.setSystemTime(Date.now() + 6000);
    expect((await me(gateway, fresh)).status).toBe(200);
  });
});

it("takes the host's own function for tokens of its own", async () => {
  const authenticate = (token) =>
    token === 'broken'
      ? Promise.reject(new Error('down'))
      : token === 'session-1'
        ? { id: 'u9', roles: ['operator'] }
        : undefined;
  const { gateway } = await setUp({ model }, { authenticate });
  expect((await me(gateway, 'session-1')).body.user).toBe('u9');
  expect([(await me(gateway, 'other')).status, (await me(gateway, 'broken')).status]).toEqual([401, 503]);
});

it('takes an old and a new secret at once, as one user', async () => {
  const next = 'the-secret-that-comes-next-0123456789';
  const { user, as } = await setUp({ model }, { secret: [next, secret] });
  await user.send();
  expect((await (await as({ secret: next }, user.thread)).run()).goal).toBe('Go');
});

describe('an address', () => {
  it.each([
    ['::ffff:192.0.2.7', '192.0.2.7'],
    ['2001:db8::1', '2001:db8:0:0'],
    ['[2001:db8:0:0:ffff::2]:443', '2001:db8:0:0'],
  ])('%s counts as %s', (address, counted) => expect(network(address)).toBe(counted));

  it('is taken from a header only as far as listed proxies wrote it', () => {
    const log = vi.fn();
    const addressOf = addressReader(['127.0.0.1', '198.51.100.0/24'], log);
    expect(addressOf('::ffff:127.0.0.1', '203.0.113.9, 192.0.2.7, 198.51.100.3')).toBe('192.0.2.7');
    expect(addressOf('127.0.0.1', 'nonsense')).toBe('127.0.0.1');
    expect(log).not.toHaveBeenCalled();
    expect(addressOf('192.0.2.7', '203.0.113.9')).toBe('192.0.2.7');
  });

  it.each([
    [1, '192.0.2.7'],
    [30, undefined],
  ])('that is an unlisted proxy is named in the log, once', (times, header) => {
    const log = vi.fn();
    const addressOf = addressReader([], log);
    for (let count = 0; count <= times; count++) addressOf('127.0.0.1', header);
    expect(log.mock.calls).toEqual([['warn', expect.stringContaining('"proxies"')]]);
  });
});

describe('behind a fetch handler', () => {
  const visit = async (gateway, headers, env) =>
    (await gateway.fetch(new Request('http://site.example/v1/visitors', { method: 'POST', headers }), env))
      .status;
  const start = async (config) =>
    (await setUp({ model, access: 'public' }, { limits: { visitorsPerHour: 1 }, ...config })).gateway;

  it('visitors are told apart by the last address that the server in front wrote', async () => {
    const gateway = await start({ proxies: ['10.0.0.0/8'] });
    const statuses = [];
    for (const hops of ['192.0.2.1', '192.0.2.2, 10.0.0.1', '203.0.113.9, 192.0.2.1', '192.0.2.2'])
      statuses.push(await visit(gateway, { 'X-Forwarded-For': hops }));
    expect(statuses).toEqual([200, 200, 429, 429]);
  });

  it('an address that the host passes counts, whatever the header says', async () => {
    const gateway = await start();
    const from = (address, claimed) => visit(gateway, { 'X-Forwarded-For': claimed }, { address });
    expect(await from('192.0.2.1', '203.0.113.1')).toBe(200);
    expect(await from('192.0.2.1', '203.0.113.2')).toBe(429);
    expect(await from('192.0.2.2', '203.0.113.1')).toBe(200);
  });
});
