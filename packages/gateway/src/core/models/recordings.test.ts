import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { chat, serve, sse } from '../../testing/model-api.ts';
import { after, user } from './testing/history.ts';
import { start } from './testing/turn.ts';

const folder = process.env.AGENT_RUN_PROVIDER_STREAMS;
const read = (file) =>
  readFileSync(`${folder}/${file}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const adapters = {
  anthropic: ['anthropic', 'claude-sonnet-4-5'],
  google: ['google', 'gemini-3-pro-preview'],
  'openai-responses': ['openai', 'gpt-5.1-codex-max'],
  'openai-chat': [undefined, 'some-model'],
};

/** Plays a recording, then plays it again to see what the next turn sends. */
async function replay(file) {
  const server = await serve(sse(read(file)));
  const config = server.as(...adapters[file.split('/')[0]]);
  const seen = start(config);
  const turn = await seen.turn;
  await start(config, { history: after(turn) }).turn;
  return { seen, turn, sent: server.requests[1].body };
}

const strawberry = 'There are **3** "r"s in strawberry.\n\n';
const inSanFrancisco = ['weather', { location: 'San Francisco' }];
const elements = [{ location: 'San Francisco', temperature: 58, condition: 'sunny' }];

const replies = {
  'anthropic/anthropic-text': {
    text: "Hello! I'm doing well, thank you for asking. How are you doing today? Is there anything I can help you with?",
    tokens: 42,
  },
  'anthropic/anthropic-clear-thinking.1': { text: '925 ÷ 5 = 185', tokens: 122 },
  'anthropic/anthropic-tool-no-args': {
    text: "I'll update the issue list for you.",
    calls: [['updateIssueList', {}]],
    tokens: 613,
  },
  'anthropic/anthropic-json-tool.2': {
    text: "I'll invoke the JSON response tool.",
    calls: [['json', { elements }]],
    tokens: 896,
  },
  'google/google-text': { text: `${strawberry}st**r**awbe**rr**y`, tokens: 217 },
  'google/google-reasoning-gemini3': { text: `${strawberry}St**r**awbe**rr**y`, tokens: 334 },
  'google/google-tool-call-gemini3': { calls: [inSanFrancisco], tokens: 848 },
  'google/google-stream-tool-call-arguments': {
    calls: [
      ['getWeather', { location: 'Boston' }],
      ['getWeather', { location: 'San Francisco' }],
    ],
    tokens: 181,
  },
  'openai-chat/alibaba-tool-call': { calls: [inSanFrancisco], tokens: 317 },
  'openai-chat/azure-model-router.1': { text: 'Capital of Denmark.', tokens: 93 },
  'openai-chat/deepseek-tool-call': { calls: [inSanFrancisco], tokens: 422 },
  'openai-chat/groq-tool-call': { calls: [['weather', {}]], tokens: 225 },
  'openai-chat/mistral-tool-call': { calls: [inSanFrancisco], tokens: 146 },
};
const faults = {
  'anthropic/anthropic-refusal': 'model_refused',
  'openai-responses/openai-error.1': 'model_quota',
};
const conversation = 'openai-responses/openai-reasoning-encrypted-content.1';

describe.skipIf(!folder)('recorded provider streams', () => {
  it('has a case for every recording', () => {
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.jsonl'));
    const cases = [...Object.keys(replies), ...Object.keys(faults), conversation];
    expect(cases.map((name) => `${name}.jsonl`).toSorted()).toEqual(files.toSorted());
  });

  it.each(Object.entries(replies))('reads %s', async (file, { text = '', calls = [], tokens }) => {
    const { seen, turn, sent } = await replay(file);
    expect([turn.text, seen.text, turn.cutShort]).toEqual([text, text, false]);
    expect(turn.calls.map(({ name, input }) => [name, input])).toEqual(calls);
    expect(seen.used).toEqual([tokens]);
    // Once in the call and once in its result.
    for (const { id } of turn.calls) expect(JSON.stringify(sent).split(id)).toHaveLength(3);
    expect(JSON.stringify(sent)).not.toContain('agentRun');
  });

  it.each(Object.keys(replies))('takes no part of %s for a whole reply', async (file) => {
    const chunks = read(file);
    const end = chunks.findIndex((chunk) =>
      /"(stop_reason|finishReason|finish_reason)":"/.test(JSON.stringify(chunk)),
    );
    for (const length of new Set([0, 1, Math.floor(end / 2), end])) {
      const server = await serve(sse(chunks.slice(0, length)));
      const { fault } = start(server.as(...adapters[file.split('/')[0]]), { limits: { modelRetries: 0 } });
      expect(await fault).toMatchObject({ code: 'model_cut_off' });
    }
  });

  it.each(Object.entries(faults))('fails on %s without another attempt', async (file, code) => {
    const server = await serve(sse(read(file)));
    expect(await start(server.as(...adapters[file.split('/')[0]])).fault).toMatchObject({ code });
    expect(server.requests).toHaveLength(1);
  });

  it("sends Anthropic's thinking back with its signature", async () => {
    const file = 'anthropic/anthropic-clear-thinking.1';
    const deltas = read(file).map(({ delta }) => delta ?? {});
    expect((await replay(file)).sent.messages[1].content).toEqual([
      {
        type: 'thinking',
        thinking: deltas.map(({ thinking }) => thinking ?? '').join(''),
        signature: deltas.find(({ signature }) => signature).signature,
      },
      { type: 'text', text: '925 ÷ 5 = 185' },
    ]);
  });

  it.each(Object.keys(replies).filter((file) => file.startsWith('google')))(
    'sends the signature of %s back on its first part alone',
    async (file) => {
      const [, signature] = /"thoughtSignature":"(.+?)"/.exec(JSON.stringify(read(file)));
      const [first, ...rest] = (await replay(file)).sent.contents[1].parts;
      expect(first.thoughtSignature).toBe(signature);
      expect(JSON.stringify(rest)).not.toContain('thoughtSignature');
    },
  );

  it("sends DeepSeek's reasoning back", async () => {
    const file = 'openai-chat/deepseek-tool-call';
    const reasoning = read(file).map(({ choices }) => choices[0].delta.reasoning_content ?? '');
    expect((await replay(file)).sent.messages[2].reasoning_content).toBe(reasoning.join(''));
  });

  it("carries OpenAI's encrypted reasoning through four turns, with nothing stored", async () => {
    const responses = [];
    for (const chunk of read(conversation)) {
      if (chunk.type === 'response.created') responses.push([]);
      responses.at(-1).push(chunk);
    }
    const server = await serve(...responses.map(sse), sse(responses[0].slice(0, -1)));
    const config = server.as(...adapters['openai-responses']);
    let history = [user('Hello')];
    const turns = [];
    while (turns.length < responses.length) {
      turns.push(await start(config, { history }).turn);
      history = after(turns.at(-1), history);
    }
    expect(turns.map(({ text, calls }) => calls[0]?.input ?? text)).toEqual([
      { a: 12, b: 7, op: 'add' },
      { a: 19, b: 3, op: 'multiply' },
      { a: 57, b: 10, op: 'multiply' },
      'The final result is **570**.',
    ]);

    const { item } = responses[0].find(({ type }) => type === 'response.output_item.done');
    const { store, include, input } = server.requests[3].body;
    expect([store, include]).toEqual([false, ['reasoning.encrypted_content']]);
    expect(input[2]).toEqual(item);
    expect(input.slice(3).map(({ type, call_id }) => [type, call_id])).toEqual(
      turns.slice(0, 3).flatMap(({ calls: [{ id }] }) => [
        ['function_call', id],
        ['function_call_output', id],
      ]),
    );
    const unfinished = start(config, { limits: { modelRetries: 0 } });
    expect(await unfinished.fault).toMatchObject({ code: 'model_cut_off' });
  });

  it.each([
    'anthropic/anthropic-clear-thinking.1',
    'google/google-tool-call-gemini3',
    'openai-chat/deepseek-tool-call',
  ])('shows another model none of the reasoning or signatures of %s', async (file) => {
    const { turn } = await replay(file);
    const server = await serve(sse([chat({ content: 'Hi' }, 'stop')]));
    await start(server.as(undefined, 'qwen3:8b'), { history: after(turn) }).turn;
    const { messages } = server.requests[0].body;
    expect(messages[2].role).toBe('assistant');
    expect(JSON.stringify(messages)).not.toMatch(/signature|reasoning/i);
  });
});
