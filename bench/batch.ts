// npm run build, then node bench/batch.ts: how a batch's time grows with its rows, how long it holds up the gateway's
// other work, and how typing feels in the widget meanwhile. It fails if 10,000 rows take over twelve times 1,000.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '@hono/node-server';
import { createGateway, signToken, z, type Tool } from 'agent-run/gateway';
import type { BatchPage, ThreadSnapshot } from 'agent-run/protocol';
import { chromium as playwright } from 'playwright-core';
import writeWorkbook from 'write-excel-file/node';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { chromium, ensureProgram } from '../scripts/lib/programs.ts';

const secret = 'a-secret-that-only-this-benchmark-uses';
const folder = mkdtempSync(join(tmpdir(), 'agent-run-'));
let [ran, rowMs, file] = [0, 0, ''];
const set_price: Tool = {
  description: 'Sets a price.',
  input: z.object({ sku: z.string(), price: z.number().positive() }),
  batch: true,
  audit: ['sku'],
  allow: () => true,
  async run({ price }, { keepForUndo }) {
    await keepForUndo({ price });
    if (rowMs > 0) await sleep(rowMs);
    return { n: ++ran };
  },
  undo: { kind: 'restore', run() {} },
};
const model = scriptedModel(({ prompt }) =>
  prompt.at(-1)?.role === 'tool'
    ? 'Done.'
    : call('set_price_batch', { file, columns: { sku: 'SKU', price: 'Price' } }),
);
const gateway = createGateway({
  secret,
  db: join(folder, 'bench.db'),
  agents: { main: { model, tools: { set_price } } },
});
const token = await signToken({ user: 'u1', secret });
const headers = { Authorization: `Bearer ${token}`, Accept: 'application/x-ndjson' };
const request = async (path: string, body?: BodyInit): Promise<Response> =>
  gateway.request(`/v1/${path}`, { method: body ? 'POST' : 'GET', headers, body });
const json = async <Body>(path: string, body?: BodyInit): Promise<Body> =>
  (await request(path, body)).json() as Promise<Body>;
/** Resolves when nothing is at work any more. */
const command = async (thread: string, intent: object): Promise<unknown> =>
  (
    await request(`threads/${thread}/commands`, JSON.stringify({ id: crypto.randomUUID(), ...intent }))
  ).arrayBuffer();

async function fileOf(rows: number, format: string): Promise<BodyInit> {
  const table = [['SKU', 'Price'], ...Array.from({ length: rows }, (_, n) => [`00${n}`, 1 + n / 100])];
  return format === 'csv' ? table.join('\n') : new Uint8Array(await writeWorkbook(table).toBuffer());
}

async function propose(
  body: BodyInit,
  format: string,
): Promise<{ thread: string; approve: () => Promise<unknown> }> {
  const thread = crypto.randomUUID();
  file = `prices.${format}`;
  const { id } = await json<{ id: string }>(`files?name=${file}`, body);
  await command(thread, { type: 'send', agent: 'main', text: 'Go', files: [id] });
  const approval = (await json<ThreadSnapshot>(`threads/${thread}`)).runs[0]?.approvals[0]?.id;
  return { thread, approve: () => command(thread, { type: 'approve', approval }) };
}

async function timed<Result>(
  work: () => Promise<Result>,
): Promise<{ result: Result; ms: number; cpu: number; stall: number }> {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const [began, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  delay.disable();
  const { user, system } = process.cpuUsage(cpu);
  return { result, ms: performance.now() - began, cpu: (user + system) / 1000, stall: delay.max / 1e6 };
}

async function trial(
  rows: number,
  format = 'csv',
): Promise<Record<'checkMs' | 'runMs' | 'cpuMs' | 'stallMs', number>> {
  const body = await fileOf(rows, format);
  ran = 0;
  const check = await timed(() => propose(body, format));
  const run = await timed(check.result.approve);
  const { counts } = await json<BatchPage>(`threads/${check.result.thread}/batches/s1`);
  if (ran !== rows || counts.done !== rows)
    throw new Error(`Of ${rows} rows, ${ran} ran and ${counts.done} are done.`);
  const figures = {
    checkMs: check.ms,
    runMs: run.ms,
    cpuMs: check.cpu + run.cpu,
    stallMs: Math.max(check.stall, run.stall),
  };
  return Object.fromEntries(
    Object.entries(figures).map(([name, ms]) => [name, Math.round(ms)]),
  ) as typeof figures;
}

/** Each key's time from its press to the next frame, idle and then beside 10,000 running rows. */
async function typing(): Promise<void> {
  const { thread, approve } = await propose(await fileOf(10_000, 'csv'), 'csv');
  const html = `<!doctype html><script src="agent-run.js"></script><agent-run agent="main" token="${token}" thread="${thread}"></agent-run>`;
  const server = serve({
    hostname: '127.0.0.1',
    port: 0,
    fetch: (incoming, env) =>
      new URL(incoming.url).pathname === '/'
        ? new Response(html, { headers: { 'Content-Type': 'text/html' } })
        : gateway.fetch(incoming, env),
  });
  await once(server, 'listening');
  const browser = await playwright.launch({ executablePath: ensureProgram(chromium) });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await page.locator('[part~=batch-row]').first().waitFor();
    const times = await page.evaluateHandle(() => {
      const list: number[] = [];
      addEventListener(
        'keydown',
        ({ timeStamp }) =>
          requestAnimationFrame(() => setTimeout(() => list.push(performance.now() - timeStamp))),
        { capture: true },
      );
      return list;
    });
    const type = async (name: string): Promise<void> => {
      await page.locator('[part~=input]').pressSequentially('typing on '.repeat(10), { delay: 60 });
      const sorted = (await times.evaluate((list) => list.splice(0)))
        .toSorted((a, b) => a - b)
        .map(Math.round);
      if (sorted.length < 96) throw new Error(`Only ${sorted.length} of 100 keys were timed.`);
      const rows = await page.locator('[part~=batch-row]').count();
      console.log(
        `Key to frame, ${name}: median ${sorted[50]} ms, p95 ${sorted[95]} ms; ${rows} rows in the DOM`,
      );
    };
    await type('idle');
    [ran, rowMs] = [0, 10];
    const running = approve();
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    await page.locator('[part~=step-running] [part~=batch-row]').first().waitFor();
    await type('while rows run');
    if (ran === 10_000) throw new Error('The batch ended before the typing did.');
    await command(thread, { type: 'stop' });
    await running;
  } finally {
    await browser.close();
    server.close();
  }
}

try {
  await trial(1000);
  const trials = {
    1000: [] as Awaited<ReturnType<typeof trial>>[],
    10_000: [] as Awaited<ReturnType<typeof trial>>[],
  };
  for (let round = 0; round < 3; round++)
    for (const rows of [1000, 10_000] as const) trials[rows].push(await trial(rows));
  const [small, large] = Object.values(trials).map(
    (list) => list.toSorted((a, b) => a.checkMs + a.runMs - b.checkMs - b.runMs)[1]!,
  );
  console.table({
    '1,000': small,
    '10,000': large,
    '20,000': await trial(20_000),
    '20,000, xlsx': await trial(20_000, 'xlsx'),
  });
  const ratio = (large!.checkMs + large!.runMs) / (small!.checkMs + small!.runMs);
  console.log(`10,000 rows take ${ratio.toFixed(1)} times as long as 1,000 (medians of three).`);
  if (ratio > 12) process.exitCode = 1;
  await typing();
} finally {
  await gateway.close();
  rmSync(folder, { recursive: true });
}
