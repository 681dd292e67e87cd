import { expect, it } from 'vitest';
import { inTurns, parseInSlices } from './slices.ts';

const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, note: String.raw`a "},{" \ [`, tags: [id] }));

it.each([
  ['a list', JSON.stringify(rows)],
  [
    'nested lists',
    JSON.stringify(
      { a: 1, 'b":': { rows, more: [0, rows, 'x'] }, text: 'y'.repeat(300_000), z: null },
      null,
      1,
    ),
  ],
])('parses %s as JSON.parse does, with pauses', async (_, json) => {
  expect([...parseInSlices(json)].length).toBeGreaterThan(2);
  expect(JSON.stringify(await inTurns(parseInSlices(json)))).toBe(JSON.stringify(JSON.parse(json)));
});

it('refuses a text that is no JSON', async () => {
  await expect(inTurns(parseInSlices(`[${JSON.stringify(rows)}`))).rejects.toThrow(SyntaxError);
});

it('can be stopped', async () => {
  const endless = (function* () {
    for (;;) yield;
  })();
  await expect(inTurns(endless, AbortSignal.abort(new Error('Stopped')))).rejects.toThrow('Stopped');
});
