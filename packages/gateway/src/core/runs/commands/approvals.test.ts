import { expect, it } from 'vitest';
import { ToolError, z } from '../../../index.ts';
import { flaky, setUp, spyTool, states, lastingDatabase } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';

const input = z.object({ amount: z.number().positive(), currency: z.string().default('EUR') });
const restore = { kind: 'restore', run() {} };

async function asking(tool = {}, { replies = [call('pay', { amount: 100 })], ...config } = {}) {
  const pay = spyTool({ input, label: ({ amount }) => `Pay ${amount}`, ...tool });
  const model = scriptedModel(...replies, 'Done.');
  const setup = await setUp({ model, tools: { pay } }, config);
  const run = await setup.user.send();
  return { ...setup, pay, model, run, approval: run.approvals[0]?.id };
}

it('shows all that will run, the facts behind it and whether it can be undone', async () => {
  const { run, pay } = await asking(
    { preview: ({ amount }, { user }) => ({ left: 500 - amount, for: user.id }) },
    { replies: [call('pay', { amount: 100, extra: 1 })] },
  );
  expect(run.approvals).toMatchObject([
    { reversibility: 'irreversible', preview: { left: 400, for: 'u1' }, schema: { type: 'object' } },
  ]);
  expect(run.approvals[0].input).toEqual({ amount: 100, currency: 'EUR' });
  expect(pay.inputs).toEqual([]);
});

it('applies a transform once', async () => {
  const { user, pay } = await asking({
    input: z.object({ amount: z.number().transform((euros) => euros * 100) }),
  });
  await user.approve();
  expect(pay.inputs).toEqual([{ amount: 10_000 }]);
});

it("refuses a made-up approval, another user's and a used one", async () => {
  const { user, as, approval, pay } = await asking();
  expect((await user.command({ type: 'approve', approval: 'made-up' })).status).toBe(409);
  expect((await (await as({ user: 'u2' }, user.thread)).command({ type: 'approve', approval })).status).toBe(
    404,
  );
  expect(pay.inputs).toEqual([]);
  await user.approve();
  expect((await user.command({ type: 'approve', approval })).status).toBe(409);
  expect(pay.inputs).toHaveLength(1);
});

it.each([
  ['approve', 'approve'],
  ['approve', 'reject'],
  ['reject', 'approve'],
])('lets one of %s and %s win', async (...types) => {
  const { user, approval, pay } = await asking();
  const statuses = (await Promise.all(types.map((type) => user.command({ type, approval })))).map(
    ({ status }) => status,
  );
  await user.settled();
  expect(statuses.toSorted((a, b) => a - b)).toEqual([202, 409]);
  expect(pay.inputs).toHaveLength(types[statuses.indexOf(202)] === 'approve' ? 1 : 0);
});

it('brings each of three decisions to its own call, and keeps the order', async () => {
  const { user, run, pay, model } = await asking(
    {},
    { replies: [[1, 2, 3].map((amount) => call('pay', { amount }))] },
  );
  const [first, second, third] = run.approvals.map(({ id }) => id);
  await user.do({ type: 'approve', approval: third });
  await user.do({ type: 'reject', approval: second, reason: 'Paid already' });
  expect(pay.inputs).toEqual([]);
  const after = await user.do({ type: 'approve', approval: first });
  expect([after.status, ...states(after)]).toEqual(['partial', 'pay done', 'pay rejected', 'pay done']);
  expect(pay.inputs).toMatchObject([{ amount: 1 }, { amount: 3 }]);
  expect(model.heard()[2]).toContain('"Paid already"');
});

it("takes a figure in a rejection's reason for the user's own", async () => {
  const replies = [call('pay', { amount: 349 }), call('pay', { amount: 399 }), 'I paid $399 [^2].'];
  const { user, approval } = await asking({ run: (input) => input }, { replies });
  await user.do({ type: 'reject', approval, reason: 'Too low. Make it 399.' });
  expect(await user.approve()).toMatchObject({ answer: 'I paid $399 [^2].', checked: { proofs: [{}] } });
});

it('closes an open call when the user writes instead', async () => {
  const { user, pay, model } = await asking();
  expect(await user.send('make it Friday')).toMatchObject({
    id: 'r1',
    status: 'done',
    approvals: [{ decision: 'cancelled' }],
  });
  expect(model.heard()).toEqual(['Go', expect.stringMatching(/^Not run/), 'make it Friday']);
  expect(pay.inputs).toEqual([]);
});

it('runs an edited input, relabels the step and tells the model', async () => {
  const { user, approval, pay, model } = await asking();
  expect(await user.command({ type: 'approve', approval, input: { amount: -1 } })).toMatchObject({
    status: 422,
    body: { error: { message: expect.stringContaining('amount') } },
  });
  expect((await user.approve({ input: { amount: 10 } })).steps).toMatchObject([
    { description: 'Pay 10', input: { amount: 10 } },
  ]);
  expect(pay.inputs).toEqual([{ amount: 10, currency: 'EUR' }]);
  expect(model.heard()[1]).toMatch(/the user changed the input.*"amount":10,/);
});

it('refuses an approval after Stop', async () => {
  const { user, approval, pay } = await asking();
  expect(await user.do({ type: 'stop' })).toMatchObject({
    status: 'stopped',
    approvals: [{ decision: 'cancelled' }],
  });
  expect((await user.command({ type: 'approve', approval })).status).toBe(409);
  expect(pay.inputs).toEqual([]);
});

it('expires an approval with nobody watching, and goes on', async () => {
  const { user, approval, pay } = await asking({}, { limits: { approvalMs: 50 } });
  expect(await user.until(({ ended }) => ended)).toMatchObject({
    status: 'partial',
    steps: [{ skipped: 'expired' }],
  });
  expect((await user.command({ type: 'approve', approval })).body.error.code).toBe('approval_expired');
  expect(pay.inputs).toEqual([]);
});

it('keeps an open approval over a restart', async () => {
  const db = await lastingDatabase();
  const { user, gateway, pay, model } = await asking({}, { db });
  await gateway.close();
  const again = await (await setUp({ model, tools: { pay } }, { db })).as({}, user.thread);
  expect((await again.approve()).status).toBe('done');
  expect(pay.inputs).toHaveLength(1);
});

it('checks authority before asking', async () => {
  const { run } = await asking({ allow: () => false });
  expect(run).toMatchObject({
    status: 'partial',
    approvals: [],
    steps: [{ error: { kind: 'permission_denied' } }],
  });
});

it('checks authority for an edit, and again with the roles of the approving token', async () => {
  const allow = ({ roles }, { amount }) => amount <= 100 && !roles.includes('suspended');
  const { user, as, approval, pay } = await asking({ allow });
  expect((await user.command({ type: 'approve', approval, input: { amount: 9000 } })).status).toBe(403);
  const suspended = await as({ roles: ['suspended'] }, user.thread);
  expect((await suspended.approve()).steps[0].error.kind).toBe('permission_denied');
  expect(pay.inputs).toEqual([]);
});

it('fails the step, and asks nobody, when the preview refuses', async () => {
  const { run } = await asking({ preview: () => Promise.reject(new ToolError('No such order.')) });
  expect(run).toMatchObject({ approvals: [], steps: [{ error: { message: 'No such order.' } }] });
});

it.each([
  [({ amount }) => amount > 500, 0],
  [({ amount }) => amount > 50, 1],
  [() => {}, 1],
])('lets a function decide whether to ask', async (approval, asked) => {
  expect((await asking({ approval })).run.approvals).toHaveLength(asked);
});

it('asks anew before a write is retried, and keeps the failure if that is rejected', async () => {
  const { user, run, pay } = await asking({ run: flaky({}) });
  await user.approve();
  const { approvals } = await user.do({ type: 'retry', step: run.steps[0].id });
  const after = await user.do({ type: 'reject', approval: approvals[1].id });
  expect(after).toMatchObject({
    status: 'partial',
    steps: [{ state: 'failed', error: { outcomeUnknown: true } }],
  });
  expect(pay.inputs).toHaveLength(1);
});

it('remembers an approval only for a tool that can be restored, and only in its thread', async () => {
  const irreversible = await asking();
  expect(
    (await irreversible.user.command({ type: 'approve', approval: irreversible.approval, remember: true }))
      .status,
  ).toBe(422);

  const { user, pay } = await asking(
    { undo: restore },
    {
      replies: [call('pay', { amount: 1 }), call('pay', { amount: 2 }), 'Done.', call('pay', { amount: 3 })],
    },
  );
  expect(await user.approve({ remember: true })).toMatchObject({ status: 'done', approvals: [{}] });
  expect(states(await user.fresh().send())).toEqual(['pay waiting']);
  expect(pay.inputs).toHaveLength(2);
});

it('asks again, even when remembered, if the model goes back to the input that the user changed', async () => {
  const { user, pay } = await asking(
    { undo: restore },
    { replies: [call('pay', { amount: 100 }), call('pay', { amount: 100 })] },
  );
  expect(states(await user.approve({ input: { amount: 10 }, remember: true }))).toEqual([
    'pay done',
    'pay waiting',
  ]);
  expect(pay.inputs).toMatchObject([{ amount: 10 }]);
});
