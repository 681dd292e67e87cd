import { answerOf } from '@agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { readTool, setUp } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';
import { readResult } from '../../util/packed.ts';

const orders = Array.from({ length: 3000 }, (_, row) => ({
  id: 7000 + row,
  date: `2026-0${1 + (row % 7)}-${10 + (row % 17)}`,
  customer: `Customer ${String.fromCodePoint(65 + (row % 26), 97 + (row % 11))}`,
  region: ['North', 'South', 'East', null][row % 4],
  amount: 20 + ((row * 7919) % 99_991) / 100,
}));
const csv = [Object.keys(orders[0]), ...orders.map(Object.values)].map((row) => row.join(',')).join('\n');

/** The largest first. */
const totals = (rows, key) =>
  [...Map.groupBy(rows, (row) => row[key])]
    .map(([group, own]) => ({
      group,
      value: Number(own.reduce((sum, row) => sum + row.amount, 0).toFixed(2)),
    }))
    .sort((a, b) => b.value - a.value);

async function asking(result, formula, answer = 'Done.') {
  const model = scriptedModel(call('read'), call('compute', { formulas: [formula] }), answer);
  const { user } = await setUp({ model, tools: { read: readTool({ run: () => result }) } });
  const run = await user.do({ type: 'send', agent: 'main', text: 'Go' });
  const [, read, computed] = model.heard();
  const list = computed.startsWith(`${formula} = `)
    ? readResult(computed.slice(formula.length + 3))
    : computed;
  return { run, read, list, calls: model.requests.length };
}

describe('a result that is too large to read', () => {
  it('comes as its columns, their values or ranges, and a few rows', async () => {
    const { read } = await asking({ currency: 'USD', orders }, 'count(^1)');
    const { lists, start } = readResult(read.split('\n')[0].slice(5));
    expect(start).toEqual({ currency: 'USD', orders: orders.slice(0, 5) });
    expect(lists.orders).toMatchObject({
      count: 3000,
      columns: {
        id: { min: 7000, max: 9999 },
        date: { min: '2026-01-10', max: '2026-07-26' },
        customer: {},
        region: { values: ['North', 'South', 'East'], empty: 750 },
      },
    });
    expect(read.length).toBeLessThan(2000);
  });

  it('does not take its own total for its largest row', async () => {
    const rows = orders.map(({ customer, amount }) => ({ customer, amount }));
    const amounts = rows.map(({ amount }) => amount);
    const total = Number(amounts.reduce((a, b) => a + b).toFixed(2));
    const answer = `The largest order was $${total}.[^1]`;
    const { read, run } = await asking([...rows, { customer: 'Total', amount: total }], '1 + 1', answer);
    expect(Object.values(readResult(read.split('\n')[0].slice(5)).lists)).toMatchObject([
      { count: 3000, columns: { amount: { max: Math.max(...amounts) } } },
    ]);
    expect(run.trust).toBe('draft');
  });

  it("names all of a column's values or none, and every column", async () => {
    const replies = Array.from({ length: 200 }, (_, row) =>
      Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`q${n}`, `A reply of kind ${row % 18}`])),
    );
    const { read } = await asking({ replies }, '1 + 1');
    const columns = Object.values(readResult(read.split('\n')[0].slice(5)).lists.replies.columns);
    expect(columns).toHaveLength(60);
    expect(new Set(columns.map(({ values }) => values?.length))).toEqual(new Set([18, undefined]));
  });

  it("leaves no row under another list's columns where it is cut", async () => {
    const listOf = (key) => Array.from({ length: 90 }, (_, n) => ({ [key]: n, note: 'word '.repeat(80) }));
    const { read } = await asking({ paid: listOf('paid'), owed: listOf('owed'), open: 7 }, '1 + 1');
    expect(read).toMatch(/characters left out …\]\n,"open":7\}$/);
    const only = await asking(
      { paid: listOf('paid').map((row) => ({ ...row, note: row.note.repeat(2) })) },
      '1 + 1',
    );
    expect(only.read.split('characters left out')[1]).toContain('[89,"word');
  });

  it('keeps the start of each formula where their rows are too long together', async () => {
    const rows = orders.map((row) => ({ ...row, note: 'word '.repeat(80) }));
    const formulas = ['rows(^1, id, note, 100)', 'count(^1)', 'rows(^1, amount, note, 100)'];
    const model = scriptedModel(call('read'), call('compute', { formulas }), 'Done.');
    await (await setUp({ model, tools: { read: readTool({ run: () => rows }) } })).user.send();
    const computed = model.heard()[2];
    expect(computed).toMatch(/\["id","note"\].*\ncount\(\^1\) = 3000\n.*\["amount","note"\]/s);
    expect(computed.length).toBeLessThanOrEqual(40_000);
  });

  it('keeps a text beside its list, and is only cut if it has no long list', async () => {
    const text = 'A line of the page.\n'.repeat(500);
    expect((await asking({ text, orders }, '1 + 1')).read).toContain(JSON.stringify(text));
    expect((await asking(text.repeat(9), '1 + 1')).read).toMatch(/^[^]{30000,}characters left out/);
  });

  it.each([
    ['records', orders],
    ['CSV', csv],
    ['JSON in a text', { text: JSON.stringify({ orders }) }],
    ['columns and rows', { columns: Object.keys(orders[0]), rows: orders.map(Object.values) }],
  ])('is grouped and filtered, as %s', async (_, result) => {
    const march = orders.filter(({ date, region }) => date.startsWith('2026-03') && region === 'East');
    const [{ group, value }] = totals(march, 'customer');
    const { run, read, list, calls } = await asking(
      result,
      'sum(^1.amount, by(customer), date = "2026-03", region = "East")',
      `Of 3,000 orders, ${group} bought most in March: $${value}.[^1]`,
    );
    expect(read.length).toBeLessThan(2000);
    expect(list.rows[0]).toEqual({ group, value });
    expect([run.trust, calls]).toEqual(['final', 3]);
  });

  it('has its groups ranked', async () => {
    const ranking = totals(orders, 'customer');
    const table = ranking.slice(0, 5).map(({ group, value }) => `| ${group} | $${value}[^1] |`);
    const answer = ['| Customer | Total |', '| - | - |', ...table].join('\n');
    const { run, list } = await asking(
      { orders },
      'top(sum(^1.orders.$rows.amount, by(customer)), 5)',
      answer,
    );
    expect(list).toEqual({ rows: ranking.slice(0, 5), outOf: 286 });
    expect([run.trust, run.checked.proofs.length]).toEqual(['final', 5]);
    const least = await asking(orders, 'bottom(sum(^1.amount, by(customer)), 1)');
    expect(least.list.rows).toEqual([ranking.at(-1)]);
  });

  it('gives a row that is asked for, and proves only what was read', async () => {
    const [found, unread] = [orders[1812], orders[2500]];
    const [right, guessed] = [found, unread].map(
      ({ amount }) => `The order came to $${amount.toFixed(2)}.[^1]`,
    );
    const { run, list } = await asking(orders, 'rows(^1, id = 8812)', right);
    expect(list).toEqual({ rows: [found], outOf: 1 });
    expect([run.trust, answerOf(run).text]).toEqual(['final', right]);
    expect((await asking(orders, 'rows(^1, id = 8812)', guessed)).run.trust).toBe('draft');
  });

  it.each([
    ['rows(^1, id, region = null, 2, 1)', { rows: [{ id: 7007 }, { id: 7011 }], outOf: 750 }],
    ['rows(^1.id = 1)', { rows: [], outOf: 0 }],
    ['count(^1, date = "2026-03")', 429],
    ['rows(^1, idd)', expect.stringContaining('no row has "idd"')],
    ['top(^1.amount, 5, by(customer))', expect.stringContaining('to rank groups')],
    ['top(sum(^1.amount, by(customer)), 5, id > 8000)', expect.stringContaining('to rank groups')],
    ['count(^1, month(date) = "March")', expect.stringContaining('write a month as')],
  ])('answers %s', async (formula, expected) => {
    expect((await asking(orders, formula)).list).toEqual(expected);
  });

  it('is stored compressed, with its secrets masked, and read back whole', async () => {
    const rows = Array.from({ length: 25_000 }, (_, id) => ({
      id,
      name: `서울 ${id}`,
      city: 'Busan, Korea',
    }));
    rows.at(-1).password = 'correct horse';
    const { list, read } = await asking({ rows }, 'rows(^1, id > 24997)');
    expect(list.rows).toEqual([rows.at(-2), { ...rows.at(-1), password: '[masked secret]' }]);
    expect(read).not.toContain('horse');
  });

  it('tells long ids apart', async () => {
    const rows = [{ id: '12345678901234567890' }, { id: '12345678901234567891' }];
    expect((await asking(rows, 'rows(^1, id = 12345678901234567891)')).list.rows).toEqual([rows[1]]);
  });
});

describe('what was cut before the model read it', () => {
  const rows = orders.map((row) => ({ ...row, note: 'word '.repeat(200) }));
  const text = rows
    .slice(0, 90)
    .map(({ amount, note }) => `${note}cost $${amount.toFixed(2)}.`)
    .join(' ');

  it.each([
    ['a text', text, '1 + 1'],
    ['a short list of long rows', rows.slice(0, 90), '1 + 1'],
    ["compute's reply", rows, 'rows(^1, amount, note, 90)'],
  ])('proves no figure, in %s', async (_, result, formula) => {
    async function trustIn({ amount }) {
      const model = scriptedModel(
        call('read'),
        call('compute', { formulas: [formula] }),
        `It cost $${amount.toFixed(2)}.[^1]`,
      );
      const { user } = await setUp({ model, tools: { read: readTool({ run: () => result }) } });
      return (await user.send()).trust;
    }
    expect([await trustIn(rows[8]), await trustIn(rows[60])]).toEqual(['final', 'draft']);
  });
});
