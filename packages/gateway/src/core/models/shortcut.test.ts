import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { chat, frames, serve } from '../../testing/model-api.ts';
import { divert } from './shortcut.ts';
import { start } from './testing/turn.ts';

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

/** What comes out, in order: frames from a package that catches up only now and then, and text that went round it. */
function through(pieces, read, catchesUp = () => true) {
  const [out, waiting] = [[], []];
  const shortcut = { owed: 0, take: (text) => !!out.push(text) };
  const feed = divert((text) => waiting.push(...text.split('\n\n').slice(0, -1)), shortcut);
  function catchUp() {
    for (const frame of waiting.splice(0).map((line) => JSON.parse(line.slice(6)))) {
      out.push(frame);
      shortcut.owed = Math.max(0, shortcut.owed - ((frame && read(frame))?.length ?? 0));
    }
  }
  for (const [index, piece] of pieces.entries()) {
    feed(piece);
    if (catchesUp(index)) catchUp();
  }
  catchUp();
  return out;
}

it.each(Object.entries(formats))(
  'keeps all text, and every other frame in its place (%s)',
  async (_name, [write, read]) => {
    const meaningOf = (frame) =>
      typeof frame === 'string' ? frame : ((frame && read(frame)) ?? `<${JSON.stringify(frame)}>`);
    const stream = fc.array(
      fc.oneof(
        { weight: 4, arbitrary: fc.string({ unit: 'binary' }).map(write) },
        fc.constantFrom(...others),
      ),
    );
    const pace = fc.func(fc.boolean());
    const property = fc.property(stream, fc.integer({ min: 1, max: 200 }), pace, (given, size, catchesUp) => {
      const pieces = frames(given).match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
      expect(through(pieces, read, catchesUp).map(meaningOf).join('')).toBe(given.map(meaningOf).join(''));
    });
    await fc.assert(property, { seed: 1 });
    const apart = ['a', 'b', 'c'].map((text) => frames([write(text)]));
    expect(through(apart, read)).toEqual([write('a'), 'b', 'c']);
  },
);

it('diverts no frame that carries more than text', () => {
  const given = [
    chat({ content: 'a' }),
    chat({ content: 'b', reasoning_content: 'x' }),
    chat({ content: 'c' }),
    chat({ content: 'd' }, 'stop'),
  ];
  const apart = given.map((frame) => frames([frame]));
  expect(through(apart, formats.chat[1])).toEqual(given);
});

const block = (index, type, content_block) => ({ type: `content_block_${type}`, index, content_block });
const item = { type: 'message', id: 'a' };
const usage = { input_tokens: 1, output_tokens: 1 };
const wires = {
  compatible: [[], formats.chat[0], [chat({}, 'stop'), '[DONE]']],
  anthropic: [
    [{ type: 'message_start', message: { id: 'm', usage } }, block(0, 'start', { type: 'text', text: '' })],
    formats.anthropic[0],
    [
      block(0, 'stop'),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
      { type: 'message_stop' },
    ],
  ],
  openai: [
    [{ type: 'response.output_item.added', output_index: 0, item }],
    formats.responses[0],
    [
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { usage } },
    ],
  ],
};

/** A turn whose pieces each leave the server once the one before has been shown. */
async function paced(name, pieces, options) {
  const [opening, write, closing] = wires[name];
  const server = await serve(async (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(frames(opening));
    for (const [index, piece] of pieces.entries()) {
      response.write(frames([write(piece)]));
      while (turn.text.length < pieces.slice(0, index + 1).join('').length && !response.destroyed)
        await sleep(2);
    }
    response.end(frames(closing));
  });
  const turn = start(server.as(name === 'compatible' ? undefined : name), options);
  return turn;
}

it.each(Object.keys(wires))(
  "gives one whole text, with most of it going round %s's package",
  async (name) => {
    const pieces = ['One ', 'two ', 'three ', 'four.'];
    const read = vi.spyOn(ReadableStreamDefaultController.prototype, 'enqueue');
    const { turn } = await paced(name, pieces);
    const texts = (await turn).message.content.filter(({ type }) => type === 'text');
    expect(texts).toMatchObject([{ text: pieces.join('') }]);
    const chunks = read.mock.calls
      .flatMap(([chunk]) => (Buffer.isBuffer(chunk) ? String(chunk) : []))
      .join('');
    read.mockRestore();
    expect(pieces.filter((piece) => chunks.includes(`"${piece}"`))).toEqual(['One ']);
  },
);

it('holds diverted text to the output limit', async () => {
  const { fault } = await paced('compatible', Array(20).fill('0123456789'.repeat(10)), {
    limits: { outputBytes: 500 },
  });
  expect(await fault).toMatchObject({ code: 'model_output_limit' });
});

it.each([
  ['beside reasoning', { reasoning_content: '.', content: 'One ' }],
  ['as a list', { content: [{ type: 'text', text: 'One ' }] }],
])('keeps the order after text that came %s', async (_name, first) => {
  const server = await serve(async (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(frames([chat(first)]));
    while (!turn.text) await sleep(2);
    // As long as the first, so that a count of all text would take the package to have put it out.
    response.end(frames([chat({ content: 'two ' }), chat({ content: 'three.' }), chat({}, 'stop')]));
  });
  const turn = start(server.as());
  expect((await turn.turn).text).toBe('One two three.');
});
