import { apply, emptyThread, snapshotOf } from '@agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { Client, readTool, setUp } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';

const hello = { id: 'c1', type: 'send', agent: 'main', text: 'Hi' };

describe('a command', () => {
  it('has its effect once, however often and however close together it is sent', async () => {
    const model = scriptedModel('Hello');
    const { user } = await setUp({ model });
    const replies = await Promise.all([user.command(hello), user.command(hello), user.command(hello)]);
    await user.settled();
    replies.push(await user.command(hello));
    expect(replies.map(({ status, body }) => [status, body])).toEqual(
      Array.from({ length: 4 }, () => [202, { seq: 1 }]),
    );
    expect(model.requests).toHaveLength(1);
    expect((await user.command({ ...hello, text: 'Other' })).body.error.code).toBe('command_id_reused');
  });

  it('that names an earlier run is refused', async () => {
    const { user } = await setUp({ model: scriptedModel('One', never) });
    await user.send();
    await user.start();
    expect((await user.command({ type: 'stop', run: 'r1' })).body.error.code).toBe('stale_run');
    await user.tell({ type: 'stop', run: 'r2' });
  });

  it.each([
    ['{"id":', 400, 'not JSON'],
    ['[]', 400, 'body'],
    [{ id: 'c1', type: 'dance' }, 400, 'type'],
    [{ type: 'send', agent: 'main', text: 'Hi' }, 400, 'id'],
    [{ ...hello, text: ' \n' }, 400, 'text: must not be blank'],
    [{ ...hello, agent: undefined }, 400, 'must name its agent'],
    [{ ...hello, agent: 'constructor' }, 404, 'no agent "constructor"'],
    [{ ...hello, text: 'x'.repeat(32_001) }, 413, 'Shorten it'],
    [{ ...hello, text: 'x'.repeat(300_000) }, 413, 'limits.bodyBytes'],
    [
      `{"id":"c1","type":"reply","request":"q","value":${'['.repeat(5000)}${']'.repeat(5000)}}`,
      400,
      'nested',
    ],
    [{ id: 'c1', type: 'stop' }, 404, 'no such conversation'],
  ])('that is wrong is refused with the cause, and leaves nothing (%#)', async (body, status, cause) => {
    const { user } = await setUp({ model: scriptedModel('Hello') });
    expect(await user.request('POST', `/v1/threads/${user.thread}/commands`, body)).toMatchObject({
      status,
      body: { error: { code: expect.any(String), message: expect.stringContaining(cause) } },
    });
    expect((await user.request('GET', '/v1/threads')).body).toEqual({ threads: [] });
    await user.tell(hello);
  });

  it('needs a long enough thread id', async () => {
    const { gateway, user } = await setUp({ model: scriptedModel() });
    expect((await new Client(gateway, user.token, 'short').command(hello)).body.error.code).toBe(
      'invalid_thread_id',
    );
  });
});

describe('a stream', () => {
  const job = () =>
    setUp({ model: scriptedModel(['First.', call('a')], ['Sec', 'ond.']), tools: { a: readTool() } });

  it('opens with a ping, ends with idle, and replays to the snapshot from any point', async () => {
    const { user } = await job();
    const response = await user.fetch('POST', `/v1/threads/${user.thread}/commands`, hello, {
      Accept: 'application/x-ndjson',
    });
    const lines = (await response.text())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([lines[0], lines.at(-1)]).toEqual([{ type: 'ping' }, { type: 'idle' }]);
    const live = lines.filter(({ seq }) => seq);
    const { runs } = await user.snapshot();
    for (let cut = 0; cut <= live.length; cut++) {
      const state = [...live.slice(0, cut), ...(await user.lines(live[cut - 1]?.seq))].reduce(
        apply,
        emptyThread,
      );
      expect(state.runs.map(snapshotOf)).toEqual(runs);
    }
  });

  it('speaks SSE, and resumes from Last-Event-ID', async () => {
    const { user } = await job();
    await user.send();
    const { seq } = await user.snapshot();
    const response = await user.fetch('GET', `/v1/threads/${user.thread}/events?after=0`, undefined, {
      Accept: 'text/event-stream',
      'Last-Event-ID': String(seq - 1),
    });
    expect(response.headers.get('Content-Type')).toBe('text/event-stream');
    expect(await response.text()).toMatch(
      new RegExp(
        `^data: {"type":"ping"}\n\nid: ${seq}\ndata: .*run.finished.*\n\ndata: {"type":"idle"}\n\n$`,
      ),
    );
  });

  it('that nobody reads holds up no run, and is whole when it is read', async () => {
    const start = Promise.withResolvers();
    const calls = Array.from({ length: 16 }, (_, n) => call('a', { n }));
    const model = scriptedModel([start.promise, ...calls], calls, 'Done.');
    const { user } = await setUp({ model, tools: { a: readTool({ run: () => 'x'.repeat(20_000) }) } });
    await user.start();
    const stalled = await user.fetch('GET', `/v1/threads/${user.thread}/events`);
    start.resolve();
    const run = await user.settled();
    const lines = (await stalled.text())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.reduce(apply, emptyThread).runs.map(snapshotOf)).toEqual([run]);
  });
});

describe('threads', () => {
  it('are listed newest first, in pages, and found by title', async () => {
    const { user, as } = await setUp({ model: scriptedModel() });
    for (const text of ['Ärger im Mai', '100% cotton', 'Third']) {
      await user.fresh().send(text);
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    await (await as({ user: 'u2' })).send('Not yours');
    const list = async (query) => (await user.request('GET', `/v1/threads?${query}`)).body;
    const titles = async (query) => (await list(query)).threads.map(({ title }) => title);
    expect(await titles('limit=2')).toEqual(['Third', '100% cotton']);
    expect(await list(`limit=2&cursor=${(await list('limit=2')).next}`)).toEqual({
      threads: [expect.objectContaining({ title: 'Ärger im Mai', status: 'done' })],
    });
    expect(await titles('q=ärger')).toEqual(['Ärger im Mai']);
    expect(await titles('q=%25')).toEqual(['100% cotton']);
  });

  it('keep a new name through later runs', async () => {
    const { user } = await setUp({ model: scriptedModel() });
    await user.send();
    await user.request('PATCH', `/v1/threads/${user.thread}`, { title: 'Renamed' });
    await user.send();
    expect((await user.snapshot()).title).toBe('Renamed');
  });

  it('open at their end, and give earlier runs on demand', async () => {
    const { user } = await setUp({ model: scriptedModel() });
    for (const text of ['1', '2', '3']) await user.send(text);
    expect(await user.snapshot('?limit=2')).toMatchObject({
      earlier: true,
      runs: [{ goal: '2' }, { goal: '3' }],
    });
    expect(await user.snapshot('?limit=2&before=r2')).toMatchObject({
      earlier: false,
      runs: [{ goal: '1' }],
    });
  });

  it('stay gone once erased, and their run is cut off', async () => {
    const model = scriptedModel(['Writing', never]);
    const { user } = await setUp({ model });
    await user.start();
    await user.until(({ answer }) => answer);
    const open = await user.fetch('GET', `/v1/threads/${user.thread}/events`);
    expect((await user.request('DELETE', `/v1/threads/${user.thread}`)).status).toBe(204);
    expect(await open.text()).not.toContain('idle');
    await expect.poll(() => model.requests[0].abortSignal.aborted).toBe(true);
    expect((await user.request('GET', `/v1/threads/${user.thread}/events`)).status).toBe(404);
    expect((await user.command(hello)).status).toBe(404);
  });
});
