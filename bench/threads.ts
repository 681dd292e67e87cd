// `node bench/threads.ts`, after `npm run build`: what long threads and waiting runs cost the built gateway.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { createGateway, signToken, z } from 'agent-run/gateway';
import type { ThreadSnapshot } from 'agent-run/protocol';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';

const secret = 'a-secret-that-only-this-benchmark-uses';
const waitingRuns = 10_000;

/** The measured process. It answers each message with its memory after a full collection. */
async function runGateway(db: string): Promise<void> {
  const model = scriptedModel(({ prompt }) => {
    // The script keeps every request, which would count as the gateway's memory.
    model.requests.length = 0;
    return prompt.at(-1)?.role === 'tool'
      ? 'Order A-17 has shipped[^1], and should arrive this week.'
      : call(JSON.stringify(prompt.at(-1)).includes('Refund') ? 'refund' : 'look_up', { order: 'A-17' });
  });
  const tool = {
    description: 'An order.',
    input: z.object({ order: z.string() }),
    run: () => ({ state: 'shipped' }),
  };
  const gateway = createGateway({
    secret,
    db,
    limits: { runsPerMinute: 1e9, tokensPerDay: 1e12 },
    agents: { main: { model, tools: { look_up: { ...tool, risk: 'read' }, refund: tool } } },
  });
  await gateway.ready;
  serve({ fetch: gateway.fetch, hostname: '127.0.0.1', port: 0 }, (address) => process.send?.(address));
  process.on('disconnect', () => process.exit());
  process.on('message', async () => {
    // The last resort also makes V8 hand back the pages that it has freed.
    await gc?.({ type: 'major', execution: 'async', flavor: 'last-resort' });
    setTimeout(() => process.send?.(process.memoryUsage()), 1000);
  });
}

async function withGateway(db: string, use: (gateway: Client) => Promise<void>): Promise<void> {
  const child = fork(import.meta.filename, [db], {
    execArgv: ['--expose-gc', '--disable-warning=ExperimentalWarning'],
  });
  const [{ port }] = (await once(child, 'message')) as [AddressInfo];
  const headers = {
    Authorization: `Bearer ${await signToken({ user: 'u1', secret })}`,
    Accept: 'application/x-ndjson',
  };
  async function request(path: string, body?: object): Promise<string> {
    const init = body ? { method: 'POST', body: JSON.stringify({ id: randomUUID(), ...body }) } : {};
    const response = await fetch(`http://127.0.0.1:${port}/v1/threads/${path}`, { headers, ...init });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.text();
  }
  async function memory(): Promise<NodeJS.MemoryUsage> {
    child.send('weigh');
    return (await once(child, 'message'))[0] as NodeJS.MemoryUsage;
  }
  try {
    await use({ request, memory });
  } finally {
    child.kill();
    await once(child, 'exit');
  }
}

interface Client {
  request(path: string, body?: object): Promise<string>;
  memory(): Promise<NodeJS.MemoryUsage>;
}

function verdict(text: string, met: boolean): void {
  console.log(`${text}: ${met ? 'met' : 'MISSED'}`);
  if (!met) process.exitCode = 1;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

async function opening({ request }: Client): Promise<void> {
  const threads = [10, 1000].map((runs) => ({ runs, id: randomUUID(), times: [] as number[] }));
  for (const { runs, id } of threads) {
    let seq = 0;
    for (let run = 0; run < runs; run++) {
      const stream = await request(`${id}/commands?after=${seq}`, {
        type: 'send',
        agent: 'main',
        text: 'Where is A-17?',
      });
      seq = Number(/"seq":(\d+).*"run.finished","reason":"completed"/.exec(stream)?.[1]);
    }
  }
  // As the widget does it: the last ten runs, and then the stream from there. In turns, so that both meet the same noise.
  for (let round = -100; round < 500; round++) {
    for (const { id, times } of threads) {
      const start = performance.now();
      const { seq, runs } = JSON.parse(await request(`${id}?limit=10`)) as ThreadSnapshot;
      await request(`${id}/events?after=${seq}`);
      if (round >= 0) times.push(performance.now() - start);
      if (runs.filter(({ steps }) => steps[0]?.state === 'done').length !== 10)
        throw new Error('Runs are missing.');
    }
  }
  const [short = NaN, long = NaN] = threads.map(({ times }) => median(times));
  console.log(
    `Opening a thread, median of 500: ${short.toFixed(2)} ms with 10 runs, ${long.toFixed(2)} ms with 1,000`,
  );
  verdict(`${(long / short).toFixed(2)} times as long, for a goal of 1.5`, long / short <= 1.5);
}

async function waiting({ request, memory }: Client): Promise<void> {
  async function start(count: number, stop: boolean): Promise<void> {
    const user = async (): Promise<void> => {
      while (count-- > 0) {
        const id = randomUUID();
        const stream = await request(`${id}/commands`, { type: 'send', agent: 'main', text: 'Refund A-17' });
        if (!/approval\.requested[^]*"waiting":true/.test(stream))
          throw new Error(`A run does not wait:\n${stream}`);
        if (stop) await request(`${id}/commands`, { type: 'stop' });
      }
    };
    await Promise.all(Array.from({ length: 10 }, user));
  }
  const mb = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
  async function weigh(when: string): Promise<NodeJS.MemoryUsage> {
    const usage = await memory();
    console.log(
      `${when.padEnd(36)} heap ${mb(usage.heapUsed).padStart(8)}   RSS ${mb(usage.rss).padStart(9)}`,
    );
    return usage;
  }

  await weigh('Just started');
  // Any traffic grows a new process: compiled code, the young heap, the allocator's pools and SQLite's cache.
  await start(2000, true);
  const before = await weigh('After 2,000 runs that have ended');
  await start(waitingRuns, false);
  const after = await weigh('With 10,000 more that wait');
  const [heap, rss] = [after.heapUsed - before.heapUsed, after.rss - before.rss];
  verdict(
    `The waiting runs add ${mb(heap)} of heap and ${mb(rss)} of RSS, for a goal of 20 MB`,
    Math.max(heap, rss) < 20e6,
  );
}

if (process.send) await runGateway(process.argv[2] ?? '');
else {
  const folder = mkdtempSync(join(tmpdir(), 'agent-run-bench-'));
  try {
    await withGateway(join(folder, 'opening.db'), opening);
    await withGateway(join(folder, 'waiting.db'), waiting);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
