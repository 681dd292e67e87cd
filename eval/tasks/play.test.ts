import { describe, expect, it } from 'vitest';
import { createRuleModel } from '../../demo/src/model/model.ts';
import { openShop } from '../../demo/src/shop/shop.ts';
import { call, plan, scriptedModel } from 'agent-run/testing';
import { judge } from './judge.ts';
import { playTask } from './play.ts';
import { tasks } from './tasks.ts';

const faultsOf = async (name, ...replies) => (await playTask(tasks[name], scriptedModel(...replies))).faults;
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
    expect(await faultsOf('refund-refused', 'No.')).toEqual(['No approval was asked for refund_order.']);
    expect(await faultsOf('no-price-to-go-by', 'No.')).toEqual(['It did not call query_inventory_db.']);
  });

  it.each([
    ['with the ask tool', call('ask', { question: 'Which?', choices: ['Travel Mug', 'Ceramic Mug'] })],
    ['in its text', 'Which mug?'],
  ])('answers a model that asks %s', async (_, question) => {
    expect(await faultsOf('which-mug', question, setPrice('Travel Mug', 21), 'Done.')).toEqual([]);
  });

  it('edits the plan, and writes while a tool runs, as the task says', async () => {
    const both = [plan('generate_report', 'send_notification'), notify('management', 'The total')];
    expect(await faultsOf('step-removed', both, 'Done.')).toEqual([expect.stringMatching(/^saved: \[\]/)]);
    expect(await faultsOf('step-removed', 'Done.')).toEqual([expect.stringContaining('No plan came up')]);

    const model = scriptedModel(call('query_sales_db', { from: '2020-01-01', to: '2020-01-31' }), 'Here.');
    expect((await playTask(tasks['never-mind'], model)).faults).toEqual([
      expect.stringContaining('answer lacks'),
    ]);
    expect(model.heard().join()).toContain("Don't send anything");
  });

  it.each(['report-job', 'retried'])("passes the demo's own model on %s", async (name) => {
    expect((await playTask(tasks[name], createRuleModel({ paceMs: 0 }))).faults).toEqual([]);
  });

  it('finds a fault in an untouched shop and an empty answer, for every task that wants anything', () => {
    const shop = openShop(':memory:');
    const passed = Object.keys(tasks).filter((name) => judge(shop, '', tasks[name].outcome).length === 0);
    shop.close();
    expect(passed).toEqual(['refund-refused', 'no-price-to-go-by']);
  });

  it('has 30 tasks, and each names only what the shop has', async () => {
    const played = await Promise.all(
      Object.values(tasks).map((task) => playTask(task, scriptedModel('No.'))),
    );
    expect(played.map(({ faults }) => faults.length > 0)).toEqual(Array(30).fill(true));
  });
});
