import { expect, it, vi } from 'vitest';
import { z } from '../../index.ts';
import { readTool, setUp } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';

async function lending({ tools = ['cart'], risk = 'read', limits } = {}) {
  const model = scriptedModel(call('cart', { sku: 'A' }), 'The cart holds $4,321 [^1].');
  const pageTools = {
    cart: { description: 'The cart.', input: z.object({ sku: z.string() }), risk, label: 'Cart for {sku}' },
  };
  const { user } = await setUp({ model, pageTools, tools: { stock: readTool() } }, { limits });
  await user.tell({ type: 'send', agent: 'main', text: 'Go', tools });
  const request = async () =>
    (await user.until(({ steps }) => steps[0]?.clientCall)).steps[0].clientCall.request;
  return { user, model, request };
}

it('has one tab run each call, and marks the result as coming from the page', async () => {
  const { user, model, request: next } = await lending();
  const request = await next();
  expect((await user.command({ type: 'reply', request, value: 1 })).status).toBe(409);
  const claims = await Promise.all([1, 2, 3].map(() => user.command({ type: 'claim', request })));
  expect(claims.filter(({ status }) => status === 202)).toHaveLength(1);
  const run = await user.do({ type: 'reply', request, value: { total: 4321 } });
  expect(run).toMatchObject({
    trust: 'draft',
    steps: [{ source: 'page', description: 'Cart for A', output: { total: 4321 } }],
  });
  expect(model.heard()[1]).toContain('came from the page');
});

it('fails the step clearly, as not run, when the page has gone', async () => {
  const { user } = await lending({ risk: 'write', limits: { claimMs: 30 } });
  await user.settled();
  const { error, clientCall } = (await user.approve()).steps[0];
  expect([error.code, error.outcomeUnknown, clientCall]).toEqual(['page_gone', undefined, undefined]);
});

it("passes on the page's own failure", async () => {
  const { user, request: next } = await lending();
  const request = await next();
  await user.tell({ type: 'claim', request });
  expect((await user.do({ type: 'reply', request, error: 'Sold out.' })).steps[0].error.message).toBe(
    'Sold out.',
  );
});

it('refuses a claim after Stop', async () => {
  const { user, request: next } = await lending();
  const request = await next();
  await user.do({ type: 'stop' });
  expect((await user.command({ type: 'claim', request })).status).toBe(409);
});

it('offers only what the config admits and the page lends', async () => {
  const { user, model } = await lending({ tools: ['stock', 'wipe'] });
  await user.settled();
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(['stock', 'plan', 'compute', 'ask']);
});

it("cannot take a server tool's name", async () => {
  await expect(
    setUp({ model: scriptedModel(), tools: { cart: readTool() }, pageTools: { cart: { description: 'x' } } }),
  ).rejects.toThrow('already has a tool named "cart"');
});

/** A thread whose first run has changed the page, and which has gone on since. */
async function undoing(limits) {
  const undo = { kind: 'restore', tool: 'paint', input: ({ output }) => ({ colour: output.was }) };
  const pageTools = {
    paint: { description: 'x', input: z.object({ colour: z.string() }), approval: 'never', undo },
  };
  const model = scriptedModel(call('paint', { colour: 'red' }), 'Done.');
  const { user } = await setUp({ model, pageTools }, { limits });
  const step = async () => (await user.snapshot()).runs[0].steps[0];
  const next = () => vi.waitUntil(async () => (await step())?.clientCall, { timeout: 20_000, interval: 5 });
  const send = { type: 'send', agent: 'main', text: 'Go', tools: ['paint'] };
  await user.tell(send);
  const { request } = await next();
  await user.tell({ type: 'claim', request });
  await user.do({ type: 'reply', request, value: { was: 'blue' } });
  await user.do(send);
  await user.tell({ type: 'undo', step: 's1' });
  return { user, step, asked: await next() };
}

it("has one tab run a step's undo, also of an earlier run", async () => {
  const { user, step, asked } = await undoing();
  const { request } = asked;
  expect(asked).toMatchObject({ tool: 'paint', input: { colour: 'blue' } });
  await user.tell({ type: 'claim', request });
  expect((await user.command({ type: 'claim', request })).status).toBe(409);
  await user.do({ type: 'reply', request, value: null });
  expect((await step()).state).toBe('undone');
});

it('leaves a step done when no page takes its undo', async () => {
  const { user, step } = await undoing({ claimMs: 1000 });
  await user.settled();
  const { state, undoError, clientCall } = await step();
  expect([state, undoError.code, undoError.outcomeUnknown, clientCall]).toEqual([
    'done',
    'page_gone',
    undefined,
    undefined,
  ]);
});

it('refuses the claim of an undo that was stopped', async () => {
  const { user, step, asked } = await undoing();
  await user.do({ type: 'stop' });
  expect((await user.command({ type: 'claim', request: asked.request })).status).toBe(409);
  expect((await step()).clientCall).toBeUndefined();
});
