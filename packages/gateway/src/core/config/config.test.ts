import { afterEach, expect, it, vi } from 'vitest';
import { createGateway, z } from '../../index.ts';
import { secret, setUp, tempDatabase } from '../../testing/gateway.ts';
import { scriptedModel } from '../../testing/model.ts';

const model = scriptedModel();
const tool = { description: 'A tool.', run() {} };
const withTool = (fields) => ({ agents: { a: { model, tools: { t: { ...tool, ...fields } } } } });
afterEach(() => vi.unstubAllEnvs());

it.each([
  [{ agents: {} }, 'agents: must hold at least one agent'],
  [{ agents: { a: {} } }, 'agents.a.model: is missing'],
  [{ agents: { a: { model: 'anthropic:some-model' } } }, /agents\.a\.model.*ANTHROPIC_API_KEY/],
  [{ agents: { a: { model, access: 'open' } } }, /agents\.a\.access: .*"public"/],
  [{ agents: { a: { model, tools: { plan: tool } } } }, 'agents.a.tools.plan: needs another name'],
  [withTool({ aproval: 'always' }), /agents\.a\.tools\.t\.aproval: is not a setting.*approval/],
  [withTool({ run: undefined }), 'agents.a.tools.t.run: must be a function'],
  [
    withTool({ run: undefined, http: { url: 'https://shop.example/', headers: { Key: 'a\nb' } } }),
    'agents.a.tools.t.http.headers: holds a character that HTTP does not allow',
  ],
  [
    withTool({ run: undefined, a2a: { url: 'https://me:pw@agents.example/' } }),
    't.a2a.url: must hold no user',
  ],
  [withTool({ input: z.string() }), 'agents.a.tools.t.input: must describe an object'],
  [{ origins: ['https://shop.example/admin'] }, /origins\.0: .*"https:\/\/shop\.example"/],
  [{ limits: { idleMs: 1e12 } }, 'limits.idleMs'],
  [{ secret: 'short' }, 'secret: is short enough to guess'],
  [{ secret: undefined }, /agents\.a: .*AGENT_RUN_SECRET/],
  [{ sites: { blog: { secret, agents: ['a'] } } }, 'sites.blog.secret: the site "default" has the same one'],
  [{ sites: { blog: { secret: `${secret}2`, agents: ['b'] } } }, 'sites.blog.agents: there is no agent "b"'],
])('stops the start with the field and the fix (%#)', (config, message) => {
  vi.stubEnv('AGENT_RUN_SECRET', '');
  vi.stubEnv('ANTHROPIC_API_KEY', '');
  expect(() => createGateway({ secret, db: ':memory:', agents: { a: { model } }, ...config })).toThrow(
    message,
  );
});

it('refuses a second gateway on one file, until the first has closed', async () => {
  const db = tempDatabase();
  const first = await setUp({ model }, { db });
  await expect(setUp({ model }, { db })).rejects.toThrow('Another gateway is already using');
  await first.gateway.close();
  expect((await (await setUp({ model }, { db })).user.send()).status).toBe('done');
});
