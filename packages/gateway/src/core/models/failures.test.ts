import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { chat, frames, refuse, serve, sse } from '../../testing/model-api.ts';
import { after, answer, calling, result, user } from './testing/history.ts';
import { start } from './testing/turn.ts';

const once = { limits: { modelRetries: 0 } };
const hi = sse([chat({ content: 'Hi' }, 'stop')]);
const error = (message, more) => ({ error: { message, ...more } });
const anthropic = (type, message) => ({ type: 'error', error: { type, message } });

it.each([
  ['anthropic', 401, anthropic('authentication_error', 'invalid x-api-key'), 'model_key_refused'],
  ['anthropic', 529, anthropic('overloaded_error', 'Overloaded'), 'model_unavailable'],
  ['anthropic', 400, anthropic('invalid_request_error', 'Your credit balance is too low'), 'model_quota'],
  [
    'anthropic',
    400,
    anthropic('invalid_request_error', 'prompt is too long: 9 tokens'),
    'model_context_full',
  ],
  ['openai', 429, error('No.', { code: 'insufficient_quota' }), 'model_quota'],
  ['openai', 429, error('Slow down.'), 'model_rate_limited'],
  ['openai', 400, error('No.', { code: 'context_length_exceeded' }), 'model_context_full'],
  [
    'google',
    400,
    error('API key not valid.', { code: 400, status: 'INVALID_ARGUMENT' }),
    'model_key_refused',
  ],
  [
    'google',
    400,
    error('The input token count (9) exceeds', { code: 400, status: 'X' }),
    'model_context_full',
  ],
  ['ollama', 404, error('model "x" not found'), 'model_not_found'],
  ['ollama', 400, error('x does not support tools'), 'model_bad_request'],
  [
    undefined,
    400,
    { object: 'error', message: "This model's maximum context length is 9" },
    'model_context_full',
  ],
  [undefined, 400, error('No.', { code: 'content_filter' }), 'model_refused'],
  [undefined, 400, error('Failed to call a function.', { code: 'tool_use_failed' }), 'model_unavailable'],
  [undefined, 502, '<html>Bad Gateway</html>', 'model_unavailable'],
])('reads %s %i %j', async (provider, status, body, code) => {
  const seen = start((await serve(refuse(status, body))).as(provider), once);
  expect(await seen.fault).toMatchObject({ code });
  expect(seen.logs.at(-1)).toMatchObject({
    level: 'error',
    path: 'model',
    code,
    status,
    fix: expect.any(String),
  });
  // Only a request that is too long is changed and sent again.
  expect(seen.logs).toHaveLength(code === 'model_context_full' ? 2 : 1);
});

const half = chat({ content: 'Half' });

it.each([
  [undefined, [half, error('Busy', { code: 429 })], 'model_rate_limited'],
  [undefined, [half, error('Broke'), chat({}, 'stop')], 'model_unavailable'],
  [undefined, [half, { error: 'context length exceeded' }], 'model_context_full'],
  [undefined, [half, { choices: 7 }, chat({}, 'stop')], 'model_unavailable'],
  [undefined, [half], 'model_cut_off'],
  [undefined, [half, chat({}, 'insufficient_system_resource')], 'model_cut_off'],
  [undefined, [chat({ refusal: 'No.' }, 'stop')], 'model_refused'],
  ['anthropic', [anthropic('overloaded_error', 'Overloaded')], 'model_unavailable'],
  ['google', [error('Busy', { code: 429, status: 'RESOURCE_EXHAUSTED' })], 'model_rate_limited'],
  ['google', [{ promptFeedback: { blockReason: 'SAFETY' } }], 'model_refused'],
  ['google', [{ candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }], 'model_unavailable'],
])('finds the fault inside a 200 from %s: %j', async (provider, chunks, code) => {
  expect(await start((await serve(sse(chunks))).as(provider), once).fault).toMatchObject({ code });
});

it.each([
  ['eos', false],
  ['model_length', true],
])("knows a compatible server's finish reason %s", async (reason, cutShort) => {
  const server = await serve(sse([half, chat({}, reason)]));
  expect(await start(server.as()).turn).toMatchObject({ text: 'Half', cutShort });
});

it('tells a server that is not there from a connection that breaks', async () => {
  const server = await serve((response) => response.write(frames([half]), () => response.destroy()));
  expect(await start(server.as(), once).fault).toMatchObject({ kind: 'network', code: 'model_cut_off' });
  server.close();
  expect(await start(server.as(), once).fault).toMatchObject({ kind: 'network', code: 'model_unreachable' });
});

it('closes the connection on Stop', async () => {
  const closed = Promise.withResolvers();
  const server = await serve((response) => response.on('close', closed.resolve).write(frames([half])));
  const seen = start(server.as(), { onText: () => seen.stop() });
  await expect(seen.turn).rejects.toThrow('stopped');
  await closed.promise;
});

const text = '안녕 🙂';

it.each([
  [undefined, [chat({ content: text }, 'stop')]],
  ['google', [{ candidates: [{ content: { parts: [{ text }] }, finishReason: 'STOP' }] }]],
  [
    'anthropic',
    [
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ],
  ],
  [
    'openai',
    [
      { type: 'response.output_text.delta', item_id: 'm', output_index: 0, delta: text },
      { type: 'response.completed', response: { usage: { input_tokens: 1, output_tokens: 1 } } },
    ],
  ],
])('reads text from %s that comes one byte at a time', async (provider, chunks) => {
  const server = await serve(async (response) => {
    for (const byte of Buffer.from(frames(chunks))) await setImmediate(response.write(Buffer.of(byte)));
    response.end();
  });
  const seen = start(server.as(provider), once);
  expect([(await seen.turn).text, seen.text]).toEqual([text, text]);
});

it("gives the operator the provider's reason, without the key or the conversation", async () => {
  const server = await serve(
    refuse(400, error('Key test-key-123 cannot take "my diagnosis is private" as input: {"to":"Ann"}')),
    sse([{ choices: 'my diagnosis' }]),
  );
  const history = [user('Hello, my diagnosis is private.')];
  const seen = start([server.as(), server.as()], { ...once, history });
  const thrown = await seen.turn.catch((fault) => fault);
  expect(seen.logs[0].detail).toBe('Key [key] cannot take "…" as input: …');
  expect(JSON.stringify([seen.logs, thrown.message])).not.toMatch(/diagnosis|test-key|Ann/);
  expect(thrown.cause).toBeUndefined();
});

it('sends less after "context too long", and remembers it for the thread', async () => {
  const server = await serve(refuse(400, error('maximum context length is 4096 tokens')), hi);
  const history = Array.from({ length: 40 }, () => [user('More'), answer('word '.repeat(100))]).flat();
  history.push(user('Last'));
  const seen = start(server.as(), { ...once, history });
  await start(server.as(), { history: after(await seen.turn, history) }).turn;
  const [first, second, third] = server.requests.map(({ body }) => body.messages);
  expect(Math.max(second.length, third.length)).toBeLessThan(first.length / 2);
  expect([second[1].content, second.at(-1).content]).toEqual([expect.stringContaining('left out'), 'Last']);
  expect(seen.retries).toHaveLength(1);
});

const reasoned = sse([chat({ reasoning: 'private' }), chat({ content: 'Hi' }, 'stop')]);

it.each([
  ['The block is bound to a different conversation', [undefined, 'private']],
  ["property 'reasoning_content' is unsupported", [undefined, undefined]],
])('leaves out reasoning that is refused with %j', async (message, later) => {
  const server = await serve(reasoned, refuse(400, error(message)), reasoned);
  const history = after(await start(server.as()).turn);
  const turn = await start(server.as(), { history }).turn;
  await start(server.as(), { history: after(turn, history) }).turn;
  const sent = server.requests.map(({ body }) =>
    body.messages.filter(({ role }) => role === 'assistant').map((each) => each.reasoning_content),
  );
  expect(sent).toEqual([[], ['private'], [undefined], later]);
});

it("fills in reasoning that is demanded of another model's calls", async () => {
  const server = await serve(
    refuse(400, error('Missing `reasoning_content` field in the assistant message')),
    hi,
  );
  await start(server.as(), { history: [user('Go'), calling('a'), result('a')] }).turn;
  expect(server.requests.map(({ body }) => body.messages[2].reasoning_content)).toEqual([undefined, ' ']);
});
