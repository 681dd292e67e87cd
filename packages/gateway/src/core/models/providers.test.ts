import { crc32 } from 'node:zlib';
import { afterEach, expect, it, vi } from 'vitest';
import { chat, refuse, serve, sse } from '../../testing/model-api.ts';
import { createModel } from './index.ts';
import { after, calling, result, user } from './testing/history.ts';
import { start } from './testing/turn.ts';
import { upstreamFetch } from './upstream.ts';

// Some tests name the providers' real hosts, which nothing here may reach.
vi.mock('./upstream.ts', { spy: true });
afterEach(() => {
  vi.resetAllMocks();
  vi.unstubAllEnvs();
});

function setEnvironment(values) {
  for (const name of Object.keys(process.env))
    if (/^(AWS|AZURE|OPENROUTER)_/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
}

const azure = 'https://shop.openai.azure.com/openai/v1/responses?api-version=v1';
const bedrock = 'https://bedrock-runtime.eu-west-1.amazonaws.com/model/eu.x-v1%3A0/converse-stream';

it.each([
  ['azure:chat', { AZURE_RESOURCE_NAME: 'shop', AZURE_API_KEY: 'KEY' }, azure],
  [
    'azure:chat',
    { AZURE_OPENAI_ENDPOINT: 'https://shop.openai.azure.com/', AZURE_OPENAI_API_KEY: 'KEY' },
    azure,
  ],
  ['bedrock:eu.x-v1:0', { AWS_REGION: 'eu-west-1', AWS_BEARER_TOKEN_BEDROCK: 'KEY' }, bedrock],
  [
    'bedrock:eu.x-v1:0',
    { AWS_REGION: 'eu-west-1', AWS_ACCESS_KEY_ID: 'KEY', AWS_SECRET_ACCESS_KEY: 's' },
    bedrock,
  ],
  ['openrouter:a/b:free', { OPENROUTER_API_KEY: 'KEY' }, 'https://openrouter.ai/api/v1/chat/completions'],
])('reaches %s with %j', async (model, environment, url) => {
  setEnvironment(environment);
  const fetch = vi.fn(async () => new Response('{}', { status: 401 }));
  vi.mocked(upstreamFetch).mockImplementation(fetch);
  expect((await start(model).fault).code).toBe('model_key_refused');
  expect(fetch.mock.calls[0][0]).toBe(url);
  expect(JSON.stringify(fetch.mock.calls[0][1].headers)).toContain('KEY');

  const elsewhere = { provider: model.split(':')[0], model: 'x', baseURL: 'https://proxy.example' };
  expect(() => createModel(elsewhere, 'm')).toThrow(/apiKey is missing/);
});

it.each([
  ['azure:chat', {}, /Set AZURE_RESOURCE_NAME/],
  ['azure:chat', { AZURE_RESOURCE_NAME: 'shop' }, /Set AZURE_API_KEY/],
  ['azure:chat', { AZURE_RESOURCE_NAME: 'other.example/', AZURE_API_KEY: 'k' }, /never sent/],
  ['bedrock:x', {}, /Set AWS_REGION/],
  ['bedrock:x', { AWS_REGION: 'eu-west-1' }, /AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID/],
])('names what %s lacks beside %j', (model, environment, message) => {
  setEnvironment(environment);
  expect(() => createModel(model, 'm')).toThrow(message);
});

/** AWS's binary event stream. */
const events =
  (...list) =>
  (response) => {
    const word = (number) => Buffer.from(new Uint32Array([number]).buffer).swap32();
    const summed = (bytes) => Buffer.concat([bytes, word(crc32(bytes))]);
    const header = (name, value) =>
      `${String.fromCharCode(name.length)}${name}\x07\0${String.fromCharCode(value.length)}${value}`;
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
    for (const [type, body] of list.flatMap(Object.entries)) {
      const headers = Buffer.from(header(':message-type', 'event') + header(':event-type', type));
      const payload = Buffer.from(JSON.stringify(body));
      const prelude = summed(
        Buffer.concat([word(16 + headers.length + payload.length), word(headers.length)]),
      );
      response.write(summed(Buffer.concat([prelude, headers, payload])));
    }
    response.end();
  };
const converse = events(
  { contentBlockDelta: { contentBlockIndex: 0, delta: { text: '맑음' } } },
  { messageStop: { stopReason: 'end_turn' } },
  { metadata: { usage: { inputTokens: 10, cacheReadInputTokens: 90, outputTokens: 2, totalTokens: 102 } } },
);
const looked = [user('Weather?'), calling('a'), result('a', 'sun all day')];

it("reads Bedrock's stream and its cached tokens, and marks Claude's cache", async () => {
  const server = await serve(converse);
  const seen = start(server.as('bedrock', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0'), {
    history: looked,
  });
  expect([(await seen.turn).text, seen.usage]).toMatchObject([
    '맑음',
    [{ input: 100, cachedInput: 90, output: 2 }],
  ]);
  const { system, messages } = server.requests[0].body;
  expect([system.at(-1), messages.at(-1).content.at(-1)]).toEqual(
    Array(2).fill({ cachePoint: { type: 'default' } }),
  );
});

it('shows Bedrock, on the last turn, what was done', async () => {
  const server = await serve(converse);
  await start(server.as('bedrock'), { history: looked, toolChoice: 'none' }).turn;
  const { toolConfig, messages } = server.requests[0].body;
  expect(toolConfig).toBeUndefined();
  expect(JSON.stringify(messages)).toMatch(/Weather\?.*weather.*sun all day/);
});

it("gives Gemini's signature back through OpenRouter", async () => {
  const reasoning_details = [
    { type: 'reasoning.encrypted', id: 'c1', data: 'c2ln', format: 'google-gemini-v1', index: 0 },
  ];
  const tool_calls = [
    { index: 0, id: 'c1', type: 'function', function: { name: 'weather', arguments: '{}' } },
  ];
  const server = await serve(
    sse([chat({ tool_calls }), chat({ reasoning_details }, 'tool_calls'), '[DONE]']),
    sse([chat({ content: 'Sunny' }), chat({ content: '.' }), '[DONE]']),
  );
  const model = server.as('openrouter', 'google/gemini-3-pro');
  const history = after(await start(model).turn);
  expect((await start(model, { history }).turn).text).toBe('Sunny.');
  expect(server.requests[1].body.messages[2]).toMatchObject({
    reasoning_details,
    tool_calls: [{ id: 'c1' }],
  });
});

it('finds out that an Azure deployment reasons, whatever its name', async () => {
  const item = (index, body) =>
    ['added', 'done'].map((stage) => ({
      type: `response.output_item.${stage}`,
      output_index: index,
      item: body,
    }));
  const server = await serve(
    sse([
      ...item(0, { type: 'reasoning', id: 'rs_1' }),
      ...item(1, {
        type: 'function_call',
        id: 'fc_1',
        call_id: 'c1',
        name: 'weather',
        arguments: '{}',
        status: 'completed',
      }),
      {
        type: 'response.completed',
        response: {
          usage: { input_tokens: 9, output_tokens: 5, output_tokens_details: { reasoning_tokens: 3 } },
        },
      },
    ]),
  );
  const first = start(server.as('azure', 'shop-chat'));
  await start(server.as('azure', 'shop-chat'), { history: after(await first.turn) }).turn;
  expect(first.usage).toEqual([
    { model: 'azure:shop-chat', input: 9, cachedInput: 0, output: 5, reasoning: 3 },
  ]);
  const [before, later] = server.requests.map(({ body }) => body);
  expect([before.model, before.store, before.include]).toEqual(['shop-chat', false, undefined]);
  expect(later.include).toEqual(['reasoning.encrypted_content']);
  expect(JSON.stringify(later.input)).not.toMatch(/rs_1|fc_1/);
});

it.each([
  [undefined, 'x', { temperature: 0.2, reasoning_effort: 'low' }],
  ['openai', 'gpt-5', { reasoning: { effort: 'low' } }],
  ['azure', 'shop-chat', { reasoning: { effort: 'low' } }],
  ['anthropic', 'claude-sonnet-4-6', { output_config: { effort: 'low' } }],
  [
    'google',
    'gemini-3-pro-preview',
    { generationConfig: { temperature: 0.2, thinkingConfig: { thinkingLevel: 'low' } } },
  ],
  [
    'bedrock',
    'us.anthropic.claude-sonnet-4-6',
    { additionalModelRequestFields: { output_config: { effort: 'low' } } },
  ],
  ['openrouter', 'a/b', { temperature: 0.2, reasoning: { effort: 'low' } }],
])('passes the settings on to %s', async (provider, id, body) => {
  const server = await serve(
    refuse(400, { error: { message: 'Bad header team-secret' }, message: 'Bad header team-secret' }),
  );
  const settings = { temperature: 0.2, reasoning: 'low', headers: { 'X-Team': 'team-secret' } };
  const seen = start({ ...server.as(provider, id), ...settings });
  await seen.fault;
  expect(server.requests).toMatchObject([{ body, headers: { 'x-team': 'team-secret' } }]);
  expect(server.requests[0].body.reasoning?.summary).toBeUndefined();
  expect(seen.logs[0].detail).toBe('Bad header [key]');
});
