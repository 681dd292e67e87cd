// npm run bench -- waiting [--db postgres]: the memory that 10,000 runs cost while they wait for a person.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { inParallel } from '../e2e/support/cluster/customer.ts';
import { serve } from './server/gateway.ts';
import { dbOption, openStores } from './server/stores.ts';
import { mustBeUnder } from './server/timing.ts';

await using stores = await openStores(parseArgs({ options: dbOption }).values.db);
await using gateway = await serve(await stores.create());
const client = await gateway.signIn();

const start = (runs: number, stop: boolean): Promise<unknown> =>
  inParallel(runs, 10, async () => {
    const thread = randomUUID();
    const events = await client.command(thread, { type: 'send', agent: 'assistant', text: 'set_price' });
    assert.match(events, /approval\.requested[^]*"waiting":true/);
    if (stop) await client.command(thread, { type: 'stop' });
  });

async function weigh(when: string): Promise<{ heap: number; rss: number }> {
  const usage = await gateway.usage(true);
  const [heap, rss] = [usage.heapUsed / 1e6, usage.rss / 1e6];
  console.log(`${when}: heap ${heap.toFixed(1)} MB, resident ${rss.toFixed(1)} MB`);
  return { heap, rss };
}

await weigh('Just started');
// Any traffic grows a new process: compiled code, the young heap, the allocator's pools and SQLite's cache.
await start(2000, true);
const before = await weigh('After 2,000 runs that have ended');
await start(10_000, false);
const after = await weigh('With 10,000 more that wait');
mustBeUnder(20, 'Heap that the waiting runs add, MB', after.heap - before.heap);
mustBeUnder(20, 'Resident memory that they add, MB', after.rss - before.rss);
