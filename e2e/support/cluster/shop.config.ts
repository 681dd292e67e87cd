// The agent of the fault run and the memory run: it looks an order up, asks to pay it, and reports.
import { getHeapSpaceStatistics } from 'node:v8';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineConfig, z } from '../../../packages/gateway/src/index.ts';
import { call, scriptedModel, type Piece } from '../../../packages/gateway/src/testing/model.ts';

/** How long each piece of text takes, and a tenth of what a payment takes. */
const paceMs = Number(process.env.SHOP_PACE_MS ?? 0);
const ledger = process.env.SHOP_LEDGER;

const report = 'The order was looked up, and the payment was put to you. That is all there is to say.';

const slowly = (text: string): Piece[] =>
  text.split(/(?<= )/).flatMap((word, index) => (paceMs ? [sleep(index * paceMs), word] : word));

const model = scriptedModel(({ prompt }) => {
  model.requests.length = 0;
  const order = /order-[\w-]+/.exec(JSON.stringify(prompt))?.[0];
  const results = prompt.filter(({ role }) => role === 'tool').length;
  return results === 0 ? [call('find', { order }), call('pay', { order })] : slowly(report);
});

function tellUsage(): void {
  const { user, system } = process.cpuUsage();
  const young = getHeapSpaceStatistics().find(
    ({ space_name: name }) => name === 'new_space',
  )?.physical_space_size;
  console.log(JSON.stringify({ ...process.memoryUsage(), young, cpuMs: (user + system) / 1000 }));
}

// The memory run asks for these.
process.on('SIGUSR2', () => {
  globalThis.gc?.();
  tellUsage();
});
process.on('SIGWINCH', async () => {
  await globalThis.gc?.({ type: 'major', execution: 'async', flavor: 'last-resort' });
  // Another thread hands the pages back.
  setTimeout(tellUsage, 1000);
});

const input = z.object({ order: z.string() });

export default defineConfig({
  proxies: ['127.0.0.1'],
  limits: {
    pingMs: Number(process.env.SHOP_PING_MS),
    toolMs: 600_000,
    runsPerMinute: 1_000_000,
    tokensPerDay: 1e12,
  },
  agents: {
    shop: {
      model,
      tools: {
        find: {
          description: 'Finds an order.',
          input,
          risk: 'read',
          run: () => sleep(paceMs * 4, { open: true }),
        },
        pay: {
          description: 'Pays an order.',
          input,
          async run({ order }: { order: string }) {
            if (ledger) appendFileSync(ledger, `${order} ${Date.now()}\n`);
            return sleep(paceMs * 10, { paid: true });
          },
        },
      },
    },
  },
});
