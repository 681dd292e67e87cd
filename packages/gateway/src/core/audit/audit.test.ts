import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { parse } from 'csv-parse/sync';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from '../../index.ts';
import { readTool, setUp, spyTool, tempDatabase } from '../../testing/gateway.ts';
import { call, plan, scriptedModel } from '../../testing/model.ts';
import { hashOf } from '../store/audit-chain.ts';

async function recorded(config = {}) {
  const db = tempDatabase();
  const refund = spyTool({
    input: z.looseObject({ order: z.string(), note: z.string() }),
    audit: ['order'],
    label: () => 'PRIVATE label',
    run: async (_input, { keepForUndo }) => (await keepForUndo('PRIVATE kept'), 'PRIVATE output'),
    undo: { kind: 'compensate', run() {} },
  });
  const model = scriptedModel(
    [
      plan('refund'),
      call('refund', { order: 'A-17', note: 'PRIVATE note', PRIVATE_key: 1 }),
      call('PRIVATE_tool'),
    ],
    'PRIVATE answer',
  );
  const setup = await setUp({ model, tools: { refund } }, { db, ...config });
  await setup.user.send('PRIVATE goal');
  await setup.user.approve();
  const operator = await setup.as({ user: 'staff1', roles: ['operator'] });
  const file = new DatabaseSync(db);
  onTestFinished(() => file.close());
  return {
    ...setup,
    operator,
    file,
    bytes: () =>
      readdirSync(dirname(db))
        .map((name) =>
          name.endsWith('.lock') || name.endsWith('-shm')
            ? ''
            : readFileSync(join(dirname(db), name), 'latin1'),
        )
        .join(),
    verify: async (head = '') =>
      (await operator.request('GET', `/v1/admin/audit/verify${head && `?head=${head}`}`)).body,
    exported: async (format = 'ndjson') =>
      (await operator.fetch('GET', `/v1/admin/audit/export?format=${format}`)).text(),
    trail: async () =>
      (await setup.user.request('GET', `/v1/threads/${setup.user.thread}/audit`)).body.entries,
  };
}

describe('the trail', () => {
  it('says who asked, planned, approved, ran and undid, with only the listed values', async () => {
    const { user, trail, exported, logs } = await recorded();
    await user.do({ type: 'undo', step: 's1' });
    const entries = await trail();
    expect(entries.map(({ actor, action }) => `${actor.kind} ${action}`)).toEqual([
      'user run.started',
      'agent call.refused',
      'agent plan.updated',
      'agent approval.requested',
      'user approval.resolved',
      'agent step.started',
      'agent step.finished',
      'agent run.finished',
      'user undo.requested',
      'user step.undone',
    ]);
    const [, , , , approved, started] = entries;
    expect(approved).toMatchObject({
      actor: { id: 'u1' },
      tool: 'refund',
      outcome: 'approved',
      input: { fields: ['order', 'note'], values: { order: 'A-17' } },
    });
    expect(started.input.digest).toBe(approved.input.digest);
    expect((await user.events('step.started'))[0].seq).toBe(started.seq);
    expect((await exported()) + JSON.stringify(logs)).not.toContain('PRIVATE');
  });

  it('records refused attempts and who opened a run, without naming others to the user', async () => {
    const { user, as, operator, trail, exported } = await recorded();
    await user.command({ type: 'approve', approval: 'made-up' });
    await (await as({ user: 'u2' }, user.thread)).command({ type: 'undo', step: 's1' });
    expect((await user.request('GET', '/v1/admin/runs')).status).toBe(403);
    const replay = await operator.fetch('GET', `/v1/admin/threads/${user.thread}/runs/r1/events`);
    expect(await replay.text()).toContain('PRIVATE answer');
    expect((await trail()).slice(-3).map(({ action, actor, outcome }) => [action, actor, outcome])).toEqual([
      ['request.refused', { kind: 'user', id: 'u1' }, 'unknown_approval'],
      ['request.refused', { kind: 'user' }, 'thread_not_found'],
      ['thread.opened', { kind: 'staff' }, undefined],
    ]);
    expect(await exported()).toMatch(/"u2".*\n.*"GET \/v1\/admin\/runs".*\n.*"staff1"/);
  });

  it('is stored with its event or not at all', async () => {
    const { user, file } = await recorded();
    const { seq } = await user.snapshot();
    file.exec("create trigger broken before insert on audit begin select raise(abort, 'no'); end");
    expect((await user.command({ type: 'undo', step: 's1' })).status).toBeGreaterThanOrEqual(500);
    expect((await user.snapshot()).seq).toBe(seq);
  });

  it.each([
    ["update audit set json = replace(json, 'approved', 'rejected') where n = 5", 5, 'changed'],
    ["update audit set thread = 'elsewhere' where n = 3", 3, 'changed'],
    ["update audit set hash = 'x' where n = 8", 8, 'changed'],
    ['delete from audit where n = 4', 4, 'removed'],
    ['delete from audit where n <= 2', 1, 'removed'],
    ['delete from audit where n >= 7', 7, 'removed'],
    ['delete from audit where n = 4; update audit set n = n - 1 where n > 4', 4, 'removed'],
    [
      'update audit set n = -1 where n = 3; update audit set n = 3 where n = 6; update audit set n = 6 where n = -1',
      3,
      'reordered',
    ],
  ])('names the first bad entry after: %s', async (tampering, n, problem) => {
    const { file, verify } = await recorded();
    expect(await verify()).toMatchObject({ ok: true, entries: 8 });
    file.exec(tampering);
    expect(await verify()).toMatchObject({ ok: false, n, problem });
  });

  it('names an entry that was changed together with its hash', async () => {
    const { file, verify } = await recorded();
    const row = file.prepare('select * from audit where n = 5').get();
    const json = row.json.replace('approved', 'rejected');
    file.prepare('update audit set json = ?, hash = ? where n = 5').run(json, hashOf({ ...row, json }));
    expect(await verify()).toMatchObject({ ok: false, n: 5, problem: 'changed' });
  });

  it('shows a tail that was cut off cleanly, given a head noted earlier', async () => {
    const { user, file, verify } = await recorded();
    const { head } = await verify();
    await user.send();
    expect((await verify(head.hash)).ok).toBe(true);
    file.exec(
      'delete from audit where n > 6; update audit_head set n = 6, hash = (select hash from audit where n = 6)',
    );
    expect((await verify()).ok).toBe(true);
    expect(await verify(head.hash)).toMatchObject({ ok: false, problem: 'cut_off' });
  });

  it('does not take a forged record of retention for the head that was noted', async () => {
    const { file, verify } = await recorded();
    const { head } = await verify();
    const facts = { at: 1, site: '', action: 'trail.pruned', actor: { kind: 'gateway' }, through: head };
    const row = { n: head.n + 1, prev: head.hash, json: JSON.stringify(facts) };
    file.exec(`delete from audit; update audit_head set n = ${row.n}, hash = '${hashOf(row)}'`);
    file
      .prepare("insert into audit values (?, 1, '', 'trail.pruned', null, ?, ?, ?)")
      .run(row.n, row.json, row.prev, hashOf(row));
    expect(await verify()).toMatchObject({ ok: true, pruned: head.n });
    expect((await verify(head.hash)).ok).toBe(false);
  });

  it('exports CSV in which no cell is a formula, whichever way it is split', async () => {
    const { as, exported } = await recorded();
    for (const user of ['=1+1', ' +1', '@SUM(A1)', '-2', 'a;=1+1', '＝1']) await (await as({ user })).send();
    const csv = await exported('csv');
    const rows = parse(csv);
    expect(rows.map((row) => row[rows[0].indexOf('actor')])).toContain("'=1+1");
    expect(
      [...rows, ...parse(csv, { delimiter: ';', relax_quotes: true, relax_column_count: true })]
        .flat()
        .filter((cell) => /^\s*[=+@＝-]/.test(cell)),
    ).toEqual([]);
  });
});

describe('erasure', () => {
  it.each([
    ['a thread', ({ user }) => user.request('DELETE', `/v1/threads/${user.thread}`)],
    ['oneself', ({ user }) => user.request('DELETE', '/v1/me')],
    ['a user', ({ operator }) => operator.request('DELETE', '/v1/admin/users/u1')],
  ])("of %s leaves nothing in the database's files, and a trail that verifies", async (_what, erase) => {
    const setup = await recorded();
    expect(setup.bytes()).toMatch(/PRIVATE kept/);
    await erase(setup);
    expect(setup.bytes()).not.toMatch(/private/i);
    expect((await setup.verify()).ok).toBe(true);
    expect(await setup.exported()).toMatch(/approval\.resolved[^]*thread\.erased/);
  });

  it("takes all of a user's threads, however many, and records each once", async () => {
    const { user, as } = await setUp({ model: scriptedModel('Hi.') }, { limits: { runsPerMinute: 1000 } });
    const threads = Array.from({ length: 53 }, () => user.fresh());
    const operator = await as({ user: 'staff1', roles: ['operator'] });
    await Promise.all([...threads, operator].map((thread) => thread.send()));
    expect((await user.request('DELETE', '/v1/me')).body).toEqual({ threads: 53 });
    const read = async (path) => (await operator.request('GET', `/v1/admin/${path}`)).body;
    expect((await read('runs')).runs).toMatchObject([{ thread: operator.thread }]);
    const { entries } = await read('audit?action=thread.erased&limit=100');
    expect(entries.map(({ thread }) => thread).sort()).toEqual(threads.map(({ thread }) => thread).sort());
  });

  it('leaves nothing where many threads shared pages, and keeps the others whole', async () => {
    const db = tempDatabase();
    const echo = ({ prompt }) => prompt.findLast(({ role }) => role === 'user').content[0].text;
    const { user } = await setUp({ model: scriptedModel(echo) }, { db, limits: { runsPerMinute: 1000 } });
    const threads = Array.from({ length: 40 }, () => user.fresh());
    for (let round = 1; round < 4; round++)
      await Promise.all(
        threads.map((thread, index) => thread.send(`<mark${index}>`.repeat(index * round + 1))),
      );
    for (const [index, thread] of threads.slice(1).entries()) {
      await thread.request('DELETE', `/v1/threads/${thread.thread}`);
      expect(readFileSync(db, 'latin1') + readFileSync(`${db}-wal`, 'latin1')).not.toContain(
        `<mark${index + 1}>`,
      );
    }
    expect((await threads[0].snapshot()).runs.map(({ answer }) => answer)).toEqual([
      '<mark0>',
      '<mark0>',
      '<mark0>',
    ]);
  });
});

describe('retention', () => {
  const patiently = { timeout: 20_000 };

  it('removes expired undo data, and nothing else', async () => {
    const { bytes } = await recorded({ limits: { undoMs: 100 } });
    await expect.poll(bytes, patiently).not.toContain('PRIVATE kept');
    expect(bytes()).toContain('PRIVATE answer');
  });

  it('removes old threads', async () => {
    const { user, bytes } = await recorded({ limits: { threadMs: 2000 } });
    await expect.poll(bytes, patiently).not.toContain('PRIVATE');
    expect((await user.request('GET', `/v1/threads/${user.thread}`)).status).toBe(404);
  });

  it('removes the start of the trail, which still verifies', async () => {
    const { bytes, verify, user, file } = await recorded({ limits: { auditMs: 100 } });
    await expect
      .poll(
        () => file.prepare("select count(*) as n from audit where action != 'trail.pruned'").get().n,
        patiently,
      )
      .toBe(0);
    await user.request('DELETE', `/v1/threads/${user.thread}`);
    await expect.poll(bytes, patiently).not.toContain('A-17');
    expect((await verify()).ok).toBe(true);
  });
});

it("shows an operator only their own site's runs, numbers and trail", async () => {
  const blog = { secret: 'the-secret-of-the-blog-0123456789', agents: ['main'], roles: ['operator'] };
  const { user, as } = await setUp(
    { model: scriptedModel(call('a'), 'Done.'), tools: { a: readTool() } },
    { sites: { blog } },
  );
  await user.send();
  const other = await as({ user: 'staff1', site: 'blog', secret: blog.secret, roles: ['operator'] });
  const get = async (path) => (await other.fetch('GET', path)).text();
  expect(await get('/v1/admin/audit/export')).not.toContain(user.thread);
  expect(await get('/v1/admin/audit')).not.toContain(user.thread);
  expect(await get('/v1/admin/runs')).toBe('{"runs":[]}');
  expect(await get('/metrics')).not.toContain('agent="main"');
  expect(await get(`/v1/admin/threads/${user.thread}/runs/r1/events`)).toContain('thread_not_found');
  expect(await get('/v1/admin/measures')).not.toContain('"runs":1');
  expect((await other.request('DELETE', '/v1/admin/users/u1')).body).toEqual({ threads: 0 });
});
