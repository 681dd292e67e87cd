// The gateway against real Ollama and llama.cpp servers, on the CPU.
import { beforeAll, describe, expect, it } from 'vitest';
import { z } from '../../packages/gateway/src/index.ts';
import { readTool, setUp, states } from '../../packages/gateway/src/testing/gateway.ts';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { NoWeights, weightsOf } from './support/weights/install.ts';
import { LlamaCpp, Ollama } from './support/weights/servers.ts';

// The small model, held to one word, is enough where only the server is on trial.
const models = { capable: 'HuggingFaceTB/SmolLM3-3B', small: 'HuggingFaceTB/SmolLM2-135M-Instruct' };
const weights = {};

beforeAll(async () => {
  for (const [size, name] of Object.entries(models)) {
    weights[size] = await weightsOf(name).catch((error) => {
      if (!(error instanceof NoWeights)) throw error;
      console.warn(`Skipping the tests on real weights that need this model: ${error.message}`);
      return error;
    });
  }
}, 1_800_000);

const need = (size, skip) =>
  weights[size] instanceof NoWeights ? skip(weights[size].message) : weights[size];
const pixel = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

describe.each([
  ['Ollama', Ollama],
  ['llama.cpp', LlamaCpp],
])('%s', { timeout: 900_000 }, (name, serve) => {
  it('answers from a cold start, and stops writing on Stop', async ({ skip }) => {
    const { model, chats } = await serve(need('capable', skip));
    const { user } = await setUp({ model, instructions: 'Be brief.' });
    await user.start('Count from 1 to 2000, leaving no number out: 1, 2, 3,');
    await expect
      .poll(async () => (await user.run()).answer, { timeout: 600_000, interval: 250 })
      .toMatch(/\S/);
    expect(await user.do({ type: 'stop' })).toMatchObject({ status: 'stopped' });

    // Ollama holds the request while it loads, and llama.cpp refuses it.
    const taken = chats.filter(({ status }) => status !== 503);
    expect(taken).toMatchObject([{ status: 200, whole: false }]);
    if (name === 'Ollama' || chats.length > 1)
      expect((await user.events('model.loading')).map(({ loading }) => loading)).toContain(true);

    // The server writes one reply at a time, so this one would wait for the count.
    const run = await user.fresh().send('Name the capital of France in one word.');
    expect(run).toMatchObject({ status: 'done', answer: expect.stringContaining('Paris') });
  });

  it('runs two calls of one turn, and answers from both', async ({ skip }) => {
    const { model } = await serve(need('capable', skip));
    const prices = { mug: 17, kettle: 64 };
    const get_price = readTool({
      description: 'The price of one product.',
      input: z.object({ product: z.enum(Object.keys(prices)) }),
      run: ({ product }) => ({ product, dollars: prices[product] }),
    });
    // One busy core can take minutes to read the prompt.
    const { user } = await setUp(
      { model, ask: false, tools: { get_price } },
      { limits: { firstTokenMs: 800_000 } },
    );
    const run = await user.send('Get the price of the mug and the price of the kettle.');
    expect(states(run)).toEqual(['get_price done', 'get_price done']);
    const order = (await user.events())
      .map(({ type }) => type)
      .filter((type) => /^(round|step)\.started/.test(type));
    expect(order.join(' ')).toContain('step.started step.started');
    expect(run).toMatchObject({ status: 'done', answer: expect.stringMatching(/17[^]*64/) });
  });

  it('keeps the question when a result overflows the window', async ({ skip }) => {
    const { model, chats, log } = await serve(need('small', skip), { window: 2048, says: 'Done' });
    const rows = Array.from({ length: 150 }, (_, n) => ({
      order: 1000 + n,
      customer: `Customer ${n}`,
      paid: 7.5 * n,
    }));
    // A script makes the call, and then fails over to the real model.
    const caller = scriptedModel(call('list_orders'), new Error('Over to the next model.'));
    const { user } = await setUp(
      {
        model: [caller, model],
        ask: false,
        maxRounds: 1,
        tools: { list_orders: readTool({ run: () => rows }) },
      },
      { limits: { modelRetries: 0 } },
    );
    const run = await user.send('Who placed the first order?');
    expect(run.answer).toContain('Done');
    const { status, body } = chats.at(-1);
    expect(status).toBe(200);
    expect(body).toMatch(/Who placed the first order\?.*Customer 0.*left out/);
    expect(log()).not.toMatch(/truncating input|truncated = 1/);
  });

  it('leaves out an image that the model cannot see, says so, and goes on', async ({ skip }) => {
    const { model } = await serve(need('small', skip), { says: 'Done' });
    const { user } = await setUp({ model, attachments: true });
    const upload = await user.gateway.request('/v1/files?name=dot.png', {
      method: 'POST',
      headers: { Authorization: `Bearer ${user.token}` },
      body: pixel,
    });
    const files = [(await upload.json()).id];
    const first = await user.do({ type: 'send', agent: 'main', text: 'What is this?', files });
    expect(first).toMatchObject({ unread: ['dot.png'], ended: { reason: 'completed' } });
    expect(await user.send('Say hello.')).toMatchObject({ ended: { reason: 'completed' } });
  });
});

it('names the cause and the fix when Ollama lacks the model', { timeout: 900_000 }, async ({ skip }) => {
  const { model } = await Ollama(need('small', skip));
  const { user, logs } = await setUp({ model: { ...model, model: 'misspelt' } });
  expect((await user.send()).ended.error.code).toBe('model_not_found');
  expect(JSON.stringify(logs)).toContain('ollama pull misspelt');
});
