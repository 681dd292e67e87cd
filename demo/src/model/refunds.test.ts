import { openApprovals } from 'agent-run/protocol';
import { expect, it } from 'vitest';
import { expectChecksPassed, startShop } from '../../test/harness.ts';
import { orderOf } from '../shop/orders.ts';
import { priceOf } from '../shop/records.ts';
import { findRefund } from './reading/refunds.ts';

it.each([
  ['refund order 1042', { order: 1042 }],
  ['please refund $20.50 of order #1043', { order: 1043, amount: 20.5 }],
  ['주문 1043에서 20달러 환불해줘', { order: 1043, amount: 20 }],
  ['1042번 주문 환불해줘', { order: 1042 }],
  ['refund 50% of order 1042', undefined],
  ['refund half of order 1042', undefined],
  ['refund 1 mug of order 1044', undefined],
  ['refund order 1042 and order 1043', undefined],
  ["don't refund order 1042", undefined],
  ['did we refund order 1042?', undefined],
])('reads "%s" as the refund %j', (text, refund) => {
  expect(findRefund(text)).toEqual(refund);
});

it('refunds what the finance team allows, and no more than was paid', async () => {
  const { shop, thread, decideAsStaff } = await startShop();
  const [approval] = openApprovals(await thread.send('Refund order 1042'));
  // The preview is for the finance team's eyes.
  expect([approval.approver, approval.preview]).toEqual(['finance', undefined]);
  expect(orderOf(shop, 1042).refunded).toBe(0);

  await decideAsStaff('approve', { input: { order: 1042, amount: 60 } });
  expect(orderOf(shop, 1042).refunded).toBe(0);
  const run = await decideAsStaff('approve');
  expect(run.answer).toContain('**$60** of order #1042 was refunded');
  expectChecksPassed(run);

  expect((await thread.send('Refund $20 of order 1042')).answer).toContain('Only $9 of order');
  await thread.send('Refund order 1042');
  expect((await decideAsStaff('reject')).answer).toContain('the finance team rejected it');
  const [{ id }] = openApprovals(await thread.send('Refund order 1042'));
  expect((await thread.command('withdraw', { approval: id })).answer).toContain('you withdrew the request');
  expect(orderOf(shop, 1042).refunded).toBe(60);
});

it('undoes a price change, unless the price has changed since', async () => {
  const { shop, thread } = await startShop();
  await thread.send('Set the kettle to $59');
  const [{ id }] = (await thread.approve()).steps;
  expect((await thread.command('undo', { step: id })).steps[0].state).toBe('undone');
  expect(priceOf(shop, 'Gooseneck Kettle')).toBe(69);

  await thread.send('Set the kettle to $55');
  const [second] = (await thread.approve()).steps;
  shop.run("UPDATE products SET price = 50 WHERE product = 'Gooseneck Kettle'");
  const [refused] = (await thread.command('undo', { step: second.id })).steps;
  expect(refused.undoError.message).toContain('has changed since, to $50');
  expect(priceOf(shop, 'Gooseneck Kettle')).toBe(50);
});
