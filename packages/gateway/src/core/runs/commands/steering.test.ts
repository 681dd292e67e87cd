import { describe, expect, it } from 'vitest';
import { readTool, setUp, spyTool, states } from '../../../testing/gateway.ts';
import { call, never, plan, scriptedModel } from '../../../testing/model.ts';

/** A run whose one tool is at work until `finish` is called. */
async function atWork(tool = {}, config = {}) {
  const { promise, resolve } = Promise.withResolvers();
  const entered = Promise.withResolvers();
  const run = (_input, context) => {
    entered.resolve(context);
    return promise;
  };
  const model = scriptedModel([plan('slow', 'slow'), call('slow')], 'Done.');
  const { user } = await setUp({ model, tools: { slow: readTool({ run, ...tool }) } }, config);
  await user.start();
  return { user, model, context: await entered.promise, finish: resolve };
}

describe('a message during a run', () => {
  it('reaches the model at the next round, unless it is withdrawn', async () => {
    const { user, model, finish } = await atWork();
    await user.tell({ id: 'kept', type: 'send', text: 'Only May' });
    await user.tell({ id: 'gone', type: 'send', text: 'Oops' });
    await user.tell({ type: 'withdraw', message: 'gone' });
    finish({});
    expect((await user.settled()).messages.map(({ state }) => state)).toEqual(['delivered', 'withdrawn']);
    expect(model.heard().slice(-2)).toEqual(['[^1] {}', 'Only May']);
    expect((await user.command({ type: 'withdraw', message: 'kept' })).status).toBe(409);
  });

  it('starts the next run when it arrives during the answer', async () => {
    const rest = Promise.withResolvers();
    const model = scriptedModel(['One.', rest.promise], 'Two.');
    const { user } = await setUp({ model });
    await user.start();
    await user.until(({ answer }) => answer);
    await user.start('Next');
    await user.start('And more');
    rest.resolve();
    await user.settled();
    expect((await user.snapshot()).runs).toMatchObject([
      { answer: 'One.' },
      { goal: 'Next', answer: 'Two.' },
    ]);
    expect(model.heard()).toEqual(['Go', 'Next', 'And more']);
  });

  it('starts the next run paused, if a pause was asked for', async () => {
    const rest = Promise.withResolvers();
    const model = scriptedModel(['One.', rest.promise], 'Two.');
    const { user } = await setUp({ model });
    await user.start();
    await user.until(({ answer }) => answer);
    await user.start('Next');
    await user.tell({ type: 'pause' });
    rest.resolve();
    expect(await user.settled()).toMatchObject({ goal: 'Next', pause: 'paused' });
    expect(model.requests).toHaveLength(1);
  });

  it('is refused when too many wait', async () => {
    const { user } = await atWork({}, { limits: { queuedMessages: 1 } });
    await user.start('One');
    expect((await user.command({ type: 'send', text: 'Two' })).status).toBe(429);
  });
});

describe('stop', () => {
  it('ends the run while a tool ignores its signal, and hands queued messages back', async () => {
    const { user, model, context, finish } = await atWork({ risk: 'write', approval: 'never' });
    await user.start('Later');
    const run = await user.do({ type: 'stop' });
    expect(run).toMatchObject({ status: 'stopped', messages: [{ state: 'returned' }] });
    expect(run.steps).toMatchObject([
      { state: 'failed', error: { kind: 'interrupted', outcomeUnknown: true } },
      { skipped: 'cancelled' },
    ]);
    await expect.poll(() => context.signal.aborted).toBe(true);

    finish('too late');
    expect((await user.send('Again')).status).toBe('done');
    expect(model.heard().slice(2)).toEqual([
      expect.stringContaining('outcome is unknown'),
      expect.stringContaining('stopped'),
      'Again',
    ]);
  });

  it('aborts the model, and keeps what it had written as unfinished', async () => {
    const model = scriptedModel(['So far', never]);
    const { user } = await setUp({ model });
    await user.start();
    await user.until(({ answer }) => answer);
    expect(await user.do({ type: 'stop' })).toMatchObject({ status: 'stopped', answer: 'So far' });
    await expect.poll(() => model.requests[0].abortSignal.aborted).toBe(true);
    expect((await user.command({ type: 'stop' })).status).toBe(409);
  });
});

it('pauses between steps, and resumes', async () => {
  const { user, model, finish } = await atWork();
  await user.tell({ type: 'pause' });
  expect((await user.run()).pause).toBe('requested');
  finish({});
  expect(await user.settled()).toMatchObject({
    pause: 'paused',
    steps: [{ state: 'done' }, { state: 'pending' }],
  });
  expect((await user.lines()).at(-1)).toEqual({ type: 'idle', waiting: true });
  expect(model.requests).toHaveLength(1);
  expect((await user.do({ type: 'resume' })).status).toBe('done');
});

it('skips a read that is at work, but not a write', async () => {
  const read = await atWork();
  expect(states(await read.user.do({ type: 'skip', step: 's1' }))).toEqual([
    'slow given_up',
    'slow not_needed',
  ]);
  expect(read.context.signal.aborted).toBe(true);
  const write = await atWork({ risk: 'write', approval: 'never' });
  expect((await write.user.command({ type: 'skip', step: 's1' })).status).toBe(409);
});

it("passes on a tool's progress, and joins a flood of it", async () => {
  const { user, context, finish } = await atWork();
  for (let done = 1; done <= 5000; done++) context.progress({ label: 'Reading', done, total: 5000 });
  await user.until(({ steps }) => steps[0].progress?.done === 5000);
  finish({});
  expect((await user.events('step.progress')).length).toBeLessThan(4);
});

describe('a question', () => {
  const fields = [{ name: 'price', label: 'Price', type: 'number' }];
  it.each([
    ['free text', {}, '  ', 'The blue one'],
    ['choices', { choices: ['Red', 'Blue'] }, 'Green', 'Blue'],
    ['a form', { fields }, { price: 'low' }, { price: 12 }],
  ])('with %s takes a fitting reply, once', async (_kind, shape, wrong, value) => {
    const model = scriptedModel(call('ask', { question: 'Which?', ...shape }), 'Done.');
    const { user } = await setUp({ model, tools: { w: spyTool() } });
    const [{ id: request, prompt }] = (await user.send()).questions;
    expect(prompt).toBe('Which?');
    expect((await user.command({ type: 'reply', request, value: wrong })).status).toBe(422);
    expect((await user.do({ type: 'reply', request, value })).status).toBe('done');
    expect(model.heard()[1]).toBe(`The user replied: ${JSON.stringify(value)}`);
    expect((await user.command({ type: 'reply', request, value })).status).toBe(409);
  });

  it('is settled by Stop', async () => {
    const { user } = await setUp({ model: scriptedModel(call('ask', { question: 'Which?' })), ask: true });
    await user.send();
    await user.do({ type: 'stop' });
    expect(await user.events('question.resolved')).toMatchObject([{ decision: 'cancelled' }]);
  });
});
