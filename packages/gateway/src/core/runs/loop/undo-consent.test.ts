import { describe, expect, it } from 'vitest';
import { ToolError, z } from '../../../index.ts';
import { approverOf, gate, openOne } from '../../../testing/consent.ts';
import { lastingDatabase, setUp, spyTool, states } from '../../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../../testing/model.ts';

const undo = { type: 'undo', step: 's1' };

describe('after several attempts', () => {
  const twenty = call('set', { price: 20 });

  /** Sets 10 to 20. The first attempt ends as `fails` says. */
  async function firstFails(fails, replies = [], more = {}) {
    const shop = { price: 10, tries: 0 };
    const set = spyTool({
      input: z.object({ price: z.number() }),
      timeoutMs: 500,
      async run({ price }, { keepForUndo }) {
        await keepForUndo(shop.price);
        const isFirst = shop.tries++ === 0;
        if (isFirst && fails === 'refusing') throw new ToolError('Locked.');
        shop.price = price;
        if (isFirst) await (fails === 'slowly' ? never : Promise.reject(new Error('lost')));
      },
      undo: { kind: 'restore', run: ({ kept }) => (shop.price = kept) },
      ...more,
    });
    const { user } = await setUp({ model: scriptedModel(twenty, ...replies, 'Done.'), tools: { set } });
    await user.send();
    await user.approve();
    return { user, shop };
  }
  const retry = (user) => user.do({ type: 'retry', step: 's1' }).then(() => user.approve());

  it.each([
    ['the user retries', 'slowly', [], {}, retry],
    ['the gateway retries', 'loudly', [], { idempotent: true }, () => {}],
    ['the model calls again', 'loudly', [twenty], {}, (user) => user.approve()],
    [
      'a later run calls again',
      'loudly',
      ['Failed.', twenty],
      {},
      (user) => user.send('Again').then(() => user.approve()),
    ],
  ])(
    'an undo restores the value from before the first, when %s',
    async (_name, fails, replies, more, again) => {
      const { user, shop } = await firstFails(fails, replies, more);
      await again(user);
      expect(states(await user.do({ type: 'undo' })).at(-1)).toBe('set undone');
      expect(shop).toEqual({ price: 10, tries: 2 });
    },
  );

  it('an undo restores the later value if the first changed nothing', async () => {
    const { user, shop } = await firstFails('refusing');
    shop.price = 15;
    await retry(user);
    await user.do(undo);
    expect(shop.price).toBe(15);
  });
});

describe('of what staff approved', () => {
  async function refunded(replies = [], config = {}, tools = {}) {
    const charged = [];
    const refund = spyTool({
      approver: 'finance',
      undo: {
        kind: 'compensate',
        label: 'Charge {amount} again',
        run: ({ input }) => charged.push(input.amount),
      },
    });
    const model = scriptedModel(call('refund', { amount: 34 }), 'Refunded.', ...replies);
    const agent = { model, tools: { refund, ...tools } };
    const setup = await setUp(agent, config);
    const staff = approverOf(setup);
    await setup.user.send();
    await staff.decide('approve');
    await setup.user.settled();
    return { ...setup, agent, staff, charged, run: await setup.user.do(undo) };
  }

  it('an undo waits for that role, and shows what it will do', async () => {
    const { user, run, staff, charged } = await refunded();
    const { id } = openOne(run);
    expect(run.steps).toMatchObject([{ state: 'done', undoLabel: 'Charge 34 again', undoApproval: id }]);
    expect((await user.lines()).at(-1)).toEqual({ type: 'idle', waiting: true });
    expect(await staff.inbox()).toMatchObject([
      { undoLabel: 'Charge 34 again', approval: { undo: true, input: { amount: 34 } } },
    ]);
    const refused = [{ type: 'approve', approval: id }, undo, { type: 'undo' }, { type: 'retry' }];
    for (const intent of refused) expect((await user.command(intent)).status).toBeGreaterThan(400);
    expect((await staff.decide('approve', { input: { amount: 1 } })).status).toBe(422);
    expect(charged).toEqual([]);
    await staff.decide('approve');
    expect([states(await user.settled()), charged, await staff.inbox()]).toEqual([
      ['refund undone'],
      [34],
      [],
    ]);
  });

  it.each([
    ['rejected', ({ staff }) => staff.decide('reject', { reason: 'Spent' }), 'undo_rejected'],
    ['cancelled', ({ user, run }) => user.tell({ type: 'withdraw', approval: openOne(run).id }), undefined],
  ])('the change stands if that is %s, and can be asked about again', async (decision, act, code) => {
    const setup = await refunded();
    await act(setup);
    const { steps, approvals } = await setup.user.settled();
    expect([steps[0].state, steps[0].undoError?.code, approvals[1].decision]).toEqual([
      'done',
      code,
      decision,
    ]);
    expect([await setup.staff.inbox(), setup.charged]).toEqual([[], []]);
    expect(openOne(await setup.user.do(undo)).undo).toBe(true);
  });

  it('the request expires with nobody watching', async () => {
    const { user, staff } = await refunded([], { limits: { approvalMs: 1500 } });
    expect((await user.until(({ steps }) => steps[0].undoError)).steps[0].undoError.code).toBe(
      'undo_not_approved',
    );
    expect(await staff.inbox()).toEqual([]);
  });

  it('the conversation goes on meanwhile, over a restart, and a decision can be sent twice', async () => {
    const db = await lastingDatabase();
    const { user, gateway, agent, charged } = await refunded(['Noted.'], { db });
    expect((await user.send('It was my mistake')).answer).toBe('Noted.');
    await gateway.close();
    const setup = await setUp(agent, { db });
    const staff = approverOf(setup);
    const [item] = await staff.inbox();
    expect(item.messages).toMatchObject([{ text: 'It was my mistake' }]);
    for (const _ of [1, 2])
      expect((await staff.decide('approve', { id: 'once', run: 'r1' }, item)).status).toBe(202);
    const again = await setup.as({}, user.thread);
    await again.settled();
    expect([states((await again.snapshot()).runs[0]), charged]).toEqual([['refund undone'], [34]]);
    const { entries } = (await again.request('GET', `/v1/threads/${user.thread}/audit`)).body;
    expect(entries.filter((entry) => entry.undo)).toMatchObject([
      { action: 'approval.requested', actor: { kind: 'user' }, tool: 'refund' },
      { action: 'approval.resolved', actor: { kind: 'staff' }, tool: 'refund' },
    ]);
  });

  it('it does not run beside a write of a later run', async () => {
    const slow = gate();
    const tools = { slow: spyTool({ approval: 'never', run: slow.pass }) };
    const { user, staff, charged, agent } = await refunded([call('slow'), 'Done.'], {}, tools);
    await user.start();
    await slow.reached;
    await staff.decide('approve');
    await user.run();
    expect(charged).toEqual([]);
    slow.open();
    expect([(await user.settled()).status, charged]).toEqual(['done', [34]]);
    expect(agent.model.heard().at(-1)).toContain('The user undid refund');
  });
});

it('stops "Undo all", and leaves the changes that it had not reached', async () => {
  const slow = gate();
  const set = spyTool({ approval: 'never', undo: { kind: 'restore', run: slow.pass } });
  const model = scriptedModel([call('set', { n: 1 }), call('set', { n: 2 })], 'Done.');
  const { user } = await setUp({ model, tools: { set } });
  await user.send();
  await user.tell({ type: 'undo' });
  await slow.reached;
  expect(await user.do({ type: 'stop' })).toMatchObject({
    status: 'done',
    changes: [{ state: 'done' }, { state: 'unknown' }],
  });
});
