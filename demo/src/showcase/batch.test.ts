import { expect, it } from 'vitest';
import { upload } from '../../../packages/gateway/src/extensions/batch/testing.ts';
import { setUp } from '../../../packages/gateway/src/testing/gateway.ts';
import { priceOf } from '../shop/records.ts';
import { openShop } from '../shop/shop.ts';
import { sample } from '../site/pages/price-list.ts';
import { changeConditions } from '../tools/conditions.ts';
import { createPricer } from './batch.ts';

it('sets the prices of its own sample, and takes them back', async () => {
  const shop = openShop(':memory:');
  changeConditions(shop, { failureRate: 0, latencyMs: 0 });
  const { user } = await setUp(createPricer(shop));
  expect((await user.send('Set the prices from my file')).answer).toContain('Attach a CSV');

  const { id } = await upload(user, 'prices.csv', sample);
  await user.do({ type: 'send', agent: 'main', text: 'Here', files: [id] });
  const run = await user.approve();
  expect(run).toMatchObject({
    trust: 'final',
    answer: expect.stringMatching(/\*\*11\*\* prices.*Line 13.*Line 14/s),
  });
  expect(priceOf(shop, 'Travel Mug')).toBe(24.95);
  await user.do({ type: 'undo', step: 's1' });
  expect(priceOf(shop, 'Travel Mug')).toBe(24);
});
