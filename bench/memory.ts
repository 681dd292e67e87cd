// npm run bench -- memory [--db postgres] [--runs 20000] [--at-once 50] [--pace 0]: a gateway's memory and CPU over many runs.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Customer, inParallel } from '../e2e/support/cluster/customer.ts';
import { Instance, secret } from '../e2e/support/cluster/instance.ts';
import { signToken } from '../packages/gateway/src/index.ts';
import { statusOf } from '../packages/protocol/src/index.ts';
import { query } from '../scripts/lib/postgres.ts';
import { dbOption, openStores } from './server/stores.ts';

const { values } = parseArgs({
  options: {
    ...dbOption,
    runs: { type: 'string', default: '20000' },
    'at-once': { type: 'string', default: '50' },
    pace: { type: 'string', default: '0' },
  },
});
const [runs, atOnce, paceMs] = [Number(values.runs), Number(values['at-once']), Number(values.pace)];
const rounds = Math.min(10, Math.ceil(runs / atOnce));
const mb = (bytes: number): number => Math.round(bytes / 1e5) / 10;

await using stores = await openStores(values.db);
const db = await stores.create();
await using stack = new AsyncDisposableStack();
const instance = stack.adopt(await new Instance({ db, paceMs }).start(), (own) => own.stop());
const storedBytes = async (): Promise<number> =>
  values.db === 'postgres'
    ? Number((await query(db, 'select pg_database_size(current_database()) as n'))[0].n)
    : statSync(db).size;

const outcomes: Record<string, number> = {};
const heaps: number[] = [];
const empty = await storedBytes();
let before = await instance.usage();
let finished = 0;
console.log(`At rest: heap ${mb(before.heapUsed)} MB, resident ${mb(before.rss)} MB`);

for (let round = 0; round < rounds; round++) {
  const began = performance.now();
  const size = Math.ceil(runs / rounds);
  let busy: ReturnType<Instance['usage']> | undefined;
  await inParallel(size, atOnce, async (index) => {
    // A run lasts 32 paces. Arrivals are spread so that all are at work when the first one ends.
    if (index < atOnce) await sleep((index / atOnce) * 25 * paceMs);
    const customer = new Customer({
      url: instance.url,
      token: await signToken({ user: `u${round}-${index}`, secret }),
    });
    // One in ten is left waiting for its approval, which must cost no memory either.
    await (index % 10 === 9 ? customer.ask() : customer.shop());
    if (index === 0) busy = instance.usage();
    const status = customer.state.runs.map(statusOf).join();
    outcomes[status] = (outcomes[status] ?? 0) + 1;
  });
  const peak = await busy;
  const after = await instance.usage();
  heaps.push(after.heapUsed);
  console.log(
    `${String((finished += size)).padStart(6)} runs: heap ${mb(after.heapUsed)} MB, resident ${mb(after.rss)} MB, of which V8 keeps ${mb(after.young)} MB for young objects ` +
      `(at work ${mb(peak?.heapUsed ?? 0)} and ${mb(peak?.rss ?? 0)} MB), ${((after.cpuMs - before.cpuMs) / size).toFixed(1)} ms of CPU a run, ` +
      `${Math.round((size * 1000) / (performance.now() - began))} runs a second`,
  );
  before = after;
}

console.log(`Once V8 has handed back its free pages: resident ${mb((await instance.usage(true)).rss)} MB`);
const errors = instance.logs.filter(({ level }) => level === 'error');
console.log({ outcomes, storedBytesPerRun: Math.round(((await storedBytes()) - empty) / finished), errors });
// The first rounds fill caches and compile code.
const [warm, last] = [heaps[2], heaps.at(-1)];
const growth = warm && last && rounds > 3 ? (last - warm) / (finished * (1 - 3 / rounds)) : undefined;
if (growth !== undefined)
  console.log(`The heap grew by ${Math.round(growth)} bytes a run after the third round.`);
const failed =
  errors.length > 0 ||
  (growth ?? 0) > 200 ||
  Object.keys(outcomes).some((status) => !['done', 'executing'].includes(status));
process.exitCode = Number(failed);
