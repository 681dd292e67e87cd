import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { readTool, setUp, spyTool, states, lastingDatabase } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';
import { extended } from '../../tools/context.ts';
import { InputError, Suspension } from '../../tools/results.ts';

const agentWith = (tool) => ({ model: scriptedModel(call('t'), 'Done.'), tools: { t: tool } });
const question = async (user) => (await user.until(({ questions }) => questions[0])).questions[0].id;

it('lets a running tool ask, with its timeout at rest', async () => {
  const { user } = await setUp(
    agentWith(
      readTool({ timeoutMs: 300, run: (_input, { ask }) => ask({ prompt: 'Which?', choices: ['a', 'b'] }) }),
    ),
  );
  await user.start();
  const request = await question(user);
  await sleep(400);
  expect((await user.do({ type: 'reply', request, value: 'b' })).steps).toMatchObject([
    { state: 'done', output: 'b' },
  ]);
});

it('goes on without a reply that does not come', async () => {
  const run = async (_input, { ask }) => (await ask({ prompt: 'Which?' })) ?? 'nobody';
  const { user } = await setUp(agentWith(readTool({ run })), { limits: { askMs: 20 } });
  expect(await user.send()).toMatchObject({
    steps: [{ output: 'nobody' }],
    questions: [{ decision: 'cancelled' }],
  });
});

const suspending = () =>
  spyTool({
    approval: 'never',
    async run(_input, context) {
      const { state, reply, checkpoint } = extended(context);
      if (reply) return { ...state, said: reply.value };
      await checkpoint({ task: 7 });
      return new Suspension({ prompt: 'Where?' });
    },
  });

it('holds no worker for a suspended tool, which goes on after a restart with a typed reply', async () => {
  const db = await lastingDatabase();
  const agent = agentWith(suspending());
  const { user, gateway } = await setUp(agent, { db });
  expect(states(await user.send())).toEqual(['t waiting']);
  await gateway.close();
  const again = await (await setUp(agent, { db })).as({}, user.thread);
  expect(await again.send('Seoul')).toMatchObject({
    status: 'done',
    steps: [{ output: { task: 7, said: 'Seoul' } }],
  });
  expect(await again.events('step.started')).toHaveLength(1);
});

it('never reads a suspended write as not run', async () => {
  const { user } = await setUp(agentWith(suspending()));
  await user.send();
  expect(await user.do({ type: 'stop' })).toMatchObject({
    steps: [{ error: { outcomeUnknown: true } }],
    questions: [{ decision: 'cancelled' }],
  });
});

it('has the model correct, in the same step, an input that only the tool can judge', async () => {
  const t = readTool({
    run: ({ column }) => (column === 'b' ? 'fine' : Promise.reject(new InputError('Use "b".'))),
  });
  const model = scriptedModel(call('t', { column: 'a' }), call('t', { column: 'b' }), 'Done.');
  const { user } = await setUp({ model, tools: { t } });
  expect(await user.send()).toMatchObject({ status: 'done', steps: [{ id: 's1', output: 'fine' }] });
  expect(model.heard()[1]).toContain('Use "b".');
});

it('gives each attempt the input that was approved, whatever the one before did to it', async () => {
  const seen = [];
  const run = (input) => {
    seen.push(input.amount);
    input.amount *= 100;
    if (seen.length < 2) throw new Error('again');
  };
  const t = spyTool({ approval: 'never', idempotent: true, input: { type: 'object' }, run });
  await (await setUp({ model: scriptedModel(call('t', { amount: 5 }), 'Done.'), tools: { t } })).user.send();
  expect(seen).toEqual([5, 5]);
});
