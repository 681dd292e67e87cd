import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { finish, say, scripted } from './testing/parts.ts';
import { start } from './testing/turn.ts';

beforeEach(() => vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) }));
afterEach(() => vi.useRealTimers());

const hi = [say('Hi'), finish()];
const status = (statusCode, responseHeaders, responseBody) =>
  Object.assign(new Error('No.'), { statusCode, responseHeaders, responseBody });

async function run(...args) {
  const seen = start(...args);
  await vi.runAllTimersAsync();
  return seen;
}

it('retries a passing fault with growing waits, and meters every attempt', async () => {
  const seen = await run(scripted(status(503), [say('Half a sen')], [say('Hi'), finish('stop', 70, 7)]));
  expect([(await seen.turn).text, seen.text]).toEqual(['Hi', 'Hi']);
  expect(seen.retries.map(({ kind }) => kind)).toEqual(['model_error', 'network']);
  expect(seen.retries[1].ms).toBeGreaterThanOrEqual(seen.retries[0].ms);
  expect(seen.used[0]).toBeGreaterThan(0);
  expect(seen.used[1]).toBeGreaterThan(seen.used[0]);
  expect(seen.used[2]).toBe(77);
});

it('gives up after limits.modelRetries', async () => {
  const model = scripted(status(500));
  const seen = await run(model, { limits: { modelRetries: 3 } });
  expect(await seen.fault).toMatchObject({ kind: 'model_error', code: 'model_unavailable' });
  expect(seen.logs.map(({ level }) => level)).toEqual(['warn', 'warn', 'warn', 'error']);
  expect([model.requests.length, seen.retries.length]).toEqual([4, 3]);
});

it.each([
  [{ 'retry-after': '3' }, '', 3000],
  [{ 'retry-after': 'Tue, 01 Jan 2030 00:00:07 GMT' }, '', 7000],
  [{ 'retry-after': 'Mon, 01 Jan 2029 00:00:00 GMT' }, '', 0],
  [{ 'retry-after-ms': '1500', 'retry-after': '2' }, '', 1500],
  [{}, '{"error":{"details":[{"retryDelay": "12s"}]}}', 12_000],
])('waits as long as %j %s asks', async (headers, body, ms) => {
  const began = Date.now();
  const seen = await run(scripted(status(429, headers, body), hi));
  expect([seen.text, seen.retries]).toEqual(['Hi', [{ kind: 'rate_limit', ms }]]);
  expect(Date.now() - began).toBe(ms);
});

it.each(['soon', '-5', ''])('backs off when Retry-After is %j', async (value) => {
  const seen = await run(scripted(status(429, { 'retry-after': value }), hi));
  expect(seen.retries[0].ms).toBeGreaterThanOrEqual(250);
});

it.each([429, 503])('does not sit out a long wait after a %i', async (code) => {
  const limited = scripted(status(code, { 'retry-after': '3600' }));
  const alone = start(limited);
  expect([(await alone.fault).kind, alone.retries]).toEqual(['rate_limit', []]);
  const withFallback = start([limited, scripted(hi)]);
  expect((await withFallback.turn).text).toBe('Hi');
  expect(withFallback.retries).toMatchObject([{ ms: 0 }]);
});

it('ends a wait on Stop', async () => {
  const model = scripted(status(429, { 'retry-after': '30' }));
  const seen = start(model);
  await vi.advanceTimersByTimeAsync(1000);
  seen.stop();
  await expect(seen.turn).rejects.toThrow('stopped');
  expect([model.requests.length, seen.used.length, vi.getTimerCount()]).toEqual([1, 1, 0]);
});

it('stops at once, meters what was used and passes on nothing more, though the provider goes on', async () => {
  const model = scripted([say('word '.repeat(1000)), 5000, say('late'), finish()]);
  const seen = start(model);
  await vi.advanceTimersByTimeAsync(1);
  seen.stop();
  await expect(seen.turn).rejects.toThrow('stopped');
  await vi.runAllTimersAsync();
  expect(model.requests[0].abortSignal.aborted).toBe(true);
  expect(seen.used[0]).toBeGreaterThan(1000);
  expect(seen.text).not.toContain('late');
});

it.each([
  ['a call that never returns', { ...scripted(), doStream: () => new Promise(() => {}) }, 20_000],
  ['pings and empty deltas', scripted([15_000, { type: 'ping' }, say(''), Infinity]), 20_000],
  ['a stall in mid-reply', scripted([1000, say('a'), 2000, say('b'), Infinity]), 8000],
])('times out on %s', async (_name, model, ms) => {
  const began = Date.now();
  const seen = await run(model, { limits: { modelRetries: 0, firstTokenMs: 20_000, idleMs: 5000 } });
  expect(await seen.fault).toMatchObject({ kind: 'timeout', code: 'model_timeout' });
  expect([Date.now() - began, seen.used.length]).toEqual([ms, 1]);
});

it('waits out two minutes of silence, before the reply and within it', async () => {
  const model = scripted([125_000, say('H'), 125_000, say('i'), finish()]);
  const seen = await run(model);
  expect([seen.text, model.requests.length]).toEqual(['Hi', 1]);
});

it('asks a silent model once, and counts what it may have reasoned unseen', async () => {
  const model = scripted([Infinity]);
  const seen = await run(model);
  expect([(await seen.fault).code, model.requests.length]).toEqual(['model_timeout', 1]);
  expect(seen.usage).toMatchObject([{ output: model.requests[0].maxOutputTokens }]);
});

it.each([
  ['answers', true, {}, 600_000],
  ['is dead', false, {}, 180_000],
  ['answers, under a shortened limit', true, { firstTokenMs: 5000 }, 5000],
])('bounds the wait for a silent model whose server %s', async (_name, up, limits, ms) => {
  const began = Date.now();
  const seen = await run(
    { ...scripted([Infinity]), isUp: async () => up },
    { limits: { ...limits, modelRetries: 0 } },
  );
  expect([(await seen.fault).code, Date.now() - began]).toEqual(['model_timeout', ms]);
});

it('counts unseen reasoning when it is stopped', async () => {
  const seen = start(scripted([{ type: 'reasoning-start', id: 'r' }, Infinity]));
  await vi.advanceTimersByTimeAsync(30_000);
  seen.stop();
  await seen.fault;
  expect(seen.usage).toMatchObject([{ output: 6000 }]);
});

it('waits for llama.cpp to load, at no cost, and says so', async () => {
  const body = '{"error":{"code":503,"message":"Loading model","type":"unavailable_error"}}';
  const seen = await run(scripted(...Array(30).fill(status(503, {}, body)), hi));
  expect([seen.text, seen.retries, seen.logs]).toEqual(['Hi', [], []]);
  expect([seen.loading[0], seen.loading.at(-1), seen.used.filter(Boolean).length]).toEqual([true, false, 1]);
  expect((await (await run(scripted(status(503, {}, body)))).fault).code).toBe('model_loading');
});

it('ends a reply near the output limit when its server does not', async () => {
  const model = scripted(Array(5000).fill(say('word ')));
  const seen = await run(model, { limits: { outputTokens: 1000 } });
  expect(await seen.turn).toMatchObject({ text: seen.text, cutShort: true });
  expect(seen.usage[0].output).toBeLessThan(1510);
  expect(model.requests[0].abortSignal.aborted).toBe(true);
});

it('lets a slow but steady reply finish, reasoning included', async () => {
  const thought = { type: 'reasoning-delta', id: 'r', delta: 'hm' };
  const seen = await run(scripted([19_000, thought, 29_000, thought, 29_000, ...hi]));
  expect([seen.text, seen.retries]).toEqual(['Hi', []]);
});

it('shows nothing that a timed-out attempt sends late, and falls back at once', async () => {
  const slow = scripted([200_000, say('late'), finish()]);
  const seen = await run([slow, scripted([10_000, ...hi])]);
  expect([seen.text, seen.retries, slow.requests.length]).toEqual(['Hi', [{ kind: 'timeout', ms: 0 }], 1]);
});

it('falls back after the retries, or at once when a retry cannot help', async () => {
  const models = [scripted(status(500)), scripted(status(401)), scripted(hi)];
  const seen = await run(models);
  expect(models.map(({ requests }) => requests.length)).toEqual([3, 1, 1]);
  expect([seen.text, seen.retries.length, seen.used.length]).toEqual(['Hi', 4, 5]);
});

it('does not ask another model after a refusal', async () => {
  const other = scripted(hi);
  const seen = await run([scripted([say('Sure, fir'), finish('content-filter')]), other]);
  expect([(await seen.fault).code, other.requests]).toEqual(['model_refused', []]);
});

it.each([[[]], [[say(' \n')]], [[say('<think>only')]], [[{ type: 'reasoning-delta', id: 'r', delta: 'x' }]]])(
  'tries the blank reply %j once more, then fails',
  async (parts) => {
    const model = scripted([...parts, finish()]);
    const seen = await run(model);
    expect([(await seen.fault).code, model.requests.length, seen.text]).toEqual(['model_empty', 2, '']);
    expect((await run(scripted([...parts, finish()], hi))).text).toBe('Hi');
  },
);

it('calls no model once the budget is spent', async () => {
  const model = scripted(status(500));
  const spent = new Error('spent');
  const meter = vi
    .fn()
    .mockResolvedValueOnce({ output: 100, settle: async () => {} })
    .mockRejectedValue(spent);
  const seen = await run([model, model], { meter });
  expect([await seen.fault, model.requests.length]).toEqual([spent, 1]);
});

it("does not take a listener's error for the model's", async () => {
  const broken = new Error('listener');
  const onText = () => {
    throw broken;
  };
  const seen = await run(scripted(hi), { onText });
  expect([await seen.fault, seen.retries, seen.used.length]).toEqual([broken, [], 1]);
});

it('hangs up on a model that ignores the output limit', async () => {
  const seen = await run(scripted([say('x'.repeat(2000)), Infinity]), { limits: { outputBytes: 1000 } });
  expect((await seen.fault).code).toBe('model_output_limit');
});
