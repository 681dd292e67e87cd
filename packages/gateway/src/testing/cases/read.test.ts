import { expect, it } from 'vitest';
import { fits, flawsOf, states } from './match.ts';
import { readCases } from './read.ts';
import { caseOf } from './schema.ts';

function read(text) {
  const file = readCases('c.yaml', Buffer.isBuffer(text) ? text : Buffer.from(text));
  return file.cases.map((one) => caseOf(file, one));
}

const clean = `cases:
  - say: 머그 가격은 얼마예요? 달러로 알려 주세요
    calls: [{ tool: price, input: { id: 7 } }]
    answer: "16.50"
`;
const json = {
  say: '머그 가격은 얼마예요? 달러로 알려 주세요',
  calls: { tool: 'price', input: { id: 7 } },
  answer: { includes: '16.50' },
};

it.each([
  ['CRLF and a BOM', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['a bare list', clean.replace('cases:', '---')],
  ['a number that is meant as text', clean.replaceAll('"', '')],
  ['JSON with tabs', JSON.stringify({ cases: [json] }, null, '\t')],
])('reads %s as the clean file', (_, text) => expect(read(text)).toEqual(read(clean)));

it('keeps a reply and an id as they were typed, and the types of a form', () => {
  const [{ user, turns }] = read('- { say: Hi, user: 007, reply: [0042, { count: 3, rush: true }] }');
  expect([user, turns[0].reply]).toEqual([{ id: '007' }, ['0042', { count: 3, rush: true }]]);
});

it.each([
  ['- say: Hi\n  forbids: refund', 'c.yaml:2:3: forbids is not a setting. Use one of: name, say'],
  ['cases:\n- say: Hi\n  answer:\n    include: x', 'c.yaml:4:5: include is not a setting'],
  ['- say: Hi\n  answer:', 'c.yaml:2:3: answer is empty'],
  ['- say: Hi\n  answer: { includes: [] }', 'c.yaml:2:3: answer expects nothing'],
  ['- say: Hi\n  answer: { matches: "(" }', 'c.yaml:2:13: matches is not a regular expression'],
  ['- say: Hi\n  trust: good', 'c.yaml:2:3: trust must be final, verified, partial, draft or none'],
  ['- say: Hi\n  calls: a\n  calls: b', 'c.yaml:3:3: Map keys must be unique'],
  ['- turns: [Hi]\n  answer: Hello', 'c.yaml:2:3: answer belongs inside one of the turns'],
  ['- say: Hi\n- name: nothing', 'c.yaml:2:3: This case needs say'],
  [
    '- say: Hi\n  results: { price: { usd: 3 } }',
    'c.yaml:2:23: usd is not a setting. Use one of: input, output, error',
  ],
  ['- say: Refund order #1041', 'c.yaml:1:8: What follows " #" would be a comment'],
  ['- say: Hi\n  answer: { excludes: “sorry” }', 'c.yaml:2:23: These are curly quotes'],
  ['- say: Note: be quick', 'c.yaml:1:8: Put a text that has ": " in it in quotes'],
  ['- say: *now*', 'c.yaml:1:8: No anchor has this name'],
  ['- say: Hi\n\tanswer: x', 'c.yaml:2:2: Indent with plain spaces'],
  ['- say: Hi\n---\n- say: Ho', 'c.yaml:2:1: Remove the "---"'],
  ['', 'c.yaml:1:1: cases must be a list'],
  ['```yaml\n- say: Hi\n```', 'c.yaml:1:1: Remove the ```'],
  ['- name:\u00a0a\n  say: Hi', 'c.yaml:1:3: This line has a no-break space'],
  ['cases: []', 'c.yaml:1:1: cases is empty'],
])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));

it.each([
  ['$193,343.00', 193_343, true],
  ['about 11.1%', 11.0767, true],
  ['$53', 52.5, false],
  ['$140, $14.50 or $14,000', '$14', false],
  ['It is $14.00.', '$14', true],
  ['$14.50', '$14.5', true],
  ['114 mugs (a|b)', '14 mugs', false],
  ['14 mugs (a|b)', 'mugs (a|b)', true],
  ['$1,490', 149, false],
  ['see [^12], on 2027-01-12', 12, false],
  ['It’s **in\u00a0stock**', "it's in stock", true],
])('reads "%s" as stating %s: %s', (text, value, expected) => {
  expect(states(text, value)).toBe(expected);
});

it('takes a number in an answer as a whole', () => {
  expect(
    flawsOf('It is $160.00.', { includes: ['160', '16'], excludes: ['60', 'IS'], matches: ['^it', 'x'] }),
  ).toEqual(['lacks "16"', 'has "IS"', 'does not match /x/']);
});

it.each([
  [{ a: 1, b: 2 }, { a: 1 }, true],
  [{ a: 1 }, { b: null }, false],
  [{ a: [1, 2] }, { a: [1] }, false],
  [{ a: '7' }, { a: 7 }, true],
  [{ a: 'Now $16' }, { a: { includes: 16 } }, true],
  [{ a: 'Now $16' }, { a: { include: 'now' } }, false],
])('%j fits %j: %s', (actual, expected, result) => expect(fits(actual, expected)).toBe(result));
