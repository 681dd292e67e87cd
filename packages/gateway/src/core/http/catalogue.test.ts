import { Validator } from '@cfworker/json-schema';
import { describe, expect, it } from 'vitest';
import { Client, readTool, setUp } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { extensions } from '../../extensions/index.ts';
import { routesOf } from '../host.ts';
import { allRoutes } from './openapi.ts';

const blog = { secret: 'the-secret-of-the-blog-0123456789', agents: ['main'] };
const image = { data: 'AAAA', mediaType: 'image/png' };

async function withThread() {
  const tools = { look: readTool({ run: (_input, { progress }) => progress({ image }) }) };
  const setup = await setUp(
    { model: scriptedModel(call('look'), 'PRIVATE answer'), tools, access: 'public', bridge: true },
    { sites: { blog } },
  );
  return { ...setup, run: await setup.user.send('PRIVATE goal') };
}

describe('/openapi.json', () => {
  it('lists exactly the routes that there are', async () => {
    const { gateway, user } = await withThread();
    const { paths } = (await user.request('GET', '/openapi.json')).body;
    const described = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const served = gateway.routes
      .filter(({ method }) => method !== 'ALL')
      .map(({ method, path }) => `${method} ${path.replace(/:(\w+)(\{.*\})?/g, '{$1}')}`);
    expect(described.toSorted()).toEqual([...new Set(served)].toSorted());
  });

  it('describes the commands that are taken and the events that are sent', async () => {
    const { user } = await withThread();
    const { paths } = (await user.request('GET', '/openapi.json')).body;
    const command = new Validator(
      paths['/v1/threads/{thread}/commands'].post.requestBody.content['application/json'].schema,
      '2020-12',
    );
    expect(
      [
        { id: 'a', type: 'stop' },
        { id: 'a', type: 'skip' },
      ].map((body) => command.validate(body).valid),
    ).toEqual([true, false]);
    const event = new Validator(
      paths['/v1/threads/{thread}/events'].get.responses[200].content['application/x-ndjson'].schema,
      '2020-12',
    );
    expect((await user.events()).filter((line) => !event.validate(line).valid)).toEqual([]);
  });
});

const roles = ['operator', 'debugger', 'editor'];
const admitted = {
  anyone: ['stranger', 'visitor', 'other user', 'other site', ...roles],
  user: ['visitor', 'other user', 'other site', ...roles],
  member: ['other user', 'other site', ...roles],
  owner: [],
  staff: roles,
};

it.each(await allRoutes(routesOf(extensions)))('%s admits only whom it should', async (key, { who }) => {
  const { gateway, user, run, as, visitor } = await withThread();
  const callers = {
    stranger: new Client(gateway),
    visitor: await visitor(),
    'other user': await as({ user: 'u2' }),
    // The owner's own name, and a role that this site may not grant.
    'other site': await as({ site: 'blog', secret: blog.secret, roles }),
    debugger: await as({ user: 'staff2', roles: ['debugger'] }),
    editor: await as({ user: 'staff3', roles: ['editor'] }),
    operator: await as({ user: 'staff1', roles: ['operator'] }),
  };
  const values = {
    thread: user.thread,
    run: 'r1',
    step: 's1',
    agent: 'main',
    user: 'u1',
    id: run.steps[0].progress.image,
  };
  const [method, template] = key.split(' ');
  const path = template.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? 'none.js');
  const body = method === 'GET' ? undefined : { id: 'c', type: 'feedback', rating: 'up', title: 'New' };
  const refusals = who === 'owner' ? [401, 404] : [401, 403];

  for (const [name, caller] of Object.entries(callers)) {
    const response = await caller.fetch(method, path, body);
    expect([name, refusals.includes(response.status)]).toEqual([
      name,
      !(admitted[who] ?? [who].flat()).includes(name),
    ]);
    // Files that the build makes are not there when the source is run.
    if (who !== 'anyone' || response.status !== 503) expect(response.status).toBeLessThan(500);
    if (name !== 'operator' && name !== 'debugger') expect(await response.text()).not.toContain('PRIVATE');
  }
  if (who === 'owner')
    expect(await (await user.fetch(method, path, body)).text()).not.toMatch(
      /"code":"(thread|file)_not_found/,
    );
});
