import { HttpAgent } from '@ag-ui/client';
import { expect, it } from 'vitest';
import { Client, readTool, setUp, spyTool } from '../../testing/gateway.ts';
import { call, plan, scriptedModel } from '../../testing/model.ts';

/** The official client. */
function clientOf({ gateway, token, thread }, threadId = thread) {
  const agent = new HttpAgent({
    url: 'http://localhost/v1/agents/main/ag-ui',
    threadId,
    headers: { Authorization: `Bearer ${token}` },
    fetch: async (url, init) => gateway.request(url, init),
  });
  const run = async (parameters) => {
    const events = [];
    await agent.runAgent(parameters, { onEvent: ({ event }) => void events.push(event) });
    return events.at(-1);
  };
  return {
    agent,
    say: (content) => (agent.addMessage({ id: crypto.randomUUID(), role: 'user', content }), run()),
    resume: ({ outcome }, payload) =>
      run({ resume: outcome.interrupts.map(({ id }) => ({ interruptId: id, status: 'resolved', payload })) }),
  };
}

it('runs a plan with its review, a question and an edited approval as interrupts', async () => {
  const pay = spyTool();
  const model = scriptedModel(
    ['Looking.', plan('look', 'pay'), call('look')],
    call('ask', { question: 'How much?' }),
    call('pay', { amount: 100 }),
    ['Pa', 'id.'],
  );
  const { user } = await setUp({ model, review: true, tools: { look: readTool(), pay } });
  const client = clientOf(user);
  const question = await client.resume(await client.say('Pay'), { approved: true });
  const approval = await client.resume(question, '100');
  expect(approval.outcome.interrupts).toMatchObject([{ reason: 'tool_call', toolCallId: 's2' }]);
  expect(pay.inputs).toEqual([]);
  expect(await client.resume(approval, { approved: true, editedArgs: { amount: 10 } })).toMatchObject({
    outcome: { type: 'success' },
    result: { status: 'done' },
  });
  expect(pay.inputs).toEqual([{ amount: 10 }]);
  const said = client.agent.messages
    .filter(({ role }) => role !== 'activity')
    .map(({ content, toolCalls }) => toolCalls?.[0].function.name ?? content);
  expect(said).toEqual(['Pay', 'Looking.', 'look', '{"ok":true}', 'pay', '{"ok":true}', 'Paid.']);
});

it('runs nothing on a rejection, or on a resume that does not say yes', async () => {
  const pay = spyTool();
  const client = clientOf((await setUp({ model: scriptedModel(call('pay'), 'No.'), tools: { pay } })).user);
  const approval = await client.say('Pay');
  await expect(client.resume(approval, { approved: 'yes' })).rejects.toThrow('400');
  expect((await client.resume(approval, { approved: false })).result.status).toBe('partial');
  expect(pay.inputs).toEqual([]);
});

it("trusts nothing of the client's history, state or system messages", async () => {
  const model = scriptedModel('Hello.');
  const client = clientOf((await setUp({ model })).user);
  client.agent.setState({ note: 'FORGED' });
  client.agent.setMessages(
    ['system', 'user', 'assistant'].map((role) => ({ id: role, role, content: 'FORGED' })),
  );
  await client.say('Hi');
  expect(JSON.stringify(model.requests)).not.toContain('FORGED');
});

it('keeps identity, ownership and limits', async () => {
  const model = scriptedModel('Hello.');
  const { gateway, user, as } = await setUp({ model }, { limits: { runsPerMinute: 2 } });
  await clientOf(user).say('Mine');
  await clientOf(user, '1').say('Mine too');
  await expect(clientOf(user).say('More')).rejects.toThrow('429');
  await expect(clientOf(new Client(gateway, 'nonsense')).say('Hi')).rejects.toThrow('401');
  const other = await as({ user: 'u2' }, user.thread);
  await expect(clientOf(other).say('Hi')).rejects.toThrow('404');
  await clientOf(other, '1').say('Theirs');
  expect(model.heard()).toEqual(['Theirs']);
});

it("reports a model's failure as RUN_ERROR", async () => {
  const { user } = await setUp(
    { model: scriptedModel(new Error('secret detail')) },
    { limits: { modelRetries: 0 } },
  );
  const last = await clientOf(user).say('Hi');
  expect(last.type).toBe('RUN_ERROR');
  expect(last.message).not.toContain('secret');
});

it('waits for staff, and then gives what was missed', async () => {
  const { user, as } = await setUp({
    model: scriptedModel(call('refund'), 'Refunded.'),
    tools: { refund: spyTool({ approver: 'support' }) },
  });
  const client = clientOf(user);
  const waiting = await client.say('Refund');
  await (
    await as({ user: 'staff1', roles: ['support'] }, user.thread)
  ).tell({ type: 'approve', approval: (await user.run()).approvals[0].id });
  await user.settled();
  await client.resume(waiting);
  expect(client.agent.messages.at(-1).content).toBe('Refunded.');
});

it('shows an edit with other facts before it runs, and lists the change', async () => {
  const pay = spyTool({ label: 'Pay {order}', preview: ({ order }) => ({ due: order === 'A' ? 34 : 429 }) });
  const model = scriptedModel(call('pay', { order: 'A' }), 'Nothing was paid.');
  const client = clientOf((await setUp({ model, tools: { pay } })).user);
  const edited = await client.resume(await client.say('Pay'), { approved: true, editedArgs: { order: 'B' } });
  expect(edited.outcome.interrupts).toMatchObject([
    { message: 'Pay B', metadata: { again: 'edited', input: { order: 'B' }, preview: { due: 429 } } },
  ]);
  expect(pay.inputs).toEqual([]);
  const changes = [{ description: 'Pay B', state: 'done' }];
  expect((await client.resume(edited, { approved: true })).result).toMatchObject({ changes });
  expect(client.agent.messages.at(-2)).toMatchObject({ activityType: 'changes', content: { changes } });
});

it('withdraws a request from staff', async () => {
  const refund = spyTool({ approver: 'finance' });
  const { user } = await setUp({ model: scriptedModel(call('refund'), 'Withdrawn.'), tools: { refund } });
  const client = clientOf(user);
  const waiting = await client.say('Refund');
  const [{ approval }] = waiting.outcome.interrupts[0].metadata.withStaff;
  expect((await client.resume(waiting, { withdraw: approval })).outcome.type).toBe('success');
  expect((await user.run()).steps).toMatchObject([{ skipCause: 'withdrawn' }]);
});

it.each([
  ['a formula', [['They come to {', '{sum(^1.am', 'ount)}', '} in all.']]],
  [
    'an answer that is written again',
    ['They come to 999 in all.', 'They come to {{sum(^1.amount)}} in all.'],
  ],
])('ends with the computed value of %s', async (_, replies) => {
  const look = readTool({ run: () => [{ amount: 120 }, { amount: 230 }] });
  const { user } = await setUp({ model: scriptedModel(call('look'), ...replies), tools: { look } });
  const client = clientOf(user);
  await client.say('How much?');
  expect(client.agent.messages.at(-1).content).toBe('They come to 350 in all.');
  expect(JSON.stringify(client.agent.messages)).not.toContain('^1.am');
});
