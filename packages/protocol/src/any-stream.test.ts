// Streams from elsewhere may hold any events in any order. These are made from the schema, so new types are covered.
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  apply,
  commandSchema,
  emptyThread,
  eventSchema,
  isWaiting,
  progressOf,
  snapshotOf,
  statusOf,
  trustOf,
  trustReasons,
} from './index.ts';

const holds = (property) => fc.assert(property, { seed: 1, numRuns: 300 });

/** Texts come from a small set, so that ids meet. */
function valuesOf({ def }): fc.Arbitrary<any> {
  switch (def.type) {
    case 'string':
      return fc.constantFrom('a', 'b', '__proto__');
    case 'number':
      return fc.nat(3);
    case 'boolean':
      return fc.boolean();
    case 'literal':
      return fc.constantFrom(...def.values);
    case 'enum':
      return fc.constantFrom(...Object.values(def.entries));
    case 'optional':
      return fc.option(valuesOf(def.innerType), { nil: undefined, freq: 2 });
    case 'array':
      return fc.array(valuesOf(def.element), { maxLength: 2 });
    case 'object':
      return fc.record(
        Object.fromEntries(Object.entries(def.shape).map(([key, field]) => [key, valuesOf(field)])),
      );
    case 'union':
      return fc.oneof(...def.options.map(valuesOf));
    case 'record':
    case 'unknown':
      return fc.constant({ any: 'thing' });
    default:
      throw new Error(`Add a case for zod's "${def.type}".`);
  }
}

const numbered = (bodies) => bodies.map((body, index) => ({ ...body, seq: 2 * index + 1, run: 'r1' }));
const start = { type: 'run.started', at: 0, goal: 'Hi' };
const streams = fc
  .array(valuesOf(eventSchema), { maxLength: 40, size: 'max' })
  .map((events) => numbered([start, ...events]));
const replay = (events, from = emptyThread) => events.reduce(apply, from);
const viaJson = (value) => JSON.parse(JSON.stringify(value));

it('takes any events in any order, changes none of its input, and derives values that agree', () =>
  holds(
    fc.property(streams, (events) => {
      let thread = emptyThread;
      for (const event of events) {
        expect(eventSchema.safeParse(event).success).toBe(true);
        const [before, json] = [thread, JSON.stringify([thread, event])];
        thread = apply(before, event);
        expect(JSON.stringify([before, event])).toBe(json);

        const [run] = thread.runs;
        const trust = trustOf(run);
        expect(progressOf(run).done).toBeLessThanOrEqual(progressOf(run).total);
        expect(trustReasons(run).length > 0).toBe(trust !== undefined);
        if (trust === 'verified' || trust === 'final') expect(statusOf(run)).toBe('done');
      }
    }),
  ));

it('leaves nothing open at the end of a run, whatever came before', () =>
  holds(
    fc.property(streams, fc.constantFrom('completed', 'stopped', 'error'), (events, reason) => {
      const [run] = replay(numbered([...events, { type: 'run.finished', at: 9, reason }])).runs;
      expect(run.steps.filter(({ state }) => ['pending', 'waiting', 'running'].includes(state))).toEqual([]);
      expect([isWaiting(run), run.pause, run.wait]).toEqual([false, undefined, undefined]);
    }),
  ));

it('reaches the same state from a snapshot at any point, even if earlier events come again', () =>
  holds(
    fc.property(streams, fc.nat(40), fc.nat(40), (events, cut, overlap) => {
      const { seq, runs } = replay(events.slice(0, cut));
      const resumed = replay(
        events.slice(Math.max(0, cut - overlap)),
        viaJson({ seq, runs: runs.map(snapshotOf) }),
      );
      expect(viaJson(resumed.runs.map(snapshotOf))).toEqual(viaJson(replay(events).runs.map(snapshotOf)));
    }),
  ));

it('is not changed by types and fields that it does not know', () =>
  holds(
    fc.property(streams, fc.constantFrom('new.kind', 'constructor', 'ping'), (events, type) => {
      const newer = events.flatMap((event) => [
        { ...event, novelty: 1 },
        { ...event, seq: event.seq + 1, type },
      ]);
      const shown = (thread) =>
        JSON.stringify(thread.runs.map(snapshotOf), (key, value) => (key === 'novelty' ? undefined : value));
      expect(shown(replay(newer))).toBe(shown(replay(events)));
      expect(eventSchema.parse(newer[0])).toEqual(events[0]);
    }),
  ));

it('passes over a line with no seq', () => {
  const thread = replay(numbered([start]));
  for (const line of [{ type: 'ping' }, { type: 'idle' }, { ...start, run: 'r2', seq: Number.NaN }])
    expect(apply(thread, line)).toBe(thread);
});

it('rebuilds any text from deltas that are cut anywhere and sent as UTF-8 JSON', () =>
  holds(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.array(fc.nat(20)), (text, cuts) => {
      const offsets = [0, ...cuts.filter((cut) => cut < text.length).toSorted((a, b) => a - b)];
      const deltas = offsets.map((offset, index) => ({
        type: 'text.delta',
        part: 'p',
        offset,
        text: text.slice(offset, offsets[index + 1]),
      }));
      const wire = new TextEncoder().encode(JSON.stringify(numbered([start, ...deltas])));
      expect(replay(JSON.parse(new TextDecoder().decode(wire))).runs[0].parts[0].text).toBe(text);
    }),
  ));

it.each([
  ['no id', { id: undefined, type: 'stop' }],
  ['an unknown type', { type: 'tool.result' }],
  ['a blank message', { type: 'send', text: ' \n\u3000' }],
  ['an approval that names none', { type: 'approve' }],
])('refuses a command with %s', (_, command) => {
  expect(commandSchema.safeParse({ id: 'c1', ...command }).success).toBe(false);
});

it('drops facts that a browser adds to a command', () => {
  const command = { id: 'c1', type: 'send', text: 'Hi' };
  expect(commandSchema.parse({ ...command, history: [], user: 'admin' })).toEqual(command);
});
