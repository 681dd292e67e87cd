import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { ToolError, z } from '../../index.ts';
import { Client, lastingDatabase, setUp, states } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { mapping, priceFile, priceTool, propose, rowsOf, upload } from './testing.ts';
import { extended } from '../../core/tools/context.ts';

const oneByOne = { limits: { batchConcurrency: 1 } };
const rowStates = async (user) => (await rowsOf(user)).rows.map(({ state }) => state).join(' ');
const trail = async (user) => (await user.request('GET', `/v1/threads/${user.thread}/audit`)).body.entries;
const retry = { type: 'retry', step: 's1' };
const refuse = (message) => Promise.reject(new ToolError(message));

/** Starts another gateway on the store, and waits for it to end the run. */
async function goOn(db, { token, thread }) {
  const tool = priceTool();
  const { gateway } = await setUp({ model: scriptedModel('Done.'), tools: { set_price: tool } }, { db });
  const user = new Client(gateway, token, thread);
  await user.until(({ ended }) => ended);
  return { ran: tool.inputs.map(({ sku }) => sku), rows: await rowStates(user) };
}

describe('before the approval', () => {
  it('checks every row, and then runs exactly the valid ones, with no model call each', async () => {
    const file = 'SKU,Price\n007,1.10\nB,abc\n\nC,-1\n007,1.10\nD,2.2\nSECRET,9\n';
    const { user, run, tool, model } = await propose(file, {
      allow: (_user, { sku }) => sku !== 'SECRET',
      approval: 'never',
    });
    expect(run.approvals).toMatchObject([
      { preview: { rows: 3, totals: { price: 4.4 }, duplicates: 1, invalid: 3 } },
    ]);
    expect(
      (await rowsOf(user, '?only=invalid')).rows.map(({ line, problem }) => `${line} ${problem.message}`),
    ).toEqual([
      expect.stringMatching(/^3 Price: "abc" is not a number/),
      expect.stringMatching(/^5 Price: "-1" must be more than 0/),
      expect.stringMatching(/^8 You are not allowed/),
    ]);
    expect((await rowsOf(user, '?only=duplicate')).rows).toMatchObject([{ line: 6, duplicateOf: 2 }]);
    expect(tool.inputs).toEqual([]);

    const done = await user.approve();
    expect(
      tool.inputs.map(({ sku, price }) => `${sku} ${price}`).toSorted((a, b) => a.localeCompare(b)),
    ).toEqual(['007 1.1', '007 1.1', 'D 2.2']);
    expect(done.steps).toMatchObject([
      { source: 'batch', state: 'done', output: { done: 3, invalid: 3 }, progress: { done: 3, total: 3 } },
    ]);
    expect(model.requests).toHaveLength(2);
  });

  it('runs no edit before it has been shown, and nothing when rejected', async () => {
    const { user, tool } = await propose('SKU,Price,Cost\nA,10,7');
    const run = await user.approve({ input: { ...mapping, columns: { sku: 'SKU', price: 'Cost' } } });
    expect(run.approvals).toMatchObject([{ cause: 'edited' }, { preview: { totals: { price: 7 } } }]);
    const approval = run.approvals[1].id;
    expect(states(await user.do({ type: 'reject', approval }))).toEqual(['set_price_batch rejected']);
    expect(tool.inputs).toEqual([]);
  });

  it.each([
    [{ file: 'other.csv' }, 'The attached tables are: "prices.csv"'],
    [{ columns: { sku: 'SKU', price: 'Cost' } }, 'no column "Cost". Its columns are: "SKU", "Price"'],
    [{ columns: { sku: 'SKU' } }, 'the tool needs "price"'],
    [{ columns: { sku: 'Price', price: 'SKU' } }, 'Line 2: SKU: "P1" is not a number'],
    [{ constants: { price: 3 } }, 'it has a column too'],
  ])('hands a wrong mapping back to the model (%j)', async (change, cause) => {
    const { run, model } = await propose(priceFile(2), {}, {}, { ...mapping, ...change });
    expect(run.approvals).toEqual([]);
    expect(model.heard().join()).toContain(cause);
  });

  it('fills a constant into every row, and reads the newest file of that name', async () => {
    const tool = priceTool();
    const request = { ...mapping, columns: { sku: 'sku' }, constants: { price: '5' } };
    const model = scriptedModel('Seen.', call('set_price_batch', request), 'Done.');
    const { user } = await setUp({ model, tools: { set_price: tool } });
    for (const sku of ['Old', 'New']) {
      await sleep(2);
      const { id } = await upload(user, 'prices.csv', `SKU\n${sku}`);
      await user.do({ type: 'send', agent: 'main', text: 'Go', files: [id] });
    }
    await user.approve();
    expect(tool.inputs).toEqual([{ sku: 'New', price: 5 }]);
  });

  it('shows the model the header, the count and only the first rows', async () => {
    const heard = (await propose(priceFile(500))).model.heard().join();
    expect(heard).toContain('"rows":500,"header":["SKU","Price"],"firstRows":[["P1","1"]');
    expect(heard).not.toContain('P21');
  });

  it('shows the rows to staff only while they are to decide', async () => {
    const { user, as, run } = await propose(priceFile(3), { approver: 'finance' });
    const [staff, other] = await Promise.all(
      [['finance'], ['support']].map((roles) => as({ user: 'staff', roles }, user.thread)),
    );
    expect([(await rowsOf(staff, '?offset=1&limit=1')).rows, (await rowsOf(other)).error.code]).toMatchObject(
      [[{ line: 3 }], 'thread_not_found'],
    );
    await staff.tell({ type: 'approve', approval: run.approvals[0].id });
    expect((await user.settled()).status).toBe('done');
    expect((await rowsOf(staff)).error.code).toBe('thread_not_found');
  });

  it('refuses a key that is no field', async () => {
    const tools = { set_price: priceTool({ batch: { key: ['id'] } }) };
    await expect(setUp({ model: scriptedModel(), tools })).rejects.toThrow(
      /tools.set_price.batch: the input has no field "id"/,
    );
  });
});

describe('rows', () => {
  it('run a few at a time, each with its own key, and duplicates in turn', async () => {
    const [busy, keys, order] = [new Set(), new Set(), []];
    const full = Promise.withResolvers();
    let most = 0;
    const { user } = await propose(`${priceFile(9)}P9,10\nP9,11\n`, {
      batch: { key: ['sku'] },
      async run({ sku, price }, { idempotencyKey }) {
        if (busy.has(sku)) throw new ToolError('Twice at once');
        most = Math.max(most, busy.add(sku).size);
        if (most === 4) full.resolve();
        await full.promise.then(() => sleep(5));
        busy.delete(sku);
        keys.add(idempotencyKey);
        if (sku === 'P9') order.push(price);
      },
    });
    expect((await user.approve()).status).toBe('done');
    expect([most, keys.size, order]).toEqual([4, 11, [9, 10, 11]]);
  });

  it('that failed are the only ones that a retry runs, after a new approval', async () => {
    let [began, mended] = [false, false];
    const { user, skus, logs } = await propose(
      priceFile(5),
      {
        timeoutMs: 1500,
        allow: (_user, { sku }) => mended || sku !== 'P5' || !began,
        run({ sku }, { progress }) {
          began = true;
          progress({ label: 'Saving', target: sku });
          if (sku === 'P2' && !mended) return refuse('Locked.');
          if (sku === 'P3') throw new Error('db.internal is down');
          return sku === 'P4' ? never : 'ok';
        },
      },
      oneByOne,
    );
    expect((await user.approve()).steps[0].error).toMatchObject({
      outcomeUnknown: true,
      message: expect.stringMatching(
        /^1 of 5 rows done. 2 failed. Line 3: Locked. The outcome of 2 is unknown/,
      ),
    });
    expect(await rowStates(user)).toBe('done failed unknown unknown failed');
    expect(JSON.stringify(await rowsOf(user))).not.toContain('db.internal');
    expect(logs).toContainEqual(expect.objectContaining({ step: 's1/4' }));

    mended = true;
    await user.do({ type: 'reject', approval: (await user.do(retry)).approvals[1].id });
    expect(await rowStates(user)).toBe('done failed unknown unknown failed');
    expect((await user.do(retry)).approvals[2].preview).toMatchObject({ rows: 2, totals: { price: 7 } });
    await user.approve();
    expect(skus()).toEqual(['P1', 'P2', 'P3', 'P4', 'P2', 'P5']);
    expect((await rowsOf(user)).rows[1]).toMatchObject({
      state: 'done',
      log: ['Saving: P2', 'Locked.', 'Saving: P2'],
    });
    expect((await user.do(retry)).steps[0].error.message).toContain('No row is left to run');
  });

  it("that are duplicates keep the file's order over a retry", async () => {
    const prices = [];
    let locked = true;
    const { user } = await propose('SKU,Price\nA,1\nB,2\nA,3', {
      batch: { key: ['sku'] },
      run: ({ price }) => (locked && price === 1 ? refuse('Locked.') : prices.push(price)),
    });
    await user.approve();
    expect((await rowsOf(user)).rows[2].problem.message).toBe(
      'It repeats line 2, which has to succeed first.',
    );
    locked = false;
    await user.do(retry);
    await user.approve();
    expect(prices).toEqual([2, 1, 3]);
  });

  it('pause after ten failures in a row, and go on from there', async () => {
    const { user, skus } = await propose(
      priceFile(14),
      { run: ({ price }) => price > 1 && price < 12 && refuse('No.') },
      oneByOne,
    );
    expect((await user.approve()).pause).toBe('paused');
    expect(await rowsOf(user)).toMatchObject({ tripped: 10, counts: { done: 1, failed: 10, ready: 3 } });
    expect((await user.do({ type: 'resume' })).steps[0].error.message).toMatch(/^4 of 14 rows done/);
    expect(skus()).toHaveLength(14);
  });

  it('pause when asked, once those at work have ended', async () => {
    const { user, skus } = await propose(
      priceFile(4),
      { run: ({ sku }) => sku === 'P2' && user.tell({ type: 'pause' }) },
      oneByOne,
    );
    expect((await user.approve()).pause).toBe('paused');
    expect(await rowStates(user)).toBe('done done ready ready');
    expect((await user.do({ type: 'resume' })).status).toBe('done');
    expect(skus()).toEqual(['P1', 'P2', 'P3', 'P4']);
  });

  it.each([
    [false, ['P1', 'P2', 'P3']],
    [true, ['P1', 'P2', 'P2', 'P3']],
  ])('stop, and a retry runs the cut one only if that is safe (idempotent: %s)', async (idempotent, ran) => {
    let hangs = true;
    const { user, run, skus } = await propose(
      priceFile(3),
      { idempotent, run: ({ sku }) => sku === 'P2' && hangs && never },
      oneByOne,
    );
    await user.tell({ type: 'approve', approval: run.approvals[0].id });
    await expect.poll(skus).toHaveLength(2);
    expect(await rowStates(user)).toBe('done running ready');
    await user.do({ type: 'stop' });
    expect(await rowStates(user)).toBe('done unknown ready');
    hangs = false;
    await user.do(retry);
    await user.approve();
    expect(skus()).toEqual(ran);
  });

  it('go on after a restart, and none is repeated', async () => {
    const db = await lastingDatabase();
    const first = await propose(priceFile(8), { run: ({ price }) => price > 2 && never }, { db });
    await first.user.tell({ type: 'approve', approval: first.run.approvals[0].id });
    await expect.poll(first.skus).toHaveLength(6);
    await first.gateway.close();
    expect(await goOn(db, first.user)).toEqual({
      ran: ['P7', 'P8'],
      rows: 'done done unknown unknown unknown unknown done done',
    });
  });

  it('stop between rows when the gateway closes, and go on with none in doubt', async () => {
    const db = await lastingDatabase();
    const closing = Promise.withResolvers();
    const run = ({ sku }) => sku === 'P2' && closing.promise;
    const first = await propose(
      priceFile(4),
      { run },
      { db, limits: { batchConcurrency: 1, drainMs: 60_000 } },
    );
    await first.user.tell({ type: 'approve', approval: first.run.approvals[0].id });
    await expect.poll(first.skus).toHaveLength(2);
    const closed = first.gateway.close();
    await expect.poll(async () => (await first.gateway.request('/readyz')).status).toBe(503);
    closing.resolve();
    await closed;
    expect(first.skus()).toEqual(['P1', 'P2']);
    expect(await goOn(db, first.user)).toEqual({ ran: ['P3', 'P4'], rows: 'done done done done' });
  });
});

describe('undo', () => {
  const undoable = (undone, more = {}) => ({
    async run({ sku, price }, { keepForUndo }) {
      await keepForUndo({ was: price * 10 });
      return sku === 'P2' ? refuse('Locked.') : { id: price };
    },
    undo: {
      kind: 'restore',
      run: ({ input, kept, output }) =>
        more.refusal?.(input) ?? undone.push([input.sku, kept.was, output.id]),
    },
  });

  it('takes the done rows back, last first, each once', async () => {
    const undone = [];
    let changed = true;
    const refusal = ({ sku }) => (changed && sku === 'P3' ? refuse('Changed since.') : undefined);
    const { user } = await propose(priceFile(4), undoable(undone, { refusal }));
    expect((await user.approve()).steps[0]).toMatchObject({ state: 'failed', reversibility: 'restore' });
    expect((await user.do({ type: 'undo', step: 's1' })).steps[0].undoError.message).toBe(
      '2 rows taken back. 1 could not be.',
    );
    expect(await rowStates(user)).toBe('undone failed undo_failed undone');
    changed = false;
    expect(states(await user.do({ type: 'undo', step: 's1' }))).toEqual(['set_price_batch undone']);
    expect(undone).toEqual([
      ['P4', 40, 4],
      ['P1', 10, 1],
      ['P3', 30, 3],
    ]);
  });

  it.each([
    ['some rows', ['P1'], 'draft'],
    ['no row', ['P1', 'P3'], 'partial'],
  ])('marks the answer out of date only if it took something back (%s)', async (_name, locked, trust) => {
    const refusal = ({ sku }) => (locked.includes(sku) ? refuse('Changed since.') : undefined);
    const { user, as } = await propose(priceFile(3), undoable([], { refusal }));
    await user.approve();
    await user.send('Thanks');
    await user.do({ type: 'undo', run: 'r1', step: 's1' });
    const { runs } = (await user.request('GET', `/v1/threads/${user.thread}`)).body;
    const listed = (await (await as({ user: 'op', roles: ['operator'] })).request('GET', '/v1/admin/runs'))
      .body.runs;
    expect([runs[0].trust, listed.at(-1).trust]).toEqual([trust, trust]);
  });

  it('keeps its data only for as long as other undo data', async () => {
    let read;
    const tool = undoable([]);
    const run = (input, context) => (({ read } = extended(context)), tool.run(input, context));
    const { user } = await propose(priceFile(1), { ...tool, run }, { limits: { undoMs: 1 } });
    await user.approve();
    const rowsIn = (table) => read((db) => db.selectFrom(table).selectAll().execute());
    await expect.poll(() => rowsIn('undo')).toEqual([]);
    expect(JSON.stringify(await rowsIn('batch_rows'))).not.toContain('was');
  });
});

describe('the records', () => {
  it('say in the trail what ran, with only the listed values', async () => {
    const digests = [];
    const db = await lastingDatabase();
    for (const file of ['SKU,Price\nPRIVATE,1\nB,2\nC,3\nD,4', 'SKU,Price\nPRIVATE2,1\nB,2\nC,3\nD,4']) {
      const { user, gateway } = await propose(
        file,
        { audit: ['price'], run: ({ sku }) => sku === 'C' && refuse('No.') },
        { db },
      );
      await user.approve();
      const entries = (await trail(user)).filter(({ action }) => action.startsWith('batch.'));
      expect(entries).toMatchObject([
        {
          tool: 'set_price',
          step: 's1',
          batch: { rows: 4, values: [1, 2, 3, 4].map((price) => ({ line: price + 1, values: { price } })) },
        },
        { lines: { done: '2-3,5', failed: '4' } },
      ]);
      expect(JSON.stringify(await trail(user))).not.toContain('PRIVATE');
      digests.push(entries[0].batch.digest);
      await gateway.close();
    }
    expect(digests[0]).not.toBe(digests[1]);
  });

  it('give a result file with every row and no formula, and only what show() lets out', async () => {
    const { user } = await propose('SKU,Price\n=1+1,-2\n007,x\n"a,b",3', {
      input: z.object({ sku: z.string(), price: z.number() }),
      run: () => ({ id: '@cmd', cost: 'PRIVATE' }),
      show: ({ id }) => id,
    });
    await user.approve();
    const csv = await (await user.fetch('GET', `/v1/threads/${user.thread}/batches/s1/result.csv`)).text();
    expect(parse(csv)).toEqual([
      ['line', 'sku', 'price', 'row_state', 'row_problem', 'row_result'],
      ['2', "'=1+1", '-2', 'done', '', "'@cmd"],
      ['3', '007', 'x', 'invalid', expect.stringContaining('is not a number'), ''],
      ['4', 'a,b', '3', 'done', '', "'@cmd"],
    ]);
  });
});
