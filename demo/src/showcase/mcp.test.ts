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
