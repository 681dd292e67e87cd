import { expect, it, onTestFinished, vi } from 'vitest';
import { openOne } from '../../testing/consent.ts';
import { Client, setUp, states } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { mapping, priceFile, priceTool, upload } from './testing.ts';

it('rests when the credential runs out, and goes on from the next row with the new one, as its undo does', async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const used = [];
  function note({ price }, { credential }) {
    used.push(`${price} ${credential}`);
    if (price === 2) vi.setSystemTime(Date.now() + 61_000);
  }
  const tool = priceTool({
    run: note,
    undo: { kind: 'restore', run: ({ input }, context) => note(input, context) },
  });
  const { gateway } = await setUp(
    { model: scriptedModel(call('set_price_batch', mapping), 'Done.'), tools: { set_price: tool } },
    {
      authenticate: (credential) => ({ id: 'ann', credential, credentialExpiresAt: Date.now() + 60_000 }),
      limits: { batchConcurrency: 1 },
    },
  );
  const first = new Client(gateway, 'first');
  const [second, third] = ['second', 'third'].map((token) => new Client(gateway, token, first.thread));
  const { id } = await upload(first, 'prices.csv', priceFile(3));
  const run = await first.do({ type: 'send', agent: 'main', text: 'Go', files: [id] });
  await first.tell({ type: 'approve', approval: openOne(run).id });
  await first.until(({ pause }) => pause === 'paused');
  expect(states(await second.settled())).toEqual(['set_price_batch done']);
  expect(used.splice(0)).toEqual(['1 first', '2 first', '3 second']);

  await second.tell({ type: 'undo' });
  await vi.waitUntil(async () => (await first.request('GET', '/v1/threads')).body.threads[0].waiting);
  expect(states(await third.settled())).toEqual(['set_price_batch undone']);
  expect(used).toEqual(['3 second', '2 second', '1 third']);
});
