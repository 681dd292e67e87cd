import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createGateway } from '../../index.ts';
import { priceFile, propose, rowsOf } from '../batch/testing.ts';
import { lastingDatabase, readTool, secret, setUp, spyTool, states } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { bareDatabase, query, wireTo } from '../../testing/postgres.ts';
import { pack, unpack } from './notices.ts';

const patiently = { timeout: 20_000 };

/** Two instances, and one user's thread on each. The first reaches the database over a wire that the test can cut. */
async function pair(agent, config = {}) {
  const db = await lastingDatabase();
  const wire = await wireTo(db);
  const first = await setUp(agent, { ...config, db: wire.url });
  const second = await setUp(agent, { ...config, db });
  const operator = await second.as({ user: 'staff', roles: ['operator'] });
  const verify = async () => (await operator.request('GET', '/v1/admin/audit/verify')).body;
  return { db, wire, first, second, verify, here: first.user, there: await second.as({}, first.user.thread) };
}

/** A tool that runs until the test lets it end. */
function held(make = spyTool) {
  const end = Promise.withResolvers();
  const signals = [];
  const tool = make({ approval: 'never', run: (_input, { signal }) => (signals.push(signal), end.promise) });
  return { tool, signals, end: end.resolve, entered: () => vi.waitUntil(() => signals[0], patiently) };
}

/** A session of the test's own, which has taken a lock. `waitedFor` resolves once someone waits for it. */
async function blocking(db, statement) {
  const client = new pg.Client(db);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; ${statement}`);
  const waiters = 'select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid))';
  const waitedFor = () => vi.waitUntil(async () => (await client.query(waiters)).rowCount, patiently);
  return Object.assign(client, { waitedFor });
}

const errorsOf = (...instances) =>
  instances.flatMap(({ logs }) => logs).filter(({ level }) => level === 'error');
const ready = async (client) => (await client.request('GET', '/readyz')).status;

describe('any instance', () => {
  it('streams a run that another is working on, and takes its approval', async () => {
    const gate = Promise.withResolvers();
    const pay = spyTool();
    const long = '안녕 🙂\0'.repeat(3000);
    const { here, there } = await pair({
      model: scriptedModel([gate.promise, 'Paying.', call('pay')], long),
      tools: { pay },
    });
    await here.start();
    const stream = await there.fetch('GET', `/v1/threads/${here.thread}/events`);
    gate.resolve();
    expect(await stream.text()).toMatch(/Paying\.[^]*approval\.requested[^]*"waiting":true/);
    await there.approve();
    expect(await here.settled()).toMatchObject({ status: 'done', answer: long });
    expect(pay.inputs).toHaveLength(1);
  });

  it.each([
    ['stops', (client) => client.tell({ type: 'stop' })],
    ['erases', (client) => client.request('DELETE', `/v1/threads/${client.thread}`)],
  ])('%s a run whose tool is at work on another', async (_, act) => {
    const { tool, signals, entered } = held();
    const { here, there } = await pair({ model: scriptedModel(call('tool')), tools: { tool } });
    await here.start();
    await entered();
    await act(there);
    await expect.poll(() => signals.map(({ aborted }) => aborted)).toEqual([true]);
  });

  it("leaves a living instance's run to it", async () => {
    const { tool, end, entered } = held();
    const { here, there } = await pair({ model: scriptedModel(call('tool'), 'Done.'), tools: { tool } });
    await here.start();
    await entered();
    await there.start('And this');
    await sleep(1500);
    end('ok');
    expect(states(await there.settled())).toEqual(['tool done']);
  });

  it('gets a command through although it loses every race for the thread', async () => {
    const db = await lastingDatabase();
    const { user } = await setUp({ model: scriptedModel(never) }, { db });
    await user.start();
    const rivals = [new pg.Client(db), new pg.Client(db)];
    let racing = true;
    const races = rivals.map(async (rival) => {
      await rival.connect();
      while (racing)
        await rival.query(
          'begin; update agent_run.threads set version = version + 1; select pg_sleep(0.02); commit',
        );
      await rival.end();
    });
    onTestFinished(async () => {
      racing = false;
      await Promise.all(races);
    });
    expect((await user.do({ type: 'stop' })).status).toBe('stopped');
  });

  it('does not refuse a command on the strength of what it has in memory', async () => {
    const { tool, entered } = held();
    const { db, here, there } = await pair({ model: scriptedModel(call('tool')), tools: { tool } });
    // The second instance's news does not arrive.
    await query(db, "update agent_run.channel set name = name || 'x'");
    const deaf = await (
      await setUp({ model: scriptedModel(never), tools: { tool } }, { db })
    ).as({}, here.thread);
    await here.start();
    await entered();
    await deaf.tell({ type: 'send', id: 'later', text: 'And this' });
    const [{ message }] = (
      await query(db, "select json from agent_run.events where json like '%message.queued%'")
    ).map(({ json }) => JSON.parse(json));
    await here.tell({ type: 'withdraw', message });
    await there.tell({ type: 'stop' });
  });

  it('decides an approval once, when two get a decision at the same moment', async () => {
    const pay = spyTool();
    const model = scriptedModel(({ prompt }) => (prompt.at(-1).role === 'tool' ? 'Paid.' : call('pay')));
    const { first, second, verify } = await pair(
      { model, tools: { pay } },
      { limits: { runsPerMinute: 100 } },
    );
    const threads = Array.from({ length: 20 }, () => first.user.fresh());
    await Promise.all(
      threads.map(async (here) => {
        const approval = (await here.send()).approvals[0].id;
        const both = [here, await second.as({}, here.thread)];
        const replies = await Promise.all(
          both.map((client) => client.command({ type: 'approve', approval })),
        );
        expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([202, 409]);
        expect((await here.settled()).status).toBe('done');
      }),
    );
    expect(pay.inputs).toHaveLength(20);
    expect(await verify()).toMatchObject({ ok: true });
    expect(errorsOf(first, second)).toEqual([]);
  });

  it('counts towards the same limits, and knows the same visitors', async () => {
    const { first, second, here, there } = await pair(
      { model: scriptedModel(), access: 'public' },
      { limits: { runsPerMinute: 3 } },
    );
    const replies = await Promise.all(
      [here, there, here, there, here, there].map((client) =>
        client.fresh().command({ type: 'send', agent: 'main', text: 'Go' }),
      ),
    );
    expect(replies.filter(({ status }) => status === 202)).toHaveLength(3);
    const headers = { Authorization: `Bearer ${(await first.visitor()).token}` };
    expect((await second.gateway.request('/v1/threads', { headers })).status).toBe(200);
  });

  it('goes on with the run of one that closes', async () => {
    const model = scriptedModel(['Half', never], 'Whole.');
    const { first, here, there } = await pair({ model });
    await here.start();
    await vi.waitUntil(() => model.requests.length, patiently);
    const closing = first.gateway.close();
    expect(await ready(here)).toBe(503);
    await closing;
    expect(await there.settled()).toMatchObject({ status: 'done', answer: 'Whole.' });
  });
});

describe('an outage', () => {
  it.each(['cut', 'stall'])(
    '(%s) gives 503s, and loses nothing of a write that ends meanwhile',
    async (kind) => {
      const { tool, end, entered } = held();
      const wire = await wireTo(await lastingDatabase());
      const { user, logs } = await setUp(
        { model: scriptedModel(call('tool'), 'Done.'), tools: { tool } },
        { db: wire.url },
      );
      await user.start();
      await entered();
      wire[kind]();
      end('paid');
      const refused = await user.fresh().command({ type: 'send', agent: 'main', text: 'Go' });
      expect(refused).toMatchObject({ status: 503, body: { error: { code: 'store_unavailable' } } });
      expect(refused.headers.get('Retry-After')).toBe('2');
      expect([await ready(user), (await user.request('GET', '/healthz')).status]).toEqual([503, 200]);

      wire.mend();
      await expect.poll(() => ready(user)).toBe(200);
      expect(await user.until((run) => run?.ended)).toMatchObject({
        status: 'done',
        steps: [{ output: 'paid' }],
      });
      expect(tool.inputs).toHaveLength(1);
      expect(logs[0].message).toMatch(/database cannot be reached/);
    },
  );

  it('is no crash, however often it cuts a model call short', async () => {
    const wire = await wireTo(await lastingDatabase());
    const cutting = () => (wire.cut(), setTimeout(wire.mend, 200), 'Lost.');
    const model = scriptedModel(cutting, cutting, cutting, cutting, 'Done.');
    const { user } = await setUp({ model }, { db: wire.url });
    await user.start();
    const outcome = async () => (await user.snapshot()).runs?.[0];
    await expect.poll(outcome).toMatchObject({ status: 'done', answer: 'Done.' });
  });

  it.each(['step.started', 'step.progress', 'step.finished'])(
    'that swallows the reply to the commit of %s repeats nothing',
    async (type) => {
      // It outlasts the outage, so that a repeated report of progress would still be stored.
      const pay = spyTool({
        approval: 'never',
        run: (_input, { progress }) => (progress({ done: 1 }), sleep(type === 'step.progress' ? 3000 : 0)),
      });
      const wire = await wireTo(await lastingDatabase());
      const { user, logs } = await setUp(
        { model: scriptedModel(call('pay'), 'Done.'), tools: { pay } },
        { db: wire.url },
      );
      let armed = false;
      wire.onSent = (text) => (armed ||= text.includes(`"type":"${type}"`));
      wire.onReply = (text) => {
        if (!armed || !text.includes('COMMIT')) return;
        wire.onReply = undefined;
        wire.cut();
        setTimeout(wire.mend, 1000);
      };
      await user.start();
      await expect.poll(async () => (await user.snapshot()).runs?.[0].status).toBe('done');
      expect(logs[0].message).toMatch(/database cannot be reached/);
      expect([(await user.events(type)).length, pay.inputs.length]).toEqual([1, 1]);
    },
  );

  it("that ends before a command's commit does still has the run start", async () => {
    const db = await bareDatabase();
    const wire = await wireTo(db);
    const { user } = await setUp({ model: scriptedModel('Done.') }, { db: wire.url });
    // The commit is held up inside the server, as it is by a standby that is slow to confirm it.
    await query(
      db,
      `create function hold() returns trigger language plpgsql as
        'begin perform pg_advisory_xact_lock(1); return null; end';
      create constraint trigger hold after insert on agent_run.commands initially deferred
        for each row execute function hold()`,
    );
    const blocker = await blocking(db, 'select pg_advisory_xact_lock(1)');
    const sent = user.command({ type: 'send', agent: 'main', text: 'Go' });
    await blocker.waitedFor();
    wire.cut();
    expect((await sent).status).toBe(503);
    wire.mend();
    await expect.poll(() => ready(user)).toBe(200);
    // Time for the command's worker to find no thread, and leave.
    await sleep(1500);
    await blocker.query('commit');
    await expect.poll(async () => (await user.snapshot()).runs?.[0].status).toBe('done');
  });

  it('in one of the statements that a batch sends together is waited out', async () => {
    const db = await bareDatabase();
    const undo = { kind: 'compensate', run() {} };
    const { user, skus } = await propose(priceFile(2), { undo }, { db, limits: { batchConcurrency: 1 } });
    // Once, as the second row begins. The first row's undo data follows in the same transaction.
    await query(
      db,
      `create sequence public.tries;
      create function fill() returns trigger language plpgsql as
        $$ begin if nextval('public.tries') = 1 then raise disk_full; end if; return new; end $$;
      create trigger fill before update on agent_run.batch_rows
        for each row when (new.n = 3 and new.state = 'running') execute function fill()`,
    );
    expect(await user.approve()).toMatchObject({ status: 'done' });
    expect((await rowsOf(user)).rows.map(({ state }) => state)).toEqual(['done', 'done']);
    expect(skus()).toEqual(['P1', 'P2']);
    expect(await query(db, 'select last_value::int as n from public.tries')).toEqual([{ n: 2 }]);
  });

  it('of one instance does not keep from it a Stop that was sent meanwhile', async () => {
    const { tool, signals, entered } = held();
    const { wire, here, there } = await pair({ model: scriptedModel(call('tool')), tools: { tool } });
    await here.start();
    await entered();
    const stream = await here.fetch('GET', `/v1/threads/${here.thread}/events`);
    await sleep(300);
    wire.cut();
    await there.tell({ type: 'stop' });
    wire.mend();
    await expect.poll(() => signals[0].aborted).toBe(true);
    // It ends, whether with the Stop or as a broken one that the client resumes.
    await stream.text();
  });

  it('that lasts has another instance take over, and the first join again', async () => {
    const { tool, signals, end, entered } = held(readTool);
    const { wire, here, there, first } = await pair({
      model: scriptedModel(call('tool'), 'Done.'),
      tools: { tool },
    });
    await here.start();
    await entered();
    wire.cut();
    await expect.poll(() => signals.length).toBe(2);
    wire.mend();
    await expect.poll(() => signals.map(({ aborted }) => aborted)).toEqual([true, false]);
    end('ok');
    expect((await there.settled()).status).toBe('done');
    expect(first.logs.map(({ message }) => message).join()).toMatch(/others have taken over/);
    expect((await here.fresh().send()).status).toBe('done');
  });
});

describe('the store', () => {
  it('is set up once by instances that start together', async () => {
    const db = await bareDatabase();
    const all = await Promise.all([1, 2, 3, 4].map(() => setUp({ model: scriptedModel() }, { db })));
    for (const { user, logs } of all) expect([(await user.send()).status, logs]).toEqual(['done', []]);
  });

  it.each([
    [(url) => (url.password = 'hunter2'), /password authentication failed.*Check the user and the password/],
    [(url) => (url.pathname = '/nowhere'), /\/nowhere .*Create the database/],
    [(url) => `postgres://u:hunter2@${url.host}:x/db`, /URL is malformed/],
    [(url) => `mysql://u:hunter2@${url.host}/db`, /starts with postgres:/],
  ])(
    'that cannot be used stops the start with the fix, and without the password (%#)',
    async (spoil, message) => {
      const url = new URL(await lastingDatabase());
      const spoilt = spoil(url);
      const db = spoilt.includes('://') ? spoilt : url.href;
      const error = await createGateway({
        secret,
        db,
        agents: { a: { model: scriptedModel() } },
      }).ready.catch((cause) => cause);
      expect(error).toMatchObject({ name: 'ConfigError', message: expect.stringMatching(message) });
      expect(`${error.stack} ${error.cause}`).not.toMatch(new RegExp(`hunter2|${url.password}`));
    },
  );

  it('keeps nothing of expired threads, and a trail that verifies, when every instance tidies', async () => {
    const limits = { threadMs: 1000, auditMs: 300 };
    const { db, here, there, verify, first, second } = await pair(
      { model: scriptedModel('PRIVATE') },
      { limits },
    );
    await Promise.all([here, there, here, there].map((client) => client.fresh().start('PRIVATE')));
    const dump = async () =>
      (await query(db, "select schema_to_xml('agent_run', true, false, '')::text as xml"))[0].xml;
    expect(await dump()).toContain('PRIVATE');
    await expect.poll(dump).not.toMatch(/private|run\.started/i);
    const vacuums = "select vacuum_count::int as n from pg_stat_user_tables where relname = 'events'";
    await expect.poll(async () => (await query(db, vacuums))[0].n).toBeGreaterThan(0);
    expect(await verify()).toMatchObject({ ok: true });
    expect(errorsOf(first, second)).toEqual([]);
  });

  it('has threads that are erased together locked in the order that commits use', async () => {
    const db = await lastingDatabase();
    const { as } = await setUp({ model: scriptedModel() }, { db });
    const [low, high] = ['a', 'b'].map((letter) => letter.repeat(32));
    for (const thread of [high, low]) await (await as({}, thread)).send();
    const lock = (id) => `select from agent_run.threads where id = '${id}' for no key update nowait`;
    // An updated row moves to the table's end, so that a scan meets it last.
    await query(db, `update agent_run.threads set title = '' where id = '${low}'`);
    const blocker = await blocking(db, lock(low));
    const operator = await as({ user: 'staff', roles: ['operator'] });
    const erased = operator.request('DELETE', '/v1/admin/users/u1');
    await blocker.waitedFor();
    await blocker.query(`${lock(high)}; commit`);
    expect((await erased).status).toBeLessThan(300);
    expect(await query(db, 'select id from agent_run.threads where erased = 0')).toEqual([]);
  });

  it('that falls behind has further requests turned away, and answers those that it took', async () => {
    const db = await lastingDatabase();
    const { user } = await setUp({ model: scriptedModel() }, { db });
    const list = () => user.request('GET', '/v1/threads');
    const blocker = await blocking(db, 'lock table agent_run.threads');
    const taken = Array.from({ length: 150 }, list);
    await expect
      .poll(async () => (await user.request('GET', '/v1/nothing')).body.error.code)
      .toBe('overloaded');
    await blocker.query('commit');
    expect(new Set((await Promise.all(taken)).map(({ status }) => status))).toEqual(new Set([200]));
    expect((await list()).status).toBe(200);
  });

  it('names the entry of the trail that was changed', async () => {
    const { db, here, verify } = await pair({ model: scriptedModel() });
    await here.send();
    await query(db, "update agent_run.audit set json = replace(json, 'u1', 'u2') where n = 2");
    expect(await verify()).toMatchObject({ ok: false, n: 2, problem: 'changed' });
  });
});

it('fits any news into notifications, in order', async () => {
  const json = fc
    .tuple(fc.string({ unit: 'binary' }), fc.nat(600))
    .map(([text, times]) => text.repeat(times));
  await fc.assert(
    fc.property(fc.array(json, { maxLength: 30 }), (texts) => {
      const news = texts.map((text, seq) => ({
        thread: `t${seq}`,
        update: { after: 0, lines: [{ seq, json: text }], activity: 'idle' },
      }));
      const payloads = pack('a'.repeat(36), news);
      for (const payload of payloads) expect(Buffer.byteLength(payload)).toBeLessThan(8000);
      const heard = payloads.flatMap((payload) => unpack('b', payload));
      expect(heard).toEqual(
        news.map((item, index) => (heard[index].update ? item : { thread: item.thread })),
      );
    }),
    { seed: 7, numRuns: 50 },
  );
});
