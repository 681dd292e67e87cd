// npm run bench -- runs [--db postgres]: the gateway's CPU time for one run of the usual size, and of ten times that.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { serve } from './server/gateway.ts';
import type { Job } from './server/sized.ts';
import { dbOption, openStores } from './server/stores.ts';
import { printGrowth, type Figures } from './server/timing.ts';

await using stores = await openStores(parseArgs({ options: dbOption }).values.db);
await using gateway = await serve(await stores.create());
const client = await gateway.signIn();

async function run(job: Job, thread: string = randomUUID(), after = 0): Promise<number> {
  const events = await client.command(
    thread,
    { type: 'send', agent: 'sized', text: JSON.stringify(job) },
    after,
  );
  const { rounds = 0, calls = 1 } = job;
  assert.equal(events.split('"step.finished"').length - 1, rounds * calls);
  return Number(/"seq":(\d+).*"run.finished","reason":"completed"/.exec(events)?.[1] ?? assert.fail(events));
}

async function measure(times: number): Promise<Figures> {
  const jobs: Record<string, Job> = {
    'A result of 2,000 rows': { rounds: 1, rows: 2000 * times },
    '8 rounds of 3 reads': { rounds: 8 * times, calls: 3, rows: 10 },
    '1,000 reports of progress': { rounds: 1, reports: 1000 * times },
    'An input of 1,000 words': { rounds: 1, inputWords: 1000 * times },
    'An answer of 3,000 words': { answerWords: 3000 * times },
  };
  const figures: Figures = {};
  for (const [name, job] of Object.entries(jobs)) figures[name] = await gateway.cpuOf(() => run(job));

  const thread = randomUUID();
  let seq = 0;
  const next = async (): Promise<number> => (seq = await run({ rounds: 1, rows: 500 }, thread, seq));
  for (let count = 0; count < 30 * times; count++) await next();
  return { ...figures, 'A run after 30 with large results': await gateway.cpuOf(next) };
}

printGrowth(['CPU ms', 'As named', 'Ten times that'], await measure(1), await measure(10));
