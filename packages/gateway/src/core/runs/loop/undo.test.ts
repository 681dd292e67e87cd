import { changeOf } from '@agent-run/protocol';
import { expect, it } from 'vitest';
import { ToolError, z } from '../../../index.ts';
import { flaky, setUp, spyTool, states, lastingDatabase } from '../../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../../testing/model.ts';

async function changed({ replies = [call('set', { price: 20 })], tool = {}, undo, ...config } = {}) {
  const shop = { price: 10, undos: [] };
  const set = spyTool({
    input: z.object({ price: z.number() }),
    approval: 'never',
    async run({ price }, { keepForUndo }) {
      const before = shop.price;
      await keepForUndo({ price: before });
      shop.price = price;
      return { before, after: price };
    },
    undo: {
      kind: 'restore',
      async run({ input, kept }) {
        shop.undos.push(input.price);
        await undo?.();
        if (shop.price !== input.price) throw new ToolError('The price has changed since.');
        shop.price = kept.price;
      },
    },
    ...tool,
  });
  const model = scriptedModel(...replies, 'Done.');
  const agent = { model, tools: { set, mail: spyTool({ approval: 'never' }) } };
  const setup = await setUp(agent, config);
  return { ...setup, shop, model, agent, run: await setup.user.send() };
}
const undo = { type: 'undo', step: 's1' };

it('restores the old value, marks the answer out of date and tells the model', async () => {
  const { user, shop, run, model } = await changed();
  expect(changeOf(run.steps[0])).toEqual({ before: 10, after: 20 });
  expect(await user.do(undo)).toMatchObject({ trust: 'draft', outdated: true, steps: [{ state: 'undone' }] });
  expect(shop.price).toBe(10);
  expect(model.requests).toHaveLength(2);
  await user.send('And now?');
  expect(model.heard().slice(-2)).toEqual([expect.stringContaining('The user undid set'), 'And now?']);
});

it('is no evidence for an answer that is written again', async () => {
  const claim = 'The price is changed [^1].';
  const { user } = await changed({ replies: [call('set', { price: 20 }), claim, claim, claim] });
  await user.do(undo);
  expect(await user.do({ type: 'retry' })).toMatchObject({ trust: 'draft', outdated: false });
});

it.each([0, 1])('runs once however many ask at once (%i later runs)', async (later) => {
  const { user, shop } = await changed();
  if (later) await user.send('Thanks');
  const replies = await Promise.all([1, 2, 3, 4].map(() => user.command(undo)));
  await user.settled();
  replies.push(await user.command(undo));
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([202, 409, 409, 409, 409]);
  expect(shop).toEqual({ price: 10, undos: [20] });
  expect(states((await user.snapshot()).runs[0])).toEqual(['set undone']);
});

it('waits for the end of a run, and a new run waits for it', async () => {
  const gate = Promise.withResolvers();
  const { user, model } = await changed({
    replies: [call('set', { price: 20 }), 'Done.', never],
    undo: () => gate.promise,
  });
  await user.start();
  await expect.poll(() => model.requests.length).toBe(3);
  expect((await user.command(undo)).body.error.code).toBe('run_going');
  await user.do({ type: 'stop' });
  await user.tell(undo);
  await user.start('Next');
  expect((await user.run()).round).toBe(0);
  gate.resolve();
  expect((await user.settled()).status).toBe('done');
  expect(model.heard().join()).toContain('The user undid');
});

it("checks the user's rights again", async () => {
  const { user, as, shop } = await changed({ tool: { allow: ({ roles }) => !roles.includes('suspended') } });
  const suspended = await as({ roles: ['suspended'] }, user.thread);
  expect((await suspended.do(undo)).steps).toMatchObject([
    { state: 'done', undoError: { kind: 'permission_denied' } },
  ]);
  expect(shop.undos).toEqual([]);
});

it('lets the tool refuse when the value has changed since', async () => {
  const { user, shop } = await changed();
  shop.price = 25;
  expect(await user.do(undo)).toMatchObject({
    trust: 'final',
    steps: [{ undoError: { message: 'The price has changed since.' } }],
  });
  expect(shop.price).toBe(25);
});

it('can be tried again after a failure', async () => {
  const { user } = await changed({ undo: flaky() });
  expect((await user.do(undo)).steps[0].undoError.outcomeUnknown).toBe(true);
  expect(states(await user.do(undo))).toEqual(['set undone']);
});

it('takes all of a run back, last first, and lists what it could not', async () => {
  const { user, shop } = await changed({
    replies: [[call('set', { price: 20 }), call('mail'), call('set', { price: 30 })]],
  });
  const run = await user.do({ type: 'undo', run: 'r1' });
  expect(shop).toEqual({ price: 10, undos: [30, 20] });
  expect(run).toMatchObject({
    undoAll: true,
    steps: [{ state: 'undone' }, { undoError: { code: 'irreversible' } }, { state: 'undone' }],
  });
});

it('is refused once its data has expired', async () => {
  const { user, run, shop } = await changed({ limits: { undoMs: 30 } });
  await expect.poll(() => Date.now() > run.steps[0].undoUntil).toBe(true);
  expect((await user.command(undo)).body.error.code).toBe('undo_expired');
  expect(shop.undos).toEqual([]);
});

it('that is cut off by the end of the gateway has an unknown outcome, and is not repeated unasked', async () => {
  const db = await lastingDatabase();
  let hang = true;
  const { user, gateway, shop, agent } = await changed({ db, undo: () => hang && never });
  await user.tell(undo);
  await expect.poll(() => shop.undos).toEqual([20]);
  await gateway.close();
  hang = false;
  const again = await (await setUp(agent, { db })).as({}, user.thread);
  expect((await again.settled()).steps[0].undoError).toMatchObject({
    kind: 'interrupted',
    outcomeUnknown: true,
  });
  expect(shop.undos).toEqual([20]);
  expect(states(await again.do(undo))).toEqual(['set undone']);
});
