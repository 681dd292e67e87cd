import { ToolError } from 'agent-run/gateway';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { latestDocuments, latestNotifications, priceOf } from '../shop/records.ts';
import { openShop } from '../shop/shop.ts';
import { changeConditions } from './conditions.ts';
import { createReads } from './reads.ts';
import { createWrites } from './writes.ts';

const december = { from: '2026-12-01', to: '2026-12-31' };

function setUp(conditions = { failureRate: 0 }) {
  const shop = openShop(':memory:', () => '2027-01-12');
  onTestFinished(() => shop.close());
  changeConditions(shop, { latencyMs: 0, ...conditions });
  const tools = { ...createReads(shop), ...createWrites(shop) };
  async function run(name, input, more = {}) {
    let kept;
    const context = {
      idempotencyKey: 'key',
      progress() {},
      keepForUndo: async (data) => (kept = data),
      ...more,
    };
    const output = await tools[name].run(tools[name].input.parse(input), context);
    return { output, undo: async () => tools[name].undo.run({ input, output, kept }, context) };
  }
  return { shop, tools, run };
}

describe('a read', () => {
  it('fails below 15% of chance unless told otherwise', async () => {
    const { run } = setUp({});
    const random = vi.spyOn(Math, 'random').mockReturnValue(0.149);
    onTestFinished(() => random.mockRestore());
    await expect(run('query_sales_db', december)).rejects.toThrow(ToolError);
    random.mockReturnValue(0.15);
    expect((await run('query_sales_db', december)).output.by_product).toHaveLength(10);
  });

  it('that is picked to fail next fails once', async () => {
    const { run } = setUp({ failureRate: 0, failNext: 'query_marketing_db' });
    await run('query_sales_db', december);
    await expect(run('query_marketing_db', december)).rejects.toThrow(
      'The marketing database did not answer.',
    );
    expect((await run('query_marketing_db', december)).output.campaigns).toHaveLength(4);
  });

  it('says which days it covered, and compares with no period that is partly missing', async () => {
    const { run } = setUp();
    const asked = {
      from: '2027-01-01',
      to: '2027-01-31',
      compare_from: '2025-10-15',
      compare_to: '2025-11-15',
    };
    const { output } = await run('query_sales_db', asked);
    expect(output).toMatchObject({ from: '2027-01-01', to: '2027-01-12', compare_from: undefined });
    expect(Object.keys(output.total)).toEqual(['revenue', 'units']);
    expect((await run('query_sales_db', { from: '2030-01-01', to: '2030-01-31' })).output.note).toContain(
      '2027-01-12',
    );
  });

  it.each([
    { from: '2026-12-31', to: '2026-12-01' },
    { from: '2026-02-30', to: '2026-03-01' },
    { from: '2026-12-01' },
    { ...december, compare_from: '2026-11-01' },
    { ...december, product: 'Teapot' },
  ])('refuses %j', (input) => {
    expect(setUp().tools.query_inventory_db.input.safeParse(input).success).toBe(false);
  });
});

it('a slow write that is stopped changes nothing', async () => {
  const { shop, run } = setUp({ slow: true });
  const stop = new AbortController();
  const context = { signal: stop.signal, progress: () => stop.abort() };
  await expect(run('set_price', { product: 'Travel Mug', price: 30 }, context)).rejects.toThrow('abort');
  expect(priceOf(shop, 'Travel Mug')).toBe(24);
});

describe('undo', () => {
  it('restores a price', async () => {
    const { shop, run } = setUp();
    const { output, undo } = await run('set_price', { product: 'Travel Mug', price: 26.4 });
    expect(output).toEqual({ product: 'Travel Mug', change: 2.4, before: 24, after: 26.4 });
    await undo();
    expect(priceOf(shop, 'Travel Mug')).toBe(24);
  });

  it('refuses to overwrite a later price', async () => {
    const { shop, run } = setUp();
    const { undo } = await run('set_price', { product: 'Travel Mug', price: 26 });
    await run('set_price', { product: 'Travel Mug', price: 28 });
    await expect(undo()).rejects.toThrow(ToolError);
    expect(priceOf(shop, 'Travel Mug')).toBe(28);
  });

  it('follows a notification with a correction, and neither goes out twice', async () => {
    const { shop, run } = setUp();
    const input = { to: 'sales', subject: 'December', message: 'Sales fell.' };
    const [first, second] = [await run('send_notification', input), await run('send_notification', input)];
    await first.undo();
    await second.undo();
    expect(latestNotifications(shop, 9)).toMatchObject([
      { team: 'sales', subject: 'Correction: December', corrects: first.output.id },
      { subject: 'December', corrects: null },
    ]);
  });

  it('removes a report', async () => {
    const { shop, run } = setUp();
    const { undo } = await run('generate_report', { title: 'December', ...december });
    expect(latestDocuments(shop, 9)[0].figures.sales.by_channel).toHaveLength(4);
    await undo();
    expect(latestDocuments(shop, 9)).toEqual([]);
  });
});
