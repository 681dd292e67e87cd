import { expect, it, onTestFinished, vi } from 'vitest';
import { signToken, z } from '../index.ts';
import { Client, secret } from '../testing/gateway.ts';
import { call, scriptedModel } from '../testing/model.ts';
import { createGatewayWith } from './gateway.ts';
import { addTool } from './settings/settings.ts';

/** An extension that uses each part of the interface. */
function greeter() {
  const source = { close: vi.fn() };
  const open = (agent) => {
    const run = () => agent.definition.greeting;
    addTool(agent, 'greet', { description: 'Gives the greeting.', risk: 'read', run });
    return source;
  };
  const route = {
    who: 'user',
    summary: 'Greets the caller.',
    handle: async (c, host) => c.json([c.req.param('agent'), (await host.user()).id, await host.json()]),
  };
  const loadRoute = vi.fn(async () => route);
  const extension = {
    config: { agent: { greeting: z.string() } },
    tools: vi.fn(async () => ({ open })),
    routes: { 'POST /v1/greetings/{agent}': loadRoute },
    erase: { threads: vi.fn(), user: vi.fn() },
    chore: vi.fn(async ({ db }) => db.selectFrom('threads').select('id').execute()),
  };
  return { ...extension, extension, source, loadRoute };
}

async function start(extensions, agent = {}, limits = {}) {
  const model = scriptedModel(call('greet'), 'Done.');
  const config = { secret, db: ':memory:', limits, agents: { main: { model, ...agent } } };
  const gateway = createGatewayWith(extensions, config);
  onTestFinished(() => gateway.close());
  await gateway.ready;
  return { gateway, user: new Client(gateway, await signToken({ user: 'u1', secret })) };
}

it("checks an extension's fields, and knows none without it", async () => {
  await expect(start([greeter().extension], { greeting: 1 })).rejects.toThrow('agents.main.greeting: ');
  await expect(start([], { greeting: 'Hi' })).rejects.toThrow('agents.main.greeting: is not a setting');
});

it('loads tools only for an agent that sets a field, and closes them', async () => {
  const { extension, tools, source } = greeter();
  await start([extension]);
  expect(tools).not.toHaveBeenCalled();

  const { gateway, user } = await start([extension], { greeting: 'Hi' });
  expect((await user.send()).steps).toMatchObject([{ tool: 'greet', output: 'Hi' }]);
  await gateway.close();
  expect(source.close).toHaveBeenCalledOnce();
});

it("loads a route when it is asked for, and holds it to the API's rules", async () => {
  const { extension, loadRoute } = greeter();
  const { gateway, user } = await start([extension], {}, { bodyBytes: 100 });
  expect(loadRoute).not.toHaveBeenCalled();

  const post = (client, body) => client.request('POST', '/v1/greetings/main', body);
  expect((await post(user, { a: 1 })).body).toEqual(['main', 'u1', { a: 1 }]);
  expect((await post(user, { a: 'x'.repeat(100) })).body.error.code).toBe('too_large');
  expect((await post(new Client(gateway), {})).body.error.code).toBe('unauthenticated');
  user.headers.Origin = 'https://other.example';
  expect((await post(user, {})).body.error.code).toBe('origin_not_allowed');

  const { paths } = (await user.request('GET', '/openapi.json')).body;
  expect(paths['/v1/greetings/{agent}'].post.summary).toBe('Greets the caller.');
});

it('runs the chore and the erasure of an extension that the config does not use', async () => {
  const { extension, erase, chore } = greeter();
  const { user } = await start([extension]);
  await vi.waitFor(() => expect(chore).toHaveResolved());

  await user.send();
  await user.request('DELETE', '/v1/me');
  expect(erase.threads).toHaveBeenCalledExactlyOnceWith(expect.anything(), [user.thread]);
  expect(erase.user).toHaveBeenCalledExactlyOnceWith(expect.anything(), 'default', 'user:u1');
});
