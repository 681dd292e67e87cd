import { expect, it } from 'vitest';
import { chat, refuse, serve, sse } from '../../../testing/model-api.ts';
import { createModel } from '../index.ts';
import { after, attaching, calling, result, user } from '../testing/history.ts';
import { start } from '../testing/turn.ts';
import { ollamaSchema } from './schema.ts';

const lines =
  (...chunks) =>
  (response) =>
    response.end(chunks.map((chunk) => `${JSON.stringify(chunk)}\n`).join(''));
const done = {
  message: { content: '' },
  done: true,
  done_reason: 'stop',
  prompt_eval_count: 9,
  eval_count: 2,
};
const hi = lines({ message: { content: 'Hi' } }, done);

async function ollama(
  { trained = 131_072, capabilities = ['tools'], loaded = [], parameters = '' },
  ...chats
) {
  const model_info = { 'general.architecture': 'q', 'q.context_length': trained };
  const sent = () => server.requests.filter(({ url }) => url === '/api/chat').map(({ body }) => body);
  const server = await serve((response) => {
    if (response.req.url === '/api/show') return lines({ capabilities, model_info, parameters })(response);
    if (response.req.url === '/api/ps') return lines({ models: loaded })(response);
    return chats[Math.min(sent().length, chats.length) - 1](response);
  });
  return { model: server.as('ollama', 'q'), sent };
}

it.each([
  [{}, {}, 32_768, true],
  [{ trained: 8192 }, {}, 8192, true],
  [{ parameters: 'stop "x"\nnum_ctx   65536' }, {}, 65_536, true],
  [{ loaded: [{ name: 'q:latest', context_length: 4096 }] }, {}, 32_768, true],
  [{ loaded: [{ name: 'q:latest', context_length: 64_000 }] }, {}, 64_000, false],
  [{}, { contextTokens: 6000 }, 6000, true],
])('sets the window for %j %j, and says when the model must load', async (state, settings, window, loads) => {
  const { model, sent } = await ollama(state, hi);
  const seen = start({ ...model, ...settings });
  expect((await seen.turn).text).toBe('Hi');
  expect(sent()).toMatchObject([{ truncate: false, shift: false, options: { num_ctx: window } }]);
  expect(sent()[0].options.num_predict).toBeGreaterThan(Math.min(25_000, window / 2));
  expect([seen.loading[0], seen.used]).toEqual([loads, [11]]);
});

it.each([
  ['', 1],
  ['repeat_penalty 1.05', undefined],
])('with the parameters %j, sends the repeat penalty %s', async (parameters, penalty) => {
  const { model, sent } = await ollama({ parameters }, hi);
  await start(model).turn;
  expect(sent()[0].options.repeat_penalty).toBe(penalty);
});

it('keeps the question when a result is larger than the window', async () => {
  const { model, sent } = await ollama({ trained: 4096 }, hi);
  await start(model, {
    history: [user('Which sold best?'), calling('a'), result('a', 'row 1, '.repeat(9000))],
  }).turn;
  const [, question, , rows] = sent()[0].messages;
  expect([question.content, rows.content]).toEqual(['Which sold best?', expect.stringContaining('left out')]);
});

it('asks for a smaller window where memory is short', async () => {
  const short = refuse(
    500,
    { error: 'model requires more system memory (9 GiB) than is available (7 GiB)' },
    { 'retry-after': '0' },
  );
  const { model, sent } = await ollama({}, short, hi);
  await start(model).turn;
  expect(sent().map(({ options }) => options.num_ctx)).toEqual([32_768, 16_384]);
});

it('carries calls, reasoning and settings, and offers no tools on the last turn', async () => {
  const tool_calls = ['Seoul', 'Busan'].map((location) => ({
    function: { name: 'weather', arguments: { location } },
  }));
  const calls = lines({ message: { thinking: 'Hm' } }, { message: { tool_calls } }, done);
  const { model, sent } = await ollama({ capabilities: ['tools', 'thinking'] }, calls, hi);
  const turn = await start({ ...model, temperature: 0, reasoning: 'none' }).turn;
  expect(turn.calls.map(({ input }) => input.location)).toEqual(['Seoul', 'Busan']);
  await start(
    { ...model, providerOptions: { ollama: { reasoningEffort: 'low' } } },
    { history: after(turn), toolChoice: 'none' },
  ).turn;
  const [first, last] = sent();
  expect(first).toMatchObject({
    think: false,
    options: { temperature: 0 },
    tools: [{ function: { name: 'weather' } }],
  });
  expect([last.tools, last.think]).toEqual([undefined, 'low']);
  expect(last.messages.slice(2)).toMatchObject([
    { role: 'assistant', thinking: 'Hm', tool_calls },
    ...turn.calls.map(({ id }) => ({ role: 'tool', content: 'ok', tool_name: 'weather', tool_call_id: id })),
  ]);
});

it.each([
  [['vision'], 'image/png', ['AAAA'], undefined],
  [[], 'image/png', undefined, ['file']],
  [['vision'], 'application/pdf', undefined, ['file']],
])(
  'gives a model with %j a file of %s only if it can read it',
  async (capabilities, type, images, unread) => {
    const { model, sent } = await ollama({ capabilities }, hi);
    expect((await start(model, { history: [attaching(type)] }).turn).unread).toEqual(unread);
    expect(sent().map(({ messages }) => messages[1].images)).toEqual([images]);
  },
);

it.each([
  [lines({ message: { content: 'Half' } }), 'model_cut_off'],
  [
    (response) => response.write('{"message":{"content":"Half"}}\n', () => response.destroy()),
    'model_cut_off',
  ],
  [lines({ message: { content: 'Half' } }, { error: 'error parsing tool call' }), 'model_unavailable'],
  [refuse(404, { error: "model 'q' not found" }), 'model_not_found'],
])('reads fault %#', async (reply, code) => {
  const { model } = await ollama({}, reply);
  expect(await start(model, { limits: { modelRetries: 0 } }).fault).toMatchObject({ code });
});

it('hangs up on Stop', async () => {
  const closed = Promise.withResolvers();
  const { model } = await ollama({}, (response) =>
    response.on('close', closed.resolve).write('{"message":{"content":"Half"}}\n'),
  );
  const seen = start(model, { onText: () => seen.stop() });
  await expect(seen.turn).rejects.toThrow('stopped');
  await closed.promise;
});

it('assumes the smallest window behind a proxy that passes on only /v1', async () => {
  const server = await serve(refuse(404, 'Not found'), sse([chat({ content: 'Hi' }, 'stop')]));
  expect((await start(server.as('ollama')).turn).text).toBe('Hi');
  expect(server.requests[1].url).toBe('/v1/chat/completions');
  expect(server.requests[1].body.max_tokens).toBeLessThan(4096);
});

it('says a schema in the keywords that Ollama keeps', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } };
  const properties = {
    tree: { $ref: '#/$defs/node', description: 'A tree.' },
    either: { oneOf: [{ type: 'string', format: 'date' }, { $ref: '#/$defs/count' }] },
    both: { allOf: [node, { properties: { n: { type: 'number' } }, required: ['n'] }] },
    list: { type: 'array', items: { $ref: '#/$defs/count' } },
  };
  const count = { type: 'integer', description: 'Units. (minimum: 1)' };
  const tree = { type: 'object', properties: { next: { type: 'object' } } };
  const $defs = { node, count: { type: 'integer', description: 'Units.', minimum: 1 } };
  expect(ollamaSchema({ type: 'object', properties, $defs })).toEqual({
    type: 'object',
    properties: {
      tree: { ...tree, description: 'A tree.' },
      either: { anyOf: [{ type: 'string', description: '(format: "date")' }, count] },
      both: { type: 'object', properties: { next: tree, n: { type: 'number' } }, required: ['n'] },
      list: { type: 'array', items: count },
    },
  });
});

it.each([
  [true, 'Hi', 1],
  [false, 'Cut', 2],
])(
  'knows an Ollama on any port by its first frame (own API served: %s)',
  async (isServed, text, compatibleCalls) => {
    const frame = {
      system_fingerprint: 'fp_ollama',
      choices: [{ index: 0, delta: { content: 'Cut' }, finish_reason: 'stop' }],
    };
    const server = await serve((response) => {
      const { url } = response.req;
      if (url === '/v1/chat/completions')
        return response
          .setHeader('content-type', 'text/event-stream')
          .end(`data: ${JSON.stringify(frame)}\n\ndata: [DONE]\n\n`);
      if (!isServed) return response.writeHead(404).end();
      return (url === '/api/chat' ? hi : lines({ version: '0.24.0' }))(response);
    });
    const model = createModel({ ...server.as('ollama', 'q'), provider: undefined }, 'model');
    for (let turn = 0; turn < 2; turn++) {
      const seen = start(model);
      expect([(await seen.turn).text, seen.text]).toEqual([text, text]);
    }
    expect(server.requests.filter(({ url }) => url.startsWith('/v1'))).toHaveLength(compatibleCalls);
  },
);
