// npm run bench -- knowledge [--db postgres] [--dimensions 1536]: reading and searching a site of 1,000 pages, and one
// of 10,000. With dimensions, a made-up embedding model gives vectors of that length at once.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { serveSite } from '../eval/knowledge/serve.ts';
import { median, percentile } from './figures.ts';
import { pageOf, titleOf, wordsOf } from './knowledge/site.ts';
import { serve, type Client, type Served } from './server/gateway.ts';
import { dbOption, openStores } from './server/stores.ts';
import { headings, mustBeUnder, printGrowth, type Figures } from './server/timing.ts';

const { values: flags } = parseArgs({
  options: { ...dbOption, dimensions: { type: 'string', default: '0' } },
});
await using stores = await openStores(flags.db);
const config = join(import.meta.dirname, 'knowledge/config.ts');

/** The time of the tool's step, by the gateway's own clock. */
async function search(client: Client, text: string): Promise<{ ms: number; result: string }> {
  const lines = (await client.command(randomUUID(), { type: 'send', agent: 'help', text })).split('\n');
  const [started, finished] = ['started', 'finished'].map((type) =>
    lines.find((line) => line.includes(`"step.${type}"`)),
  );
  assert.ok(started && finished, lines.join('\n'));
  return { ms: JSON.parse(finished).at - JSON.parse(started).at, result: finished };
}

/** Waits until the gateway has nothing left to do, and gives the CPU time and the longest stall since its start. */
async function settle(gateway: Served, client: Client): Promise<{ cpuMs: number; stallMs: number }> {
  // Loading the gateway's own code is no part of indexing.
  let last = await gateway.usage();
  let stallMs = 0;
  for (;;) {
    // Longer than the gateway takes to notice new pages.
    await sleep(6000);
    const now = await gateway.usage();
    stallMs = Math.max(stallMs, now.stallMs);
    const { sources } = await client.json<{ sources: { state: string }[] }>(
      '/v1/admin/agents/help/knowledge',
    );
    assert.notEqual(sources[0]?.state, 'failed');
    if (sources[0]?.state === 'ready' && now.cpuMs - last.cpuMs < 200) return { cpuMs: now.cpuMs, stallMs };
    last = now;
  }
}

async function measure(size: number): Promise<Figures> {
  const paths = Array.from({ length: size }, (_, page) => `/${page}`);
  using site = await serveSite(paths, (path) =>
    /^\/\d+$/.test(path) ? pageOf(Number(path.slice(1))) : undefined,
  );
  const db = await stores.create();
  const env = { KNOWLEDGE: JSON.stringify(site.source), DIMENSIONS: flags.dimensions };
  async function start<Result>(work: (gateway: Served, client: Client) => Promise<Result>): Promise<Result> {
    await using gateway = await serve(db, config, env);
    return await work(gateway, await gateway.signIn());
  }

  const first = await start(settle);
  return await start(async (gateway, client) => {
    const again = await settle(gateway, client);
    const { heapUsed, arrayBuffers, cpuMs } = await gateway.usage(true);
    const [short, long]: [number[], number[]] = [[], []];
    for (let round = 0; round < 110; round++) {
      const page = (round * 97) % size;
      const { ms, result } = await search(client, titleOf(page));
      assert.ok(result.includes(`${site.origin}/${page}#`), result);
      short.push(ms);
      long.push((await search(client, wordsOf(1e6 + round, 20))).ms);
    }
    return {
      'Read and index: CPU, ms': [first.cpuMs],
      'Index after a restart: CPU, ms': [again.cpuMs],
      'Longest stall meanwhile, ms': [Math.max(first.stallMs, again.stallMs)],
      'Memory, MB': [(heapUsed + arrayBuffers) / 2 ** 20],
      'A whole run with one search: CPU, ms': [
        ((await gateway.usage()).cpuMs - cpuMs) / (short.length + long.length),
      ],
      // The first rounds warm the code up.
      'Search of 6 words, ms': short.slice(10),
      'Search of 20 words, ms': long.slice(10),
    };
  });
}

const sizes = [1000, 10_000] as const;
const [usual, large] = [await measure(sizes[0]), await measure(sizes[1])];
printGrowth(['', ...headings(sizes, 'pages')], usual, large);
for (const name of ['Search of 6 words, ms', 'Search of 20 words, ms'])
  mustBeUnder(50, `${name}, 95th percentile`, percentile(large[name]!, 0.95));
mustBeUnder(100, 'Longest stall, ms', large['Longest stall meanwhile, ms']![0]!);
for (const name of ['Read and index: CPU, ms', 'Index after a restart: CPU, ms', 'Memory, MB'])
  mustBeUnder(11, `${name}, large to usual`, median(large[name]!) / median(usual[name]!));
