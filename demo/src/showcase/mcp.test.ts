import { expect, it } from 'vitest';
import { setUp } from '../../../packages/gateway/src/testing/gateway.ts';
import { supplier } from '../site/pages/supplier.ts';
import { createBuyer } from './mcp.ts';

it("answers each of its page's suggestions", async () => {
  const { user } = await setUp(createBuyer());
  const [stock, purchase, folder] = supplier.suggestions;
  expect(await user.send(stock)).toMatchObject({
    trust: 'final',
    answer: expect.stringContaining('Rotterdam'),
  });

  const { approvals } = await user.send(purchase);
  await user.tell({ type: 'approve', approval: approvals[0].id });
  const { questions } = await user.until((run) => run.questions[0]);
  expect(await user.do({ type: 'reply', request: questions[0].id, value: 'Express' })).toMatchObject({
    trust: 'final',
    answer: expect.stringContaining('20 × Gooseneck Kettle for $760, shipped Express'),
    steps: [{ images: [expect.any(String)] }],
  });
  expect((await user.send(folder)).answer).toContain('not connected');
});

it('reads a quantity whole, or says that it does not understand', async () => {
  const { user } = await setUp(createBuyer(), { limits: { runsPerMinute: 100 } });
  const tooMany = await user.send('Order 1,000 kettles');
  expect(tooMany).toMatchObject({ approvals: [], answer: expect.stringMatching(/1,?000.*500/) });
  for (const text of [
    'Order 1.5k kettles',
    'Order 2 dozen kettles',
    'Order 5 mugs',
    'Do not order 5 kettles',
  ])
    expect(await user.send(text)).toMatchObject({
      steps: [],
      answer: expect.stringMatching(/^I did not understand/),
    });
});
