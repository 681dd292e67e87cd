// An agent that sets a price for each row of an attached file.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import { ToolError, type Agent, type Tool } from 'agent-run/gateway';
import { html } from 'hono/html';
import { createRuleModel } from '../model/model.ts';
import { transcriptOf, type Call, type SettledCall } from '../model/transcript.ts';
import { catalog } from '../shop/catalog.ts';
import { count, dollars } from '../shop/numbers.ts';
import { priceOf } from '../shop/records.ts';
import type { Shop } from '../shop/shop.ts';
import type { Page } from '../site/page.ts';
import { conditionsOf } from '../tools/conditions.ts';
import { createWrites } from '../tools/writes.ts';

/** With a product twice, one that the shop does not sell and a price that is none, to show what the checks find. */
export const sample = [
  'Product,New price',
  ...catalog.map(({ name, price }) => `${name},${(Math.round(price * 1.08) - 0.05).toFixed(2)}`),
  'Travel Mug,24.95',
  'Milk Frother,39.95',
  'Decaf Beans,ask Sam',
  '',
].join('\r\n');

interface Table {
  name: string;
  sheets: { sheet?: string; header: unknown[] }[];
}

function latestTable(prompt: LanguageModelV4Prompt): Table | undefined {
  const note = prompt
    .flatMap(({ role, content }) => (role === 'user' ? content : []))
    .findLast(
      (part) => part.type === 'text' && part.text.startsWith('[Gateway note] The user attached a table.'),
    );
  return note?.type === 'text' ? (JSON.parse(note.text.slice(note.text.indexOf('\n'))) as Table) : undefined;
}

function report({ outcome }: SettledCall): string {
  if (outcome.state === 'failed') return `Not every price was set. ${outcome.reason}`;
  if (outcome.state !== 'done') return 'That was not approved, so no price has changed.';
  const { done, not_run: left = [] } = outcome.output as { done: number; not_run?: string[] };
  const lines = left.map(
    (line) => `- ${line.replace(/: product: Invalid option.*/, ': the shop has no such product.')}`,
  );
  const set = `I set **${count(done)}** ${done === 1 ? 'price' : 'prices'} from the file.${outcome.cite}`;
  return lines.length > 0 ? `${set} These rows were left out:\n\n${lines.join('\n')}` : set;
}

function respond(prompt: LanguageModelV4Prompt, mayCall: boolean): Call[] | string {
  const entries = transcriptOf(prompt);
  const last = entries
    .slice(entries.findLastIndex(({ type }) => type === 'message'))
    .findLast((entry) => 'call' in entry);
  if (last) return report(last.call);

  const table = latestTable(prompt);
  if (!table || !mayCall)
    return 'Attach a CSV or xlsx file with the paperclip, and send it. This page has a sample to download.';
  for (const { sheet, header } of table.sheets) {
    const headed = (pattern: RegExp): string | undefined =>
      header.map(String).find((cell) => pattern.test(cell));
    const [product, price] = [headed(/product|item|name/i), headed(/new.*price/i) ?? headed(/price/i)];
    if (product && price)
      return [{ tool: 'set_price_batch', input: { file: table.name, sheet, columns: { product, price } } }];
  }
  return 'I found no columns for the product and its price. Head them “Product” and “Price”, and attach the file again.';
}

/** `model` is a real one, if the demo has one. */
export function createPricer(shop: Shop, model?: string): Agent {
  const { set_price: single } = createWrites(shop);
  const set_price: Tool = {
    ...single,
    batch: { key: ['product'] },
    // As slow and as unsure as the demo's conditions say, so that there is progress to watch and a row to retry.
    async run(input, context) {
      const { latencyMs, failureRate } = conditionsOf(shop);
      context.progress({ label: 'Updating', target: input.product });
      await sleep(latencyMs * (0.5 + Math.random()), undefined, { signal: context.signal });
      if (Math.random() < failureRate) throw new ToolError('The price database was busy.');
      return single.run(input, context);
    },
  };
  return {
    title: 'Price list',
    instructions:
      'You keep the prices of Copperline, a shop that sells coffee gear. Change them only when the user asks.',
    model: model ?? createRuleModel({ respond }),
    tools: { set_price },
  };
}

export const priceListPage: Page = {
  path: '/price-list',
  title: 'Price list',
  icon: 'M4 5h16v14H4zM4 10h16M4 14.5h16M14 5v14',
  agent: 'pricer',
  // A suggestion is sent as text alone, so it would leave the attached file behind.
  suggestions: [],
  render: (shop) =>
    html`<section class="card">
        <h2>Set prices from a file <small>every row is checked, and you approve once</small></h2>
        <p>
          <a download="prices.csv" href="data:text/csv;charset=utf-8,${encodeURIComponent(sample)}"
            >Download the sample</a
          >, or use a CSV or xlsx file of your own with a product and a price in each row. Attach it with the
          paperclip, and write “Set the prices from my file”.
        </p>
      </section>
      <section class="card">
        <h2>Prices now</h2>
        <table>
          <thead>
            <tr>
              <th>Product</th>
              <th>Price</th>
            </tr>
          </thead>
          <tbody>
            ${catalog.map(
              ({ name }) =>
                html`<tr>
                  <th scope="row">${name}</th>
                  <td>${dollars(priceOf(shop, name))}</td>
                </tr>`,
            )}
          </tbody>
        </table>
      </section>`,
};
