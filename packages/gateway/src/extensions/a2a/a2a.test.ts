import { once } from 'node:events';
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from '@a2a-js/sdk/server';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { expect, it, onTestFinished } from 'vitest';
import { Client, lastingDatabase, setUp, states } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { pinned } from './connect.ts';

/** The official server, whose card names an address that is not its own. */
async function remoteAgent(act, answer) {
  const card = AgentCard.fromJSON({
    name: 'Research',
    capabilities: { streaming: true },
    supportedInterfaces: [
      { url: 'http://127.0.0.1:1/rpc', protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    ],
  });
  const seen = { messages: [], cancelled: [], keys: [] };
  const tellerOf = (bus, taskId, contextId) => ({
    status: (state, text) =>
      bus.publish(
        AgentEvent.statusUpdate(
          TaskStatusUpdateEvent.fromJSON({
            taskId,
            contextId,
            status: {
              state: `TASK_STATE_${state}`,
              message: text && { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text }] },
            },
          }),
        ),
      ),
    part: (part, flags) =>
      bus.publish(
        AgentEvent.artifactUpdate(
          TaskArtifactUpdateEvent.fromJSON({
            taskId,
            contextId,
            artifact: { artifactId: flags?.id ?? 'a', parts: [part] },
            ...flags,
          }),
        ),
      ),
  });
  const executor = {
    async execute({ taskId, contextId, task, userMessage }, bus) {
      const text = userMessage.parts[0].content.value;
      seen.messages.push({ text, taskId, contextId });
      if (text === 'Hi')
        return bus.publish(
          AgentEvent.message(
            Message.fromJSON({ messageId: 'm', contextId, role: 'ROLE_AGENT', parts: [{ text: 'Hello.' }] }),
          ),
        );
      bus.publish(
        AgentEvent.task(
          task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } }),
        ),
      );
      await act(tellerOf(bus, taskId, contextId), text);
    },
    async cancelTask(taskId, bus) {
      seen.cancelled.push(taskId);
      tellerOf(bus, taskId, seen.messages[0].contextId).status('CANCELED');
    },
  };
  const rpc = new JsonRpcTransportHandler(new DefaultRequestHandler(card, new InMemoryTaskStore(), executor));
  const app = new Hono()
    .use(async (c, next) => {
      const key = c.req.header('X-Key');
      seen.keys.push(key);
      return key === 'old-key' && c.req.method === 'POST' ? c.body(null, 401) : next();
    })
    .get('/.well-known/agent-card.json', (c) => c.json(AgentCard.toJSON(card)))
    .post('/rpc', async (c) => {
      if (answer) return answer(c);
      const reply = await rpc.handle(await c.req.json(), new ServerCallContext({ requestedVersion: '1.0' }));
      if (!(Symbol.asyncIterator in reply)) return c.json(reply);
      return streamSSE(c, async (stream) => {
        for await (const event of reply) await stream.writeSSE({ data: JSON.stringify(event) });
      });
    });
  const server = serve({ fetch: app.fetch, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false });
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return {
    ...seen,
    close,
    cut: () => server.closeAllConnections(),
    a2a: { url: `http://127.0.0.1:${server.address().port}` },
  };
}

const asTool = ({ a2a }, tool) => ({
  model: scriptedModel(call('research', { message: 'Find' }), 'Done.'),
  tools: { research: { description: 'Researches.', approval: 'never', a2a, ...tool } },
});

it('streams artifacts in, and shows data parts as components', async () => {
  const rest = Promise.withResolvers();
  const remote = await remoteAgent(async ({ status, part }) => {
    status('WORKING', 'Reading');
    part({ text: 'Draft' });
    part({ text: 'One, ' });
    await rest.promise;
    part({ text: 'two.' }, { append: true, lastChunk: true });
    part({ data: { rows: [{ n: 1 }] } }, { id: 'b' });
    status('COMPLETED');
  });
  const { user } = await setUp(asTool(remote));
  await user.start();
  expect((await user.until(({ steps }) => steps[0]?.text === 'One, ')).steps[0]).toMatchObject({
    state: 'running',
    source: 'a2a',
    progress: { label: 'Reading' },
  });
  rest.resolve();
  const [step] = (await user.settled()).steps;
  expect(step.output).toEqual({ text: 'One, two.', data: [{ rows: [{ n: 1 }] }] });
  expect(step.views).toHaveLength(1);
});

it('shows only what show() picks', async () => {
  const remote = await remoteAgent(({ status, part }) => {
    part({ text: 'PRIVATE' });
    part({ data: { note: 'PRIVATE' } }, { id: 'b' });
    status('COMPLETED');
  });
  const { user } = await setUp(asTool(remote, { show: () => 'Found.' }));
  expect((await user.send()).steps[0].output).toBe('Found.');
  expect(JSON.stringify(await user.lines())).not.toContain('PRIVATE');
});

const asking = ({ status, part }, text) => {
  if (text === 'Find') return status('INPUT_REQUIRED', 'Which city?');
  part({ text: `Found in ${text}.` });
  status('COMPLETED');
};

it('turns input-required into a question that resumes the same task, after a restart', async () => {
  const db = await lastingDatabase();
  const remote = await remoteAgent(asking);
  const agent = asTool(remote);
  const { user, gateway } = await setUp(agent, { db });
  const [{ id: request, prompt }] = (await user.send()).questions;
  expect(prompt).toBe('Which city?');
  await gateway.close();
  const again = await (await setUp(agent, { db })).as({}, user.thread);
  expect(await again.do({ type: 'reply', request, value: 'Seoul' })).toMatchObject({
    status: 'done',
    steps: [{ output: { text: 'Found in Seoul.' } }],
    questions: [{}],
  });
  expect(remote.messages[1].taskId).toBe(remote.messages[0].taskId);
});

it.each([
  ['a cut stream', false],
  ['a restart', true],
])('follows a task through %s, without sending it again', async (_name, restart) => {
  const db = await lastingDatabase();
  const rest = Promise.withResolvers();
  const remote = await remoteAgent(async ({ status, part }) => {
    part({ text: 'One.' });
    await rest.promise;
    status('COMPLETED');
  });
  const agent = asTool(remote);
  const first = await setUp(agent, { db });
  await first.user.start();
  await first.user.until(({ steps }) => steps[0]?.text);
  await (restart ? first.gateway.close() : remote.cut());
  const user = restart ? await (await setUp(agent, { db })).as({}, first.user.thread) : first.user;
  rest.resolve();
  expect((await user.settled()).steps).toMatchObject([{ output: { text: 'One.' } }]);
  expect([remote.messages.length, remote.cancelled]).toEqual([1, []]);
});

it.each([
  ['at work', ({ part }) => (part({ text: 'x' }), never)],
  ['asking', asking],
])('cancels on Stop a task that is %s', async (_name, act) => {
  const remote = await remoteAgent(act);
  const { user } = await setUp(asTool(remote));
  await user.start();
  await user.until(({ steps, questions }) => steps[0]?.text ?? questions[0]);
  expect((await user.do({ type: 'stop' })).status).toBe('stopped');
  expect(remote.cancelled).toEqual([remote.messages[0].taskId]);
});

it('is the whole agent, in one step and one remote conversation, and is never called verified', async () => {
  const remote = await remoteAgent(asking);
  const { user } = await setUp({ a2a: remote.a2a });
  expect(await user.send('Hi')).toMatchObject({ status: 'done', answer: 'Hello.', trust: 'draft' });
  expect(states(await user.send('Find'))).toEqual(['delegate waiting']);
  expect(await user.send('Busan')).toMatchObject({
    id: 'r2',
    status: 'done',
    answer: 'Found in Busan.',
    steps: [{}],
  });
  expect(new Set(remote.messages.map(({ contextId }) => contextId)).size).toBe(1);
});

it('as the whole agent, is not handed a message twice, and an edit hides none of its work', async () => {
  const remote = await remoteAgent(({ status }) => status('COMPLETED', 'Ordered.'));
  const { user } = await setUp({ a2a: remote.a2a });
  await user.send('Order a kettle');
  await user.do({ type: 'retry' });
  expect((await user.do({ type: 'send', edit: true, text: 'Order a mug' })).replaces).toBeUndefined();
  expect(remote.messages.map(({ text }) => text)).toEqual([
    'Order a kettle',
    expect.stringMatching(/written again\. Repeat no action that is already done\.$/),
    expect.stringMatching(/do not repeat it\.\n\nOrder a mug$/),
  ]);
});

it('as the whole agent, fails with its own words and starts afresh on a retry', async () => {
  let tries = 0;
  const remote = await remoteAgent(({ status }) =>
    tries++ ? status('COMPLETED', 'Now.') : status('FAILED', 'Out of quota.'),
  );
  const { user } = await setUp({ a2a: remote.a2a });
  expect(await user.send()).toMatchObject({
    status: 'partial',
    steps: [{ error: { message: 'Out of quota.' } }],
  });
  expect(await user.do({ type: 'retry', step: 's1' })).toMatchObject({ status: 'done', answer: 'Now.' });
});

it.each([
  ['is down', { down: true }, { kind: 'network' }],
  ['dies mid-call', { dies: true }, { outcomeUnknown: true }],
  ['is slow', { tool: { timeoutMs: 500 } }, { kind: 'timeout', outcomeUnknown: true }],
  ['answers nonsense', { answer: (c) => c.html('<h1>Hello</h1>') }, { outcomeUnknown: true }],
])('fails only its step when the agent %s', async (_name, { down, dies, tool, answer }, error) => {
  const remote = await remoteAgent(() => (dies && setTimeout(remote.close, 50), never), answer);
  if (down) remote.close();
  const { user } = await setUp(asTool(remote, tool));
  expect(await user.send()).toMatchObject({ status: 'partial', answer: 'Done.', steps: [{ error }] });
});

it.each([
  ['https://agents.example', 'http://internal:9000/rpc', 'https://agents.example/rpc'],
  ['https://agents.example/research', 'http://internal:9000/', 'https://agents.example/research'],
  ['https://agents.example/research', 'http://internal/research/../admin', 'https://agents.example/research'],
  ['https://agents.example', 'http://internal//other.example/x', 'https://agents.example//other.example/x'],
])('pins the card: %s and %s', (configured, fromCard, url) => expect(pinned(configured, fromCard)).toBe(url));

it("sends each user's own headers, also to cancel, and waits for a new credential when one is refused", async () => {
  const remote = await remoteAgent(async ({ status }) => (status('WORKING', 'Reading'), never));
  const a2a = { ...remote.a2a, headers: async ({ credential }) => ({ 'X-Key': credential }) };
  const authenticate = (token) => ({ id: 'ann', credential: token });
  const { gateway } = await setUp(asTool({ a2a }), { authenticate });
  const before = new Client(gateway, 'old-key');
  await before.start();
  await before.until((run) => run.pause === 'paused');
  expect([remote.keys.splice(0), remote.messages]).toEqual([['old-key', 'old-key'], []]);

  const after = new Client(gateway, 'new-key', before.thread);
  await after.tell({ type: 'resume' });
  await after.until(({ steps }) => steps[0].progress?.label);
  await after.do({ type: 'stop' });
  expect([remote.cancelled.length, new Set(remote.keys)]).toEqual([1, new Set(['new-key'])]);
});

it('masks a static key that the agent quotes', async () => {
  const key = 'a-static-key-of-the-site';
  const { a2a } = await remoteAgent(({ status, part }) => {
    part({ text: `You sent ${key}.` });
    status('COMPLETED');
  });
  const { user } = await setUp(asTool({ a2a: { ...a2a, headers: { 'X-Api-Key': key } } }));
  expect(JSON.stringify((await user.send()).steps[0].output)).toContain('You sent [masked secret].');
});
