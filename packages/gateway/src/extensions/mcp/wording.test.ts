import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { defaultLabel } from '../../shared/mcp/labels.ts';
import { qualifiedName } from '../../shared/mcp/names.ts';
import { elicit } from '../../shared/mcp/questions.ts';
import { outcomeOf } from '../../shared/mcp/results.ts';

it('gives any two tools different names that providers take', async () => {
  const name = fc.oneof(fc.string({ unit: 'grapheme', size: 'medium' }), fc.stringMatching(/^[a_./]{1,3}$/));
  await fc.assert(
    fc.property(fc.uniqueArray(name), (tools) => {
      const names = tools.map((tool) => qualifiedName('s', tool));
      expect(new Set(names.filter((one) => /^[A-Za-z][\w-]{0,63}$/.test(one))).size).toBe(tools.length);
    }),
    { seed: 6 },
  );
});

it.each([
  ['browser_click', { target: 'e7', element: 'Add to cart' }, 'Click Add to cart'],
  ['browser_click', { target: '#buy' }, 'Click #buy'],
  ['browser_type', { element: 'Password', text: 'hunter2' }, 'Type into Password'],
  ['browser_select_option', { element: 'Size', values: ['M'] }, 'Choose M in Size'],
  [
    'github.createIssue',
    { title: 'Broken', body: 'Long', labels: ['a', 'b'] },
    'Github create issue: Broken, a +1',
  ],
  ['sign_in', { password: 'hunter2', user: 'ann', options: { a: 1 } }, 'Sign in: ann'],
  ['read', { path: `/${'deep/'.repeat(40)}a.txt` }, `Read: …${'deep/'.repeat(15)}a.txt`],
  ['list_tabs', {}, 'List tabs'],
])('labels %s', (name, input, label) => {
  expect(defaultLabel({ name }, input)).toBe(label);
});

const said = (text) => ({ content: [{ type: 'text', text }] });

it('reads JSON in a text, unless a number would change', () => {
  expect(outcomeOf('t', said('[{"a":1}]')).output).toEqual([{ a: 1 }]);
  expect(outcomeOf('t', said('{"id":12345678901234567890}')).output).toBe('{"id":12345678901234567890}');
});

it('names what it cannot pass on', () => {
  const content = [{ type: 'audio', data: 'AAAA', mimeType: 'audio/wav' }];
  expect(outcomeOf('t', { content })).toMatchObject({ output: '(Left out: audio/wav.)', images: [] });
});

it("turns a browser's report into fields, and keeps the query out of its page", () => {
  const text =
    '### Ran Playwright code\n```js\nx\n```\n### Page\n- Page URL: http://shop.test/a?key=1\n- Page Title: A\n### Snapshot\n- [Saved](a.yml)';
  expect(outcomeOf('browser_click', said(text))).toEqual({
    output: { url: 'http://shop.test/a?key=1', title: 'A', snapshot: 'Saved: a.yml' },
    images: [],
    page: 'shop.test/a',
  });
});

it.each([
  [{}, 'Yes', ['Yes', 'No'], { action: 'accept', content: {} }],
  [{}, 'No', ['Yes', 'No'], { action: 'decline' }],
  [
    { size: { type: 'string', enum: ['S', 'M'] } },
    'M',
    ['S', 'M'],
    { action: 'accept', content: { size: 'M' } },
  ],
  [{ n: { type: 'number' } }, { n: 1, more: {} }, undefined, { action: 'accept', content: { n: 1 } }],
  [{ n: { type: 'number' } }, undefined, undefined, { action: 'cancel' }],
])('asks for %j, and hands on %j', async (properties, reply, choices, result) => {
  const asked = [];
  const params = { message: 'Well?', requestedSchema: { type: 'object', properties } };
  expect(await elicit('s', params, async (question) => asked.push(question) && reply)).toEqual(result);
  expect(asked[0].choices).toEqual(choices);
});
