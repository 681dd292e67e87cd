// A row runs at most once, as it was shown, and only while the person still wants it.
import { openApprovals } from '@agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { ToolError } from '../../index.ts';
import { approverOf, gate, openOne } from '../../testing/consent.ts';
import { lastingDatabase, setUp, states } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { mapping, priceFile, priceTool, rowsOf, upload } from './testing.ts';

const batch = call('set_price_batch', mapping);
const rowStates = async (user) => (await rowsOf(user)).rows.map(({ state }) => state).join(' ');

async function proposed(file, given, replies = [batch], { limits, ...config } = {}) {
  const tool = priceTool(given);
  const model = scriptedModel(...replies, 'Done.');
  const agent = { model, tools: { set_price: tool } };
  const setup = await setUp(agent, { ...config, limits: { batchConcurrency: 1, ...limits } });
  const attach = async (text) =>
    setup.user.do({
      type: 'send',
      agent: 'main',
      text: 'Go',
      files: [(await upload(setup.user, 'prices.csv', text)).id],
    });
  const run = await attach(typeof file === 'number' ? priceFile(file) : file);
  const ran = () => tool.inputs.map(({ price }) => price).join('');
  const start = () => setup.user.tell({ type: 'approve', approval: openOne(run).id });
  return { ...setup, staff: approverOf(setup), agent, model, run, ran, start, attach };
}

/** A tool that is held up at one row. */
function slowAt(at) {
  const slow = gate();
  return { ...slow, run: ({ price }) => price === at && slow.pass() };
}

it('enters a row that times out once, whatever `retries` says', async () => {
  const { user, ran } = await proposed(2, {
    retries: 2,
    timeoutMs: 30,
    run: ({ price }) => price === 1 && never,
  });
  await user.approve();
  expect([ran(), await rowStates(user)]).toEqual(['12', 'unknown done']);
});

describe('a file that is proposed again', () => {
  async function stoppedAtThree(replies, file = 5) {
    const slow = slowAt(3);
    const setup = await proposed(file, { run: slow.run }, [batch, ...replies]);
    await setup.start();
    await slow.reached;
    await setup.user.tell({ type: 'stop' });
    slow.open();
    return setup;
  }

  it('leaves out the rows that have run or may have, and the model has the counts', async () => {
    const { user, ran, model } = await stoppedAtThree([batch]);
    expect(openOne(await user.send('Go on')).preview).toMatchObject({
      rows: 2,
      leftOut: [{ rows: 3, problem: { causes: [{ code: 'ran_before' }] } }],
    });
    expect(model.heard().join()).toContain('{"done":2,"outcome_unknown":1,"not_run_yet":2}');
    expect((await user.approve()).steps[0].output).toMatchObject({ done: 2, ran_earlier: 3, invalid: 0 });
    expect(ran()).toBe('12345');
  });

  it('runs them again if the person asks', async () => {
    const { user, ran } = await stoppedAtThree([batch]);
    const { id } = openOne(await user.send('Go on'));
    await user.do({ type: 'revise', approval: id, input: { ...mapping, repeat: true } });
    await user.approve();
    expect(ran()).toBe('12312345');
  });

  it('counts identical rows one by one', async () => {
    const { user, ran } = await stoppedAtThree([batch], 'SKU,Price\nA,1\nC,3\nA,1');
    await user.send('Go on');
    await user.approve();
    expect(ran()).toBe('131');
  });

  it('runs only what a corrected file adds', async () => {
    const { user, ran, attach } = await proposed('SKU,Price\nA,1\nB,x', {}, [batch, 'One is wrong.', batch]);
    await user.approve();
    await attach('SKU,Price\nB,2\nA,1');
    await user.approve();
    expect(ran()).toBe('12');
  });

  it('in the same turn does not run twice', async () => {
    const { user, run, ran } = await proposed(2, {}, [[batch, batch]]);
    for (const { id } of openApprovals(run)) await user.tell({ type: 'approve', approval: id });
    expect(openOne(await user.settled())).toMatchObject({ again: 'changed', preview: { rows: 0 } });
    expect(ran()).toBe('12');
  });

  it('leaves the first batch nothing to retry that the second has run', async () => {
    let locked = true;
    const run = ({ price }) => locked && price === 2 && Promise.reject(new ToolError('Locked.'));
    const { user, ran } = await proposed(2, { run }, [batch, batch]);
    expect((await user.approve()).changes).toMatchObject([{ state: 'in_part' }]);
    locked = false;
    await user.approve();
    await user.do({ type: 'retry', step: 's1' });
    await user.approve();
    expect(ran()).toBe('122');
  });
});

it("shows the rows again if one's facts have changed, but not for those that differ at every look", async () => {
  let old = 10;
  const preview = ({ price }) => ({ quote: Math.random(), old: price === 2 ? old : 0 });
  const { user, ran } = await proposed(3, { preview });
  old = 20;
  expect([openOne(await user.approve()).again, ran()]).toEqual(['changed', '']);
  expect((await rowsOf(user)).rows[1].preview.old).toBe(20);
  await user.approve();
  expect(ran()).toBe('123');
});

describe('a paused batch whose facts change', () => {
  async function resumed() {
    let old = 10;
    const setup = await proposed(3, {
      preview: () => ({ old }),
      run: ({ price }) => price === 1 && setup.user.tell({ type: 'pause' }),
    });
    await setup.user.approve();
    old = 20;
    return { ...setup, asked: openOne(await setup.user.do({ type: 'resume' })) };
  }

  it('shows the rows that are left before it goes on', async () => {
    const { user, asked, ran } = await resumed();
    expect([asked.again, asked.preview.rows, ran()]).toEqual(['changed', 2, '1']);
    expect([states(await user.approve()), ran()]).toEqual([['set_price_batch done'], '123']);
  });

  it('lists what it has done if the rest is rejected', async () => {
    const { user, asked, ran } = await resumed();
    const { changes } = await user.do({ type: 'reject', approval: asked.id });
    expect([changes[0].state, ran()]).toEqual(['in_part', '1']);
  });
});

it('leaves out a row that `preview` has come to refuse during a pause', async () => {
  let paid = false;
  const setup = await proposed(3, {
    preview: ({ price }) => (paid && price === 2 ? Promise.reject(new ToolError('Paid already.')) : {}),
    run: ({ price }) => price === 1 && setup.user.tell({ type: 'pause' }),
  });
  await setup.user.approve();
  paid = true;
  const { preview } = openOne(await setup.user.do({ type: 'resume' }));
  await setup.user.approve();
  expect([setup.ran(), preview]).toMatchObject([
    '13',
    { rows: 1, leftOut: [{ lines: [3], problem: { message: 'Paid already.' } }] },
  ]);
});

it('goes on after a pause while a retried read waits for its approval', async () => {
  const tool = priceTool({ run: ({ price }) => price === 1 && user.tell({ type: 'pause' }) });
  const run = () => Promise.reject(new ToolError('Down.'));
  const look = { description: 'Look', input: { type: 'object' }, risk: 'read', approval: 'always', run };
  const model = scriptedModel([call('look', {}), batch], 'Done.');
  const { user } = await setUp(
    { model, tools: { look, set_price: tool } },
    { limits: { batchConcurrency: 1 } },
  );
  const { id } = await upload(user, 'prices.csv', priceFile(3));
  await user.do({ type: 'send', agent: 'main', text: 'Go', files: [id] });
  await user.approve();
  await user.approve();
  await user.do({ type: 'retry', step: 's1' });
  const resumed = await user.do({ type: 'resume' });
  expect([openOne(resumed).step, resumed.steps[1].state, tool.inputs.length]).toEqual(['s1', 'done', 3]);
});

it('runs no row under staff’s approval once its facts cannot be looked up', async () => {
  let looksLeft = Infinity;
  const slow = slowAt(1);
  const preview = ({ price }) => (price === 2 && looksLeft-- <= 0 ? Promise.reject(new Error('Down')) : {});
  const tool = { approver: 'finance', preview, run: slow.run };
  const { user, staff, ran } = await proposed(3, tool, [batch, batch]);
  await staff.decide('approve');
  await slow.reached;
  await user.tell({ type: 'send', agent: 'main', text: 'Wait. No, go on.' });
  // The look that upholds staff's approval works, and the one for the new card does not.
  looksLeft = 1;
  slow.open();
  const asked = openOne(await user.settled());
  expect(asked).toMatchObject({ approvedBy: 'finance', preview: { rows: 1, leftOut: [{ lines: [3] }] } });
  await user.approve();
  expect(ran()).toBe('13');
});

it.each([
  ['closes', 60_000, 'done done done'],
  ['is cut off', 0, 'unknown done done'],
])('shows the rest again if its facts change after the gateway %s', async (_name, drainMs, rows) => {
  let old = 10;
  const [db, slow] = [await lastingDatabase(), slowAt(1)];
  const tool = { preview: () => ({ old }), run: slow.run };
  const { user, gateway, agent, start, ran } = await proposed(3, tool, [batch], { db, limits: { drainMs } });
  await start();
  await slow.reached;
  const closed = gateway.close();
  if (drainMs) {
    await expect.poll(async () => (await gateway.request('/readyz')).status).toBe(503);
    slow.open();
  }
  await closed;
  old = 20;
  const again = await (await setUp(agent, { db })).as({}, user.thread);
  const asked = openOne(await again.settled());
  expect([asked.again, asked.preview.rows, ran()]).toEqual(['changed', 2, '1']);
  await again.approve();
  expect([ran(), await rowStates(again)]).toEqual(['123', rows]);
});

describe('an edit of a retry', () => {
  const input = { ...mapping, columns: { sku: 'SKU' }, constants: { price: 7 } };
  async function retried(isRefused) {
    const setup = await proposed(2, {
      run: ({ price }) => isRefused(price) && Promise.reject(new ToolError('Locked.')),
    });
    await setup.user.approve();
    const approval = openOne(await setup.user.do({ type: 'retry', step: 's1' })).id;
    return { ...setup, reply: await setup.user.command({ type: 'revise', approval, input }) };
  }

  it('is refused once a row has taken effect, and the approval stays open', async () => {
    const { user, reply, ran } = await retried((price) => price === 2);
    expect(reply.status).toBe(422);
    await user.approve();
    expect(ran()).toBe('122');
  });

  it('reads the file again if none has', async () => {
    const { user, ran } = await retried((price) => price < 7);
    await user.settled();
    expect([states(await user.approve()), ran()]).toEqual([['set_price_batch done'], '1277']);
  });
});

describe('a message', () => {
  it('holds the rows that have not started', async () => {
    const slow = slowAt(2);
    const { user, start, ran, model } = await proposed(4, { run: slow.run });
    await start();
    await slow.reached;
    await user.start('Wrong file!');
    slow.open();
    const { steps, changes } = await user.settled();
    expect([ran(), steps[0].error.outcomeUnknown, changes[0].state]).toEqual(['12', undefined, 'in_part']);
    expect(model.heard().join()).toMatch(/2 of 4 rows done. The rest was not run.*Wrong file!/s);
  });

  it('holds them when a paused batch is resumed', async () => {
    const setup = await proposed(3, {
      run: ({ price }) => price === 1 && setup.user.tell({ type: 'pause' }),
    });
    await setup.user.approve();
    await setup.user.send('Wrong file!');
    await setup.user.do({ type: 'resume' });
    expect(setup.ran()).toBe('1');
  });

  it('has the user confirm the rest, and staff are not asked twice', async () => {
    const slow = slowAt(2);
    const { user, staff, ran } = await proposed(4, { run: slow.run, approver: 'finance' }, [batch, batch]);
    await staff.decide('approve');
    await slow.reached;
    await user.start('How is it going?');
    slow.open();
    expect(openOne(await user.settled())).toMatchObject({ approvedBy: 'finance', preview: { rows: 2 } });
    expect([states(await user.approve()), ran()]).toEqual([['set_price_batch done'], '1234']);
  });

  it('that brings a file of the same name has that one proposed, and not the rest of the first', async () => {
    const setup = await proposed(
      3,
      { run: ({ price }) => price === 1 && setup.user.tell({ type: 'pause' }) },
      [batch, batch],
    );
    await setup.user.approve();
    await setup.attach('SKU,Price\nP1,1\nP2,8');
    await setup.user.do({ type: 'resume' });
    await setup.user.approve();
    expect(setup.ran()).toBe('18');
  });

  it("that brings another file does not run it on staff's approval of the first", async () => {
    const { user, staff, attach } = await proposed('SKU,Price\nA,1', { approver: 'finance' }, [batch, batch]);
    await attach('SKU,Price\nB,1');
    await staff.decide('approve');
    expect(openOne(await user.settled()).approver).toBe('finance');
  });
});

describe('an undo', () => {
  async function undoingThree(config) {
    const [slow, undone] = [slowAt(3), []];
    const undo = { kind: 'restore', run: ({ input }) => (undone.push(input.price), slow.run(input)) };
    const setup = await proposed(4, { undo }, [batch], config);
    await setup.user.approve();
    await setup.user.tell({ type: 'undo' });
    await slow.reached;
    return { ...setup, slow, undone };
  }

  it('can be stopped, and asked for again goes on with the rest', async () => {
    const { user, undone, model } = await undoingThree();
    await user.do({ type: 'stop' });
    expect(await rowStates(user)).toBe('done done undo_unknown undone');
    await user.send('Where are we?');
    expect(model.heard().join()).toContain('{"done":2,"undone":1,"outcome_unknown":1');
    await user.do({ type: 'undo', step: 's1' });
    expect(undone).toEqual([4, 3, 2, 1]);
  });

  it.each([
    ['closes', 60_000, 'undone undone undone undone'],
    ['is cut off', 0, 'undone undone undo_unknown undone'],
  ])('goes on after the gateway %s', async (_name, drainMs, rows) => {
    const db = await lastingDatabase();
    const { user, gateway, agent, slow, undone } = await undoingThree({ db, limits: { drainMs } });
    const closed = gateway.close();
    if (drainMs) {
      await expect.poll(async () => (await gateway.request('/readyz')).status).toBe(503);
      slow.open();
    }
    await closed;
    expect(undone).toEqual([4, 3]);
    const again = await (await setUp(agent, { db })).as({}, user.thread);
    await again.settled();
    expect([undone, await rowStates(again)]).toEqual([[4, 3, 2, 1], rows]);
  });

  /** One price, which starts at 10. */
  function onePrice({ afterRun = async () => {}, beforeUndo = () => {} }) {
    const shop = { price: 10 };
    const tool = {
      idempotent: true,
      batch: { key: ['sku'] },
      async run({ price }, { keepForUndo }) {
        await keepForUndo(shop.price);
        shop.price = price;
        await afterRun();
      },
      undo: { kind: 'restore', run: ({ kept }) => (beforeUndo(), (shop.price = kept)) },
    };
    return { shop, tool };
  }

  it('restores what a row had before a stopped batch tried it', async () => {
    const slow = gate();
    const { shop, tool } = onePrice({ afterRun: () => slow.pass() });
    const { user, start } = await proposed(1, tool, [batch, batch]);
    await start();
    await slow.reached;
    await user.tell({ type: 'stop' });
    slow.open();
    await user.send('Go on');
    await user.approve();
    expect([states(await user.do({ type: 'undo' })), shop.price]).toEqual([['set_price_batch undone'], 10]);
  });

  it.each([
    ['P1', 30],
    ['P2', 10],
  ])('after a stopped batch and then a single change of %s, restores %i', async (sku, restored) => {
    const slow = gate();
    const { shop, tool } = onePrice({ afterRun: () => slow.pass() });
    const replies = [batch, call('set_price', { sku, price: 30 }), 'Set.', batch];
    const { user, start } = await proposed(1, tool, replies);
    await start();
    await slow.reached;
    await user.tell({ type: 'stop' });
    slow.open();
    for (const text of ['Set one price', 'Go on']) {
      await user.send(text);
      await user.approve();
    }
    expect([states(await user.do({ type: 'undo' })), shop.price]).toEqual([
      ['set_price_batch undone'],
      restored,
    ]);
  });

  it('takes duplicates back in their order, also when the last refuses at first', async () => {
    let tries = 0;
    const { shop, tool } = onePrice({
      beforeUndo() {
        if (tries++ === 0) throw new ToolError('Locked.');
      },
    });
    const { user } = await proposed('SKU,Price\nA,20\nA,30', tool);
    await user.approve();
    await user.do({ type: 'undo' });
    await user.do({ type: 'undo', step: 's1' });
    expect([await rowStates(user), shop.price]).toEqual(['undone undone', 10]);
  });

  it('restores what a row had before its first attempt', async () => {
    const shop = { price: 10, tries: 0 };
    const { user } = await proposed(1, {
      idempotent: true,
      retries: 0,
      async run({ price }, { keepForUndo }) {
        await keepForUndo(shop.price);
        shop.price = price;
        if (shop.tries++ === 0) throw new Error('lost');
      },
      undo: { kind: 'restore', run: ({ kept }) => (shop.price = kept) },
    });
    await user.approve();
    await user.do({ type: 'retry', step: 's1' });
    await user.approve();
    await user.do({ type: 'undo' });
    expect(shop).toEqual({ price: 10, tries: 2 });
  });
});

it('settles the trail when the thread is erased in the middle', async () => {
  const slow = slowAt(3);
  const { user, as, start, ran } = await proposed(5, { run: slow.run });
  await start();
  await slow.reached;
  await user.request('DELETE', `/v1/threads/${user.thread}`);
  const operator = await as({ user: 'op', roles: ['operator'] });
  const settled = async () =>
    (await operator.request('GET', '/v1/admin/audit?action=batch.settled')).body.entries;
  await expect.poll(settled).toMatchObject([{ lines: { done: '2-3', unknown: '4' } }]);
  expect(ran()).toBe('123');
});
