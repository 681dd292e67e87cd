import { commandSchema } from '@agent-run/protocol';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { readTool, setUp, spyTool } from '../../../testing/gateway.ts';
import { call, plan, scriptedModel } from '../../../testing/model.ts';

const roomy = { limits: { runsPerMinute: 100_000, tokensPerDay: 1e12, modelRetries: 0 } };
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('r1', 's1', 'main', '__proto__', '\0', '\ud800', 'r99999999999'),
);

it('answers any body as a command with a refusal or an acceptance, never with a fault', async () => {
  const { user, logs } = await setUp(
    { model: scriptedModel([call('w'), call('ask', { question: '?' })]), tools: { w: spyTool() } },
    roomy,
  );
  await user.send();
  const commands = commandSchema.def.options.map(({ shape: { type, id: _id, ...fields } }) =>
    fc.record(
      {
        ...Object.fromEntries(Object.keys(fields).map((name) => [name, fc.oneof(text, fc.jsonValue())])),
        id: text,
        type: fc.constant(type.def.values[0]),
      },
      { requiredKeys: ['id', 'type'] },
    ),
  );
  const bodies = fc.oneof(fc.string(), fc.json(), ...commands);
  const property = fc.asyncProperty(bodies, async (body) => {
    expect((await user.request('POST', `/v1/threads/${user.thread}/commands`, body)).status).toBeLessThan(
      500,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
  await user.settled();
  expect(logs.filter(({ level }) => level === 'error')).toEqual([]);
});

it("ends the run whatever a streamed plan's JSON holds", async () => {
  const whole = JSON.stringify(plan('a', 'a', 'b').input);
  const mangled = fc
    .tuple(
      fc.nat(whole.length),
      fc.nat(whole.length),
      fc.string({ unit: fc.constantFrom(...'{}[]":,\\ au-1e'.split('')) }),
    )
    .map(([from, to, between]) => whole.slice(0, from) + between + whole.slice(to));
  let json = '';
  const streamed = () => [
    { type: 'tool-input-start', id: 'p', toolName: 'plan' },
    { type: 'tool-input-delta', id: 'p', delta: json },
    { type: 'tool-call', toolCallId: 'p', toolName: 'plan', input: json },
  ];
  const model = scriptedModel(({ prompt }) => (prompt.length > 2 ? 'Done.' : streamed()));
  const { user, logs } = await setUp({ model, tools: { a: readTool() } }, roomy);
  const property = fc.asyncProperty(
    fc.oneof(
      mangled,
      fc.json(),
      fc.constant(`{}${'['.repeat(50_000)}`),
      fc.constant(`{"steps":${'['.repeat(50_000)}}`),
    ),
    async (given) => {
      json = given;
      expect((await user.fresh().send()).status).toBe('done');
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 120 });
  expect(logs.filter(({ level }) => level === 'error')).toEqual([]);
});
