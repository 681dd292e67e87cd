import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { chat, frames } from '../testing/model-api.ts';
import { createJoiner } from './joiner.ts';

const formats = {
  chat: [(text) => chat({ content: text }), (frame) => frame.choices?.[0].delta.content],
  anthropic: [
    (text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } }),
    (frame) => frame.delta?.text,
  ],
  responses: [
    (text) => ({ type: 'response.output_text.delta', item_id: 'a', delta: text }),
    (frame) => frame.item_id && frame.delta,
  ],
};
const others = [
  { type: 'ping' },
  chat({ tool_calls: [{ index: 0 }] }),
  chat({}, 'stop'),
  { usage: { total: 1 } },
  null,
];

function through(pieces) {
  let out = '';
  const joiner = createJoiner((text) => (out += text));
  for (const piece of pieces) joiner.feed(piece);
  joiner.flush();
  return out
    .split('\n\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line.slice(6)));
}

it.each(Object.entries(formats))(
  'keeps all text, and every other frame in its place (%s)',
  async (_name, [write, read]) => {
    const meaning = (all) =>
      all.map((frame) => (frame && read(frame)) ?? `<${JSON.stringify(frame)}>`).join('');
    const stream = fc.array(
      fc.oneof(
        { weight: 4, arbitrary: fc.string({ unit: 'binary' }).map(write) },
        fc.constantFrom(...others),
      ),
    );
    const property = fc.property(stream, fc.integer({ min: 1, max: 200 }), (given, size) => {
      const pieces = frames(given).match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
      expect(meaning(through(pieces))).toBe(meaning(given));
    });
    await fc.assert(property, { seed: 1 });
    expect(through(['a', 'b', 'c', 'd'].map((text) => frames([write(text)]))).map(read)).toEqual([
      'a',
      'bcd',
    ]);
  },
);

it('joins no frame that carries more than text', () => {
  const given = [
    chat({ content: 'a' }),
    chat({ content: 'b' }),
    chat({ content: 'c', reasoning_content: 'x' }),
    chat({ content: 'd' }, 'stop'),
  ];
  expect(through([frames(given)])).toEqual(given);
});
