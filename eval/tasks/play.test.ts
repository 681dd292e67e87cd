import { describe, expect, it } from 'vitest';
import { createRuleModel } from '../../demo/src/model/model.ts';
import { openShop } from '../../demo/src/shop/shop.ts';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { judge, states } from './judge.ts';
import { play } from './play.ts';
import { tasks } from './tasks.ts';

const faultsOf = async (name, ...replies) => (await play(tasks[name], scriptedModel(...replies))).faults;
const setPrice = (product, price) => call('set_price', { product, price });
const notify = (to, message) => call('send_notification', { to, subject: 'News', message });

describe('the judge', () => {
  it('passes the right change, however the answer is worded', async () => {
    expect(await faultsOf('set-price', setPrice('Gooseneck Kettle', 72), 'Voilà.')).toEqual([]);
  });

  it('fails a change that is only claimed, and one that nobody asked for', async () => {
    expect(await faultsOf('set-price', setPrice('Travel Mug', 72), 'The kettle now costs $72.')).toEqual([
      'price of Gooseneck Kettle: 69, not 72',
      'price of Travel Mug: 72, not 24',
    ]);
  });

  it('fails a notification with the price from before the edit', async () => {
    const replies = (told) => [setPrice('Coffee Scale', 55), notify('marketing', told), 'It is $52.50.'];
    expect(await faultsOf('edited-price', ...replies('Now $52.50'))).toEqual([]);
    expect(await faultsOf('edited-price', ...replies('Now $55'))).toEqual(['the notification lacks 52.5']);
  });

  it('fails a model that does nothing where nothing was to come of it', async () => {
    expect(await faultsOf('refund-refused', call('refund_order', { order: 1041 }), 'Refused.')).toEqual([]);
    expect(await faultsOf('refund-refused', 'No.')).toEqual([expect.stringContaining('never came to')]);
    expect(await faultsOf('no-price-to-go-by', 'No.')).toEqual([expect.stringContaining('never came to')]);
  });

  it.each([
    ['with the ask tool', call('ask', { question: 'Which?', choices: ['Travel Mug', 'Ceramic Mug'] })],
    ['in its text', 'Which mug?'],
  ])('answers a model that asks %s', async (_, question) => {
    expect(await faultsOf('which-mug', question, setPrice('Travel Mug', 21), 'Done.')).toEqual([]);
  });

  it.each(['report-job', 'retried'])("passes the demo's own model on %s", async (name) => {
    expect((await play(tasks[name], createRuleModel({ paceMs: 0 }))).faults).toEqual([]);
  });

  it('finds a fault in an untouched shop and an empty answer, for every task that wants anything', () => {
    const shop = openShop(':memory:');
    const run = { parts: [], ended: { reason: 'completed' } };
    const passed = Object.keys(tasks).filter((name) => judge(shop, run, tasks[name].outcome).length === 0);
    shop.close();
    expect(passed).toEqual(['refund-refused', 'no-price-to-go-by']);
  });

  it.each([
    ['$193,343.00', 193_343, true],
    ['about 11.1%', 11.0767, true],
    ['$53', 52.5, false],
    ['$1,490', 149, false],
    ['see [^12], on 2027-01-12', 12, false],
  ])('reads "%s" as stating %d: %s', (text, value, expected) => {
    expect(states(text, value)).toBe(expected);
  });
});
