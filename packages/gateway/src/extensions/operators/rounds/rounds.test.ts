import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createGatewayWith } from '../../../core/gateway.ts';
import { signToken } from '../../../index.ts';
import {
  Client,
  flaky,
  lastingDatabase,
  readTool,
  secret,
  setUp,
  tempDatabase,
} from '../../../testing/gateway.ts';
import { chat, refuse, serve, sse } from '../../../testing/model-api.ts';
import { call, never, scriptedModel } from '../../../testing/model.ts';
import { operators } from '../extension.ts';

const prices = { 'test:scripted': { input: 10, output: 50 } };
/** Of a scripted call's 100 tokens in and 20 out. */
const each = 0.002;

async function inspecting(agent, config = {}) {
  const setup = await setUp(agent, config);
  const staff = await setup.as({ user: 'dev', roles: ['debugger'] });
  const get = async (path) => (await staff.request('GET', `/v1/admin/${path}`)).body;
  return { ...setup, get, rounds: ({ thread }, run = 'r1') => get(`threads/${thread}/runs/${run}/rounds`) };
}

const wordsOf = ({ parts }) => parts.map((part) => part.text ?? part.tool).join('|');
const sentIn = (rounds, at) =>
  rounds.calls.at(at).sent.messages.map((place) => wordsOf(rounds.messages[place]));

function sizeOf(file) {
  const database = new DatabaseSync(file);
  const sum = (table) => database.prepare(`select total(length(json)) as bytes from ${table}`).get().bytes;
  const bytes = sum('model_calls') + sum('prompt_pieces');
  database.close();
  return bytes;
}

describe("a run's rounds", () => {
  it('hold what the model was sent at the time, its replies and the tools that ran', async () => {
    const model = scriptedModel(call('order', { id: 7 }), 'It has shipped.', 'You are welcome.');
    let instructions = 'Be brief.';
    const order = readTool({ run: () => ({ state: 'shipped' }) });
    const agent = { model, instructions: () => instructions, tools: { order }, access: 'public' };
    const { visitor, rounds, as } = await inspecting(agent, { prices });
    const user = await visitor();
    await user.send('Where is it?');
    instructions = 'Be kind.';
    await user.send('Thanks');

    const first = await rounds(user);
    expect(first.instructions).toEqual([model.requests[0].prompt[0].content]);
    expect(first.instructions[0]).toContain('Be brief.');
    expect(first.tools).toEqual([
      model.requests[0].tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        schema: inputSchema,
      })),
    ]);
    expect(sentIn(first, 1)).toEqual(['Where is it?', 'order', model.heard()[1]]);
    expect(
      first.calls.map(({ round, reply, finishReason }) => [
        round,
        wordsOf(first.messages[reply]),
        finishReason,
      ]),
    ).toEqual([
      [1, 'order', 'tool-calls'],
      [2, 'It has shipped.', 'stop'],
    ]);
    // The visitor was shown neither.
    expect(first.steps).toMatchObject([{ tool: 'order', input: { id: 7 }, output: { state: 'shipped' } }]);
    expect(first.cost.usd).toBeCloseTo(2 * each);
    expect(first.history).toBeUndefined();

    const second = await rounds(user, 'r2');
    expect(second.instructions[0]).toContain('Be kind.');
    expect(sentIn(second, 0)).toEqual([...sentIn(first, 1), 'It has shipped.', 'Thanks']);
    expect((await rounds(user, 'r3')).error.code).toBe('run_not_found');

    const operator = await as({ roles: ['operator'] });
    const { entries } = (await operator.request('GET', '/v1/admin/audit?action=rounds.opened')).body;
    expect(entries).toMatchObject(
      ['r2', 'r1'].map((run) => ({ run, thread: user.thread, actor: { id: 'dev' } })),
    );
  });

  it('hold the messages as they were fitted to the window', async () => {
    const model = scriptedModel('Noted.');
    const { user, rounds } = await inspecting({ model: { model, contextTokens: 2048 } });
    for (const n of [1, 2, 3, 4]) await user.send(`${n} ${'word '.repeat(500)}`);
    const sent = sentIn(await rounds(user, 'r4'), 0);
    expect(sent).toEqual(model.requests[3].prompt.slice(1).map(({ content }) => wordsOf({ parts: content })));
    expect(sent[0]).toContain('were left out');
  });

  it("hold retries, fallbacks and the model that answered, without the provider's key", async () => {
    const down = await serve(
      refuse(503, { error: { message: 'No capacity for test-key-123' } }, { 'retry-after': '0' }),
    );
    const usage = { prompt_tokens: 1000, completion_tokens: 10 };
    const up = await serve(
      sse([{ ...chat({ content: 'Hello.' }, 'stop'), model: 'small-2026', usage }, '[DONE]']),
    );
    const model = [
      down.as(undefined, 'large'),
      { ...up.as(undefined, 'small'), headers: { 'x-key': 'header-secret' } },
    ];
    const { user, rounds, get } = await inspecting(
      { model },
      { limits: { modelRetries: 1 }, prices: { small: { input: 1, output: 100 } } },
    );
    await user.send();
    const found = await rounds(user);
    const failure = {
      code: 'model_unavailable',
      status: 503,
      detail: expect.stringContaining('No capacity for [key]'),
    };
    expect(found.calls).toMatchObject([
      { round: 1, model: 'compatible:large', failure, cost: 0 },
      { cause: 'retry', failure },
      { cause: 'fallback', model: 'compatible:small', answeredBy: 'small-2026', usage: { input: 1000 } },
    ]);
    expect(JSON.stringify(found)).not.toMatch(/test-key-123|header-secret/);
    expect((await get('measures')).total.cost.usd).toBeCloseTo(0.002);
  });

  it("hold the trust check's second call", async () => {
    const model = scriptedModel(call('sales'), 'It made $99,999.[^1]', 'It made $48,200.[^1]');
    const { user, rounds } = await inspecting({
      model,
      tools: { sales: readTool({ run: () => ({ revenue: 48_200 }) }) },
    });
    await user.send();
    const found = await rounds(user);
    expect(found.calls[2]).toMatchObject({ round: 2, cause: 'check', settings: { toolChoice: 'none' } });
    expect(sentIn(found, 2).slice(-2)).toEqual(['It made $99,999.[^1]', expect.stringContaining('99,999')]);
  });

  it('hold a call that was stopped, with what it had written', async () => {
    const { user, rounds } = await inspecting(
      { model: scriptedModel(['Once upon a time ', never]) },
      { prices },
    );
    await user.start();
    await user.until(({ parts }) => parts.length > 0);
    await user.do({ type: 'stop' });
    const found = await vi.waitUntil(() => rounds(user).then((all) => all.calls.length > 0 && all));
    expect(found.calls).toMatchObject([{ failure: { code: 'stopped' }, estimated: true }]);
    expect(wordsOf(found.messages[found.calls[0].reply])).toContain('Once upon');
    expect(found.cost.usd).toBeGreaterThan(0);
  });

  it('hold no reasoning, signature or credential', async () => {
    const credential = 'api-key-of-ann';
    const thought = {
      type: 'reasoning-delta',
      id: 'r',
      delta: 'PRIVATE',
      providerMetadata: { x: { signature: 'PRIVATE' } },
    };
    const model = scriptedModel([thought, call('echo')], '<think>PRIVATE</think>Done.');
    const echo = readTool({ run: (_input, context) => context.credential });
    const authenticate = (token) =>
      token === 'dev' ? { id: 'dev', roles: ['debugger'] } : { id: 'ann', credential };
    const { gateway } = await setUp({ model, tools: { echo } }, { authenticate });
    const ann = new Client(gateway, 'ann');
    await ann.send(`My key is ${credential}`);
    expect(JSON.stringify(model.requests[1].prompt)).toContain('PRIVATE');
    const { body } = await new Client(gateway, 'dev').request(
      'GET',
      `/v1/admin/threads/${ann.thread}/runs/r1/rounds`,
    );
    expect(body.calls).toHaveLength(2);
    expect(JSON.stringify(body)).not.toMatch(/PRIVATE|api-key-of-ann/);
  });

  it('take room in proportion to their number, and go with their thread', async () => {
    const db = tempDatabase();
    const { user } = await setUp({ model: scriptedModel('Noted.') }, { db, limits: { runsPerMinute: 1000 } });
    const sizes = [];
    for (let n = 0; n < 60; n++) {
      await user.send(`Message ${n}`);
      sizes.push(sizeOf(db));
    }
    expect(sizes[59] - sizes[49]).toBeLessThan(1.1 * (sizes[11] - sizes[1]));
    await user.request('DELETE', `/v1/threads/${user.thread}`);
    expect(sizeOf(db)).toBe(0);
  });

  it('need no commit of their own', async () => {
    async function commitsUntilText(extensions) {
      const db = tempDatabase();
      const main = { model: scriptedModel(call('look'), ['Here ', never]), tools: { look: readTool() } };
      const gateway = createGatewayWith(extensions, { secret, db, agents: { main }, limits: { drainMs: 0 } });
      onTestFinished(() => gateway.close());
      const user = new Client(gateway, await signToken({ user: 'u1', secret }));
      await user.start();
      await user.until(({ parts }) => parts.length > 0);
      const database = new DatabaseSync(db);
      onTestFinished(() => database.close());
      return database
        .prepare('select version, (select count(*) from model_calls) as calls from threads')
        .get();
    }
    const { version } = await commitsUntilText([]);
    expect(await commitsUntilText([operators])).toEqual({ version, calls: 1 });
  });

  it('are the stored conversation, for a run of an older version', async () => {
    const db = tempDatabase();
    const database = new DatabaseSync(db);
    database.exec(readFileSync(new URL('../../../testing/format-1.sql', import.meta.url), 'utf8'));
    database.close();
    const { as, rounds } = await inspecting({ model: scriptedModel('Done.') }, { db, prices });
    const user = await as({}, 'a-finished-thread');
    await user.send('And now?');
    const old = await rounds(user);
    expect(old).toMatchObject({ calls: [], cost: { usd: null }, steps: [{ tool: 'total', state: 'done' }] });
    expect(old.history.map(wordsOf)).toEqual([
      'What is the total?',
      'total',
      expect.stringContaining('1250'),
      'The total is 1,250 [^1].',
    ]);
    expect((await rounds(user, 'r2')).cost.usd).toBeCloseTo(each);
  });
});

describe('the list of runs', () => {
  it('is filtered by rating, mark and error, and has the comments', async () => {
    const model = scriptedModel('Fine.', call('look'), 'It failed.', new Error('broken'));
    const { user, get } = await inspecting(
      { model, tools: { look: readTool({ run: flaky('x') }) } },
      { limits: { modelRetries: 0 } },
    );
    const rated = await user.send('rated');
    for (const comment of ['first', 'Wrong "type":"run.finished" tone'])
      await user.tell({ type: 'feedback', run: rated.id, rating: 'down', comment });
    const { trust } = await user.fresh().send('tool');
    await user.fresh().send('run');
    const goals = async (query) => (await get(`runs?${query}`)).runs.map(({ goal }) => goal).toSorted();
    const filters = ['rating=down', 'rating=up', `trust=${trust}`, 'error=tool', 'error=run', 'error=any'];
    expect(await Promise.all(filters.map(goals))).toEqual([
      ['rated'],
      [],
      ['tool'],
      ['tool'],
      ['run'],
      ['run', 'tool'],
    ]);
    expect((await get('runs?rating=down')).runs).toMatchObject([
      { comment: 'Wrong "type":"run.finished" tone' },
    ]);
    expect((await get('runs?error=run')).runs).toMatchObject([{ error: expect.stringMatching(/^model_/) }]);
  });
});

describe('cost', () => {
  it('is unknown wherever a call without a price is counted, until the config has one', async () => {
    const db = await lastingDatabase();
    const agents = { other: { model: { ...scriptedModel('Hi.'), modelId: 'own' } } };
    const { user, get, gateway, as } = await inspecting(
      { model: scriptedModel('Hi.') },
      { db, agents, prices },
    );
    await user.send();
    await user.fresh().do({ type: 'send', agent: 'other', text: 'Go' });

    const [priced, unknown, partly] = [
      { usd: each, known: each },
      { usd: null, known: 0 },
      { usd: null, known: each },
    ];
    const report = await get('measures');
    const by = (rows, key) => Object.fromEntries(rows.map((row) => [row[key], row.cost]));
    expect([report.total.cost, report.series.at(-1).cost]).toEqual([partly, partly]);
    expect(report.series[0].cost).toEqual({ usd: 0, known: 0 });
    expect(by(report.agents, 'agent')).toEqual({ main: priced, other: unknown });
    expect(by(report.models, 'model')).toEqual({ 'test:scripted': priced, 'test:own': unknown });
    expect(by((await get('runs')).runs, 'agent')).toEqual({ main: priced, other: unknown });

    const metrics = await (await as({ user: 'ops', roles: ['operator'] })).fetch('GET', '/metrics');
    expect((await metrics.text()).match(/^agent_run_model_(cost|unpriced).*/gm).toSorted()).toEqual([
      `agent_run_model_cost_usd_total{agent="main",model="test:scripted"} ${each}`,
      'agent_run_model_cost_usd_total{agent="other",model="test:own"} 0',
      'agent_run_model_unpriced_tokens_total{agent="main",model="test:scripted"} 0',
      'agent_run_model_unpriced_tokens_total{agent="other",model="test:own"} 120',
    ]);

    await gateway.close();
    const later = { 'test:scripted': { input: 999, output: 999 }, own: { input: 20, output: 100 } };
    const restarted = await inspecting({ model: scriptedModel() }, { db, agents, prices: later });
    expect((await restarted.get('measures')).total.cost.usd).toBeCloseTo(3 * each);
    expect((await restarted.get('runs?agent=other')).runs[0].cost.usd).toBeCloseTo(2 * each);
  });

  it('leaves out a call that failed, also when the price comes later', async () => {
    const db = await lastingDatabase();
    const model = scriptedModel(Object.assign(new Error('Overloaded'), { statusCode: 503 }), 'Hi.');
    const { user, gateway } = await inspecting({ model }, { db, limits: { modelRetries: 0 } });
    await user.send();
    await user.send();
    await gateway.close();
    const { get } = await inspecting({ model }, { db, prices });
    expect((await get('measures')).total.cost.usd).toBeCloseTo(each, 6);
    expect((await get('runs')).runs.map(({ cost }) => cost.usd)).toEqual([expect.closeTo(each, 6), 0]);
  });

  it('refuses a price that is not whole', async () => {
    await expect(setUp({ model: scriptedModel() }, { prices: { x: { input: 1 } } })).rejects.toThrow(
      /prices\.x\.output.*US dollars/,
    );
  });
});
