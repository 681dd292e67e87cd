// The gateway that the server's benchmarks run. A message names the tools that it wants called.
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineTool, ToolError, z } from 'agent-run/gateway';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { sized } from './sized.ts';

export const secret = 'a-secret-for-the-benchmark-and-nothing-else';

const input = z.object({ fails: z.boolean() });
const run = ({ fails }: { fails: boolean }): object => {
  if (fails) throw new ToolError('The database did not answer.');
  return { rows: [{ product: 'Kettle', units: 12 }] };
};
const tools = {
  read_sales: defineTool({ description: 'Reads sales.', input, risk: 'read', run }),
  read_stock: defineTool({ description: 'Reads stock.', input, risk: 'read', run }),
  set_price: defineTool({ description: 'Sets a price.', input, run, undo: { kind: 'restore', run() {} } }),
};

const restock = defineTool({
  description: 'Books a delivery.',
  input: z.object({
    sku: z.string(),
    name: z.string(),
    price: z.number().positive(),
    units: z.int(),
    due: z.iso.date(),
    delayMs: z.number(),
  }),
  batch: { key: ['sku'] },
  audit: ['sku'],
  allow: () => true,
  async run({ units, delayMs }, { keepForUndo }) {
    await keepForUndo({ units });
    if (delayMs > 0) await sleep(delayMs);
    return { units };
  },
  undo: { kind: 'restore', run() {} },
});
const columns = { sku: 'SKU', name: 'Name', price: 'Price', units: 'Units', due: 'Due' };

const model = scriptedModel(({ prompt }) => {
  // The script keeps every request, which would count as the gateway's memory.
  model.requests.length = 0;
  const last = prompt.at(-1);
  const text = last?.role === 'user' ? JSON.stringify(last.content) : '';
  const [, file, delay] = /Restock from (\S+), (\d+) ms a row/.exec(text) ?? [];
  if (file) return call('restock_batch', { file, columns, constants: { delayMs: Number(delay) } });
  const wanted = [...text.matchAll(/(read_\w+|set_price)(!?)/g)];
  return wanted.length > 0
    ? wanted.map(([, name = '', fails]) => call(name, { fails: !!fails }))
    : 'That is done, as far as it could be. '.repeat(10);
});

/** Writes until it is stopped. */
const talker: typeof model = {
  ...model,
  doStream: async () => ({
    stream: new ReadableStream({
      async pull(controller) {
        await sleep(10);
        controller.enqueue({ type: 'text-delta', id: 'text', delta: 'a ' });
      },
    }),
  }),
};

const instructions = 'You work in a shop.';

export default defineConfig({
  secret,
  origins: ['*'],
  log: (level, message, fields) => level === 'error' && console.error(message, fields),
  limits: { runsPerMinute: 1e9, commandsPerMinute: 1e9, tokensPerDay: 1e12, outputTokens: 50_000 },
  agents: {
    analyst: { instructions, model, tools },
    assistant: { instructions, model, tools },
    buyer: { instructions, model, tools: { restock } },
    talker: { instructions, model: talker },
    sized,
  },
});
