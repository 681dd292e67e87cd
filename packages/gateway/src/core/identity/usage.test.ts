import { expect, it } from 'vitest';
import { setUp } from '../../testing/gateway.ts';
import { streamingModel } from '../../testing/model.ts';

/** A model whose every call reports `usageOf` its request. */
const billing = (usageOf) =>
  streamingModel(async function* (request) {
    yield { type: 'text-delta', id: 't', delta: 'Hi' };
    yield { type: 'finish', finishReason: { unified: 'stop' }, usage: await usageOf(request) };
  });
const cached = () => ({
  inputTokens: { total: 24_100, cacheRead: 24_000 },
  outputTokens: { total: 50, reasoning: 30 },
});

it.each([
  ['gpt-5', 10],
  ['gpt-4.1', 5],
  ['gpt-4o-mini', 3],
])("counts a cached prefix at its price on %s against a visitor's day", async (modelId, calls) => {
  const { visitor } = await setUp(
    { model: { ...billing(cached), modelId }, access: 'public' },
    { limits: { visitorTokensPerDay: 25_000 } },
  );
  const guest = await visitor();
  for (let call = 0; call < calls; call++) expect((await guest.send()).status).toBe('done');
  expect((await guest.command({ type: 'send', agent: 'main', text: 'Go' })).body.error.code).toBe(
    'budget_spent',
  );
});

it('reports tokens by model and kind', async () => {
  const { user, as } = await setUp({ model: { ...billing(cached), modelId: 'a "b"' } });
  await user.send();
  await user.send();
  const operator = await as({ roles: ['operator'] });
  const { models, total } = (await operator.request('GET', '/v1/admin/measures')).body;
  expect(models).toEqual([
    {
      model: 'test:a "b"',
      input: 48_200,
      cachedInput: 48_000,
      output: 100,
      reasoning: 60,
      cost: { usd: null, known: 0 },
    },
  ]);
  expect(total.tokens).toBe(48_300);
  expect(await (await operator.fetch('GET', '/metrics')).text()).toContain(
    'agent_run_model_tokens_total{agent="main",model="test:a \\"b\\"",kind="cached_input"} 48000\n',
  );
});

it('holds the public budget when all visitors at once use all the output that they are granted', async () => {
  const everyoneIn = Promise.withResolvers();
  const model = billing(async ({ maxOutputTokens }) => {
    await everyoneIn.promise;
    return { inputTokens: { total: 1 }, outputTokens: { total: maxOutputTokens } };
  });
  const { visitor } = await setUp({ model, access: 'public' }, { limits: { publicTokensPerDay: 100_000 } });
  const guests = await Promise.all(Array.from({ length: 30 }, visitor));
  const replies = await Promise.all(
    guests.map((guest) => guest.command({ type: 'send', agent: 'main', text: 'Go' })),
  );
  everyoneIn.resolve();
  await Promise.all(
    guests.filter((_, index) => replies[index].status === 202).map((guest) => guest.settled()),
  );
  const granted = model.requests.map(({ maxOutputTokens }) => maxOutputTokens);
  expect(granted.length).toBeGreaterThan(4);
  expect(granted.reduce((sum, tokens) => sum + tokens)).toBeLessThanOrEqual(100_000 + 4096);
});

it('gives a visitor the whole output limit while the public budget is ample', async () => {
  const model = billing(cached);
  await (await (await setUp({ model, access: 'public' })).visitor()).send();
  expect(model.requests[0].maxOutputTokens).toBe(28_000);
});
