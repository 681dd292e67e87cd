import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openStore } from '../../core/store/store.ts';
import { tempFolder } from '../../testing/folder.ts';
import { readTool, setUp } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { bareDatabase, query } from '../../testing/postgres.ts';
import { engines } from '../stored.ts';
import { backUp } from './backup.ts';
import { copyStore } from './copy.ts';

it('carries rounds, costs and a compressed result through a backup and a copy, where they can be erased', async () => {
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, name: `서울\0 ${id}`, city: 'Busan' }));
  const agent = {
    model: scriptedModel(call('read'), 'Read.'),
    tools: { read: readTool({ run: () => rows }) },
  };
  const prices = { scripted: { input: 10, output: 50 } };
  const [file, backup] = ['store.db', 'backup.db'].map((name) => join(tempFolder(), name));
  const before = await setUp(agent, { db: file, prices });
  await before.user.send('Read \0 them');
  const path = `/v1/admin/threads/${before.user.thread}`;
  const ask = async ({ as }, method, url) =>
    (await as({ user: 'dev', roles: ['debugger', 'operator'] })).request(method, url);
  const seenIn = async (setup) => ({
    rounds: (await ask(setup, 'GET', `${path}/runs/r1/rounds`)).body,
    cost: (await ask(setup, 'GET', '/v1/admin/measures')).body.total.cost,
  });
  const seen = await seenIn(before);
  expect(seen).toMatchObject({ rounds: { calls: [{}, {}], steps: [{ cut: true }] }, cost: { usd: 0.004 } });
  await before.gateway.close();

  const original = await openStore(file);
  await backUp(original.db, backup);
  const url = await bareDatabase();
  const [source, target] = [await openStore(backup), await openStore(url, engines)];
  await copyStore(source, target, () => {});
  await Promise.all([original.close(), source.close(), target.close()]);

  const after = await setUp({ ...agent, model: scriptedModel('There are {{count(^1)}}.[^1]') }, { db: url });
  expect(await seenIn(after)).toEqual(seen);
  after.user.thread = before.user.thread;
  expect((await after.user.send('How many?')).parts.at(-1).text).toBe('There are 30,000.[^1]');
  const kept = `select 1 from agent_run.evidence where inflated_bytes > 0
    union all select 2 from agent_run.model_calls union all select 3 from agent_run.prompt_pieces`;
  expect(new Set((await query(url, kept)).flatMap(Object.values))).toEqual(new Set([1, 2, 3]));
  await ask(after, 'DELETE', path);
  expect(await query(url, kept)).toEqual([]);
});
