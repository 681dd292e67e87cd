import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ConfigError } from '../util/errors.ts';
import { chat, refuse, serve, sse } from '../../testing/model-api.ts';
import { createModel } from './index.ts';
import { providers } from './providers.ts';
import { scripted } from './testing/parts.ts';
import { start } from './testing/turn.ts';
import { upstreamFetch } from './upstream.ts';

// Some tests name the providers' real hosts, which nothing here may reach.
vi.mock('./upstream.ts', { spy: true });
afterEach(() => void vi.mocked(upstreamFetch).mockReset());

beforeEach(() => {
  for (const { keyVariables, urlVariable } of Object.values(providers)) {
    for (const name of [...keyVariables, urlVariable ?? []].flat()) vi.stubEnv(name, undefined);
  }
});
afterEach(() => {
  vi.unstubAllEnvs();
});

const baseURL = 'http://127.0.0.1:8000/v1';

it.each([
  [undefined, /^a\.model must name a model/],
  ['', /^a\.model must name a model/],
  ['gpt-5', /^a\.model is "gpt-5", which names no provider/],
  ['constructor:x', /unknown provider "constructor".*anthropic, openai, google, ollama/],
  ['ollama:', /has no model id/],
  ['anthropic:x', /^a\.model needs a key\. Set ANTHROPIC_API_KEY/],
  [['ollama:x', 'openai:x'], /^a\.model\[1\] needs a key\. Set OPENAI_API_KEY/],
  [{ model: 'google:x', contextTokens: 9000 }, /Set GOOGLE_GENERATIVE_AI_API_KEY/],
  [[], /^a\.model is an empty list/],
  [[['ollama:x']], /^a\.model\[0\] must name a model/],
  [{ baseURL }, /^a\.model\.model must name a model/],
  [{ baseURL: 'localhost:8000', model: 'x' }, /^a\.model\.baseURL must be an http\(s\) URL/],
  [{ baseURL: 'http://me:pw@127.0.0.1/v1', model: 'x' }, /^a\.model\.baseURL .* no password/],
  [{ baseUrl: baseURL, model: 'x' }, /no setting "baseUrl".*baseURL/],
  [{ baseURL, model: 'x', apiKey: 'a\nb' }, /^a\.model\.apiKey must be the key alone/],
  [{ baseURL, model: 'x', contextTokens: 8 }, /^a\.model\.contextTokens .* at least 1024/],
  [
    { baseURL, model: 'x', providerOptions: { effort: 'low' } },
    /providerOptions\.effort must hold options by provider/,
  ],
  [{ ...scripted(), specificationVersion: 'v2' }, /Update its provider package/],
  [{ model: scripted(), apiKey: 'k' }, /^a\.model\.apiKey has no effect/],
])('names the field and the fix for %j', (config, message) => {
  expect(() => createModel(config, 'a.model')).toThrow(ConfigError);
  expect(() => createModel(config, 'a.model')).toThrow(message);
});

it.each([
  ['anthropic', 'ANTHROPIC_API_KEY', 'https://api.anthropic.com/v1/messages'],
  ['openai', 'OPENAI_API_KEY', 'https://api.openai.com/v1/responses'],
  [
    'google',
    'GEMINI_API_KEY',
    'https://generativelanguage.googleapis.com/v1beta/models/x:streamGenerateContent?alt=sse',
  ],
])("gives %s's key from the environment to its own host alone", async (provider, variable, url) => {
  vi.stubEnv(variable, 'key-from-env');
  const server = await serve(sse([chat({ content: 'Hi' }, 'stop')]));
  expect(() => createModel({ provider, model: 'x', baseURL: server.baseURL }, 'm')).toThrow(
    /^m\.apiKey is missing/,
  );
  await start({ baseURL: server.baseURL, model: `${provider}:x` }).turn;
  expect(JSON.stringify(server.requests)).not.toContain('key-from-env');

  const fetch = vi.fn(async () => new Response('{}', { status: 401 }));
  vi.mocked(upstreamFetch).mockImplementation(fetch);
  await start(`${provider}:x`).fault;
  expect(fetch.mock.calls[0][0]).toBe(url);
  expect(JSON.stringify(fetch.mock.calls[0][1].headers)).toContain('key-from-env');
});

it('neither follows nor ignores a base URL in the environment', () => {
  vi.stubEnv('OPENAI_API_KEY', 'key');
  vi.stubEnv('OPENAI_BASE_URL', baseURL);
  expect(() => createModel('openai:x', 'm')).toThrow(/does not follow OPENAI_BASE_URL/);
});

it('takes no key along a redirect', async () => {
  const elsewhere = await serve(sse([]));
  const server = await serve(refuse(307, {}, { location: elsewhere.baseURL }));
  expect(await start(server.as('anthropic')).fault).toMatchObject({ code: 'model_not_found' });
  expect(elsewhere.requests).toEqual([]);
});

it.each(['ollama:qwen3:8b', { baseURL: 'http://127.0.0.1:11434/v1', model: 'qwen3:8b' }])(
  "speaks Ollama's own API for %j",
  async (config) => {
    const fetch = vi.fn(async () => new Response('{}'));
    vi.mocked(upstreamFetch).mockImplementation(fetch);
    await start(config, { limits: { modelRetries: 0 } }).fault;
    expect(fetch.mock.lastCall[0]).toBe('http://127.0.0.1:11434/api/chat');
    expect(JSON.parse(fetch.mock.lastCall[1].body).model).toBe('qwen3:8b');
  },
);

it("speaks the Responses API to OpenAI's newest models, also when only the address is given", async () => {
  const fetch = vi.fn(async () => new Response('{}'));
  vi.mocked(upstreamFetch).mockImplementation(fetch);
  const config = { baseURL: 'https://api.openai.com/v1', model: 'gpt-5.4', apiKey: 'k' };
  await start(config, { limits: { modelRetries: 0 } }).fault;
  expect(fetch.mock.lastCall[0]).toBe('https://api.openai.com/v1/responses');
});
