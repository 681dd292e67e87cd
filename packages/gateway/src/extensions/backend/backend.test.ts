import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { RunAgentInputSchema } from '@ag-ui/core/schemas';
import { answerOf, changesOf, openApprovals, openQuestions, trustOf } from '@agent-run/protocol';
import { expect, it } from 'vitest';
import { Client, lastingDatabase, readTool, setUp, states } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { freePort } from '../../../../../scripts/lib/loopback.ts';

/** Answers each request with the next reply: a status, or events, among which a function gets the response. */
async function serve(...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ headers: request.headers, ...(await json(request)) });
    const reply = replies.shift();
    if (typeof reply === 'number') return response.writeHead(reply).end('Traceback: PRIVATE');
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const event of reply.flat()) {
      if (typeof event === 'function') await event(response);
      else response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  return { requests, server, url: await listen(server, await freePort()) };
}

const hang = () => new Promise(() => {});
const say = (delta, messageId = delta) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId, delta });
const call = (toolCallName, input = {}, toolCallId = toolCallName) => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName },
  { type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(input) },
  { type: 'TOOL_CALL_END', toolCallId },
];
const result = (toolCallId, output) => ({
  type: 'TOOL_CALL_RESULT',
  toolCallId,
  content: JSON.stringify(output),
});
const finish = { type: 'RUN_FINISHED' };
const interrupt = (fields) => ({
  ...finish,
  outcome: { type: 'interrupt', interrupts: [{ id: 'i', ...fields }] },
});
const askRefund = [call('refund', { amount: 5 }), interrupt({ reason: 'tool_call', toolCallId: 'refund' })];
const refunded = [result('refund', 'ok'), say('Done.'), finish];

it.each(['agui', 'uiStream'])("%s gets the user's identity and the page's context", async (kind) => {
  const { url, requests } = await serve([finish]);
  const headers = ({ user }) => ({ 'x-user': user.id });
  const { as } = await setUp({ [kind]: { url, headers } });
  const user = await as({ user: 'ann', roles: ['sales'] });
  await user.do({ type: 'send', agent: 'main', text: 'Hi', context: { order: 7 }, page: 'Order 7' });
  const [request] = requests;
  const identity = { user: { id: 'ann', roles: ['sales'], visitor: false } };
  expect(request.headers['x-user']).toBe('ann');
  // A client chooses its thread's id, so that must not open a conversation in the backend.
  expect(JSON.stringify(request)).not.toContain(user.thread);
  if (kind === 'uiStream')
    expect(request).toMatchObject({ ...identity, context: { order: 7 }, pageText: 'Order 7' });
  else {
    expect(RunAgentInputSchema.parse(request)).toMatchObject({
      forwardedProps: identity,
      context: [{ value: '{"order":7}' }, { value: 'Order 7' }],
    });
  }
});

it.each(['agui', 'uiStream'])('%s gets the files that the user attaches', async (kind) => {
  const { url, requests } = await serve([finish]);
  const { user } = await setUp({ [kind]: { url } });
  const pdf = Buffer.from('%PDF-1.7\n');
  const files = [await user.upload('terms.pdf', pdf), await user.upload('note.txt', 'Blue mugs')];
  await user.do({ type: 'send', agent: 'main', text: 'Look', files });
  const texts = [{ text: expect.stringContaining('Blue mugs') }, { text: 'Look' }];
  const value = pdf.toString('base64');
  if (kind === 'uiStream') {
    const file = { type: 'file', filename: 'terms.pdf', url: `data:application/pdf;base64,${value}` };
    expect(requests[0].messages).toMatchObject([{ parts: [file, ...texts] }]);
  } else {
    const file = { type: 'document', source: { type: 'data', value, mimeType: 'application/pdf' } };
    expect(RunAgentInputSchema.parse(requests[0]).messages).toMatchObject([{ content: [file, ...texts] }]);
  }
});

it("sends the user's credential, and keeps it out of what is stored and logged", async () => {
  const credential = 'a-credential-of-this-user';
  const echo = [call('whoami'), result('whoami', credential), { type: 'RUN_ERROR', message: credential }];
  const { url, requests } = await serve(echo);
  const { user, logs } = await setUp(
    { agui: { url, headers: (caller) => ({ authorization: caller.credential }) } },
    { authenticate: () => ({ id: 'ann', credential }) },
  );
  const ann = new Client(user.gateway, 'a-session');
  expect(states(await ann.send())).toEqual(['whoami done']);
  expect(requests[0].headers.authorization).toBe(credential);
  expect(inspect([await ann.events(), logs], { depth: 9 })).not.toContain(credential);
});

it('shows a call while it runs, keeps braces as text, and marks a wrong figure without sending it back', async () => {
  const gate = Promise.withResolvers();
  const answer = 'It is $9,871.25, or {{1 + 2}}.';
  const { url, requests } = await serve([
    say('Looking.'),
    call('get_order', { id: 7 }),
    () => gate.promise,
    result('get_order', { total: 1249.5 }),
    say(answer),
    finish,
  ]);
  const { user } = await setUp({ agui: { url, tools: { get_order: { label: 'Open order {id}' } } } });
  await user.start();
  await user.until(({ steps }) => steps[0]?.state === 'running');
  gate.resolve();
  const run = await user.settled();
  expect(run.steps).toMatchObject([{ description: 'Open order 7', input: { id: 7 }, state: 'done' }]);
  expect(run.parts).toMatchObject([{ text: 'Looking.', aside: true }, { text: answer }]);
  expect(trustOf(run)).toBe('draft');
  expect(requests).toHaveLength(1);
});

it('takes calls in chunks, and gives back the history and the state', async () => {
  const { url, requests } = await serve(
    [
      { type: 'STATE_SNAPSHOT', snapshot: { seen: [] } },
      { type: 'STATE_DELTA', delta: [{ op: 'add', path: '/seen/-', value: 7 }] },
      { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'look', delta: '{"id"' },
      { type: 'TOOL_CALL_CHUNK', delta: ':7}' },
      result('c', 'found'),
      say('Found.'),
      finish,
    ],
    [say('Bye.'), finish],
  );
  const { user } = await setUp({ agui: { url } });
  expect((await user.send()).steps).toMatchObject([{ input: { id: 7 }, output: 'found' }]);
  await user.send('Thanks');
  expect(requests[1].state).toEqual({ seen: [7] });
  expect(requests[1].messages.map(({ role }) => role).join()).toBe('user,assistant,tool,assistant,user');
});

it.each([
  ['ends early', []],
  ['is cut', [(response) => void response.destroy()]],
  ['falls silent', [hang]],
  ['reports an error', [{ type: 'RUN_ERROR', message: 'PRIVATE' }]],
  ['is a 502', 502],
])('never sends an approval twice when the reply %s', async (_, reply) => {
  const { url, requests } = await serve(askRefund, reply, [say('Please check.'), finish]);
  const { user } = await setUp({ agui: { url } }, { limits: { idleMs: reply[0] === hang ? 1000 : 20_000 } });
  await user.send();
  const run = await user.approve();
  expect(run.ended.error).toMatchObject({ code: 'backend_cut_off', outcomeUnknown: true });
  expect(changesOf(run)).toMatchObject([{ state: 'unknown' }]);
  expect(JSON.stringify(run)).not.toContain('PRIVATE');
  expect(requests).toHaveLength(2);
  expect((await user.command({ type: 'retry', step: run.steps[0].id })).status).toBe(409);

  await user.do({ type: 'retry' });
  expect(requests[2].resume).toBeUndefined();
  expect(requests[2].messages.at(-2)).toMatchObject({
    role: 'tool',
    content: expect.stringContaining('unknown'),
  });
});

it('does not repeat a request that a restart has cut off', async () => {
  const { url, requests } = await serve([call('email'), hang]);
  const [agent, db] = [{ agui: { url, tools: { email: { risk: 'write' } } } }, await lastingDatabase()];
  const first = await setUp(agent, { db });
  await first.user.start();
  await first.user.until(({ steps }) => steps.length);
  await first.gateway.close();
  const run = await new Client(
    (await setUp(agent, { db })).gateway,
    first.user.token,
    first.user.thread,
  ).settled();
  expect(run.ended.error.code).toBe('backend_cut_off');
  expect(changesOf(run)).toMatchObject([{ tool: 'email', state: 'unknown' }]);
  expect(requests).toHaveLength(1);
});

it('hangs up at a Stop, and remembers what was done by then', async () => {
  const closed = Promise.withResolvers();
  const { url, requests } = await serve(
    [call('email'), result('email', 'sent'), (response) => hang(response.on('close', closed.resolve))],
    [say('Yes.'), finish],
  );
  const { user } = await setUp({ agui: { url } });
  await user.start();
  await user.until(({ steps }) => steps[0]?.state === 'done');
  await user.do({ type: 'stop' });
  await closed.promise;
  await user.send('Was it sent?');
  expect(requests[1].messages[2]).toMatchObject({ role: 'tool', content: '"sent"' });
});

it('asks again after a request that the backend refused', async () => {
  const { url, requests } = await serve(askRefund, 429, refunded);
  const { user } = await setUp({ agui: { url } });
  await user.send();
  expect(changesOf(await user.approve())).toEqual([]);
  expect(openApprovals(await user.do({ type: 'retry' }))).toHaveLength(1);
  expect(requests).toHaveLength(2);
  expect(changesOf(await user.approve())).toMatchObject([{ state: 'done' }]);
});

it('tells the backend that a message is an edit of one that it has worked on', async () => {
  const { url, requests } = await serve([call('refund'), refunded].flat(), [say('Noted.'), finish]);
  const { user } = await setUp({ agui: { url } });
  await user.send('Refund it');
  expect((await user.do({ type: 'send', edit: true, text: 'Refund it now' })).replaces).toBeUndefined();
  expect(requests[1].messages.at(-1).content).toMatch(/do not repeat it\.\n\nRefund it now$/);
});

it('makes the same request again at a retry, if the backend was down', async () => {
  const { url, server, requests } = await serve([say('Hello.'), finish]);
  server.close();
  const { user } = await setUp({ agui: { url } });
  expect((await user.send('Hi')).ended.error.code).toBe('backend_unreachable');
  server.listen(new URL(url).port, '127.0.0.1');
  expect(answerOf(await user.do({ type: 'retry' })).text).toBe('Hello.');
  expect(requests[0].messages).toMatchObject([{ content: 'Hi' }]);
});

it('holds an approved call when a message comes before it is sent', async () => {
  const { url, requests } = await serve(askRefund, [finish], [say('Fine.'), finish]);
  const { user } = await setUp({ agui: { url } });
  await user.send();
  await user.do({ type: 'pause' });
  await user.approve();
  await user.send('No, wait');
  const run = await user.do({ type: 'resume' });
  expect(requests[1].resume).toMatchObject([{ payload: { approved: false } }]);
  expect(requests[2].messages.at(-1).content).toBe('No, wait');
  expect(changesOf(run)).toEqual([]);
});

it('leaves a call to the role that must approve it, and audits the decision', async () => {
  const { url } = await serve(askRefund, refunded);
  const { user, as } = await setUp({ agui: { url, tools: { refund: { approver: 'finance' } } } });
  const [{ id: approval }] = openApprovals(await user.send());
  expect((await user.command({ type: 'approve', approval })).status).toBe(403);
  await (await as({ user: 'fin', roles: ['finance'] }, user.thread)).tell({ type: 'approve', approval });
  expect(states(await user.until(({ ended }) => ended))).toEqual(['refund done']);
  const { body } = await user.request('GET', `/v1/threads/${user.thread}/audit`);
  const steps = body.entries.filter(({ tool }) => tool === 'refund').toSorted((a, b) => a.seq - b.seq);
  expect(steps.map(({ action }) => action)).toEqual([
    'approval.requested',
    'approval.resolved',
    'step.started',
    'step.finished',
  ]);
});

it("refuses a visitor's write, and hides results from them", async () => {
  const { url, requests } = await serve(
    [call('look'), result('look', 'PRIVATE'), ...askRefund],
    [say('No.'), finish],
  );
  const run = await (await (await setUp({ agui: { url }, access: 'public' })).visitor()).send();
  expect(states(run)).toEqual(['look done', 'refund failed']);
  expect(JSON.stringify(run)).not.toContain('PRIVATE');
  expect(requests[1].resume).toMatchObject([{ payload: { approved: false } }]);
});

it.each([
  [{ type: 'string', enum: ['S', 'M'] }, { choices: ['S', 'M'] }, 'M', 'M'],
  [{ type: 'number' }, { schema: { required: ['value'] } }, { value: 3 }, 3],
  [
    { type: 'object', properties: { n: { type: 'number' } } },
    { schema: { type: 'object' } },
    { n: 3 },
    { n: 3 },
  ],
])('asks for %j', async (responseSchema, shown, value, payload) => {
  const { url, requests } = await serve(
    [interrupt({ message: 'Which?', responseSchema })],
    [say('OK.'), finish],
  );
  const { user } = await setUp({ agui: { url } });
  const [question] = openQuestions(await user.send());
  expect(question).toMatchObject({ prompt: 'Which?', ...shown });
  await user.do({ type: 'reply', request: question.id, value });
  expect(requests[1].resume).toEqual([{ interruptId: 'i', status: 'resolved', payload }]);
});

it('gives up on a backend that keeps asking what nobody can grant', async () => {
  const { url, requests } = await serve(...Array(20).fill(askRefund));
  const run = await (await (await setUp({ agui: { url }, access: 'public', maxRounds: 2 })).visitor()).send();
  expect(run.ended.error.code).toBe('no_answer');
  expect(requests).toHaveLength(3);
});

it('refuses settings that a backend would not obey', async () => {
  const agui = { url: 'https://agent.example/run' };
  await expect(setUp({ agui, tools: { look: readTool() } })).rejects.toThrow(
    'agents.main.tools: has no effect',
  );
  await expect(setUp({ agui, review: true })).rejects.toThrow('agents.main.review: has no effect');
});

it('takes no approval of a call for one of its second request', async () => {
  const again = [interrupt({ reason: 'tool_call', toolCallId: 'refund' })];
  const { url, requests } = await serve(askRefund, again, [finish], [say('Left it.'), finish]);
  const { user } = await setUp({ agui: { url } });
  await user.send();
  await user.approve();
  const { steps } = await user.send('Wait');
  expect(steps).toMatchObject([{ skipCause: 'message' }]);
  expect(requests[2].resume).toMatchObject([{ payload: { approved: false } }]);
});

it('masks a static key that the backend quotes', async () => {
  const key = 'a-static-key-of-the-site';
  const { url } = await serve([say(`You sent ${key}.`, 'm'), finish]);
  const { user } = await setUp({ agui: { url, headers: { authorization: `Bearer ${key}` } } });
  expect(JSON.stringify(await user.send())).toContain('You sent [masked secret].');
});
