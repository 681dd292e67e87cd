// What runs is what the person last saw and still wants.
import { openApprovals } from '@agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { ToolError, z } from '../../../index.ts';
import { approverOf, gate, openOne } from '../../../testing/consent.ts';
import { flaky, lastingDatabase, readTool, setUp, spyTool, states } from '../../../testing/gateway.ts';
import { BusyError } from '../../tools/faults.ts';
import { toolBusy } from '../../../shared/faults.ts';
import { call, never, scriptedModel } from '../../../testing/model.ts';

const kettle = call('set', { product: 'kettle', price: 70 });
const grinder = call('set', { product: 'grinder', price: 99 });

async function shop(replies, more = {}, config = {}) {
  const prices = { kettle: 76, grinder: 120, espresso: 429 };
  const set = spyTool({
    input: z.object({ product: z.string(), price: z.number() }),
    label: 'Set {product} to {price}',
    preview: ({ product, price }) =>
      price > 1000 ? Promise.reject(new ToolError('At most 1,000.')) : { current: prices[product] },
    ...more,
    async run({ product, price }, context) {
      await more.run?.({ product }, context);
      prices[product] = price;
    },
  });
  const model = scriptedModel(...replies, 'Done.');
  const agent = { model, tools: { set } };
  const setup = await setUp(agent, config);
  await setup.user.start();
  const run = await (more.approval === 'never' ? setup.user.run() : setup.user.settled());
  return { ...setup, staff: approverOf(setup), agent, prices, set, model, run };
}
const finance = { approver: 'finance' };

describe('an edit', () => {
  const espresso = { product: 'espresso', price: 7 };

  it('with other facts is shown before it runs, each version under its author', async () => {
    const { user, set, model, prices } = await shop([kettle]);
    const run = await user.approve({ input: espresso });
    expect(set.inputs).toEqual([]);
    expect(run.steps).toMatchObject([{ state: 'waiting', description: 'Set espresso to 7' }]);
    expect(run.approvals).toMatchObject([
      { label: 'Set kettle to 70', input: { price: 70 }, decision: 'cancelled', cause: 'edited' },
      {
        again: 'edited',
        replaces: run.approvals[0].id,
        input: espresso,
        preview: { current: 429 },
        previous: { current: 76 },
      },
    ]);
    await user.approve();
    expect(prices).toMatchObject({ kettle: 76, espresso: 7 });
    expect(model.heard()[1]).toMatch(/the user changed the input.*espresso/);
    const { entries } = (await user.request('GET', `/v1/threads/${user.thread}/audit`)).body;
    const asked = entries.filter(({ action }) => action === 'approval.requested');
    expect(asked.map(({ actor }) => actor.kind)).toEqual(['agent', 'user']);
  });

  it('with the same facts runs at once, and what was proposed stays on record', async () => {
    const { user, prices } = await shop([kettle]);
    expect((await user.approve({ input: { product: 'kettle', price: 65 } })).approvals).toMatchObject([
      { edited: true, label: 'Set kettle to 70', proposed: { price: 70 }, input: { price: 65 } },
    ]);
    expect(prices.kettle).toBe(65);
  });

  it('runs nothing when it is only a revision, and the old card cannot be approved', async () => {
    const { user, run, set } = await shop([kettle], { preview: undefined });
    const { id: approval } = openOne(run);
    expect(openOne(await user.do({ type: 'revise', approval, input: espresso })).label).toBe(
      'Set espresso to 7',
    );
    expect((await user.command({ type: 'approve', approval })).status).toBe(409);
    expect(set.inputs).toEqual([]);
  });

  it.each(['approve', 'revise'])(
    "is refused with the tool's reason, and the card stays (%s)",
    async (type) => {
      const { user, run, set } = await shop([kettle]);
      const reply = await user.command({
        type,
        approval: openOne(run).id,
        input: { ...espresso, price: 8000 },
      });
      expect([reply.status, reply.body.error.message]).toEqual([422, 'At most 1,000.']);
      await user.approve();
      expect(set.inputs).toEqual([{ product: 'kettle', price: 70 }]);
    },
  );

  it('runs nothing if its facts cannot be looked up', async () => {
    const preview = ({ price }) => (price === 7 ? Promise.reject(new Error('db.internal')) : {});
    const { user, run, set } = await shop([kettle], { preview });
    const { body } = await user.command({ type: 'approve', approval: openOne(run).id, input: espresso });
    expect([body.error.code, set.inputs]).toEqual(['preview_failed', []]);
  });

  it('by staff is shown to them first, keeps its place, and reaches the model as theirs', async () => {
    const { user, staff, set, model } = await shop([kettle], finance);
    const [{ requestedAt }] = await staff.inbox();
    await staff.decide('approve', { input: espresso });
    expect(await staff.inbox()).toMatchObject([
      {
        label: 'Set espresso to 7',
        requestedAt,
        approval: { preview: { current: 429 }, previous: { current: 76 } },
      },
    ]);
    expect(set.inputs).toEqual([]);
    await staff.decide('approve');
    expect((await user.settled()).approvals).toMatchObject([
      { by: 'staff', cause: 'edited' },
      { by: 'staff' },
    ]);
    expect(model.heard()[1]).toContain('staff, not the user, changed the input');
    expect(JSON.stringify(await user.lines())).not.toContain('current');
  });
});

describe('facts', () => {
  it('that have changed are shown again, each time that they do', async () => {
    const { user, set, prices } = await shop([kettle]);
    for (const current of [80, 90]) {
      const previous = { current: prices.kettle };
      prices.kettle = current;
      expect(openOne(await user.approve())).toMatchObject({
        again: 'changed',
        previous,
        preview: { current },
      });
    }
    expect(set.inputs).toEqual([]);
    expect(states(await user.approve())).toEqual(['set done']);
  });

  it('are compared after a restart too', async () => {
    const db = await lastingDatabase();
    const { user, gateway, agent, prices, set } = await shop([kettle], {}, { db });
    await user.tell({ type: 'pause' });
    await user.approve();
    await gateway.close();
    prices.kettle = 80;
    const again = await (await setUp(agent, { db })).as({}, user.thread);
    expect(openOne(await again.do({ type: 'resume' })).preview).toEqual({ current: 80 });
    expect(set.inputs).toEqual([]);
  });

  it('that the tool now refuses fail the step, as not run', async () => {
    let looks = 0;
    const { user, set } = await shop([kettle], {
      preview: () => looks++ && Promise.reject(new ToolError('Sold.')),
    });
    expect(await user.approve()).toMatchObject({ changes: [], steps: [{ error: { message: 'Sold.' } }] });
    expect(set.inputs).toEqual([]);
  });

  it('that differ at every look cause no question, and hide no other change', async () => {
    let due = 34;
    const preview = () => ({
      quote: crypto.randomUUID(),
      at: new Date(),
      note: `No. ${Math.random()} costs ${due}`,
    });
    const { user, set } = await shop([kettle, grinder], { preview });
    expect(states(await user.approve())).toEqual(['set done', 'set waiting']);
    due = 429;
    expect(openOne(await user.approve()).again).toBe('changed');
    expect(set.inputs).toHaveLength(1);
  });

  it('that move by themselves, only slowly, cause no loop', async () => {
    const preview = () => `Valid for ${Math.floor((2e12 - Date.now()) / 300)} more ticks`;
    const { user } = await shop([kettle], { preview });
    let run;
    for (let clicks = 0; clicks < 2 && !run?.ended; clicks++) {
      const shown = preview();
      await expect.poll(preview).not.toBe(shown);
      run = await user.approve();
    }
    expect(states(run)).toEqual(['set done']);
  });

  async function twoAsk(more) {
    const first = await shop([kettle, kettle], { ...finance, ...more });
    const second = await first.as({ user: 'u2' });
    await second.send();
    return { ...first, second, items: await first.staff.inbox() };
  }

  it('that the first of two like requests has changed are shown to staff before the second is approved', async () => {
    const { user, second, staff, set, items } = await twoAsk();
    await staff.decide('approve', {}, items[0]);
    await user.settled();
    await staff.decide('approve', {}, items[1]);
    expect(await staff.inbox()).toMatchObject([
      { user: 'u2', approval: { again: 'changed', preview: { current: 70 } } },
    ]);
    expect((await second.settled()).approvals.map(({ decision }) => decision)).toEqual([
      'cancelled',
      undefined,
    ]);
    expect(set.inputs).toHaveLength(1);
  });

  it('are also shown if staff approve the second while the first is still running', async () => {
    const slow = gate();
    const { second, staff, set, items } = await twoAsk({ run: slow.pass });
    await staff.decide('approve', {}, items[0]);
    await slow.reached;
    await staff.decide('approve', {}, items[1]);
    slow.open();
    await second.settled();
    expect(await staff.inbox()).toMatchObject([{ approval: { preview: { current: 70 } } }]);
    expect(set.inputs).toHaveLength(1);
  });
});

describe('a message', () => {
  /** Two approved changes, of which the first is being made. */
  async function duringTheFirst(replies, more = {}, config = {}) {
    const slow = gate();
    const setup = await shop([[kettle, grinder], ...replies], { run: slow.pass, ...more }, config);
    for (const { id } of openApprovals(setup.run)) await setup.user.tell({ type: 'approve', approval: id });
    await slow.reached;
    await setup.user.tell({ id: 'm', type: 'send', text: 'Cancel the grinder change' });
    return { ...setup, finish: () => (slow.open(), setup.user.settled()) };
  }

  it('holds an approved write, and what did change is listed whatever the answer says', async () => {
    const { finish, prices, model } = await duringTheFirst(['I changed nothing.']);
    expect(await finish()).toMatchObject({
      approvals: [{ decision: 'approved' }, { decision: 'approved' }],
      steps: [{ state: 'done' }, { state: 'skipped', skipCause: 'held' }],
      changes: [{ description: 'Set kettle to 70', state: 'done' }],
    });
    expect(prices.grinder).toBe(120);
    expect(model.heard().slice(2)).toEqual([
      expect.stringMatching(/^Not run: it was approved/),
      'Cancel the grinder change',
    ]);
  });

  it('has the same call confirmed, in the same step', async () => {
    const { finish, user, prices } = await duringTheFirst([grinder]);
    expect(openOne(await finish())).toMatchObject({ step: 's2', again: 'held' });
    expect(prices.grinder).toBe(120);
    expect(states(await user.approve())).toEqual(['set done', 'set done']);
  });

  it('holds nothing once it is withdrawn', async () => {
    const { finish, user } = await duringTheFirst([]);
    await user.tell({ type: 'withdraw', message: 'm' });
    expect(states(await finish())).toEqual(['set done', 'set done']);
  });

  it('holds a write that needs no approval, which runs if the model calls it again', async () => {
    const { finish, model } = await duringTheFirst([grinder], { approval: 'never' });
    expect(states(await finish())).toEqual(['set done', 'set cancelled', 'set done']);
    expect(model.requests).toHaveLength(3);
  });

  it('still holds it after a restart', async () => {
    const db = await lastingDatabase();
    const { user, gateway, agent, set } = await duringTheFirst([], {}, { db });
    await gateway.close();
    const again = await (await setUp(agent, { db })).as({}, user.thread);
    expect(await again.settled()).toMatchObject({
      changes: [{ state: 'unknown' }],
      steps: [{}, { skipCause: 'held' }],
    });
    expect(set.inputs).toHaveLength(1);
  });

  it.each(['allow', 'preview'])('holds a write that is about to start, during its last %s', async (hook) => {
    const slow = gate();
    let calls = 0;
    const { user, run, set } = await shop([kettle], {
      [hook]: () => (calls++ ? slow.pass().then(() => true) : true),
    });
    await user.tell({ type: 'approve', approval: openOne(run).id });
    await slow.reached;
    await user.start('Wait');
    slow.open();
    expect((await user.settled()).steps).toMatchObject([{ skipCause: 'held' }]);
    expect(set.inputs).toEqual([]);
  });

  it('is never taken for the reply to a question that came after it', async () => {
    const slow = gate();
    const run = (_input, { ask }) => slow.pass().then(() => ask({ prompt: 'Any note?' }));
    const { user, set } = await shop([[kettle, grinder]], { preview: undefined, run });
    for (const { id } of openApprovals(await user.run())) await user.tell({ type: 'approve', approval: id });
    await slow.reached;
    await user.start('Cancel the grinder change');
    slow.open();
    const { questions } = await user.until((state) => state.questions[0]);
    await user.do({ type: 'reply', request: questions[0].id, value: 'None' });
    expect(set.inputs).toHaveLength(1);
  });

  const one = { type: 'string', enum: ['Standard', 'Express'] };
  it.each([
    ['Express', { choices: one.enum }, 'Express'],
    [' express. ', { choices: one.enum }, 'Express'],
    ['Express', { schema: { type: 'object', properties: { speed: one } } }, { speed: 'Express' }],
    ['Express', { schema: { type: 'array', items: one } }, ['Express']],
    ['Not express', { choices: one.enum }, 'no reply'],
  ])("is the reply if it is one of a tool's choices (%j, %j)", async (text, shape, output) => {
    const t = readTool({
      run: async (_input, { ask }) => (await ask({ prompt: 'How?', ...shape })) ?? 'no reply',
    });
    const { user } = await setUp({ model: scriptedModel(call('t'), 'Done.'), tools: { t } });
    await user.start();
    await user.until(({ questions }) => questions[0]);
    expect((await user.send(text)).steps[0].output).toEqual(output);
  });

  it("is the reply if it is one of the model's choices", async () => {
    const model = scriptedModel(call('ask', { question: 'How?', choices: one.enum }), 'Done.');
    const { user } = await setUp({ model, ask: true });
    await user.send();
    expect((await user.send('express')).questions).toMatchObject([
      { decision: 'answered', value: 'Express' },
    ]);
  });
});

describe('a request that waits for staff', () => {
  it('shows them what the user has written since, and can be withdrawn', async () => {
    const { user, run, staff, set, model } = await shop([kettle], finance);
    const [item] = await staff.inbox();
    await user.tell({ id: 'oops', type: 'send', text: 'Oops' });
    await user.send('Never mind');
    await user.tell({ type: 'withdraw', message: 'oops' });
    expect((await staff.inbox())[0].messages.map(({ text }) => text)).toEqual(['Never mind']);
    expect((await user.do({ type: 'withdraw', approval: openOne(run).id })).steps).toMatchObject([
      { skipCause: 'withdrawn' },
    ]);
    expect([await staff.inbox(), (await staff.decide('approve', {}, item)).status, set.inputs]).toEqual([
      [],
      409,
      [],
    ]);
    expect(model.heard().slice(1)).toEqual([expect.stringContaining('the user withdrew'), 'Never mind']);
  });

  it('is held if they approve it all the same', async () => {
    const { user, staff, set } = await shop([kettle], finance);
    await user.send('Never mind');
    await staff.decide('approve');
    expect((await user.settled()).steps).toMatchObject([{ skipCause: 'held' }]);
    expect(set.inputs).toEqual([]);
  });

  async function heldAfterStaff(replies) {
    const setup = await shop([kettle, ...replies], finance);
    await setup.user.send('Any news?');
    await setup.staff.decide('approve');
    return { ...setup, run: await setup.user.settled() };
  }

  it('then needs only the user to confirm, however often they write, and cannot be edited', async () => {
    const { user, staff, prices } = await heldAfterStaff([kettle, kettle, kettle, kettle]);
    for (const text of ['Well?', 'Hello?']) await user.send(text);
    const confirmation = openOne(await user.send('Anyone?'));
    expect(confirmation).toMatchObject({ again: 'held', approvedBy: 'finance' });
    expect([confirmation.approver, confirmation.preview, await staff.inbox()]).toEqual([
      undefined,
      undefined,
      [],
    ]);
    const edit = { type: 'approve', approval: confirmation.id, input: { product: 'kettle', price: 1 } };
    expect((await user.command(edit)).body.error.code).toBe('not_editable');
    await user.approve();
    expect(prices.kettle).toBe(70);
  });

  it.each([
    ['the input differs', [grinder], () => {}],
    ['the facts have changed', [kettle], ({ user, prices }) => ((prices.kettle = 5), user.approve())],
    [
      'the user has said no',
      [kettle, kettle],
      ({ user, run }) => user.do({ type: 'reject', approval: openOne(run).id }),
    ],
    ['their approval has been used', [kettle, kettle], ({ user }) => user.approve()],
  ])('goes to staff again if %s', async (_name, replies, act) => {
    const setup = await heldAfterStaff(replies);
    await act(setup);
    expect(openOne(await setup.user.run()).approver).toBe('finance');
    expect(await setup.staff.inbox()).toHaveLength(1);
  });

  it('is rejected in their name, with their reason', async () => {
    const { user, staff, model } = await shop([kettle], finance);
    await staff.decide('reject', { reason: 'Too low' });
    expect((await user.settled()).approvals).toMatchObject([
      { decision: 'rejected', by: 'staff', reason: 'Too low' },
    ]);
    expect(model.heard()[1]).toContain('staff, not the user, rejected it, saying "Too low"');
  });
});

describe('a retry', () => {
  it.each([{}, finance])('of a read has a waiting write written again (%j)', async (more) => {
    const notify = spyTool(more);
    const model = scriptedModel(
      call('look'),
      call('notify', { text: 'Missing' }),
      call('notify', { text: 'Whole' }),
    );
    const setup = await setUp({ model, tools: { look: readTool({ run: flaky({ sales: 9 }) }), notify } });
    await setup.user.send();
    const run = await setup.user.do({ type: 'retry', step: 's1' });
    expect(run.approvals).toMatchObject([
      { decision: 'cancelled', cause: 'retry' },
      { input: { text: 'Whole' } },
    ]);
    expect(model.heard().slice(-2)).toEqual([
      expect.stringContaining('call again'),
      expect.stringContaining('"sales":9'),
    ]);
    expect([states(run), notify.inputs]).toEqual([['look done', 'notify waiting'], []]);
  });

  it('after Stop runs only that read, and reads say only that they were stopped', async () => {
    let hangs = true;
    const [look, write] = [readTool({ run: () => hangs && never }), spyTool({ approval: 'never' })];
    const model = scriptedModel(
      [call('look', { n: 1 }), call('look', { n: 2 }), call('write')],
      ({ toolChoice }) => (toolChoice?.type === 'none' ? 'Here is one.' : call('write')),
    );
    const { user } = await setUp({ model, tools: { look, write } });
    await user.start();
    await expect.poll(() => look.inputs).toHaveLength(2);
    const { steps } = await user.do({ type: 'stop' });
    expect(steps[0].error).toEqual({ kind: 'interrupted', code: 'step_stopped', message: 'Stopped.' });
    hangs = false;
    const run = await user.do({ type: 'retry', step: 's1' });
    expect([run.answer, ...states(run)]).toEqual([
      'Here is one.',
      'look done',
      'look failed',
      'write cancelled',
    ]);
    expect([look.inputs.length, write.inputs.length]).toEqual([3, 0]);
  });

  it('that is refused or skipped leaves the warning of an unknown outcome', async () => {
    let tries = 0;
    const run = () => Promise.reject(tries++ ? new ToolError('Done already.') : new Error('lost'));
    const { user } = await shop([kettle], { run });
    await user.approve();
    await user.do({ type: 'retry', step: 's1' });
    await user.approve();
    expect(await user.do({ type: 'skip', step: 's1' })).toMatchObject({
      steps: [{ state: 'skipped', error: { outcomeUnknown: true } }],
      changes: [{ state: 'unknown' }],
    });
  });
});

it('runs all six calls that wait when the first is approved for good', async () => {
  const six = [1, 2, 3, 4, 5, 6].map((price) => call('set', { product: 'kettle', price }));
  const { user, set } = await shop([six], { undo: { kind: 'restore', run() {} } });
  expect((await user.approve({ remember: true })).status).toBe('done');
  expect(set.inputs.map(({ price }) => price)).toEqual([1, 2, 3, 4, 5, 6]);
});

it.each([
  ['ends the repeats of a write that was turned away', new BusyError(toolBusy, 0), 76, 'set failed'],
  ['lets a repeat settle a write that may have acted', new Error('lost'), 70, 'set done'],
])('a message %s', async (_name, error, price, state) => {
  let tries = 0;
  const { user, prices } = await shop([kettle], {
    idempotent: true,
    async run() {
      if (tries++ > 0) return;
      await user.start('Cancel that');
      throw error;
    },
  });
  expect([states(await user.approve()), prices.kettle]).toEqual([[state], price]);
});
