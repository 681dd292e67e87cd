import { describe, expect, it } from 'vitest';
import { z } from '../../index.ts';
import { readTool, setUp, states } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';

const products = [
  { product: 'Kettle', revenue: 48_210, cost: 31_007 },
  { product: 'Grinder', revenue: '9150.5', cost: 4113 },
  { product: 'Scale', revenue: 61_340, cost: 20_550 },
];
const sales = { total: { revenue: 118_700.5, change_percent: -8.4 }, products, channels: [] };
const from = { cite: 1, path: 'products' };
const columns = [{ key: 'product' }, { key: 'revenue', unit: 'USD' }];

/** The model reads the sales, and then makes these calls, a turn for each. */
async function showing(calls, { tool = {}, components = true, visitor = false, limits } = {}) {
  const model = scriptedModel(call('sales'), ...calls, 'Here it is.');
  const tools = { sales: readTool({ run: () => sales, ...tool }) };
  const setup = await setUp({ model, tools, components, access: 'public' }, { limits });
  const user = visitor ? await setup.visitor() : setup.user;
  const run = await user.send();
  const views = run.steps.flatMap((step) => step.views ?? []);
  return { ...setup, user, model, run, views, told: model.heard().at(-1) };
}

it('names the component in the plan, and as soon as its call starts', async () => {
  const start = (toolName) => ({ type: 'tool-input-start', id: 'c', toolName });
  const delta = '{"steps":[{"description":"Chart","tool":"show_bar_chart"}]}';
  for (const reply of [
    [start('plan'), { type: 'tool-input-delta', id: 'c', delta }],
    [start('show_bar_chart'), { type: 'tool-input-delta', id: 'c', delta: '{' }],
  ]) {
    const { user } = await setUp({ model: scriptedModel([...reply, never]), components: ['bar_chart'] });
    await user.start();
    const { steps } = await user.until((run) => run.steps.length);
    expect(steps).toMatchObject([{ state: 'pending', source: 'component', component: 'bar_chart' }]);
  }
});

describe('pointing at a result', () => {
  it('takes the chosen columns, in order, and tells the model little', async () => {
    const input = { from: { ...from, orderBy: 'revenue', descending: true, limit: 2 }, columns };
    const { views, run, told } = await showing([call('show_table', input)]);
    const rows = [
      ['Scale', 61_340],
      ['Kettle', 48_210],
    ];
    expect(views).toEqual([{ component: 'table', props: { columns, rows, total: 2 } }]);
    expect(told).not.toContain('Scale');
    expect(run.trust).toBe('final');
  });

  it.each([
    ['a bare list', [{ a: 1 }], undefined],
    ['the only list', { note: 'x', found: [{ a: 1 }] }, undefined],
    ['JSON in a string', '{"x":{"y":[{"a":1}]}}', 'x.y'],
    ["a driver's rows", { columns: ['a'], rows: [[1]] }, undefined],
    ["a driver's rows, by name", { columns: ['a'], rows: [[1]] }, 'rows'],
  ])('finds %s', async (_, output, path) => {
    const { views } = await showing([call('show_table', { from: { cite: 1, path } })], {
      tool: { run: () => output },
    });
    expect(views[0].props).toMatchObject({ columns: [{ key: 'a' }], rows: [[1]] });
  });

  it('gives key figures their values', async () => {
    const pointer = { cite: 1, path: 'total.revenue', changePath: 'total.change_percent' };
    const { views } = await showing([
      call('show_key_figures', { figures: [{ label: 'Revenue', from: pointer }] }),
    ]);
    expect(views[0].props.figures).toEqual([{ label: 'Revenue', value: 118_700.5, change: -8.4 }]);
  });

  it('shows no more than show() picked, and a visitor nothing without it', async () => {
    const tool = { show: () => ({ products: products.map(({ product }) => ({ product })) }) };
    const greedy = call('show_table', { from, columns: [{ key: 'cost' }] });
    for (const options of [{ tool }, { visitor: true }]) {
      const { user, views } = await showing([greedy, call('show_table', { from })], options);
      expect(views.map(({ props }) => props.rows.flat())).toEqual(
        options.tool ? [['Kettle', 'Grinder', 'Scale']] : [],
      );
      expect(JSON.stringify(await user.lines())).not.toMatch(/\b31007\b/);
    }
  });

  it('says how many rows there were when they do not all fit', async () => {
    const tool = { run: () => Array.from({ length: 5000 }, (_, n) => ({ n })) };
    const { views } = await showing([call('show_table', { from: { cite: 1 } })], {
      tool,
      limits: { shownBytes: 2000 },
    });
    expect(views[0].props.total).toBe(5000);
    expect(views[0].props.rows.length).toBeLessThan(500);
  });
});

it.each([
  ['show_table', { from: { cite: 9 } }, 'no result [^9]'],
  ['show_table', { from: { cite: 1 } }, 'products, channels'],
  ['show_table', { from: { cite: 1, path: 'constructor' } }, 'total, products'],
  ['show_table', { from, columns: [{ key: 'profit' }] }, 'product, revenue, cost'],
  ['show_table', { columns, rows: [['Kettle']] }, 'Row 1 has 1 values'],
  ['show_table', {}, 'either "from" or "rows"'],
  ['show_bar_chart', { from, columns: columns.toReversed() }, '"product" is not all numbers'],
  ['show_line_chart', { from, columns: [...columns, { key: 'cost', unit: '%' }] }, 'same unit'],
  ['show_key_figures', { figures: [{ label: 'All', from: { cite: 1, path: 'total' } }] }, 'one value'],
  ['show_cards', { cards: [{ title: 'Mug', url: 'javascript:alert(1)' }] }, 'cards.0.url'],
  ['show_choice', { prompt: '?', options: [{ label: 'a' }, { label: 'a' }] }, 'label of its own'],
])('hands bad properties of %s back to the model: %j', async (name, input, problem) => {
  const { told, views, run } = await showing([call(name, input)]);
  expect(told).toContain(problem);
  expect(views).toEqual([]);
  expect(run.status).toBe('partial');
});

it('keeps a corrected call out of sight', async () => {
  const { run } = await showing([call('show_table', { from: { cite: 9 } }), call('show_table', { from })]);
  expect([run.trust, ...states(run)]).toEqual(['final', 'sales done', 'show_table done']);
});

const stockLevel = {
  name: 'stock-level',
  description: 'Shows stock.',
  props: {
    type: 'object',
    properties: { product: { type: 'string' }, revenue: { type: 'number' } },
    required: ['product'],
  },
};

it.each([
  ['show_table', (n) => ({ columns, rows: [['Kettle', n]] })],
  ['show_bar_chart', (n) => ({ columns, rows: [['Kettle', n]] })],
  ['show_table', (n) => ({ from, title: `Kettle revenue was \`$${n}\`` })],
  ['show_key_figures', (n) => ({ figures: [{ label: 'Kettle revenue', value: n, unit: 'USD' }] })],
  ['show_cards', (n) => ({ cards: [{ title: 'Kettle', text: `Revenue of $${n}` }] })],
  ['show_stock_level', (n) => ({ product: 'Kettle', revenue: n })],
])('checks the figures typed into %s', async (name, input) => {
  for (const [figure, passed] of [
    [48_210, true],
    [52_900, false],
  ]) {
    const { run } = await showing([call(name, input(figure))], { components: ['built-in', stockLevel] });
    expect(run.checked.checks).toMatchObject([{ name: 'component_figures', passed, total: 1 }]);
    expect(run.trust).toBe(passed ? 'final' : 'draft');
  }
});

describe('replies', () => {
  const options = [{ label: 'Post' }, { label: 'Pickup' }];
  const fields = [
    { name: 'units', label: 'Units', type: 'integer', min: 1 },
    { name: 'by', label: 'By', type: 'date' },
    { name: 'note', label: 'Note', type: 'text', optional: true },
  ];
  const picker = {
    name: 'day-picker',
    description: 'Picks.',
    props: z.object({}),
    reply: { event: 'picked', schema: z.int() },
  };

  it.each([
    ['show_choice', { prompt: 'How?', options }, 'Drone', 'Post'],
    ['show_choice', { prompt: 'How?', options, multiple: true }, [], ['Post', 'Pickup']],
    ['show_form', { prompt: 'Order', fields }, { units: 2, by: 'soon' }, { units: 2, by: '2027-01-09' }],
    ['show_day_picker', {}, 'x', 0],
  ])('%s takes only one that fits, and the run goes on', async (name, input, bad, good) => {
    const { user, run, model } = await showing([call(name, input)], {
      components: ['choice', 'form', picker],
    });
    const request = run.questions[0].id;
    expect((await user.command({ type: 'reply', request, value: bad })).status).toBe(422);
    const after = await user.do({ type: 'reply', request, value: good });
    expect(model.heard().at(-1)).toContain(JSON.stringify({ reply: good }));
    expect(after).toMatchObject({
      status: 'done',
      questions: [{ decision: 'answered', value: good, view: run.questions[0].view }],
    });
  });

  it('gives way to a message', async () => {
    const { user } = await showing([call('show_choice', { prompt: 'How?', options })]);
    expect((await user.send('Never mind')).questions).toMatchObject([{ decision: 'cancelled' }]);
  });
});

describe("a host's element", () => {
  const view = {
    component: 'stock-level',
    props: { product: 'Mug' },
    element: { properties: ['product', 'revenue'] },
  };

  it('gets only the properties that its spec declares', async () => {
    const { views } = await showing([call('show_stock_level', { product: 'Mug', innerHTML: '<b>' })], {
      components: [stockLevel],
    });
    expect(views).toEqual([view]);
  });

  it("shows a tool's result, and is kept from the model with toolsOnly", async () => {
    const tool = { component: 'stock-level', show: () => ({ product: 'Mug' }) };
    const { views, model } = await showing([], { tool, components: [{ ...stockLevel, toolsOnly: true }] });
    expect(views).toEqual([view]);
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual(['sales', 'plan', 'compute', 'ask']);
  });
});

it("checks a tool's result against its component, with no `components` in the config", async () => {
  const fits = await showing([], { components: false, tool: { component: 'table', show: () => products } });
  expect(fits.views[0].props.rows[0]).toEqual(['Kettle', 48_210, 31_007]);
  const misfit = await showing([], { components: false, tool: { component: 'cards' } });
  expect(misfit.views).toEqual([{ component: 'data', props: sales }]);
  expect(misfit.logs).toContainEqual(expect.objectContaining({ level: 'warn', component: 'cards' }));
});

it.each([
  [{ components: ['pie'] }, 'components.0: "pie" is not built in'],
  [{ components: [{ ...stockLevel, name: 'Stock' }] }, 'components.0.name: must be a tag'],
  [{ components: [{ ...stockLevel, replies: {} }] }, 'components.0.replies: is not a setting'],
  [{ components: [stockLevel, stockLevel] }, 'listed twice'],
  [
    { components: [{ ...stockLevel, props: z.object({ innerHTML: z.string() }) }] },
    '"innerHTML" belongs to the DOM',
  ],
  [
    { tools: { sales: readTool({ component: 'form' }) } },
    'tools.sales.component: "form" cannot show a result',
  ],
])('refuses the config %j', async (agent, message) => {
  await expect(setUp({ model: scriptedModel(), ...agent })).rejects.toThrow(message);
});
