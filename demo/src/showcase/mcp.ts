// An agent whose tools all come from elsewhere: the supplier's MCP server, and the user's own computer.
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import type { Agent } from 'agent-run/gateway';
import { createRuleModel } from '../model/model.ts';
import { findQuantity } from '../model/reading/quantity.ts';
import { findProducts } from '../model/reading/vocabulary.ts';
import { latestExchange, type Call, type SettledCall } from '../model/transcript.ts';
import { catalog } from '../shop/catalog.ts';
import { count, dollars } from '../shop/numbers.ts';
// oxlint-disable-next-line import/default -- the bundler gives the file's text
import supplier from './mcp-supplier.js?raw';

export const wholesalePrices = Object.fromEntries(
  catalog.map(({ name, price }) => [name, Math.round(price * 0.55)]),
);
const [check, place, list] = [
  'supplier__check_warehouses',
  'supplier__place_order',
  'bridge__list_directory',
];

interface Warehouse {
  warehouse: string;
  in_stock: number;
  days: number;
}

function report({ tool, outcome }: SettledCall): string {
  if (outcome.state === 'failed') return `That did not work. ${outcome.reason}`;
  if (outcome.state !== 'done') return 'That was not approved, so nothing was done.';
  const { cite } = outcome;
  const output = outcome.output as Record<string, any>;
  if (tool === list)
    return `The folder that you lent holds ${cite}:\n\n${String(output.content).replace(/^/gm, '    ')}`;
  if (tool === place)
    return `Order **${output.order}** is placed: ${output.quantity} × ${output.product} for ${dollars(output.total)}, shipped ${output.shipping}.${cite} The step's card has its label.`;
  const rows = (output.warehouses as Warehouse[]).map(
    (row) => `| ${row.warehouse} | ${count(row.in_stock)} | ${row.days} |`,
  );
  return [
    `The supplier sells the ${output.product} at ${dollars(output.unit_price)}.${cite}\n`,
    '| Warehouse | In stock | Days to deliver |\n|---|--:|--:|',
    ...rows,
  ].join('\n');
}

function respond(prompt: LanguageModelV4Prompt, mayCall: boolean, tools: string[]): Call[] | string {
  const { text, last } = latestExchange(prompt);
  if (last) return report(last);

  const [product, ...others] = findProducts(text.toLowerCase()).flatMap(({ candidates }) => candidates);
  const orders = /\b(?:order|buy)\b/i.test(text);
  const quantity = orders && findQuantity(text.toLowerCase());
  if (/computer|folder|files/i.test(text)) {
    if (mayCall && tools.includes(list)) return [{ tool: list, input: { path: '.' } }];
    return 'Your computer is not connected. Run the command on this page, and ask again.';
  }
  if (!mayCall || !product || others.length > 0 || (orders && !quantity))
    return 'I did not understand that. Name one product, and I will check what the supplier has. Or say “Order 20 kettles”.';
  return [quantity ? { tool: place, input: { product, quantity } } : { tool: check, input: { product } }];
}

/** `model` is a real one, if the demo has one. */
export const createBuyer = (model?: string): Agent => ({
  title: 'Buyer',
  instructions:
    'You buy stock for Copperline, a shop that sells coffee gear. Order only when the user asks for it.',
  model: model ?? createRuleModel({ respond }),
  bridge: true,
  mcp: {
    supplier: {
      command: process.execPath,
      args: ['--input-type=module', '--eval', supplier],
      env: { PRICES: JSON.stringify(wholesalePrices) },
      lazy: true,
      tools: {
        check_warehouses: { risk: 'read' },
        place_order: { label: 'Order {quantity} × {product}' },
      },
    },
  },
});
