import { DatabaseSync } from 'node:sqlite';
import { inspect } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ToolError } from '../../../index.ts';
import { approverOf, gate } from '../../../testing/consent.ts';
import {
  Client,
  lastingDatabase,
  readTool,
  secret,
  setUp,
  spyTool,
  states,
  tempDatabase,
} from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';
import { signClaims } from '../../identity/tokens.ts';
import { UnauthorisedError } from '../../tools/faults.ts';
import { toolUnauthorized } from '../../../shared/faults.ts';

const minute = 60_000;

/** A token is `NAME VERSION`, and its credential lasts `minutes` from when it is shown. */
const authenticating = (minutes) => (token) => {
  const [id, version] = token.split(' ');
  return {
    id,
    claims: { name: id.toUpperCase() },
    credential: `api/key+of-${id}-${version}`,
    credentialExpiresAt: minutes && Date.now() + minutes * minute,
  };
};

async function start(agent, config = {}, thread?: string) {
  const setup = await setUp(agent, { authenticate: authenticating(10), ...config });
  const ann = new Client(setup.gateway, 'ann 1', thread);
  return {
    ...setup,
    ann,
    annAgain: new Client(setup.gateway, 'ann 2', ann.thread),
    staff: approverOf(setup),
  };
}

function noting(tool = {}) {
  const used = [];
  const note = (_input, { credential }) => void used.push(credential);
  return { used, tool: spyTool({ run: note, undo: { kind: 'restore', run: note }, ...tool }) };
}

function later(minutes) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * minute, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

function rowsIn(file) {
  const db = new DatabaseSync(file, { readOnly: true });
  try {
    const tables = db.prepare("select name from sqlite_master where type = 'table'").all();
    return tables.flatMap(({ name }) => db.prepare(`select * from "${String(name)}"`).all());
  } finally {
    db.close();
  }
}
const isStored = (file) => JSON.stringify(rowsIn(file)).includes('encrypted');

it("gives instructions the user's claims, from authenticate or from a signed token", async () => {
  const model = scriptedModel('Hello.', 'Hello.');
  const { ann, gateway } = await start({
    model,
    instructions: async ({ claims }) => `You help ${claims.name}.`,
  });
  await ann.send();

  await new Client(gateway, await signClaims({ sub: 'b', aud: 'agent-run', name: 'Bo' }, secret, 60)).send();
  expect(model.requests.map(({ prompt }) => prompt[0].content.split('\n')[0])).toEqual([
    'You help ANN.',
    'You help Bo.',
  ]);
});

it('calls no model without the instructions', async () => {
  const model = scriptedModel('Hello.');
  const { ann, logs } = await start({ model, instructions: ({ claims }) => claims.plan.rules });
  expect((await ann.send()).status).toBe('error');
  expect(model.requests).toEqual([]);
  expect(logs).toMatchObject([{ message: "An agent's instructions() failed." }]);
});

it('gives each of two users at once their own credential, and one without any none', async () => {
  const both = gate();
  let arrived = 0;
  const seen = {};
  const look = readTool({
    async run(_input, context) {
      if (++arrived === 3) both.open();
      await both.pass();
      seen[context.user.id] = context.credential;
    },
  });
  const reply = ({ prompt }) => (prompt.at(-1).role === 'tool' ? 'Done.' : call('look'));
  const { ann, gateway, user } = await start({
    model: scriptedModel(...Array(6).fill(reply)),
    tools: { look },
  });
  await Promise.all([ann.send(), new Client(gateway, 'bob 1').send(), user.send()]);
  expect(seen).toEqual({ ann: 'api/key+of-ann-1', bob: 'api/key+of-bob-1', u1: undefined });
});

it("runs what staff approve after a restart with the user's credential, under the next secret too", async () => {
  const db = await lastingDatabase();
  const previews = [];
  const { tool, used } = noting({
    approver: 'finance',
    preview: (_, { credential }) => void previews.push(credential),
  });
  const authenticate = (token) => ({
    ...authenticating(10)(token),
    roles: token.startsWith('cfo') ? ['finance'] : [],
  });
  const first = await start(
    { model: scriptedModel(call('pay')), tools: { pay: tool } },
    { db, authenticate },
  );
  const { approvals } = await first.ann.send();
  await first.gateway.close();

  const config = { db, authenticate, secret: ['the-secret-that-comes-next-0123456789', secret] };
  const { gateway, ann } = await start(
    { model: scriptedModel('Paid.'), tools: { pay: tool } },
    config,
    first.ann.thread,
  );
  await new Client(gateway, 'cfo 1', ann.thread).tell({ type: 'approve', approval: approvals[0].id });
  await ann.until((run) => run.ended);
  expect(new Set([...used, ...previews])).toEqual(new Set(['api/key+of-ann-1']));
  expect(used).toHaveLength(1);
});

it('stores it encrypted, and only while the thread can go on without its user', async () => {
  const db = tempDatabase();
  const { tool, used } = noting({ approver: 'finance' });
  const model = scriptedModel(call('ask', { question: 'Now?' }), call('pay'), 'Paid.');
  const { ann, annAgain, staff } = await start({ model, tools: { pay: tool } }, { db });
  const { questions } = await ann.send();
  expect(isStored(db)).toBe(false);
  await annAgain.do({ type: 'reply', request: questions[0].id, value: 'Yes' });
  expect(isStored(db)).toBe(true);
  expect(JSON.stringify(rowsIn(db))).not.toContain('of-ann');
  await staff.decide('approve');
  await ann.settled();
  expect(isStored(db)).toBe(false);

  await ann.do({ type: 'undo', step: 's1' });
  expect(isStored(db)).toBe(true);
  await staff.decide('approve');
  expect(states(await ann.settled())).toEqual(['pay undone']);
  expect([used, isStored(db)]).toEqual([['api/key+of-ann-2', 'api/key+of-ann-1'], false]);
});

it('keeps it out of the events, the store, the log and the model, whatever a tool does with it', async () => {
  const db = tempDatabase();
  const tools = {
    echo: spyTool({
      preview: (_, { credential }) => ({ as: credential }),
      show: (output) => output,
      undo: { kind: 'restore', run: () => {} },
      async run(_input, { credential, progress, keepForUndo }) {
        progress({ label: `Using ${credential}` });
        await keepForUndo({ credential });
        const link = new URL(`https://api.example/?k=${encodeURIComponent(credential)}`);
        return { link, seen: new Map([[credential, [credential]]]), at: new Date(0) };
      },
    }),
    refuse: readTool({ run: (_, { credential }) => Promise.reject(new ToolError(`No good: ${credential}`)) }),
    crash: readTool({
      retries: 1,
      run(_, { credential }) {
        const cause = new Error(`Bad header ${credential}`);
        throw Object.assign(new Error('Failed', { cause }), { config: { headers: { credential } } });
      },
    }),
  };
  const model = scriptedModel([call('refuse'), call('crash'), call('echo')], 'Done.');
  const { ann, logs } = await start({ model, tools }, { db });
  await ann.send();
  const run = await ann.approve();
  expect(states(run)).toEqual(['refuse failed', 'crash failed', 'echo done']);
  expect(run.steps[0].error.message).toBe('No good: [masked secret]');
  expect(run.steps[2].output.at).toBe('1970-01-01T00:00:00.000Z');
  const everything = inspect([rowsIn(db), await ann.lines(), logs, model.requests], {
    depth: 20,
    maxArrayLength: null,
    maxStringLength: null,
  });
  expect(everything).toContain('Bad header [masked secret]');
  expect(everything).not.toContain('of-ann');
});

describe('a credential that has run out', () => {
  const waiting = async (config = {}) => {
    const { tool, used } = noting({ approver: 'finance', preview: () => ({ total: 5 }) });
    const setup = await start({ model: scriptedModel(call('pay'), 'Paid.'), tools: { pay: tool } }, config);
    await setup.ann.send();
    return { ...setup, tool, used };
  };

  it.each([
    ['reads the thread', (ann) => ann.settled()],
    ['resumes it', (ann) => ann.do({ type: 'resume' })],
  ])('holds what staff approved until its user %s', async (_, comeBack) => {
    const db = tempDatabase();
    const { ann, annAgain, staff, used } = await waiting({ db });
    later(11);
    expect((await staff.decide('approve')).status).toBe(202);
    await ann.until((run) => run.pause === 'paused');
    expect([used, isStored(db)]).toEqual([[], false]);
    expect(states(await comeBack(annAgain))).toEqual(['pay done']);
    expect(used).toEqual(['api/key+of-ann-2']);
    expect(await ann.events('approval.requested')).toHaveLength(1);
  });

  it('holds an undo too', async () => {
    const { ann, annAgain, staff, used } = await waiting();
    await staff.decide('approve');
    await ann.settled();
    await ann.do({ type: 'undo', step: 's1' });
    later(11);
    await staff.decide('approve');
    await vi.waitUntil(async () => (await ann.request('GET', '/v1/threads')).body.threads[0].waiting);
    expect(used).toHaveLength(1);
    expect(states(await annAgain.settled())).toEqual(['pay undone']);
    expect(used.at(-1)).toBe('api/key+of-ann-2');
  });

  it('is one whose key is gone', async () => {
    const db = await lastingDatabase();
    const first = await waiting({ db, credentialKey: 'a-key-that-will-be-lost' });
    await first.gateway.close();
    const agent = { model: scriptedModel('Paid.'), tools: { pay: first.tool } };
    const { ann, annAgain, staff } = await start(agent, { db }, first.ann.thread);
    await staff.decide('approve');
    await ann.until((run) => run.pause === 'paused');
    await annAgain.settled();
    expect(first.used).toEqual(['api/key+of-ann-2']);
  });

  it('does not go on for someone who has lost the agent', async () => {
    let allowed = true;
    const { tool, used } = noting({ approver: 'finance' });
    const agent = { model: scriptedModel(call('pay'), 'Paid.'), allow: () => allowed, tools: { pay: tool } };
    const { ann, annAgain, staff } = await start(agent);
    await ann.send();
    later(11);
    await staff.decide('approve');
    await ann.until((run) => run.pause === 'paused');
    allowed = false;
    expect([(await annAgain.settled()).pause, used]).toEqual(['paused', []]);
  });

  it('ends the stream that it came with, so that a user who watches brings the next in time', async () => {
    const slow = gate();
    const { tool, used } = noting({ risk: 'read', undo: undefined });
    const model = scriptedModel([slow.pass(), call('look')], 'Done.');
    const authenticate = (token) => authenticating(token === 'ann 1' ? 0.005 : 10)(token);
    const { ann, annAgain } = await start({ model, tools: { look: tool } }, { authenticate });
    await ann.start();
    expect((await ann.lines()).at(-1).type).not.toBe('idle');
    const resumed = await annAgain.fetch('GET', `/v1/threads/${ann.thread}/events`);
    slow.open();
    expect(await resumed.text()).toContain('run.finished');
    expect(used).toEqual(['api/key+of-ann-2']);
  });

  it.each([
    ['takes the next', 'api/key+of-ann-2', 'pay done'],
    ['refuses the next as well', 'none', 'pay failed'],
  ])('is also one that a service refuses, which then %s', async (_, good, end) => {
    const pay = spyTool({
      run: (_input, { credential }) =>
        credential === good || Promise.reject(new UnauthorisedError(toolUnauthorized)),
    });
    const model = scriptedModel(call('pay'), 'Over.');
    const { ann, annAgain } = await start({ model, tools: { pay } }, { authenticate: authenticating() });
    const { approvals } = await ann.send();
    const approve = { id: 'c1', type: 'approve', approval: approvals[0].id };
    const accept = { Accept: 'application/x-ndjson' };
    const streamed = await (
      await ann.fetch('POST', `/v1/threads/${ann.thread}/commands`, approve, accept)
    ).text();
    // Without `idle`, the client comes back at once.
    expect(streamed).toMatch(/^(?![^]*"idle")[^]*run\.paused/);
    const run = await annAgain.settled();
    expect([states(run), run.steps[0].error?.outcomeUnknown, pay.inputs.length]).toEqual([
      [end],
      undefined,
      2,
    ]);
  });
});

it('refuses what authenticate gives in the wrong form, and logs no token', async () => {
  const given = { 'in-seconds': { credentialExpiresAt: 2e9 }, 'an-object': { credential: {} } };
  const authenticate = (token) =>
    given[token] ? { id: 'a', ...given[token] } : Promise.reject(new Error(token));
  const { gateway, logs } = await setUp({ model: scriptedModel() }, { authenticate });
  for (const token of ['in-seconds', 'an-object', 'the-session-token'])
    expect((await new Client(gateway, token).request('GET', '/v1/threads')).status).toBe(503);
  expect(logs.map(({ error }) => error.message)).toEqual([
    expect.stringContaining('milliseconds'),
    expect.stringContaining('credential'),
    '[masked secret]',
  ]);
});
