import { setImmediate } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { toJson } from './json.ts';
import { atOnce, inTurns, parseInSlices, writeInSlices } from './slices.ts';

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

it('writes what toJson does, with pauses', () => {
  const odd = [undefined, 1n, new Date(0), new Map([['a', new Set([1])]]), () => {}, '"$&'];
  const long = Array.from({ length: 250 }, (_, id) => odd[id % odd.length]);
  const value = { gone: undefined, long, set: new Set(rows), page: { toJSON: () => [long, long] } };
  expect([...writeInSlices(value)].length).toBeGreaterThan(200);
  for (const each of [value, long, undefined]) expect(atOnce(writeInSlices(each))).toBe(toJson(each));
  long.push(long);
  expect(() => atOnce(writeInSlices(long))).toThrow(TypeError);
});

it('gives one job a turn of the event loop at a time', async () => {
  let turn = 0;
  const turns = [];
  function* job() {
    for (let slice = 0; slice < 3; slice++) {
      if (slice > 0) turns.push(turn);
      yield void vi.advanceTimersByTime(10);
    }
  }
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const all = Promise.all([inTurns(job()), inTurns(job()), inTurns(job())]);
  while (turns.length < 6) await setImmediate().then(() => turn++);
  await all;
  expect(new Set(turns).size).toBe(6);
});
