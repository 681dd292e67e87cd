import { expect, it } from 'vitest';
import { readTool, setUp, spyTool, states } from '../../../testing/gateway.ts';
import { call, plan, scriptedModel } from '../../../testing/model.ts';

async function reviewing(...replies) {
  const tools = { a: readTool(), b: readTool(), w: spyTool() };
  const model = scriptedModel(...replies, 'Done.');
  const { user } = await setUp({ model, tools, review: true });
  return { ...tools, model, user, run: await user.send() };
}

it('runs nothing before the plan is accepted, and accepting approves no write', async () => {
  const { user, run, a, w } = await reviewing([plan('a', 'w'), call('a')], call('w'));
  expect(run.status).toBe('ready');
  expect((await user.lines()).at(-1)).toEqual({ type: 'idle', waiting: true });
  expect(a.inputs).toEqual([]);
  expect(states(await user.do({ type: 'review', accept: true }))).toEqual(['a done', 'w waiting']);
  expect(w.inputs).toEqual([]);
  expect((await user.command({ type: 'review', accept: true })).status).toBe(409);
});

it('makes unplanned calls the plan, and reviews again for a call outside it', async () => {
  const { user, run, b } = await reviewing(call('a'), call('b'));
  expect(states(run)).toEqual(['a pending']);
  expect((await user.do({ type: 'review', accept: true })).status).toBe('ready');
  expect(b.inputs).toEqual([]);
  expect((await user.do({ type: 'review', accept: true })).status).toBe('done');
});

it('ends the run when the plan is rejected, and the thread goes on', async () => {
  const { user, a, model } = await reviewing([plan('a'), call('a')]);
  expect((await user.do({ type: 'review', accept: false })).status).toBe('rejected');
  expect((await user.send('Something else')).status).toBe('done');
  expect(model.heard()).toContain('Not run: the user rejected the plan.');
  expect(a.inputs).toEqual([]);
});

it("takes a figure in a reworded step for the user's own, and none in the model's words", async () => {
  const steps = ['Find orders over $250', 'Find the rest'].map((description) => ({ description, tool: 'a' }));
  const answer = 'None is over $250, or under $75.';
  const { user, run } = await reviewing(call('plan', { steps }), call('a'), answer, answer);
  const [first, second] = run.steps;
  const edited = [first, { id: second.id, description: 'Find orders under $75' }];
  const { checked } = await user.do({ type: 'review', accept: true, steps: edited });
  expect(checked.marks.map(({ start, end }) => answer.slice(start, end))).toEqual(['$250']);
});

it('closes the call of a dropped step, and tells the model', async () => {
  const { user, run, b, model } = await reviewing([plan('a', 'b'), call('a'), call('b')]);
  const after = await user.do({ type: 'review', accept: true, steps: [run.steps[0]] });
  expect([after.status, ...states(after)]).toEqual(['done', 'a done']);
  expect(b.inputs).toEqual([]);
  expect(model.heard().slice(1)).toEqual([
    expect.stringContaining('removed these steps'),
    '[^1] {"ok":true}',
    expect.stringContaining('Not run: the user removed'),
  ]);
});

it('has a reworded step called again, with no second review', async () => {
  const { user, run, a, model } = await reviewing(call('a', { month: 5 }), call('a', { month: 6 }));
  const after = await user.do({
    type: 'review',
    accept: true,
    steps: [{ id: run.steps[0].id, description: 'June only' }],
  });
  expect(states(after)).toEqual(['a done']);
  expect(a.inputs).toEqual([{ month: 6 }]);
  expect(model.heard()[1]).toContain('"June only"');
});

it('runs writes in the order that the user gave them', async () => {
  const { user, run, w } = await reviewing([call('w', { n: 1 }), call('w', { n: 2 })]);
  await user.do({ type: 'review', accept: true, steps: run.steps.toReversed() });
  await user.approve();
  await user.approve();
  expect(w.inputs).toEqual([{ n: 2 }, { n: 1 }]);
});

it('takes an added step, and refuses one with an unknown tool without losing the review', async () => {
  const { user, run } = await reviewing(call('a'), call('b'));
  const withStep = (tool) => ({
    type: 'review',
    accept: true,
    steps: [...run.steps, { tool, description: 'More' }],
  });
  expect(await user.command(withStep('erase_all'))).toMatchObject({
    status: 422,
    body: { error: { code: 'invalid_plan' } },
  });
  expect(states(await user.do(withStep('b')))).toEqual(['a done', 'b done']);
});

it('gives way to a message', async () => {
  const { user, a, model } = await reviewing(call('a'));
  expect(await user.send('Never mind')).toMatchObject({ id: 'r1', status: 'done', review: 'cancelled' });
  expect(model.heard().at(-1)).toBe('Never mind');
  expect(a.inputs).toEqual([]);
});
