import { eventSchema } from '@agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { ToolError, z } from '../../../index.ts';
import { flaky, readTool, setUp, spyTool, states } from '../../../testing/gateway.ts';
import { call, never, plan, scriptedModel } from '../../../testing/model.ts';

describe('an answer', () => {
  it('costs one model call, and has no trust level without tools', async () => {
    const model = scriptedModel(['Hel', 'lo']);
    const { user } = await setUp({ model });
    const run = await user.send('Hi');
    expect(run).toMatchObject({ goal: 'Hi', status: 'done', answer: 'Hello' });
    expect(run.trust).toBeUndefined();
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].tools ?? []).toEqual([]);
  });

  it('streams before the model is done, and is stored as one event', async () => {
    const rest = Promise.withResolvers();
    const { user } = await setUp({ model: scriptedModel(['안녕 \ud83d', rest.promise, '\ude42', '!']) });
    await user.start();
    await user.until(({ answer }) => answer === '안녕 ');
    rest.resolve();
    expect((await user.settled()).answer).toBe('안녕 🙂!');
    expect(await user.events('text.delta')).toMatchObject([{ offset: 0, text: '안녕 🙂!' }]);
  });

  it('is rewritten in place when the first attempt breaks', async () => {
    const cut = Promise.withResolvers();
    const { user } = await setUp({
      model: scriptedModel(
        ['A wrong start', cut.promise, { type: 'error', error: new Error('overloaded') }],
        'Right.',
      ),
    });
    await user.start();
    await user.until(({ answer }) => answer);
    cut.resolve();
    expect((await user.settled()).parts).toEqual([{ id: 'p1', text: 'Right.' }]);
  });

  it('never carries reasoning out of the gateway', async () => {
    const reasoning = [
      { type: 'reasoning-start', id: 'r' },
      { type: 'reasoning-delta', id: 'r', delta: 'private thought' },
      { type: 'reasoning-end', id: 'r' },
    ];
    const { user } = await setUp({ model: scriptedModel([...reasoning, '<think>private too</think>Hi']) });
    expect((await user.send()).answer).toBe('Hi');
    expect(JSON.stringify([await user.lines(), await user.snapshot()])).not.toContain('private');
  });

  it('is partial when it ends on the length limit', async () => {
    const length = {
      type: 'finish',
      finishReason: { unified: 'length' },
      usage: { inputTokens: {}, outputTokens: {} },
    };
    const { user } = await setUp({ model: scriptedModel(['Half a sen', length, never]) });
    expect(await user.send()).toMatchObject({ status: 'partial', checked: { cutShort: 'length' } });
  });

  it('fails as a timeout when the model is silent, and can be asked for again', async () => {
    const { user } = await setUp(
      { model: scriptedModel(never, 'Now.') },
      { limits: { firstTokenMs: 300, modelRetries: 0 } },
    );
    expect(await user.send()).toMatchObject({ status: 'error', ended: { error: { kind: 'timeout' } } });
    expect(await user.do({ type: 'retry' })).toMatchObject({ status: 'done', answer: 'Now.' });
  });
});

describe('a plan', () => {
  it('takes two model calls with its reads, which run at once', async () => {
    const both = Promise.withResolvers();
    const a = readTool({
      label: ({ month }) => `Sales for ${month}`,
      run: () => both.promise.then(() => ({ revenue: 1200 })),
    });
    const b = readTool({ run: () => both.resolve() });
    const model = scriptedModel(
      ['Let me look.', plan('a', 'b', 'a'), call('a', { month: 'May' }), call('b')],
      'Revenue was $1,200 [^1].',
    );
    const { user } = await setUp({ model, tools: { a, b } });
    const run = await user.send();
    expect(states(run)).toEqual(['a done', 'b done', 'a not_needed']);
    expect(run).toMatchObject({ status: 'done', trust: 'final', answer: 'Revenue was $1,200 [^1].' });
    expect(run.steps[0]).toMatchObject({ description: 'Sales for May', cite: 1, output: { revenue: 1200 } });
    expect(model.requests).toHaveLength(2);
    expect(model.heard()).toContain('[^1] {"revenue":1200}');
    for (const event of await user.events()) expect(eventSchema.parse(event)).toEqual(event);
  });

  it('shows each step as it streams, and starts none before the turn has ended', async () => {
    const rest = Promise.withResolvers();
    const a = readTool();
    const start = '{"steps":[{"description":"First","tool":"a"},{"description":"Sec';
    const model = scriptedModel(
      [
        call('a'),
        { type: 'tool-input-start', id: 'p', toolName: 'plan' },
        { type: 'tool-input-delta', id: 'p', delta: start },
        rest.promise,
        { type: 'tool-call', toolCallId: 'p', toolName: 'plan', input: `${start}ond","tool":"a"}]}` },
      ],
      'Done.',
    );
    const { user } = await setUp({ model, tools: { a } });
    await user.start();
    const early = await user.until(({ steps }) => steps.length);
    expect(early).toMatchObject({ status: 'planning', steps: [{ description: 'First' }] });
    expect(a.inputs).toEqual([]);
    rest.resolve();
    expect((await user.settled()).steps).toMatchObject([
      { id: early.steps[0].id, state: 'done' },
      { description: 'Second' },
    ]);
  });

  it('is replaced, in its open steps, by another', async () => {
    const model = scriptedModel([plan('a', 'b'), call('a')], [plan('c'), call('c')], 'Done.');
    const { user } = await setUp({ model, tools: { a: readTool(), b: readTool(), c: readTool() } });
    expect(states(await user.send())).toEqual(['a done', 'c done']);
  });

  it('runs writes after the reads, one at a time and in order', async () => {
    const order = [];
    const run = async ({ n }) => {
      order.push(`start ${n}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
      order.push(`end ${n}`);
    };
    const model = scriptedModel([call('w', { n: 1 }), call('w', { n: 2 }), call('r', { n: 0 })], 'Done.');
    const { user } = await setUp({
      model,
      tools: { w: spyTool({ approval: 'never', run }), r: readTool({ run }) },
    });
    await user.send();
    expect(order).toEqual(['start 0', 'end 0', 'start 1', 'end 1', 'start 2', 'end 2']);
  });
});

describe("a model's mistake", () => {
  it('of empty arguments runs the tool once with {}', async () => {
    const a = readTool({ input: undefined });
    const { user } = await setUp({ model: scriptedModel(call('a', ''), 'Done.'), tools: { a } });
    await user.send();
    expect(a.inputs).toEqual([{}]);
  });

  it.each([
    ['cut-off arguments', '{"to":"a'],
    ['an invalid input', { to: 5 }],
  ])('of %s is corrected out of sight', async (_name, input) => {
    const a = readTool({ input: z.object({ to: z.string() }) });
    const model = scriptedModel(call('a', input), call('a', { to: 'all' }), 'Done.');
    const { user } = await setUp({ model, tools: { a } });
    expect(await user.send()).toMatchObject({ status: 'done', steps: [{ state: 'done' }] });
    expect(a.inputs).toEqual([{ to: 'all' }]);
    expect(model.heard()[1]).toMatch(/^Not run: the input is invalid/);
  });

  it('that is never corrected shows as a failed step', async () => {
    const input = { type: 'object', properties: { to: { type: 'string' } }, required: ['to'] };
    const { user } = await setUp({
      model: scriptedModel(call('a'), 'I could not.'),
      tools: { a: readTool({ input }) },
    });
    expect(await user.send()).toMatchObject({
      status: 'partial',
      steps: [{ error: { kind: 'invalid_input' } }],
    });
  });

  it('of an unknown tool is told, asks no approval, and is capped', async () => {
    const refund = spyTool();
    const model = scriptedModel(call('Refund'));
    const { user } = await setUp({ model, tools: { refund } });
    expect(await user.send()).toMatchObject({
      status: 'error',
      steps: [],
      approvals: [],
      ended: { error: { kind: 'loop' } },
    });
    expect(model.requests[1].prompt.at(-1).content[0].output.value).toContain('no tool named "Refund"');
    // The last turn is asked for once more, without the tools.
    expect(model.requests).toHaveLength(5);
    expect(refund.inputs).toEqual([]);
  });

  it('made three times in one turn can still be corrected', async () => {
    const model = scriptedModel([call('b'), call('b'), call('b')], call('a'), 'Done.');
    const { user } = await setUp({ model, tools: { a: readTool() } });
    expect(await user.send()).toMatchObject({ status: 'done', steps: [{ state: 'done' }] });
  });

  it('of too many calls runs only the first ones', async () => {
    const a = readTool();
    const model = scriptedModel([plan('a'), ...[1, 2, 3].map((n) => call('a', { n }))], 'Done.');
    const { user } = await setUp({ model, tools: { a } }, { limits: { callsPerTurn: 2 } });
    await user.send();
    expect(a.inputs).toEqual([{ n: 1 }, { n: 2 }]);
    expect(model.heard().at(-1)).toContain('2 calls at most');
  });

  it.each([8, 30])(
    'of one call a turn, after a turn with only a plan, still finishes %d steps',
    async (count) => {
      const steps = Array.from({ length: count }, (_, n) => call('a', { n }));
      const model = scriptedModel(plan(...steps.map(() => 'a')), ...steps, 'Done.');
      const a = readTool();
      const { user } = await setUp({ model, tools: { a } });
      expect(await user.send()).toMatchObject({ status: 'done', answer: 'Done.' });
      expect(a.inputs).toHaveLength(count);
    },
  );

  it.each([
    [undefined, 11],
    [4, 5],
  ])('of planning again and again wins no more rounds, with maxRounds %s', async (maxRounds, calls) => {
    const model = scriptedModel(({ toolChoice, prompt }) => {
      const step = { description: `Try ${prompt.length}`, tool: 'a' };
      return toolChoice?.type === 'none' ? 'So far.' : call('plan', { steps: [step, step] });
    });
    const { user } = await setUp({ model, maxRounds, tools: { a: readTool() } });
    expect(await user.send()).toMatchObject({ checked: { cutShort: 'rounds' } });
    expect(model.requests).toHaveLength(calls);
  });

  it.each([
    ['loop', 8, () => ({}), 4],
    ['rounds', 2, (request) => ({ n: request.prompt.length }), 3],
  ])(
    'of going on for ever ends in one last turn without tools (%s)',
    async (cutShort, maxRounds, input, calls) => {
      const model = scriptedModel((request) =>
        request.toolChoice?.type === 'none' ? 'So far.' : call('a', input(request)),
      );
      const { user } = await setUp({ model, maxRounds, tools: { a: readTool() } });
      expect(await user.send()).toMatchObject({
        status: 'partial',
        trust: 'partial',
        answer: 'So far.',
        checked: { cutShort },
      });
      expect(model.requests).toHaveLength(calls);
    },
  );
});

describe('a failed step', () => {
  it('leaves a partial answer, and its cause goes only to the log', async () => {
    const model = scriptedModel([call('a'), call('b')], 'Partly.');
    const { user, logs } = await setUp({ model, tools: { a: readTool({ run: flaky({}) }), b: readTool() } });
    const run = await user.send();
    expect(run).toMatchObject({
      status: 'partial',
      trust: 'partial',
      steps: [{ error: { kind: 'tool_error' } }, { state: 'done' }],
    });
    expect(JSON.stringify([run, model.requests])).not.toContain('db.internal');
    expect(logs).toMatchObject([
      { thread: user.thread, run: 'r1', error: { message: 'connection to db.internal lost' } },
    ]);
  });

  it('is retried alone, and the answer is written again', async () => {
    const [a, b] = [readTool({ run: flaky({ spend: 900 }) }), readTool()];
    const model = scriptedModel([call('a'), call('b')], 'Partly.', 'Spend was $900 [^1].');
    const { user } = await setUp({ model, tools: { a, b } });
    const { steps } = await user.send();
    expect(await user.do({ type: 'retry', step: steps[0].id })).toMatchObject({
      status: 'done',
      trust: 'final',
      answer: 'Spend was $900 [^1].',
    });
    expect([a.inputs.length, b.inputs.length]).toEqual([2, 1]);
    expect(model.heard().at(-1)).toMatch(/retried a .*\n\[\^1\] \{"spend":900\}/);
    expect((await user.command({ type: 'retry', step: steps[0].id })).status).toBe(409);
  });

  it('that is retried while the answer streams has that answer start again', async () => {
    const model = scriptedModel(call('a'), ['Without it', never], 'With it.');
    const { user } = await setUp({ model, tools: { a: readTool({ run: flaky({}) }) } });
    await user.start();
    const { steps } = await user.until(({ answer }) => answer);
    expect(await user.do({ type: 'retry', step: steps[0].id })).toMatchObject({
      status: 'done',
      parts: [{ text: 'With it.' }],
    });
    expect(model.requests[1].abortSignal.aborted).toBe(true);
  });

  it('is mended when the model tries the same read again', async () => {
    const { user } = await setUp({
      model: scriptedModel(call('a'), call('a'), 'Done.'),
      tools: { a: readTool({ run: flaky({}) }) },
    });
    expect(await user.send()).toMatchObject({ status: 'done', steps: [{ state: 'done', cite: 1 }] });
  });

  it('can be given up, and the run stays partial', async () => {
    const { user } = await setUp({
      model: scriptedModel(call('a'), 'Partly.'),
      tools: { a: readTool({ run: flaky({}) }) },
    });
    const { steps } = await user.send();
    expect(await user.do({ type: 'skip', step: steps[0].id })).toMatchObject({
      status: 'partial',
      steps: [{ skipped: 'given_up' }],
    });
  });

  it('stays unseen when a read passes on its next attempt', async () => {
    const { user } = await setUp({
      model: scriptedModel(call('a'), 'Done.'),
      tools: { a: spyTool({ risk: 'read', run: flaky({}, 2) }) },
    });
    expect((await user.send()).status).toBe('done');
    expect(await user.events('step.failed')).toEqual([]);
  });

  it('passes on a ToolError, without another attempt', async () => {
    const a = spyTool({ risk: 'read', run: () => Promise.reject(new ToolError('Already refunded.')) });
    const model = scriptedModel(call('a'), 'No.');
    const { user } = await setUp({ model, tools: { a } });
    expect((await user.send()).steps[0].error).toEqual({ kind: 'tool_error', message: 'Already refunded.' });
    expect(model.heard()[1]).toBe('Failed: Already refunded.');
    expect(a.inputs).toHaveLength(1);
  });

  it('names a lost connection as a network fault', async () => {
    const run = () =>
      Promise.reject(
        new TypeError('fetch failed', { cause: Object.assign(new Error('x'), { code: 'ECONNREFUSED' }) }),
      );
    const { user } = await setUp({ model: scriptedModel(call('a'), 'No.'), tools: { a: readTool({ run }) } });
    expect((await user.send()).steps[0].error.kind).toBe('network');
  });

  it('that is a timed-out write has an unknown outcome, and is not repeated unasked', async () => {
    const w = spyTool({ approval: 'never', retries: 2, timeoutMs: 20, run: () => never });
    const { user } = await setUp({ model: scriptedModel(call('w')), tools: { w } });
    expect((await user.send()).steps).toMatchObject([
      { error: { kind: 'timeout', outcomeUnknown: true } },
      { state: 'waiting' },
    ]);
    expect(w.inputs).toHaveLength(1);
  });

  it('that is an idempotent write is repeated under the same key', async () => {
    const keys = [];
    const fail = flaky({});
    const w = spyTool({
      idempotent: true,
      run: (_input, { idempotencyKey }) => keys.push(idempotencyKey) && fail(),
    });
    const { user } = await setUp({ model: scriptedModel(call('w'), 'Done.'), tools: { w } });
    await user.send();
    expect((await user.approve()).status).toBe('done');
    expect(keys).toEqual([keys[0], keys[0]]);
  });
});

describe('a result', () => {
  it('is cut for the model and the browser, and both are told', async () => {
    const rows = Array.from({ length: 50_000 }, (_, id) => ({ id, name: `Row ${id}` }));
    const model = scriptedModel(call('a'), 'Done.');
    const { user } = await setUp({
      model,
      tools: { a: readTool({ run: () => ({ total: 50_000n, rows }) }) },
    });
    const [step] = (await user.send()).steps;
    expect(step).toMatchObject({ cut: true, output: { total: 50_000 } });
    expect(JSON.stringify(step.output).length).toBeLessThan(270_000);
    expect(model.heard()[1].length).toBeLessThan(40_100);
    expect(model.heard()[1]).toContain('too large to read');
  });

  it('reaches the browser only through show(), and a visitor not at all without it', async () => {
    const run = () => ({ name: 'Mug', cost: 'trade secret' });
    const tools = { plain: readTool({ run }), picked: readTool({ run, show: ({ name }) => ({ name }) }) };
    const model = scriptedModel([call('plain', { sql: 'internal' }), call('picked')], 'Done.');
    const guest = await (await setUp({ model, tools, access: 'public' })).visitor();
    expect((await guest.send()).steps.map(({ output }) => output)).toEqual([undefined, { name: 'Mug' }]);
    expect(JSON.stringify(await guest.lines())).not.toMatch(/trade secret|internal/);
  });
});

describe('trust', () => {
  const tools = { a: readTool({ run: () => ({ revenue: 48_210 }) }) };

  it('is draft, with the figure marked, when a figure is in no result', async () => {
    const { user } = await setUp({ model: scriptedModel(call('a'), 'Revenue was $58,210 [^1].'), tools });
    const { trust, answer, checked } = await user.send();
    expect(trust).toBe('draft');
    expect(checked.marks.map(({ start, end }) => answer.slice(start, end))).toEqual([
      expect.stringContaining('58,210'),
    ]);
  });

  it('waits at verified for a sign-off, also when later runs have followed', async () => {
    const { user } = await setUp({
      model: scriptedModel(call('a'), 'Revenue was $48,210 [^1].'),
      tools,
      signOff: true,
    });
    expect((await user.send()).trust).toBe('verified');
    await user.send('And?');
    await user.tell({ type: 'accept', run: 'r1' });
    expect((await user.snapshot()).runs.map(({ trust }) => trust)).toEqual(['final', undefined]);
    expect((await user.command({ type: 'accept', run: 'r1' })).status).toBe(409);
  });

  it.each([
    [() => true, 'final'],
    [() => 'Too short.', 'draft'],
    [() => Promise.reject(new Error('broken')), 'draft'],
  ])("heeds the agent's own check", async (verify, trust) => {
    const { user } = await setUp({ model: scriptedModel(call('a'), 'Fine.'), tools, verify });
    expect((await user.send()).trust).toBe(trust);
  });
});
