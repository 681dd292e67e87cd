// What the rule-based model does as the explorer: each request is a script of turns.
import { isDeepStrictEqual } from 'node:util';
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import { read } from '../model/reading/read.ts';
import { transcriptOf, type Call } from '../model/transcript.ts';
import { monthsFrom, periodBefore, periodName, type Day, type Period } from '../shop/calendar.ts';
import { count, dollars } from '../shop/numbers.ts';
import type { Inventory, Sales } from '../shop/queries.ts';

interface Result {
  cite: number;
  output: any;
}

/** Yields the calls of each turn, is handed their results, and returns the answer. */
type Script = Generator<Call[], string, Result[]>;

const usd = (key: string, label: string) => ({ key, label, unit: 'USD' });
const stock: Call = { tool: 'query_inventory_db', input: {} };

function plan(...steps: [tool: string, description: string][]): Call {
  return { tool: 'plan', input: { steps: steps.map(([tool, description]) => ({ tool, description })) } };
}

function salesIn(period: Period): Call {
  const before = periodBefore(period);
  return {
    tool: 'query_sales_db',
    input: { ...period, compare_from: before.from, compare_to: before.to },
  };
}

function* dashboard(period: Period, today: Day): Script {
  const [month, year] = (yield [
    plan(
      ['query_sales_db', `Sales, ${periodName(period)}`],
      ['query_sales_db', 'Twelve months of sales'],
      ['show_key_figures', 'Key figures'],
      ['show_line_chart', 'Revenue by month'],
    ),
    salesIn(period),
    { tool: 'query_sales_db', input: monthsFrom(today, -12, 12) },
  ]) as [Result, Result];
  const { cite } = month;
  const figures = [
    {
      label: 'Revenue',
      unit: 'USD',
      from: { cite, path: 'total.revenue', changePath: 'total.change_percent' },
    },
    { label: 'Units sold', from: { cite, path: 'total.units' } },
  ];
  const columns = [{ key: 'month' }, usd('revenue', 'Revenue')];
  yield [
    { tool: 'show_key_figures', input: { title: periodName(period), figures } },
    {
      tool: 'show_line_chart',
      input: { title: 'Revenue by month', from: { cite: year.cite, path: 'by_month' }, columns },
    },
  ];
  return `Revenue for ${periodName(period)} was ${dollars((month.output as Sales).total.revenue)}.[^${cite}]`;
}

function* comparison(period: Period, chart: boolean): Script {
  const [tool, title] = chart ? ['show_bar_chart', 'Revenue by channel'] : ['show_table', 'Sales by product'];
  const [{ cite, output }] = (yield [
    plan(['query_sales_db', `Sales, ${periodName(period)}`], [tool, title]),
    salesIn(period),
  ]) as [Result];
  const revenue = usd('revenue', periodName(period));
  const columns = chart
    ? [{ key: 'channel' }, revenue, usd('previous_revenue', periodName(periodBefore(period)))]
    : [{ key: 'product' }, revenue, { key: 'units' }, { key: 'change_percent', label: 'Change', unit: '%' }];
  yield [{ tool, input: { title, from: { cite, path: chart ? 'by_channel' : 'by_product' }, columns } }];
  const { by_channel: channels, by_product: products } = output as Sales;
  return `${chart ? channels[0]?.channel : products[0]?.product} brought in the most.[^${cite}]`;
}

function* reorder(): Script {
  const [{ cite, output }] = (yield [stock]) as [Result];
  const low = (output as Inventory).products
    .toSorted((a, b) => a.in_stock / a.reorder_at - b.in_stock / b.reorder_at)
    .slice(0, 3);
  const options = low.map((row) => ({ label: row.product, description: `${count(row.in_stock)} in stock` }));
  const [picked] = yield [
    { tool: 'show_choice', input: { prompt: 'Which product should be reordered?', options } },
  ];
  const fields = [
    { name: 'units', label: 'Units', type: 'integer', min: 1 },
    { name: 'by', label: 'Needed by', type: 'date', optional: true },
  ];
  const [filled] = yield [
    {
      tool: 'show_form',
      input: { prompt: `Reorder the ${picked?.output.reply}`, fields, submit: 'Draft it' },
    },
  ];
  const row = low.find(({ product }) => product === picked?.output.reply);
  const text = `${count(row?.in_stock ?? 0)} in stock`;
  yield [
    {
      tool: 'show_cards',
      input: { cards: [{ title: row?.product, badge: `${filled?.output.reply.units} units`, text }] },
    },
  ];
  return `That is the draft, with today’s stock.[^${cite}] Nothing has been ordered.`;
}

function* discount(product: string): Script {
  const [{ output }] = (yield [stock]) as [Result];
  const price = (output as Inventory).products.find((row) => row.product === product)?.price;
  const [picked] = yield [{ tool: 'show_discount_dial', input: { product, price } }];
  const { reply } = picked?.output ?? {};
  return `With that discount, the ${product} would cost ${dollars(reply.price)}. Its price has not been changed.`;
}

function* highlight(product: string): Script {
  yield [{ tool: 'highlight_product', input: { product } }];
  return `The ${product} is highlighted in the page’s table.`;
}

function scriptFor(text: string, today: Day): Script | undefined {
  const { focus, topics, unsupported, unknownProduct, prices, manner } = read(text, today);
  if (unsupported || unknownProduct || manner.cancel) return undefined;
  const product = focus.products?.[0];
  if (product && /highlight|find|where/.test(text)) return highlight(product);
  if (product && /discount|% off/.test(text)) return discount(product);
  if (/reorder|restock/.test(text)) return reorder();

  // The rest show the whole shop's sales in one period, which must not pass for the answer to a narrower question.
  const { period: asked = monthsFrom(today, -1), by: _, ...narrower } = focus;
  const isOther = topics.some((topic) => topic !== 'sales') || prices.length > 0;
  if (isOther || Object.keys(narrower).length > 0 || asked.from > today) return undefined;
  const period = { ...asked, to: asked.to < today ? asked.to : today };
  if (/table|product|channel/.test(text)) return comparison(period, text.includes('channel'));
  return /dashboard|revenue|sales|chart/.test(text) ? dashboard(period, today) : undefined;
}

/** The model keeps nothing, so each turn plays the script again from its start, with the results so far. */
export function respond(prompt: LanguageModelV4Prompt, mayCall: boolean, today: Day): Call[] | string {
  const all = transcriptOf(prompt);
  const [message, ...entries] = all.slice(all.findLastIndex(({ type }) => type === 'message'));
  const script = scriptFor(message?.type === 'message' ? message.text.toLowerCase() : '', today);
  if (!script)
    return 'I did not understand that. Ask me for a dashboard, a table of products, a chart of channels, a reorder or a discount.';
  const settled = entries.flatMap((entry) => ('call' in entry ? entry.call : []));
  for (let turn = script.next([]); ;) {
    if (turn.done) return turn.value;
    const calls = turn.value.filter(({ tool }) => tool !== 'plan');
    const outcomes = calls.map(
      ({ tool, input }) =>
        settled.findLast((call) => call.tool === tool && isDeepStrictEqual(call.input, input))?.outcome,
    );
    if (mayCall && outcomes.every((outcome) => !outcome)) return turn.value;
    const results = outcomes.flatMap((outcome) =>
      outcome?.state === 'done' ? { cite: Number(outcome.cite.slice(2, -1)), output: outcome.output } : [],
    );
    if (results.length < calls.length)
      return 'A step did not finish, so I cannot show that. Retry it, or ask again.';
    turn = script.next(results);
  }
}
