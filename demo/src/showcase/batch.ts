// An agent that sets a price for each row of an attached file.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import { ToolError, type Agent, type Tool } from 'agent-run/gateway';
import { createRuleModel } from '../model/model.ts';
import { type Call, latestExchange, type SettledCall } from '../model/transcript.ts';
import { count } from '../shop/numbers.ts';
import type { Shop } from '../shop/shop.ts';
import { conditionsOf } from '../tools/conditions.ts';
import { createWrites } from '../tools/writes.ts';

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
  const lines = left.map((line) => `- ${line}`);
  const set = `I set **${count(done)}** ${done === 1 ? 'price' : 'prices'} from the file.${outcome.cite}`;
  return lines.length > 0 ? `${set} These rows were left out:\n\n${lines.join('\n')}` : set;
}

function respond(prompt: LanguageModelV4Prompt, mayCall: boolean): Call[] | string {
  const { last } = latestExchange(prompt);
  if (last) return report(last);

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
