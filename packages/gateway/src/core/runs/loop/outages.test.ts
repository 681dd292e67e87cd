import { expect, it, vi } from 'vitest';
import { readTool, setUp } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';
import { failEachQueryOnce } from '../../../testing/outages.ts';

it.each([
  ['a copied figure', ['North sold 1,200 [^1].'], 'North sold 1,200 [^1].'],
  ['a formula', ['Together they sold {{sum(^1.amount)}}.'], 'Together they sold 4,600.'],
  [
    'a computed figure',
    [call('compute', { formulas: ['sum(^1.amount)'] }), 'Together they sold 4,600 [^1].'],
    'Together they sold 4,600 [^1].',
  ],
])('an outage changes nothing in an answer with %s', async (_, [first, ...rest], text) => {
  const rows = [
    { region: 'North', amount: 1200 },
    { region: 'South', amount: 3400 },
  ];
  const written = Promise.withResolvers();
  const model = scriptedModel(call('sales'), [written.promise, first], ...rest);
  const { user, logs } = await setUp(
    { model, tools: { sales: readTool({ run: () => rows }) } },
    { db: ':memory:' },
  );
  await user.start();
  await vi.waitUntil(() => model.requests.length === 2);
  const failed = failEachQueryOnce(/^select/);
  written.resolve();

  const run = await vi.waitUntil(
    async () => (await user.snapshot()).runs?.find(({ status }) => status === 'done'),
    { timeout: 20_000 },
  );
  expect([...failed].join()).toContain('"evidence"');
  expect(run).toMatchObject({ trust: 'final', answer: text });
  expect(model.requests).toHaveLength(2 + rest.length);
  expect(logs.filter(({ message }) => !message.includes('has locked'))).toEqual([]);
});
