// npm run bench -- growth [--db postgres]: what a user's requests cost with 100 threads and one of 100 runs, and with
// ten times as much.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import type { ThreadList, ThreadSnapshot } from 'agent-run/protocol';
import { median } from './figures.ts';
import { serve } from './server/gateway.ts';
import { dbOption, openStores } from './server/stores.ts';
import { mustBeUnder, printGrowth, time, type Figures } from './server/timing.ts';

await using stores = await openStores(parseArgs({ options: dbOption }).values.db);

async function measure(size: number): Promise<Figures> {
  await using gateway = await serve(await stores.create());
  const client = await gateway.signIn();
  const seen = new Map<string, number>();
  async function send(thread: string): Promise<void> {
    const intent = { type: 'send', agent: 'assistant', text: `Question ${seen.size}: read_sales` };
    const events = await client.command(thread, intent, seen.get(thread));
    const seq = /"seq":(\d+).*"run.finished","reason":"completed"/.exec(events)?.[1];
    assert.ok(seq, events);
    seen.set(thread, Number(seq));
  }
  const list = async (query: string, found: number): Promise<void> =>
    assert.equal((await client.json<ThreadList>(`/v1/threads?${query}`)).threads.length, found);
  const erase = (path: string): Promise<string> => client.text(path, { method: 'DELETE' });
  /** The first half of the rounds warms the code up. */
  const often = async (work: () => Promise<unknown>): Promise<number[]> => (await time(work, 202)).slice(101);

  const long = randomUUID();
  for (let run = 0; run < size; run++) await Promise.all([send(long), send(randomUUID())]);
  const short = [...seen.keys()].filter((thread) => thread !== long);
  return {
    'List threads': await often(() => list('limit=20', 20)),
    'Search threads, finding none': await often(() => list('q=zebra', 0)),
    // As the widget does it: the last ten runs, and then the stream from there.
    'Open the long thread': await often(async () => {
      const { seq, runs } = await client.json<ThreadSnapshot>(`/v1/threads/${long}?limit=10`);
      assert.equal(runs.filter(({ steps }) => steps[0]?.state === 'done').length, 10);
      await client.text(`/v1/threads/${long}/events?after=${seq}`);
    }),
    'Read all its events': await time(() => client.text(`/v1/threads/${long}/events`), 5),
    'A run in a new thread': await time(() => send(randomUUID()), 21),
    'A run in the long thread': await time(() => send(long), 21),
    'Erase a thread': await time((round) => erase(`/v1/threads/${short[round]}`), 5),
    'Erase the long thread': await time(() => erase(`/v1/threads/${long}`)),
    'Erase the user': await time(async () =>
      assert.deepEqual(JSON.parse(await erase('/v1/admin/users/bench')), { threads: size + 21 - 5 }),
    ),
  };
}

const [usual, large] = [await measure(100), await measure(1000)];
printGrowth(['ms', '100 threads, and one of 100 runs', '1,000 of each'], usual, large);
const opening = 'Open the long thread';
mustBeUnder(1.5, `${opening}, large to usual`, median(large[opening] ?? []) / median(usual[opening] ?? []));
