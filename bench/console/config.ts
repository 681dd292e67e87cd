// The gateway that the console's benchmark fills and then serves. A message names the tools that it wants called.
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, defineTool, ToolError, z } from '../../packages/gateway/src/index.ts';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';

export const secret = 'a-secret-for-the-benchmark-and-nothing-else';
export const deltaMs = 10;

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

const model = scriptedModel(({ prompt }) => {
  const last = prompt.at(-1);
  if (last?.role !== 'user') return 'That is done, as far as it could be.';
  const wanted = JSON.stringify(last.content).matchAll(/(read_\w+|set_price)(!?)/g);
  return [...wanted].map(([, name = '', fails]) => call(name, { fails: !!fails }));
});

/** Writes until it is stopped. */
const talker: typeof model = {
  ...model,
  doStream: async () => ({
    stream: new ReadableStream({
      async pull(controller) {
        await sleep(deltaMs);
        controller.enqueue({ type: 'text-delta', id: 'text', delta: 'a ' });
      },
    }),
  }),
};

const instructions = 'You work in a shop.';

export default defineConfig({
  secret,
  log() {},
  limits: { runsPerMinute: 10_000, outputTokens: 50_000 },
  agents: {
    analyst: { instructions, model, tools },
    assistant: { instructions, model, tools },
    talker: { instructions, model: talker },
  },
});
