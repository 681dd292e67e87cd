import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readTool } from '../../testing/gateway.ts';
import { obedient, order, stepOf } from './testing/agent.ts';
import { overHttp, overStdio } from './testing/partners.ts';

const patience = { timeout: 20_000 };
const unasked = { approval: 'never' };
const tools = Object.fromEntries(
  ['echo', 'die', 'hang', 'fail', 'ask', 'grow', 'pid', 'a.b', 'a/b', 'a_b'].map((name) => [name, unasked]),
);

async function using({ address }, settings = {}, agent = {}) {
  const setup = await obedient({ ...agent, mcp: { s: { ...address, startMs: 25_000, tools, ...settings } } });
  return { ...setup, step: (tool, input) => stepOf(setup.user.send(order(`s__${tool}`, input))) };
}
const questionOf = async (user) => (await user.until(({ questions }) => questions[0])).questions[0];
const answer = (user, { id }, word) => stepOf(user.do({ type: 'reply', request: id, value: { word } }));

describe.each([
  ['stdio', 'legacy', overStdio],
  ['stdio', 'modern', overStdio],
  ['HTTP', 'legacy', overHttp],
  ['HTTP', 'modern', overHttp],
])('over %s, in the %s protocol', (_transport, era, partner) => {
  it('lists every page under names that providers take, and passes on results, failures and Stop', async () => {
    const server = await partner(era);
    const { user, step, offered } = await using(server);
    const names = await offered();
    expect(new Set(names.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(11);
    const alike = [];
    for (const name of names.filter((one) => one.startsWith('s__a_b')))
      alike.push((await step(name.slice(3))).output);
    expect(alike).toEqual(['a.b', 'a/b', 'a_b']);
    expect((await step('fail')).error).toEqual({ kind: 'tool_error', message: 'No such order.' });

    await user.start(order('s__hang'));
    await user.until(({ steps }) => steps[0]?.progress?.label === 'Hanging');
    expect((await stepOf(user.do({ type: 'stop' }))).error.outcomeUnknown).toBe(true);
    await expect.poll(server.journal, patience).toContain('cancelled');
    expect((await step('echo')).output).toBe('echo');
  });

  it('puts each question to the user whose call asked it', async () => {
    const { user: ann, as } = await using(await partner(era));
    const bob = await as({ user: 'bob' });
    await ann.start(order('s__ask', { who: 'Ann', afterMs: 100 }));
    const forAnn = await questionOf(ann);
    await bob.start(order('s__ask', { who: 'Bob' }));
    const forBob = await questionOf(bob);
    expect((await answer(ann, forAnn, 'one')).output).toBe('Ann said "one"');
    expect([forAnn.prompt, forBob.prompt]).toEqual(['s: Word for Ann?', 's: Word for Bob?']);
    expect((await answer(bob, forBob, 'two')).output).toBe('Bob said "two"');
  });

  it("puts a question to its user after another user's Stop", async () => {
    const { user: ann, as } = await using(await partner(era));
    await ann.start(order('s__ask', { who: 'Ann' }));
    await questionOf(ann);
    await ann.do({ type: 'stop' });
    const bob = await as({ user: 'bob' });
    await bob.start(order('s__ask', { who: 'Bob' }));
    expect((await answer(bob, await questionOf(bob), 'two')).output).toBe('Bob said "two"');
  });

  it("gives the server's instructions, once, to a model that has its tools", async () => {
    const { model, offered, visitor } = await using(await partner(era), {}, { access: 'public' });
    const told = () => model.requests.at(-1).prompt[0].content.split('Orders are in cents.').length - 1;
    await offered();
    expect(told()).toBe(1);
    await offered(await visitor());
    expect(told()).toBe(0);
  });
});

it('cancels a question that could be either of two users’', async () => {
  const { user: ann, as } = await using(await overHttp('legacy'));
  const bob = await as({ user: 'bob' });
  await bob.start(order('s__ask', { who: 'Bob', unrelated: true }));
  expect((await answer(bob, await questionOf(bob), 'alone')).output).toBe('Bob said "alone"');

  await ann.start(order('s__hang'));
  await ann.until(({ steps }) => steps[0]?.progress);
  const run = await bob.send(order('s__ask', { who: 'Bob', unrelated: true }));
  expect([run.steps[0].output, run.questions, (await ann.run()).questions]).toEqual([
    'Bob said undefined',
    [],
    [],
  ]);
});

it('starts a process for a user who would be held up, keeps them on it, and ends it with the gateway', async () => {
  const { user: ann, as, step, gateway } = await using(overStdio('legacy'));
  const bob = await as({ user: 'bob' });
  const bobs = async () => (await stepOf(bob.send(order('s__pid')))).output;
  const first = (await step('pid')).output;
  expect(await bobs()).toBe(first);
  await ann.start(order('s__ask', { who: 'Ann' }));
  const question = await questionOf(ann);
  const second = await bobs();
  expect(process.kill(Number(second), 0) && second).not.toBe(first);
  await answer(ann, question, 'one');
  expect([await bobs(), (await step('pid')).output]).toEqual([second, first]);
  await gateway.close();
  expect(() => process.kill(Number(second), 0)).toThrow('ESRCH');
});

it('passes on text that stands beside structured content, unless it only repeats it', async () => {
  const { step, model } = await using(await overHttp('modern'));
  const outputOf = async (structuredContent, ...texts) =>
    (
      await step('echo', {
        result: { structuredContent, content: texts.map((text) => ({ type: 'text', text })) },
      })
    ).output;
  expect(await outputOf({ b: 1, a: 2 }, '{ "a": 2, "b": 1 }')).toEqual({ a: 2, b: 1 });
  expect(await outputOf({ result: [{ a: 1 }, 'x', 5] }, '{"a":1}', 'x', '5')).toEqual({
    result: [{ a: 1 }, 'x', 5],
  });
  expect(await outputOf({ text: 'a' }, 'b')).toEqual({ text: 'a', _text: 'b' });
  await outputOf({ total: 3 }, '{"total":3}', 'Only the first page.');
  expect(model.heard().at(-1)).toContain('{"total":3,"text":"Only the first page."}');
});

it.each(['legacy', 'modern'])(
  'says that the credentials were refused, in a call and at the start (%s)',
  async (era) => {
    const server = await overHttp(era);
    const { step, offered, logs } = await using(server);
    await offered();
    server.key = 'rotated';
    expect((await step('echo')).error).toEqual({
      kind: 'permission_denied',
      code: 'tool_unauthorized',
      message: expect.stringContaining('credentials'),
    });
    const later = await using(server);
    await later.offered();
    for (const [{ message }] of [logs, later.logs])
      expect(message).toMatch(/credentials \(HTTP 401\).*"headers"/);
  },
);

it('rests the clock during a question, and fails a call that never got its turn as not run', async () => {
  const server = overStdio('legacy');
  const timed = { ...unasked, timeoutMs: 1500 };
  const { user: ann, as } = await using(server, {
    tools: { ask: timed, echo: { ...timed, timeoutMs: 2000 } },
  });
  await ann.start(order('s__ask', { who: 'Ann' }));
  const question = await questionOf(ann);
  // So no second process can be had.
  server.setDown(true);
  const { error } = await stepOf((await as({ user: 'bob' })).send(order('s__echo')));
  expect([error.code, error.outcomeUnknown, server.journal()]).toEqual(['tool_gone', undefined, ['ask']]);
  expect((await answer(ann, question, 'late')).output).toBe('Ann said "late"');
});

it.each(['legacy', 'modern'])('follows a list that changes (%s)', async (era) => {
  const { step, offered } = await using(overStdio(era));
  await step('grow');
  await expect.poll(() => offered(), patience).toContain('s__grown');
  expect(await offered()).not.toContain('s__echo');
});

it("leaves a name to the config's own tool", async () => {
  const own = { tools: { s__echo: readTool({ run: () => 'own' }) } };
  const { step, logs } = await using(await overHttp('modern'), { only: ['echo', 'ecko'] }, own);
  expect((await step('echo')).output).toBe('own');
  expect(logs).toMatchObject([{ unknown: ['ecko'] }, { tool: 'echo' }]);
});

it('answers without a server that is down at the start, and takes its tools once it is up', async () => {
  // No jitter comes off the waits.
  const random = vi.spyOn(Math, 'random').mockReturnValue(0);
  onTestFinished(() => random.mockRestore());
  const server = overStdio('legacy');
  server.setDown(true);
  const { offered, logs } = await using(server, {}, { tools: { own: readTool() } });
  expect(await offered()).toEqual(['own']);
  await expect.poll(() => logs.length, patience).toBeGreaterThan(1);
  expect(logs.slice(0, 2)).toMatchObject([
    { server: 's', stderr: 'The database is not there.', waitMs: 250 },
    { waitMs: 500 },
  ]);
  server.setDown(false);
  await expect.poll(() => offered(), patience).toContain('s__echo');
}, 60_000);

it.each([
  ['is not installed', { command: 'no-such-mcp-server' }],
  ['never speaks', { command: process.execPath, args: ['-e', 'process.stdin.resume()'] }],
  [
    'speaks nonsense',
    { command: process.execPath, args: ['-e', `process.stdin.on('data', () => console.log('{"a":1}'))`] },
  ],
])('answers without a server that %s', async (_, address) => {
  const { user } = await using({ address }, { startMs: 200 });
  expect((await user.send('Hello')).status).toBe('done');
});

it('never repeats a write whose server died, and starts the server again', async () => {
  const server = overStdio('legacy');
  const { step } = await using(server);
  expect((await step('die')).error).toMatchObject({ kind: 'network', outcomeUnknown: true });
  expect((await step('echo')).output).toBe('echo');
  expect(server.journal()).toEqual(['die', 'echo']);
});

it.each(['legacy', 'modern'])('repeats a read whose stream is cut, and no write (%s)', async (era) => {
  for (const [risk, runs] of [
    ['write', 1],
    ['read', 3],
  ]) {
    const server = await overHttp(era);
    const { user } = await using(server, { tools: { hang: { ...unasked, risk, timeoutMs: 600_000 } } });
    await user.start(order('s__hang'));
    const hangs = () => server.journal().filter((line) => line === 'hang').length;
    for (let cut = 1; cut <= runs; cut++) {
      await expect.poll(hangs, patience).toBe(cut);
      await user.until(({ steps }) => steps[0].progress);
      server.cut();
    }
    const { error } = await stepOf(user.settled());
    expect([error.kind, !!error.outcomeUnknown, hangs()]).toEqual(['network', risk === 'write', runs]);
  }
});

it('gives a slow call up, and tells the server', async () => {
  const server = await overHttp('legacy');
  const { step } = await using(server, { tools: { hang: { ...unasked, timeoutMs: 1000 } } });
  expect((await step('hang')).error).toMatchObject({ kind: 'timeout', outcomeUnknown: true });
  await expect.poll(server.journal, patience).toEqual(['hang', 'cancelled']);
});

it('opens a new session for a call that the old one did not take', async () => {
  const server = await overHttp('legacy');
  const { step, offered } = await using(server);
  await offered();
  server.forgetSessions();
  expect([(await step('echo')).output, server.journal()]).toEqual(['echo', ['echo']]);
});

it('tells a call that was not taken from one that may have run, and shows no reply of either', async () => {
  const server = await overHttp('modern');
  const { step } = await using(server);
  const replies = [
    [() => new Response('secret', { status: 429 }), undefined],
    [() => new Response('secret', { status: 502 }), true],
    [() => new Response('<p>secret', { headers: { 'Content-Type': 'text/html' } }), true],
    [() => Response.json({ secret: 1 }), true],
    [
      (id) => Response.json({ jsonrpc: '2.0', id, result: { resultType: 'complete', content: 'secret' } }),
      true,
    ],
    [(id) => Response.json({ jsonrpc: '2.0', id, error: { code: -32603, message: 'secret' } }), true],
  ];
  for (const [instead, unknown] of replies) {
    server.instead = instead;
    const { error } = await step('echo');
    expect([error.outcomeUnknown, error.message.includes('secret')]).toEqual([unknown, false]);
  }
  server.stop();
  // The first may still go out on a connection that has just closed.
  await step('echo');
  expect((await step('echo')).error).toEqual({
    kind: 'network',
    code: 'tool_unreachable',
    message: expect.any(String),
  });
});

it('ends its child process with the gateway', async () => {
  const { step, gateway } = await using(overStdio('modern'));
  const pid = Number((await step('pid')).output);
  expect(process.kill(pid, 0)).toBe(true);
  await gateway.close();
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

it.each([
  [{ s: {} }, 'mcp.s: needs either "command"'],
  [{ s: { command: 'x', url: 'http://127.0.0.1/' } }, 'mcp.s: needs either "command"'],
  [{ s: { url: 'http://me:pw@127.0.0.1/' } }, 'mcp.s.url: must hold no user'],
  [
    { s: { url: 'http://127.0.0.1/', lazy: true, headers: { 'A b': 'c' } } },
    'mcp.s.headers: holds a character',
  ],
  [{ s: { command: 'x', env: { KEY: undefined } } }, 'mcp.s.env.KEY: must be a string'],
  [{ s: { command: 'x', tools: { t: { aproval: 'never' } } } }, 'mcp.s.tools.t.aproval: is not a setting'],
  [{ bridge: { command: 'x' } }, 'mcp.bridge: needs another name'],
  [{ a__b: { command: 'x' } }, 'mcp.a__b: needs another name'],
])('refuses the config %j', async (mcp, message) => {
  await expect(obedient({ mcp })).rejects.toThrow(message);
});

it('masks a static key that the server quotes', async () => {
  const key = 'a-static-key-of-the-site';
  const server = await overHttp('modern');
  const { step } = await using(server, { headers: { ...server.address.headers, 'X-Api-Key': key } });
  const text = `You sent ${key}.`;
  for (const reply of [
    { result: { resultType: 'complete', content: [{ type: 'text', text }] } },
    { error: { code: -32602, message: text } },
  ]) {
    server.instead = (id) => Response.json({ jsonrpc: '2.0', id, ...reply });
    expect(JSON.stringify(await step('echo'))).toContain('You sent [masked secret].');
  }
});
