import { expect, it } from 'vitest';
import { chat, refuse, serve, sse } from '../../testing/model-api.ts';
import { createModel } from './index.ts';
import { after, answer, attaching, calling, result, user } from './testing/history.ts';
import { start } from './testing/turn.ts';
import { estimateTokens } from './tokens.ts';

const hi = sse([chat({ content: 'Hi' }, 'stop')]);
const refusal = (status, message) => refuse(status, { error: { message } });
const sizeOf = ({ body }) => estimateTokens(JSON.stringify(body.messages)) + body.max_tokens;

it('leaves room for 25,000 tokens of reasoning', async () => {
  const server = await serve(hi);
  await start(server.as()).turn;
  expect(server.requests[0].body.max_tokens).toBeGreaterThan(25_000);
});

it.each([
  [
    'max_tokens is too large: 28000. This model supports at most 16384 completion tokens, whereas you provided 28000.',
    16_384,
  ],
  ['Invalid max_tokens value, the valid range of max_tokens is [1, 8192]', 8192],
  [
    '`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window` for this model',
    8192,
  ],
  [
    'max_tokens: 28000 > 8192, which is the maximum allowed number of output tokens for claude-3-5-haiku-20241022',
    8192,
  ],
  ['The maximum tokens you requested exceeds the model limit of 10000.', 10_000],
  [
    'It has a maxOutputTokens value of 28000 but the supported range is from 1 (inclusive) to 8193 (exclusive).',
    8192,
  ],
  ['max_tokens is too large', 4096],
])('asks for less output after %j', async (message, allowed) => {
  const server = await serve(refusal(400, message), hi);
  const seen = start(server.as());
  await seen.turn;
  expect([server.requests[1].body.max_tokens, seen.used[0]]).toEqual([allowed, 0]);
});

it('asks for less output than OpenRouter says that the credit covers', async () => {
  const message =
    'This request requires more credits, or fewer max_tokens. You requested up to 28000 tokens, but can only afford 12000.';
  const server = await serve(refusal(402, message), hi);
  await start(server.as()).turn;
  expect(server.requests[1].body.max_tokens).toBe(6000);
});

it('remembers a stated limit for other threads', async () => {
  const server = await serve(refusal(400, 'max_tokens must be at most 8192'), hi);
  const model = createModel(server.as(), 'model');
  await start(model).turn;
  await start(model).turn;
  expect(server.requests.slice(1).map(({ body }) => body.max_tokens)).toEqual([8192, 8192]);
});

it.each([
  [
    429,
    'Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Requested 61337.',
    30_000,
  ],
  [413, 'Request too large for model `x` on tokens per minute (TPM): Limit 6000, Requested 61337', 6000],
  [400, 'request (40000 tokens) exceeds the available context size (4096 tokens), try increasing it', 4096],
  [400, "'max_tokens' is too large: 28000. This model's maximum context length is 8192 tokens", 8192],
  [422, 'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8192.', 8192],
])('fits the size that a %i names: %s', async (status, message, window) => {
  const server = await serve(refusal(status, message), hi);
  const history = Array.from({ length: 60 }, () => [user('More'), answer('word '.repeat(500))]).flat();
  await start(server.as(), { history: [...history, user('Last')] }).turn;
  expect(server.requests).toHaveLength(2);
  expect(sizeOf(server.requests[1])).toBeLessThan(window * 1.05);
  expect(server.requests[1].body.messages.at(-1).content).toContain('Last');
});

it.each([
  [
    500,
    'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj',
    'image/png',
  ],
  [404, 'No endpoints found that support image input', 'image/png'],
  [400, 'prompt is too long: 250000 tokens > 200000 maximum', 'application/pdf'],
  [400, 'Your input exceeds the context window of this model.', 'application/pdf'],
])('leaves the file out after %i %j, says so once, and cuts nothing else', async (status, message, type) => {
  const server = await serve(refusal(status, message), hi);
  const history = [attaching(type)];
  const turn = await start(server.as(), { history }).turn;
  const rows = 'row '.repeat(9000);
  const later = await start(server.as(), {
    history: [...after(turn, history), calling('a'), result('a', rows)],
  }).turn;
  expect([turn.unread, later.unread]).toEqual([['file'], undefined]);
  expect(server.requests.map(({ body }) => JSON.stringify(body).includes('AAAA'))).toEqual([
    true,
    false,
    false,
  ]);
  expect(server.requests[2].body.messages.at(-1).content).toBe(rows);
});

it('sends less when the window ended a reply before it said anything', async () => {
  const usage = { prompt_tokens: 4000, completion_tokens: 96 };
  const server = await serve(sse([chat({ reasoning: 'Hm' }, 'length'), { choices: [], usage }]), hi);
  const history = [user('Go'), calling('a'), result('a', 'row '.repeat(4000))];
  expect((await start(server.as(), { history }).turn).text).toBe('Hi');
  expect(server.requests[1].body.messages.at(-1).content).toContain('left out');
});
