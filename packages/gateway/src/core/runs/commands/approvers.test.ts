import { isWaiting } from '@agent-run/protocol';
import { expect, it } from 'vitest';
import { setUp, spyTool } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';

async function waitingForStaff() {
  const refund = spyTool({
    approver: 'support',
    label: 'Refund A-17',
    preview: () => ({ fraudScore: 0.9 }),
    run: (_input, { user }) => ({ for: user.id }),
  });
  const model = scriptedModel(call('refund', { amount: 100 }), 'Done.');
  const { user, as } = await setUp({ model, tools: { refund } });
  const run = await user.send('My private complaint');
  const staff = await as({ user: 'staff1', roles: ['support'] }, user.thread);
  const inbox = async (who) => (await who.request('GET', '/v1/admin/approvals')).body.approvals;
  return { user, as, staff, refund, model, run, inbox, approval: run.approvals[0].id };
}

it('waits for staff and never for the customer, even one who has the role', async () => {
  const { user, as, run, approval, refund, inbox } = await waitingForStaff();
  expect(isWaiting(run)).toBe(false);
  const self = await as({ roles: ['support'] }, user.thread);
  expect((await self.command({ type: 'approve', approval })).body.error.code).toBe('approver_only');
  expect(await inbox(self)).toEqual([]);
  expect(
    (
      await (
        await as({ user: 'u2', roles: ['operator'] }, user.thread)
      ).command({ type: 'approve', approval })
    ).status,
  ).toBe(404);
  expect(refund.inputs).toEqual([]);
});

it('runs as the customer once staff approve, and the trail says who did', async () => {
  const { user, staff, approval, refund, inbox } = await waitingForStaff();
  expect(await inbox(staff)).toMatchObject([
    {
      thread: user.thread,
      user: 'u1',
      label: 'Refund A-17',
      approval: { id: approval, input: { amount: 100 } },
    },
  ]);
  await staff.tell({ type: 'approve', approval, input: { amount: 60 } });
  expect((await user.settled()).steps[0].output).toEqual({ for: 'u1' });
  expect(refund.inputs).toEqual([{ amount: 60 }]);
  expect(await inbox(staff)).toEqual([]);
  const { entries } = (await user.request('GET', `/v1/threads/${user.thread}/audit`)).body;
  expect(entries.find(({ action }) => action === 'approval.resolved')).toMatchObject({
    actor: { kind: 'staff' },
    edited: true,
  });
});

it('shows the preview to staff alone', async () => {
  const { user, staff, inbox } = await waitingForStaff();
  expect((await inbox(staff))[0].approval.preview).toEqual({ fraudScore: 0.9 });
  expect(JSON.stringify(await user.lines())).not.toContain('fraudScore');
});

it('gives staff nothing else of the thread', async () => {
  const { staff, approval } = await waitingForStaff();
  expect((await staff.command({ type: 'stop' })).status).toBe(404);
  expect((await staff.request('GET', '/v1/admin/runs')).status).toBe(403);
  const reply = await staff.fetch(
    'POST',
    `/v1/threads/${staff.thread}/commands`,
    { id: 'c', type: 'reject', approval },
    { Accept: 'application/x-ndjson' },
  );
  expect(await reply.json()).toEqual({ seq: expect.any(Number) });
});

it('stays in the inbox when the customer writes, and leaves it on Stop', async () => {
  const { user, staff, inbox } = await waitingForStaff();
  expect((await user.send('Any news?')).messages).toMatchObject([{ state: 'queued' }]);
  expect(await inbox(staff)).toHaveLength(1);
  await user.do({ type: 'stop' });
  expect(await inbox(staff)).toEqual([]);
});
