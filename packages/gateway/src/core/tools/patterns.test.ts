import { expect, it } from 'vitest';
import { readTool, setUp } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { toSchema } from './schema.ts';

const inputWith = (pattern) => ({ type: 'object', properties: { code: { type: 'string', pattern } } });

it('runs a tool whose pattern escapes a hyphen, and still holds its input to it', async () => {
  const find = readTool({ input: inputWith(String.raw`^[A-Z]{2}\-\d+$`) });
  const model = scriptedModel(call('find', { code: 'AB_1' }), call('find', { code: 'AB-1' }), 'Done.');
  await (await setUp({ model, tools: { find } })).user.send();
  expect(find.inputs).toEqual([{ code: 'AB-1' }]);
});

it.each([
  [String.raw`^[\w-.]+\@[\w\-]+\.com$`, 'a-b.c@d-e.com', 'a,b@d.com'],
  [String.raw`^[+-\d]+\ \#\_\:$`, '-1 #_:', ',1 #_:'],
  [String.raw`^{\d{2}}]$`, '{12}]', '12'],
  [String.raw`^\p{L}+\-\d$`, '커피-1', 'p{L}-1'],
  [String.raw`\A(?P<id>\d+)\\\-\Z`, '12\\-', 'A12\\-Z'],
  [String.raw`^[a\-z\\w-y]\,$`, '-,', 'b,'],
])('reads %s as its author meant it', async (pattern, good, bad) => {
  const schema = toSchema(inputWith(pattern));
  expect(await schema.parse({ code: good })).toHaveProperty('value');
  expect(await schema.parse({ code: bad })).toHaveProperty('problem');
});

it("reads the patterns of fields' names, and leaves data as it is", async () => {
  const pattern = String.raw`^x\-`;
  const schema = toSchema({
    type: 'object',
    properties: { default: { pattern }, pattern: { const: { pattern } } },
    patternProperties: { [pattern]: { type: 'number' } },
  });
  expect(await schema.parse({ default: 'x-', pattern: { pattern }, 'x-a': 1 })).toHaveProperty('value');
  expect(await schema.parse({ 'x-a': 'one' })).toHaveProperty('problem');
});

it('refuses at the start a pattern that is none', async () => {
  const tools = { find: readTool({ input: inputWith('(') }) };
  await expect(setUp({ model: scriptedModel(), tools })).rejects.toThrow(
    /tools\.find\.input.*regular expression/,
  );
});
