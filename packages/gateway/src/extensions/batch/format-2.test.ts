import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, it } from 'vitest';
import { z } from '../../index.ts';
import { approverOf } from '../../testing/consent.ts';
import { setUp, spyTool, states, tempDatabase } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { mapping, priceTool } from './testing.ts';

async function opened(thread, replies = []) {
  const db = tempDatabase();
  const database = new DatabaseSync(db);
  database.exec(readFileSync(new URL('../../testing/format-2.sql', import.meta.url), 'utf8'));
  database.close();
  const undone = [];
  const run = ({ input, output, kept }) => undone.push([input.sku, output.id, kept]);
  const tools = {
    set_price: priceTool({ undo: { kind: 'restore', run } }),
    refund: spyTool({
      input: z.object({ order: z.string() }),
      approver: 'finance',
      preview: () => ({ due: 34 }),
    }),
  };
  const setup = await setUp({ model: scriptedModel(...replies, 'Done.'), tools }, { db });
  const skus = () => tools.set_price.inputs.map(({ sku }) => sku).join('');
  return { ...setup, user: await setup.as({}, thread), undone, skus };
}

it.each([
  [
    'a-finished-batch',
    [
      ['C', 3, 30],
      ['B', 2, 20],
      ['A', 1, 10],
    ],
  ],
  ['a-finished-write', [['A', 7, 70]]],
])('undoes %s from its stored data', async (thread, expected) => {
  const { user, undone } = await opened(thread);
  expect((await user.do({ type: 'undo' })).steps[0].state).toBe('undone');
  expect(undone).toEqual(expected);
});

it('runs a batch that was waiting, on one approval', async () => {
  const { user, skus } = await opened('a-waiting-batch-1');
  expect([states(await user.approve()), skus()]).toEqual([['set_price_batch done'], 'ABC']);
});

it.each([
  { type: 'retry', step: 's1' },
  { type: 'send', text: 'Go on' },
])('runs only the rest of a stopped batch ($type)', async (intent) => {
  const { user, skus } = await opened('a-stopped-batch-1', intent.text && [call('set_price_batch', mapping)]);
  await user.do(intent);
  await user.approve();
  expect(skus()).toBe('C');
});

it('runs a request that was waiting for staff, on one approval', async () => {
  const setup = await opened('a-request-to-staff');
  await approverOf(setup).decide('approve');
  expect(states(await setup.user.settled())).toEqual(['refund done']);
});
