import { expect, it } from 'vitest';
import { calling, result, user } from './testing/history.ts';
import { call, finish, say, scripted } from './testing/parts.ts';
import { start } from './testing/turn.ts';

const turnOf = (parts, overrides) => start(scripted(parts), overrides).turn;
const seoul = { location: 'Seoul' };

it.each([
  ['', [{}]],
  [' \n', [{}]],
  ['null', [{}]],
  ['""', [{}]],
  [JSON.stringify(JSON.stringify(seoul)), [seoul]],
  ['{"location":"Seoul"}\n{"location":"Busan","unit":"C"}', [seoul, { location: 'Busan', unit: 'C' }]],
  ['{"location":"}{\\"\\\\"}{"location":"Seoul"}', [{ location: '}{"\\' }, seoul]],
  ['{}{"location":"Seoul"}', [seoul]],
  ['{"location":"Seoul"}{"location": "Seoul"}', [seoul]],
  ['{"a":{"x":1},"b":{"x":-1.5e3},"x":"x"}', [{ a: { x: 1 }, b: { x: -1500 }, x: 'x' }]],
])('reads the arguments %j', async (json, inputs) => {
  const { calls, message } = await turnOf([call(json), finish('tool-calls')]);
  expect(calls.map(({ input }) => input)).toEqual(inputs);
  expect(message.content.map(({ toolCallId, input }) => [toolCallId, input])).toEqual(
    calls.map(({ id, input }) => [id, input]),
  );
  expect(new Set(calls.map(({ id }) => id)).size).toBe(inputs.length);
});

it.each([
  ['cut off', '{"location":"a'],
  ['cut off in a second call', '{"location":"a"}{"loc'],
  ['cut off and encoded twice', '"{\\"location\\":\\"a"'],
  ["with another tool's fields", '{"location":"a"}{"to":"b"}'],
  ['that may be pieces of one input', '{"location":"a"}{"unit":"C"}'],
  ['followed by prose', '{"location":"a"} or maybe b'],
  ['that are a list', '[{"location":"a"}]'],
  ['that are a word', 'Seoul'],
  ['with a field given twice', '{"location":"a","location":"b"}'],
  ['with a number that would change', '{"id":9007199254740993}'],
  ['with an endless number', '{"id":1e999}'],
  ['nested without end', `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`],
])('makes no guess at arguments %s, and keeps the history valid', async (_name, json) => {
  const { calls, message } = await turnOf([call(json), finish('tool-calls')]);
  expect(calls).toEqual([{ id: 'c1', name: 'weather', problem: expect.stringContaining('not run') }]);
  expect(message.content).toEqual([{ type: 'tool-call', toolCallId: 'c1', toolName: 'weather', input: {} }]);
});

it('reports a call that was begun but never ended', async () => {
  const seen = start(
    scripted([
      { type: 'tool-input-start', id: 'c1', toolName: 'weather' },
      { type: 'tool-input-delta', id: 'c1', delta: '{"loc' },
      { type: 'tool-input-delta', id: 'c1', delta: 'ation"' },
      finish(),
    ]),
  );
  expect((await seen.turn).calls).toMatchObject([{ problem: expect.any(String) }]);
  expect(seen.inputs).toEqual(['weather {"loc', 'weather {"location"']);
});

it('gives missing, empty, repeated and reused ids new ones', async () => {
  const ids = [null, '', '', 'old', 'new', 'new'];
  const { calls } = await turnOf([...ids.map((id, n) => call(`{"n":${n}}`, id)), finish()], {
    history: [user('Hi'), calling('old'), result('old')],
  });
  expect(calls.map(({ input }) => input.n)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(new Set(['old', ...calls.map(({ id }) => id)]).size).toBe(7);
  expect(calls.filter(({ id }) => !/^[a-z\d]{9}$/i.test(id))).toMatchObject([{ id: 'new' }]);
});

it('takes a call that was delivered twice once', async () => {
  expect((await turnOf([call('{}'), call('{}'), finish()])).calls).toHaveLength(1);
});

it('returns calls of unknown tools, and calls made despite tool choice none', async () => {
  const { calls } = await turnOf([call('{}', 'c1', 'no such.tool'), finish()], { toolChoice: 'none' });
  expect(calls).toEqual([{ id: 'c1', name: 'no such.tool', input: {} }]);
});

it('marks text that ends on the output limit', async () => {
  expect(await turnOf([say('Sales fe'), finish('length')])).toMatchObject({
    text: 'Sales fe',
    cutShort: true,
  });
});

it('runs no call of a reply that ends on the output limit', async () => {
  const { calls } = await turnOf([call('{"location":"a"}'), call('', 'c2'), finish('length')]);
  const problem = expect.stringContaining('output limit');
  expect(calls).toMatchObject([{ problem }, { problem }]);
});

it('fails clearly when reasoning takes all the room', async () => {
  const seen = start(scripted([say('<think>First'), finish('length')]));
  expect([(await seen.fault).code, seen.retries]).toEqual(['model_output_limit', []]);
});

it('keeps reasoning and its signature for the history, and out of the text', async () => {
  const seen = start(
    scripted([
      { type: 'reasoning-start', id: '0', providerMetadata: { test: { item: 'r1', signature: null } } },
      { type: 'reasoning-delta', id: '0', delta: ' private\n' },
      { type: 'reasoning-end', id: '0', providerMetadata: { test: { signature: 'c2ln==' } } },
      { type: 'reasoning-start', id: '0', providerMetadata: { test: { redacted: 'xyz' } } },
      say('Hi'),
      finish(),
    ]),
  );
  expect((await seen.turn).message.content).toEqual([
    { type: 'reasoning', text: ' private\n', providerOptions: { test: { item: 'r1', signature: 'c2ln==' } } },
    { type: 'reasoning', text: '', providerOptions: { test: { redacted: 'xyz' } } },
    { type: 'text', text: 'Hi' },
  ]);
  expect(seen.text).toBe('Hi');
});

it('takes back reasoning whose opening tag was in the prompt, or never shows it with thinksFirst', async () => {
  const model = scripted([say('private\n'), say('</think>\n\nHi'), finish()]);
  const unset = start(model);
  expect([(await unset.turn).message.content, unset.text]).toEqual([[{ type: 'text', text: 'Hi' }], 'Hi']);
  const set = start({ model, thinksFirst: true });
  expect([(await set.turn).text, set.text, set.retries]).toEqual(['Hi', 'Hi', []]);
});
