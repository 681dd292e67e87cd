import { sign } from 'hono/jwt';
import { describe, expect, it } from 'vitest';
import { Client, readTool, secret, setUp, spyTool } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';

const hello = { type: 'send', agent: 'main', text: 'Hi' };
const code = async (reply) => (await reply).body.error?.code;

describe('a token', () => {
  const claims = { sub: 'u1', aud: 'agent-run', exp: 4e9 };
  it.each([
    [{ ...claims, exp: 1 }, secret, 'expired'],
    [{ ...claims, exp: undefined }, secret, '"exp"'],
    [{ ...claims, aud: 'other' }, secret, '"aud"'],
    [{ ...claims, sub: undefined }, secret, '"sub"'],
    [claims, 'another-secret', 'another secret'],
    [{ ...claims, iss: 'agent-run:visitor', site: 'default' }, secret, 'another secret'],
  ])('is refused with the reason (%#)', async (payload, key, reason) => {
    const { gateway } = await setUp({ model: scriptedModel() });
    expect(await new Client(gateway, await sign(payload, key)).command(hello)).toMatchObject({
      status: 401,
      body: { error: { message: expect.stringContaining(reason) } },
    });
  });

  it('is needed, and may come from a backend with numeric ids and a fast clock', async () => {
    const { gateway } = await setUp({ model: scriptedModel() });
    expect(await code(new Client(gateway).command(hello))).toBe('unauthenticated');
    expect(await code(new Client(gateway, 'nonsense').command(hello))).toBe('token_invalid');
    await new Client(gateway, await sign({ ...claims, sub: 42, iat: 3e9, iss: 'my-backend' }, secret)).tell(
      hello,
    );
  });
});

it("shows nothing of a thread to another user, or to another site's user of the same name", async () => {
  const blog = { secret: 'the-secret-of-the-blog-0123456789', agents: ['main'] };
  const { user, as } = await setUp({ model: scriptedModel() }, { sites: { blog } });
  await user.send();
  const path = `/v1/threads/${user.thread}`;
  for (const other of [
    await as({ user: 'u2' }, user.thread),
    await as({ site: 'blog', secret: blog.secret }, user.thread),
  ]) {
    const replies = [
      other.request('GET', path),
      other.request('GET', `${path}/events`),
      other.request('PATCH', path, { title: 'x' }),
      other.request('DELETE', path),
      other.command(hello),
    ];
    expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([404, 404, 404, 404, 404]);
  }
});

it('lets a site grant only its own agents and roles', async () => {
  const blog = { secret: 'the-secret-of-the-blog-0123456789', agents: ['main'], roles: ['editor'] };
  const model = scriptedModel(call('who'), 'Done.');
  const tools = { who: readTool({ run: (_input, { user }) => user }) };
  const { as } = await setUp({ model, tools }, { sites: { blog }, agents: { staff: { model } } });
  const reader = await as({ site: 'blog', secret: blog.secret, roles: ['editor', 'operator'] });
  expect((await reader.send()).steps[0].output).toEqual({
    id: 'u1',
    site: 'blog',
    roles: ['editor'],
    visitor: false,
    claims: {},
  });
  expect(await code(reader.fresh().command({ ...hello, agent: 'staff' }))).toBe('agent_not_allowed');
  expect((await reader.request('GET', '/v1/agents')).body.agents).toMatchObject([
    { id: 'main', access: 'signed-in' },
  ]);
});

it("heeds an agent's allow(), but lets someone who lost access stop their run", async () => {
  const { user, as } = await setUp({
    model: scriptedModel(never),
    allow: ({ roles }) => roles.includes('staff'),
  });
  expect(await code(user.command(hello))).toBe('agent_not_allowed');
  await (await as({ roles: ['staff'] }, user.thread)).start();
  await user.tell({ type: 'stop' });
});

describe('a visitor', () => {
  it('gets public agents only, and no write tool', async () => {
    const w = spyTool({ approval: 'never' });
    const model = scriptedModel(call('w'), 'No.');
    const { visitor } = await setUp(
      { model, access: 'public', tools: { w, r: readTool() } },
      { agents: { staff: { model } } },
    );
    const guest = await visitor();
    await guest.send();
    expect(w.inputs).toEqual([]);
    expect(model.requests[0].tools.map(({ name }) => name)).not.toContain('w');
    expect(await code(guest.fresh().command({ ...hello, agent: 'staff' }))).toBe('sign_in_required');
  });

  it('keeps their threads when the token is renewed, and no host can sign in as them', async () => {
    const { gateway, visitor, as } = await setUp({ model: scriptedModel(), access: 'public' });
    const guest = await visitor();
    await guest.send();
    const renewed = new Client(
      gateway,
      (await guest.request('POST', '/v1/visitors')).body.token,
      guest.thread,
    );
    expect((await renewed.run()).goal).toBe('Go');
    const { sub } = JSON.parse(Buffer.from(guest.token.split('.')[1], 'base64url'));
    expect(await code((await as({ user: sub }, guest.thread)).command(hello))).toBe('thread_not_found');
  });

  it('is not admitted where no agent is public', async () => {
    const { gateway } = await setUp({ model: scriptedModel() });
    expect(await code(new Client(gateway).request('POST', '/v1/visitors'))).toBe('sign_in_required');
  });
});

it('refuses a page that is not listed before any model call, in words that the page can read', async () => {
  const model = scriptedModel();
  const { user } = await setUp({ model }, { origins: ['https://Shop.example/'] });
  user.headers = { Origin: 'https://other.example' };
  const refused = await user.command(hello);
  expect(refused).toMatchObject({
    status: 403,
    body: { error: { message: expect.stringContaining('https://other.example may not embed') } },
  });
  expect(refused.headers.get('Access-Control-Allow-Origin')).toBe('https://other.example');
  expect(model.requests).toEqual([]);
  for (const Origin of ['https://shop.example', 'http://localhost']) {
    user.headers = { Origin };
    await user.send();
  }
});

describe('limits', () => {
  const statuses = async (replies) =>
    (await Promise.all(replies)).map(({ status }) => status).toSorted((a, b) => a - b);

  it('hold runs per minute under concurrent requests, and say when to come back', async () => {
    const { user, as } = await setUp({ model: scriptedModel() }, { limits: { runsPerMinute: 2 } });
    expect(await statuses([1, 2, 3, 4].map(() => user.fresh().command(hello)))).toEqual([202, 202, 429, 429]);
    expect(Number((await user.command(hello)).headers.get('Retry-After'))).toBeGreaterThan(0);
    await (await as({ user: 'u2' })).tell(hello);
  });

  it('by address apply to visitors only', async () => {
    const { gateway, user, visitor } = await setUp(
      { model: scriptedModel(), access: 'public' },
      { limits: { visitorsPerHour: 2, runsPerMinutePerAddress: 1 } },
    );
    expect(await statuses([(await visitor()).command(hello), (await visitor()).command(hello)])).toEqual([
      202, 429,
    ]);
    expect((await new Client(gateway).request('POST', '/v1/visitors')).status).toBe(429);
    await user.tell(hello);
  });

  it('end a run that uses up the budget, and refuse the next', async () => {
    const model = scriptedModel((request) => call('a', { n: request.prompt.length }));
    const { user } = await setUp(
      { model, tools: { a: readTool() } },
      { limits: { tokensPerDay: 200, outputTokens: 50 } },
    );
    expect((await user.send()).ended.error).toMatchObject({ kind: 'rate_limit', code: 'budget_spent' });
    expect(model.requests.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([50, 50]);
    expect(await code(user.command(hello))).toBe('budget_spent');
  });

  it('bound what all visitors can spend together, also at once', async () => {
    const model = scriptedModel(never);
    const { user, visitor } = await setUp(
      { model, access: 'public' },
      { limits: { publicTokensPerDay: 5000 } },
    );
    const guests = await Promise.all(Array.from({ length: 10 }, visitor));
    const replies = await Promise.all(guests.map((guest) => guest.command(hello)));
    const started = guests.filter((_, index) => replies[index].status === 202);
    await expect
      .poll(
        async () =>
          (await Promise.all(started.map((guest) => guest.run()))).filter(({ ended }) => !ended).length,
      )
      .toBe(2);
    expect(model.requests).toHaveLength(2);
    await user.tell(hello);
  });

  it('bound the open streams of a user, and free each one that ends', async () => {
    const { user } = await setUp({ model: scriptedModel(never) }, { limits: { streamsPerUser: 2 } });
    await user.start();
    const open = () => user.fetch('GET', `/v1/threads/${user.thread}/events`);
    const streams = await Promise.all([open(), open(), open()]);
    expect(await statuses(streams)).toEqual([200, 200, 429]);
    await streams.find(({ ok }) => ok).body.cancel();
    await expect.poll(async () => (await open()).status).toBe(200);
  });

  it('bound how often someone erases themselves', async () => {
    const { user } = await setUp({ model: scriptedModel() }, { limits: { erasuresPerHour: 1 } });
    expect(await statuses([user.request('DELETE', '/v1/me'), user.request('DELETE', '/v1/me')])).toEqual([
      200, 429,
    ]);
  });

  it('bound commands that cost no model call, but never Stop', async () => {
    const { user } = await setUp({ model: scriptedModel(never) }, { limits: { commandsPerMinute: 1 } });
    await user.start();
    await user.tell({ type: 'pause' });
    expect(await code(user.command({ type: 'resume' }))).toBe('rate_limited');
    await user.tell({ type: 'stop' });
  });

  it("bound what a visitor makes the gateway store, tools' results included", async () => {
    const tools = { big: readTool({ run: () => 'x'.repeat(60_000) }) };
    const { visitor } = await setUp(
      { model: scriptedModel(call('big'), 'Done.'), tools, access: 'public' },
      { limits: { visitorBytes: 50_000 } },
    );
    const guest = await visitor();
    await guest.send();
    expect(await code(guest.fresh().command(hello))).toBe('storage_full');
    await (await visitor()).tell(hello);
  });
});
