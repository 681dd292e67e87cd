import { expect, it, onTestFinished } from 'vitest';
import { secret, setUp } from '../../../packages/gateway/src/testing/gateway.ts';
import { openShop } from '../shop/shop.ts';
import { shipping as shippingPage } from '../site/pages/shipping.ts';
import { startShipping } from './shipping.ts';
import { createGuide } from './storefront.ts';

it("answers its page's suggestions through the remote agent and the HTTP tool", async () => {
  const shipping = await startShipping(secret);
  onTestFinished(shipping.close);
  const { user } = await setUp(shipping.agent);
  const [vague, , pickup] = shippingPage.suggestions;
  expect((await user.send(vague)).questions[0].prompt).toContain('To which city?');
  expect(await user.send('Berlin')).toMatchObject({
    trust: 'final',
    answer: 'Economy is the cheapest, at $8 a parcel.[^1]',
  });
  expect((await user.send(pickup)).approvals[0].preview.price).toBe('$29');
  expect((await user.approve()).answer).toContain('booked for $29');
  expect((await user.do({ type: 'undo' })).steps[0].state).toBe('undone');
  expect((await user.do({ type: 'retry' })).answer).toContain('taken back');
});

it('tells a visitor a price', async () => {
  const shop = openShop(':memory:');
  onTestFinished(() => shop.close());
  const guest = await (await setUp(createGuide(shop))).visitor();
  expect(await guest.send('How much is the kettle?')).toMatchObject({
    trust: 'final',
    answer: expect.stringContaining('| Gooseneck Kettle | $69 |'),
  });
});
