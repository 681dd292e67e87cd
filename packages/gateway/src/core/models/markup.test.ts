import { expect, it } from 'vitest';
import { calling, result, user } from './testing/history.ts';
import { call, finish, say, scripted } from './testing/parts.ts';
import { start } from './testing/turn.ts';

const writing = (text) => [...text.match(/[^]{1,3}/g).map(say), finish()];
const json = '{"name": "weather", "arguments": {"location": "Seoul"}}';

it.each([
  '<function=weather><parameter=location>Seoul</parameter></function>',
  `<tool_call>\n${json}\n</tool_call>`,
  '<tool_call>weather\n<arg_key>location</arg_key><arg_value>Seoul</arg_value></tool_call>',
  '[TOOL_CALLS]weather[ARGS]{"location": "Seoul"}',
  `<|python_tag|>${json}`,
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>weather<｜tool▁sep｜>{"location": "Seoul"}',
  '<|tool_calls_section_begin|><|tool_call_begin|>functions.weather:0',
  '<|channel|>commentary to=functions.weather <|constrain|>json<|message|>{}',
  '<function_calls>\n<invoke name="weather">',
  json,
  `[${json}]`,
  '{"type": "function", "name": "weather", "parameters": {"location": "Seoul"}}',
  '{\n  "arguments": {"location": "Seoul"},\n  "name": "weather"\n}',
  `\`\`\`json\n${json}\n\`\`\``,
  '```tool_code\nprint(default_api.weather(location="Seoul"))\n```',
  '[weather(location="Seoul")]',
  'weather(location="Seoul")',
  '[weather location="Seoul"]\n\nIt is sunny in Seoul.',
  '[Gateway note: I need the weather.]\n\n{weather location="Seoul"}',
])('asks again after %j, and shows none of it', async (text) => {
  const model = scripted(writing(text), [call('{}'), finish()]);
  const shown = [];
  const { calls } = await start(model, { onText: (piece) => shown.push(piece) }).turn;
  expect([calls.length, shown]).toEqual([1, []]);
  expect(model.requests[1].prompt.at(-1).content.at(-1).text).toContain('as text');
});

it.each([`I will look.\n${json}`, `I will look. <tool_call>${json}`])(
  'takes back the words before the call in %j, and gives up in the end',
  async (text) => {
    const model = scripted(writing(text));
    const seen = start(model);
    expect([(await seen.fault).code, model.requests.length, seen.text]).toEqual([
      'model_call_as_text',
      3,
      '',
    ]);
  },
);

it.each([
  ['Hello', '{"name": "Ann", "arguments": 2}'],
  ['Hello', '[The weather](/weather) is fine.'],
  ['Hello', `See:\n[The weather](/weather)\n${'It is fine. '.repeat(20)}\n{{1 + 2}}\n[End]`],
  ['Hello', 'weather (in Seoul) is fine.'],
  ['Hello', 'Models write `<tool_call>` first.'],
  ['Show me an example call', `\`\`\`json\n${json}\n\`\`\``],
])('after %j, takes %j for an answer', async (question, text) => {
  const seen = start(scripted(writing(text)), { history: [user(question)] });
  expect([(await seen.turn).text, seen.text]).toEqual([text, text]);
});

it.each(['[Gateway note: It was looked up.]\n\nSunny [^1].', '[Gateway note] Sunny [^1].'])(
  'shows %j without the copied note',
  async (text) => {
    const seen = start(scripted(writing(text)));
    expect([(await seen.turn).text, seen.text]).toEqual(['Sunny [^1].', 'Sunny [^1].']);
  },
);

it.each([
  [json, ['Seoul']],
  [`<tool_call>\n${json}\n</tool_call>`, ['Seoul']],
  [`\`\`\`json\n${json}\n\`\`\``, ['Seoul']],
  [`[1] ${json}\n[2] ${json.replace('Seoul', 'Busan')}`, ['Seoul', 'Busan']],
])('takes %j for calls when the model, asked again, writes nothing else', async (text, locations) => {
  const model = scripted(writing(text));
  const seen = start(model);
  const { calls, message } = await seen.turn;
  expect(calls.map(({ input }) => input.location)).toEqual(locations);
  expect(message.content.map(({ type }) => type)).toEqual(locations.map(() => 'tool-call'));
  expect([model.requests.length, seen.text]).toEqual([2, '']);
});

it.each([`[weather location="Seoul"]`, json])('streams nothing from %j on, after words', async (line) => {
  const model = scripted(writing(`I will look.\n\n${line}\n\n${'It is 31 degrees. '.repeat(20)}`), [
    call('{}'),
    finish(),
  ]);
  const shown = [];
  await start(model, { onText: (piece) => shown.push(piece) }).turn;
  expect(shown.join('')).toBe('I will look.\n\n');
});

it('never takes a call that the model quotes from a result', async () => {
  const history = [user('Read me the note'), calling('a'), result('a', JSON.stringify({ note: json }))];
  expect(await start(scripted(writing(json)), { history }).fault).toMatchObject({
    code: 'model_call_as_text',
  });
});

it('drops the echo of a real call', async () => {
  const seen = start(scripted([say(json), call('{}'), finish()]));
  expect([(await seen.turn).message.content.map(({ type }) => type), seen.text]).toEqual([['tool-call'], '']);
});

it.each([[[call('{}'), finish()]], [writing(`<tool_call>${json}`)]])(
  'takes the tools away from a model that calls one on its last turn, and keeps what they gave',
  async (first) => {
    const model = scripted(first, writing('Sunny.'));
    const history = [user('Hello'), calling('a'), result('a', 'sun all day')];
    expect((await start(model, { history, toolChoice: 'none' }).turn).text).toBe('Sunny.');
    expect(model.requests[1].tools).toBeUndefined();
    expect(model.requests[1].prompt.map(({ role }) => role)).toEqual(['system', 'user']);
    expect(JSON.stringify(model.requests[1].prompt)).toContain('sun all day');
  },
);
