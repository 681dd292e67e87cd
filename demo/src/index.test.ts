import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { threadOf } from '../test/harness.ts';
import { createDemo } from './index.ts';

afterEach(() => vi.unstubAllEnvs());

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'demo-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function start(options = {}) {
  vi.stubEnv('AGENT_RUN_SECRET', '');
  const demo = await createDemo({ db: ':memory:', ...options });
  let closed;
  const close = () => (closed ??= demo.close());
  onTestFinished(close);
  const request = (path, init) => demo.fetch(new Request(`http://localhost${path}`, init));
  return {
    close,
    fetch: demo.fetch,
    request,
    page: async (path) => (await request(path)).text(),
    post: (path, body) =>
      request(path, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify(body),
      }),
    token: async (cookie = '') =>
      (await (await request('/agent-token', { headers: { cookie } })).json()).token,
  };
}

it.each([
  ['ko-KR,ko;q=0.9,en;q=0.8', 'ko'],
  ['ko-KR', 'ko'],
  ['en-GB,en;q=0.9,ko;q=0.8', 'en'],
])('gives a browser that asks for %s the widget in %s', async (language, lang) => {
  const response = await (await start()).request('/', { headers: { 'Accept-Language': language } });
  expect(await response.text()).toMatch(new RegExp(`<agent-run[^>]* lang="${lang}"`));
});

it('gives each browser a user of its own', async () => {
  const demo = await start();
  const signIn = async () => (await demo.request('/')).headers.get('Set-Cookie').split(';')[0];
  const [mine, theirs] = [await signIn(), await signIn()];
  const thread = threadOf(demo.fetch, await demo.token(mine), 'assistant');
  await thread.send('Change a price');
  const statusFor = async (cookie) => {
    const headers = { Authorization: `Bearer ${await demo.token(cookie)}` };
    return (await demo.request(`/v1/threads/${thread.id}`, { headers })).status;
  };
  expect([await statusFor(mine), await statusFor(theirs)]).toEqual([200, 404]);
});

it('keeps its secret, its controls and a waiting approval across a restart', async () => {
  const db = join(newFolder(), 'data', 'demo.db');
  const first = await start({ db });
  const token = await first.token();
  const { id, send } = threadOf(first.fetch, token, 'assistant');
  await first.post('/demo/conditions', { failureRate: 0.5 });
  await send('Set the kettle to $61.25');
  await first.close();

  const second = await start({ db });
  expect((await threadOf(second.fetch, token, 'assistant', id).approve()).status).toBe('done');
  expect(await second.page('/products')).toContain('value="61.25"');
  expect(await (await second.request('/demo/conditions')).json()).toMatchObject({ failureRate: 0.5 });
});

it('makes a private secret for each database', async () => {
  const folder = newFolder();
  for (const name of ['a', 'b']) await start({ db: join(folder, `${name}.db`) });
  expect(readFileSync(join(folder, 'a.secret'), 'utf8')).not.toBe(
    readFileSync(join(folder, 'b.secret'), 'utf8'),
  );
  expect(statSync(join(folder, 'a.secret')).mode & 0o077).toBe(0);
});

it('spends no key that merely lies in the environment, and says which model answers', async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'unused');
  const network = vi.spyOn(https, 'request').mockImplementation(() => {
    throw new Error('No request may be made.');
  });
  onTestFinished(() => network.mockRestore());
  const demo = await start();
  expect((await threadOf(demo.fetch, await demo.token(), 'assistant').send('Hello')).answer).toContain(
    'rule-based',
  );
  expect(await demo.page('/')).toContain('rule-based model');

  const named = await (await start({ model: 'anthropic:some-model' })).page('/');
  expect(named).toContain('anthropic:some-model');
  expect(named).not.toContain('rule-based');
  expect(network).not.toHaveBeenCalled();
});

it('shows what was written as text', async () => {
  const demo = await start();
  const thread = threadOf(demo.fetch, await demo.token(), 'assistant');
  await thread.send('Tell the warehouse that <b>boxes</b> & crates arrive');
  await thread.approve();
  expect(await demo.page('/outbox')).toContain('&lt;b&gt;boxes&lt;/b&gt; &amp; crates arrive');
});

it.each([
  ['/demo/conditions', { failureRate: 15 }, 'failureRate'],
  ['/demo/conditions', { rate: 0 }, 'rate'],
  ['/demo/prices', { product: 'Travel Mug', price: 1.001 }, 'two decimals'],
])('names what is wrong with a post to %s of %j', async (path, body, cause) => {
  const response = await (await start()).post(path, body);
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).toContain(cause);
});
