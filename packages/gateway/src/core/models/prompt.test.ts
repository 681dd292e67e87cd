import { expect, it } from 'vitest';
import { z } from 'zod';
import { refuse, serve } from '../../testing/model-api.ts';
import { withOrigin } from './origin.ts';
import { portableSchema } from './schema.ts';
import { answer, calling, result, user } from './testing/history.ts';
import { start } from './testing/turn.ts';

async function sentTo(provider, model, overrides, settings) {
  const server = await serve(refuse(401, {}));
  await start({ ...server.as(provider, model), ...settings }, overrides).fault;
  return server.requests[0].body;
}

const other = (message) => withOrigin(message, { model: 'other:model' });
const longId = `functions.weather:${'0'.repeat(80)}`;

/** Odd ids and names, blanks, half a character, a missing result, a stray one, and a note before a result. */
const untidy = {
  toolChoice: 'none',
  history: [
    user('One'),
    user(' '),
    user('Two \ud83d'),
    other(answer('\n')),
    other(calling(longId, '7 no.such/tool')),
    user('Note'),
    result(longId, ''),
    result('stray'),
    other(calling('unanswered')),
    user('Three'),
  ],
};
const id = expect.stringMatching(/^[a-zA-Z\d]{9}$/);
const cache_control = { type: 'ephemeral' };

it('gives Anthropic alternating roles, results first, and marks for its cache', async () => {
  const body = await sentTo('anthropic', 'claude-sonnet-4-5', untidy);
  expect(body).toMatchObject({
    max_tokens: 28_000,
    system: [{ text: 'Be brief.', cache_control }],
    tools: [{ name: 'weather' }],
    tool_choice: { type: 'none' },
    messages: [
      { role: 'user', content: [{ text: 'One' }, { text: 'Two \ufffd' }] },
      { role: 'assistant', content: [{ type: 'tool_use', id, name: '_7_no_such_tool' }] },
      {
        role: 'user',
        content: [{ tool_use_id: body.messages[1].content[0].id, content: '(empty)' }, { text: 'Note' }],
      },
      { role: 'assistant', content: [{ type: 'tool_use', id }] },
      {
        role: 'user',
        content: [
          { type: 'tool_result', is_error: true },
          { text: 'Three', cache_control },
        ],
      },
    ],
  });
  expect(JSON.stringify(body).match(/cache_control/g)).toHaveLength(2);
});

it('marks tool results for the cache when they come last', async () => {
  const { messages } = await sentTo('anthropic', 'claude-sonnet-4-5', {
    history: [user('Go'), calling('a'), result('a')],
  });
  expect(messages[2].content).toMatchObject([{ type: 'tool_result', cache_control }]);
});

it("gives Gemini its stand-in signature on another model's calls", async () => {
  const { contents, toolConfig } = await sentTo('google', 'gemini-3-pro-preview', untidy);
  expect(toolConfig.functionCallingConfig.mode).toBe('NONE');
  expect(contents.slice(1, 3)).toMatchObject([
    {
      parts: [
        { functionCall: { name: '_7_no_such_tool' }, thoughtSignature: 'skip_thought_signature_validator' },
      ],
    },
    { parts: [{ functionResponse: { name: '_7_no_such_tool' } }] },
  ]);
});

it('asks OpenAI for no storage and no strict mode, also with options of its own', async () => {
  const providerOptions = { openai: { reasoningEffort: 'low' } };
  expect(await sentTo('openai', 'gpt-5', untidy, { providerOptions })).toMatchObject({
    store: false,
    reasoning: { effort: 'low' },
    max_output_tokens: 28_000,
    tools: [{ strict: false }],
    tool_choice: 'none',
  });
});

it('gives a compatible server plain strings, and asks for usage', async () => {
  const body = await sentTo(undefined, 'llama', untidy);
  expect(body).toMatchObject({ max_tokens: 28_000, stream_options: { include_usage: true } });
  expect(body.messages.map(({ role }) => role).join(' ')).toBe(
    'system user assistant tool user assistant tool user',
  );
  expect(body.messages[1].content).toBe('One\n\nTwo \ufffd');
  expect(untidy.history[0]).toEqual(user('One'));
});

it('puts a reply between tool results and the user for Mistral', async () => {
  const { messages } = await sentTo(undefined, 'mistral-small-latest', untidy);
  expect(messages.map(({ role }) => role).join(' ')).toBe(
    'system user assistant tool assistant user assistant tool assistant user',
  );
});

it("names the output limit as OpenAI's reasoning models want it", async () => {
  const body = await sentTo(undefined, 'gpt-5-mini');
  expect([body.max_completion_tokens, body.max_tokens]).toEqual([28_000, undefined]);
});

it('sends no blank instructions, no choice without tools, and no reply to be continued', async () => {
  const body = await sentTo(undefined, 'llama', {
    instructions: ' ',
    tools: [],
    history: [user('Hi'), answer('Hi')],
  });
  expect(body.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user']);
  expect([body.tools, body.tool_choice]).toEqual([undefined, undefined]);
});

it("shares a model's own window between input and output", async () => {
  const history = [user('Old'), answer('word '.repeat(2000)), user('New')];
  const body = await sentTo(undefined, 'llama', { history }, { contextTokens: 4096 });
  expect(body.max_tokens).toBeGreaterThan(2048);
  expect(body.max_tokens).toBeLessThan(4000);
  expect(body.messages[1].content).toMatch(/left out.*New$/s);
});

const string = { type: 'string' };
const number = { type: 'number' };

it.each([
  ['no parameters', {}, { type: 'object', properties: {} }],
  [
    'a union at the top',
    z.toJSONSchema(
      z.union([z.object({ kind: z.literal('a'), a: z.string() }), z.object({ kind: z.literal('b') })]),
    ),
    {
      type: 'object',
      properties: { kind: { anyOf: ['a', 'b'].map((kind) => ({ ...string, enum: [kind] })) }, a: string },
      required: ['kind'],
    },
  ],
  [
    'a reference at the top',
    { $ref: '#/$defs/A', $defs: { A: { properties: { a: string } } } },
    { type: 'object', properties: { a: string }, $defs: { A: { properties: { a: string } } } },
  ],
  [
    'a bare array and an old tuple',
    { properties: { a: { type: 'array' }, b: { type: 'array', items: [string, number] } } },
    {
      type: 'object',
      properties: {
        a: { type: 'array', items: {} },
        b: { type: 'array', prefixItems: [string, number], items: { anyOf: [string, number] } },
      },
    },
  ],
  [
    'fields that are named like keywords',
    { properties: { const: string, $id: { ...string, default: { const: 1 } } }, propertyNames: number },
    { type: 'object', properties: { const: string, $id: { ...string, default: { const: 1 } } } },
  ],
])('makes a schema with %s fit for every provider', (_name, schema, expected) => {
  expect(portableSchema(schema)).toEqual(expected);
});
