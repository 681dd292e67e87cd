import { afterEach, expect, it, vi } from 'vitest';
import { mapping, priceFile, priceTool, rowsOf, upload } from '../../../extensions/batch/testing.ts';
import { ToolError } from '../../../index.ts';
import { Client, lastingDatabase, readTool, setUp, spyTool, states } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';

afterEach(() => vi.useRealTimers());

async function open(tool, config = {}) {
  const book = spyTool({ visitors: true, approval: 'never', ...tool });
  const model = scriptedModel(({ prompt }) => (prompt.at(-1).role === 'user' ? call('book') : 'Done.'));
  const setup = await setUp({ model, access: 'public', tools: { book } }, config);
  const at = async (address, token) => {
    const client = new Client(setup.gateway, token ?? (await setup.visitor()).token);
    client.headers = { 'X-Forwarded-For': address };
    return client;
  };
  const outcome = async (client) => {
    const [step] = (await client.send()).steps;
    return step.error?.code ?? step.state;
  };
  return { ...setup, book, at, outcome };
}

it('offers visitors reads, and what is opened to them', async () => {
  const model = scriptedModel('Hello.');
  const tools = {
    look: readTool(),
    peek: readTool({ visitors: false }),
    erase: spyTool(),
    book: spyTool({ visitors: true }),
  };
  await (await (await setUp({ model, access: 'public', tools })).visitor()).send();
  expect(model.requests[0].tools.map(({ name }) => name).filter((name) => name in tools)).toEqual([
    'look',
    'book',
  ]);
});

it('allows 3 a visitor and 10 an address by default, and starts again a day later', async () => {
  const { at, outcome, book, user } = await open();
  const { token } = await at('192.0.2.1');
  const own = [];
  for (const host of [1, 1, 1, 2]) own.push(await outcome(await at(`192.0.2.${host}`, token)));
  expect(own).toEqual(['done', 'done', 'done', 'visitor_limit']);

  for (let n = 0; n < 9; n++) await outcome(await at('192.0.2.1'));
  expect(book.inputs).toHaveLength(10);
  expect(await outcome(await at('192.0.2.2'))).toBe('done');
  for (let n = 0; n < 4; n++) expect(await outcome(user.fresh())).toBe('done');

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 24 * 3_600_000 + 1 });
  expect(await outcome(await at('192.0.2.1', token))).toBe('done');
});

it("holds a site's rate when all approve at once, and after a restart", async () => {
  const db = await lastingDatabase();
  const tool = { visitors: { perSite: 4 }, approval: 'always' };
  const { at, book, gateway } = await open(tool, { db });
  const visitors = await Promise.all(Array.from({ length: 10 }, (_, n) => at(`192.0.2.${n}`)));
  await Promise.all(visitors.map((visitor) => visitor.send()));
  await Promise.all(visitors.map((visitor, n) => visitor.approve({ input: { edited: n } })));
  expect(book.inputs).toHaveLength(4);
  await gateway.close();

  const run = await (await (await open(tool, { db })).at('192.0.2.99')).send();
  expect(run).toMatchObject({ approvals: [], steps: [{ error: { code: 'visitor_limit' } }] });
});

it('takes nothing from others for what it refuses', async () => {
  const { at, outcome } = await open({ visitors: { perAddress: 1, perSite: 2 }, approval: 'always' });
  const visitors = await Promise.all([1, 1, 1, 2].map((host) => at(`192.0.2.${host}`)));
  for (const visitor of visitors) await outcome(visitor);
  const ends = [];
  for (const visitor of visitors) ends.push(...states(await visitor.approve()));
  expect(ends).toEqual(['book done', 'book failed', 'book failed', 'book done']);
});

it('counts every try, whoever asks for it', async () => {
  const { at, book } = await open({
    idempotent: true,
    retries: 1,
    run: () => Promise.reject(new Error('down')),
  });
  const visitor = await at('192.0.2.1');
  await visitor.send();
  for (let n = 0; n < 3; n++) {
    const run = await visitor.do({ type: 'retry', run: 'r1', step: 's1' });
    if (run.approvals.some(({ decision }) => !decision)) await visitor.approve();
  }
  expect(book.inputs).toHaveLength(3);
});

it('lets the last call be undone, gives nothing back for that, and holds undos to the rate too', async () => {
  const undo = vi.fn().mockRejectedValueOnce(new ToolError('Not now.'));
  const { at, outcome } = await open({ visitors: { perVisitor: 2 }, undo: { kind: 'restore', run: undo } });
  const first = await at('192.0.2.1');
  const second = await at('192.0.2.1', first.token);
  for (const visitor of [first, second]) await visitor.send();
  const intent = { type: 'undo', run: 'r1', step: 's1' };
  await first.do(intent);
  expect(states(await first.do(intent))).toEqual(['book undone']);
  expect((await second.do(intent)).steps[0].undoError.code).toBe('visitor_limit');
  expect(undo).toHaveBeenCalledTimes(2);
  expect(await outcome(await at('192.0.2.1', first.token))).toBe('visitor_limit');
});

it("keeps visitors from filling staff's inbox, and lets what staff approve run", async () => {
  const { at, as, outcome, book } = await open({
    approval: 'always',
    approver: 'clerk',
    visitors: { perAddress: 1 },
  });
  const visitor = await at('192.0.2.1');
  const [{ id }] = (await visitor.send()).approvals;
  expect(await outcome(await at('192.0.2.1'))).toBe('visitor_limit');
  await (await as({ roles: ['clerk'] }, visitor.thread)).tell({ type: 'approve', approval: id });
  await visitor.settled();
  expect(book.inputs).toHaveLength(1);
});

it("counts each of a batch's rows", async () => {
  const tool = priceTool({ visitors: true });
  const model = scriptedModel(call('set_price_batch', mapping), 'Done.');
  const agent = { model, access: 'public', attachments: true, tools: { set_price: tool } };
  const visitor = await (await setUp(agent)).visitor();
  const { id } = await upload(visitor, 'prices.csv', priceFile(8));
  await visitor.do({ type: 'send', agent: 'main', text: 'Go', files: [id] });
  await visitor.approve();
  expect(tool.inputs).toHaveLength(3);
  const { rows } = await rowsOf(visitor);
  expect(rows.filter(({ problem }) => problem?.code === 'visitor_limit')).toHaveLength(5);
});

it('refuses a rate that is misspelt or zero', async () => {
  for (const visitors of [{ perDay: 3 }, { perSite: 0 }])
    await expect(open({ visitors })).rejects.toThrow(/tools\.book\.visitors/);
});
