import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { ThinkFilter } from './think.ts';

function shown(pieces, whole = true) {
  const deltas = [];
  const filter = new ThinkFilter({ show: (text) => deltas.push(text), retract: () => (deltas.length = 0) });
  for (const piece of pieces) filter.push(piece);
  filter.end(whole);
  return deltas;
}

function cutAt(text, cuts) {
  const edges = [0, ...cuts.map((cut) => cut % (text.length + 1)).toSorted((a, b) => a - b), text.length];
  return edges.slice(1).map((end, index) => text.slice(edges[index], end));
}

const same = (text) => [text, text];

it.each([
  ['<think>x</think>Hi', 'Hi'],
  ['\n<think>\na < b </thin `\n</think>\n\nHi', 'Hi'],
  ['<think></think><thinking>x</thinking> Hi', 'Hi'],
  ['<think>never closed', ''],
  ['One.\n<think>never closed', 'One.\n'],
  ['One. <think>x</think>Two.', 'One. Two.'],
  ['x\n</think>\nHi', 'Hi'],
  ['```\na\n```\n<think>x</think>Hi', '```\na\n```\nHi'],
  ['A stray ` mark\n<think>x</think>Hi', 'A stray ` mark\nHi'],
  same('Like so:\n```xml\n<think>x</think>\n```'),
  same('~~~\n</think>\n<think>x\n~~~'),
  same('````\n```\n<think>x</think>\n````'),
  same('1. ```\n   <think>x</think>\n   ```'),
  same('Write `<think>` and ``</think>``.'),
  same('The <think> tag opens it.'),
  same('It ends with </think> there.'),
  same('  <thin> a < b <th'),
  same('<'),
  ['Keep it short.</think>We open at nine.', 'We open at nine.'],
  ['keep it short </think>\nHi', 'Hi'],
  ['Short. </think> Hi', 'Hi'],
  ['<thought>x</thought>Hi', 'Hi'],
  ['[THINK]x[/THINK]Hi', 'Hi'],
  ['◁think▷x◁/think▷Hi', 'Hi'],
  ['x</seed:think>Hi', 'Hi'],
  ['<|channel>thought\nx<channel|>Hi', 'Hi'],
  ['<|channel|>analysis<|message|>x<|end|><|start|>assistant<|channel|>final<|message|>Hi<|return|>', 'Hi'],
  ['<|START_THINKING|>x<|END_THINKING|><|START_RESPONSE|>Hi<|END_RESPONSE|>', 'Hi'],
  ['I could\n<tool_call>{}</tool_call> but no.</think>Hi', 'Hi'],
  ['One.\n<tool_call>{}', 'One.\n'],
  same('See [THIS](/a) and [^1].'),
  same('The <tool_call> tag opens it.'),
  same('Write "</think>" there.'),
])('shows %j as %j, wherever it is split', (text, expected) => {
  for (let at = 0; at <= text.length; at++) expect(shown(cutAt(text, [at])).join('')).toBe(expected);
  expect(shown(text.split('')).join('')).toBe(expected);
});

it('does not give up a block that the output limit left open', () => {
  expect(shown(['One. <think>private'], false)).toEqual(['One. ']);
});

it('shows the same however tags and code are mixed and split', async () => {
  const atom = fc.constantFrom(...'<think>|</think>|<thinking>|<|</|<th|`|```|~~~|\n| |a|🙂'.split('|'));
  const property = fc.property(fc.array(atom, { maxLength: 16 }), fc.array(fc.nat()), (atoms, cuts) => {
    const text = atoms.join('');
    expect(shown(cutAt(text, cuts)).join('')).toBe(shown([text]).join(''));
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('passes any text through in whole characters, and none of the thought before it', async () => {
  const text = fc.string({ unit: 'binary' }).filter((each) => each.trim() && !each.includes('<t'));
  const property = fc.property(text, text, fc.array(fc.nat()), (thought, words, cuts) => {
    const deltas = shown(cutAt(words, cuts));
    expect(deltas.join('')).toBe(words);
    expect(deltas.filter((delta) => !delta.isWellFormed())).toEqual([]);
    expect(shown(cutAt(`<think>${thought}</think>${words}`, cuts)).join('')).toBe(words.trimStart());
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
