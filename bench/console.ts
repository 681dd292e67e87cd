// `node bench/console.ts`, after `npm run build`: the console and the audit commands on 10,000 and 100,000 runs.
// It fails if a goal is missed. With `--dir FOLDER` the recorded runs are kept there, and used again.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, devNull, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { chromium as playwright, type Browser } from 'playwright-core';
import { signToken } from '../packages/gateway/src/index.ts';
import type { MeasuresReport, RunList, Verification } from '../packages/protocol/src/index.ts';
import { bin } from '../scripts/lib/paths.ts';
import { chromium, ensureProgram } from '../scripts/lib/programs.ts';
import { secret } from './console/config.ts';
import { multiply, record } from './console/fill.ts';

const [recordedRuns, days] = [2000, 180];
const sizes = [10_000, 100_000];
const goals = { firstViewRatio: 10, gapMs: 250, memoryRatio: 1.5 };

const token = await signToken({ user: 'bench', roles: ['operator'], secret, expiresInSeconds: 86_400 });
const headers = { Authorization: `Bearer ${token}` };

async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { headers, ...init });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response;
}

async function serve(db: string): Promise<{ url: string; stop(): Promise<unknown> }> {
  const config = join(import.meta.dirname, 'console/config.ts');
  const args = [bin, 'serve', '--config', config, '--db', db, '--port', '0'];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exit = once(child, 'exit');
  for await (const text of child.stdout.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
    const url = /listening on (\S+)/.exec(text)?.[1];
    if (url) return { url, stop: () => (child.kill(), exit) };
  }
  throw new Error('The gateway did not start.');
}

/** From opening the link with an empty cache until the overview shows its figures: the median of seven. */
async function firstView(browser: Browser, url: string): Promise<number> {
  const times: number[] = [];
  while (times.length < 7) {
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(`${url}/console#token=${token}`, { waitUntil: 'commit' });
    await page.locator('console-measure .value', { hasText: /\d%/ }).first().waitFor();
    times.push(performance.now() - start);
    await page.close();
  }
  return Math.round(times.toSorted((a, b) => a - b)[3] ?? NaN);
}

/** How long `work` takes, and the longest that a stream of text on the same gateway falls silent meanwhile. */
async function besideStream(
  url: string,
  work: () => Promise<unknown>,
): Promise<{ ms: number; gapMs: number }> {
  const commands = `${url}/v1/threads/${randomUUID()}/commands`;
  const post = (command: object, Accept = 'application/json'): Promise<Response> =>
    request(commands, {
      method: 'POST',
      headers: { ...headers, Accept },
      body: JSON.stringify({ id: randomUUID(), ...command }),
    });
  const stream = await post({ type: 'send', agent: 'talker', text: 'Talk.' }, 'application/x-ndjson');
  let [last, gapMs] = [performance.now(), 0];
  const reading = (async () => {
    for await (const text of stream.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if (!text.includes('text.delta')) continue;
      gapMs = Math.max(gapMs, performance.now() - last);
      last = performance.now();
    }
  })();
  await sleep(300);
  gapMs = 0;
  const start = performance.now();
  await work();
  const ms = Math.round(performance.now() - start);
  await sleep(150);
  // A stream that has died is silent too.
  const worst = Math.round(Math.max(gapMs, performance.now() - last));
  await post({ type: 'stop' });
  await reading;
  return { ms, gapMs: worst };
}

async function queries(url: string, size: number): Promise<Record<string, { ms: number; gapMs: number }>> {
  const admin = (path: string, init?: RequestInit): Promise<Response> =>
    request(`${url}/v1/admin/${path}`, init);
  const json = async <Body>(path: string): Promise<Body> => (await admin(path)).json() as Promise<Body>;
  const drain = async (path: string): Promise<void> => (await admin(path)).body?.pipeTo(new WritableStream());
  const [one, other] = (await json<RunList>('runs')).runs;
  const work: Record<string, () => Promise<unknown>> = {
    'nothing, for 10 s': () => sleep(10_000),
    'measures, 30 days': () => drain('measures'),
    'measures, 365 days': async () => {
      const { total } = await json<MeasuresReport>(`measures?from=${Date.now() - 365 * 86_400_000}`);
      if (total.runs < size) throw new Error(`The measures count only ${total.runs} runs.`);
    },
    'runs, first page': () => drain('runs'),
    'runs, a search with no match': async () => {
      let page = await json<RunList>('runs?q=zebra');
      while (page.next) page = await json<RunList>(`runs?q=zebra&cursor=${page.next}`);
    },
    'one run and its trail': async () => {
      await drain(`threads/${one?.thread}/runs/r1/events`);
      await drain(`audit?thread=${one?.thread}`);
    },
    'trail, an action with no match': () => drain('audit?action=undo.failed'),
    'export as CSV': () => drain('audit/export?format=csv'),
    'export as NDJSON': () => drain('audit/export'),
    verify: async () => {
      const result = await json<Verification>('audit/verify');
      if (!result.ok) throw new Error(result.message);
      console.error(`The trail has ${result.entries} entries.`);
    },
    metrics: async () => (await request(`${url}/metrics`)).text(),
    'erase a thread': () => admin(`threads/${one?.thread}`, { method: 'DELETE' }),
    'erase a user': () => admin(`users/${other?.user}`, { method: 'DELETE' }),
  };
  const results: Record<string, { ms: number; gapMs: number }> = {};
  for (const [name, each] of Object.entries(work)) results[name] = await besideStream(url, each);
  return results;
}

/** Sampled, because the system's own peak starts at the size of the parent process. */
async function peakMegabytes(args: string[]): Promise<number> {
  const probe = `let peak = 0;
    const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
    setInterval(sample, 10).unref();
    process.on('exit', () => console.error('peak ' + sample()));`;
  const preload = `data:text/javascript,${encodeURIComponent(probe)}`;
  const { stderr } = await promisify(execFile)(process.execPath, [
    '--import',
    preload,
    bin,
    'audit',
    ...args,
  ]);
  return Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1e6);
}

async function measure(db: string, size: number) {
  const gateway = await serve(db);
  try {
    const browser = await playwright.launch({ executablePath: ensureProgram(chromium) });
    const firstViewMs = await firstView(browser, gateway.url).finally(() => browser.close());
    const timings = await queries(gateway.url, size);
    const exportMb = await peakMegabytes(['export', '--format', 'csv', '--out', devNull, '--db', db]);
    const verifyMb = await peakMegabytes(['verify', '--db', db]);
    console.log(`\n${size.toLocaleString('en')} runs (load average ${loadavg()[0]?.toFixed(1)})`);
    console.table(timings);
    console.table({ firstViewMs, exportMb, verifyMb });
    return {
      firstViewMs,
      exportMb,
      verifyMb,
      gapMs: Math.max(...Object.values(timings).map(({ gapMs }) => gapMs)),
    };
  } finally {
    await gateway.stop();
  }
}

const { dir } = parseArgs({ options: { dir: { type: 'string' } } }).values;
const scratch = mkdtempSync(join(tmpdir(), 'agent-run-bench-'));
try {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  if (dir) mkdirSync(dir, { recursive: true });
  const recorded = join(dir ?? scratch, 'recorded.db');
  if (!existsSync(recorded)) await record(recorded, recordedRuns, days);
  const results = [];
  for (const size of sizes) {
    const db = join(scratch, `${size}.db`);
    multiply(recorded, db, size / recordedRuns);
    results.push(await measure(db, size));
  }
  const [small, large] = results as [(typeof results)[0], (typeof results)[0]];
  const verdicts = [
    ['First view, large to small', large.firstViewMs / small.firstViewMs, goals.firstViewRatio],
    ['Worst gap in a live stream, ms', Math.max(small.gapMs, large.gapMs), goals.gapMs],
    ['Memory of export, large to small', large.exportMb / small.exportMb, goals.memoryRatio],
    ['Memory of verify, large to small', large.verifyMb / small.verifyMb, goals.memoryRatio],
  ] as const;
  for (const [name, value, goal] of verdicts) {
    console.log(
      `${value < goal ? 'met   ' : 'MISSED'} ${name}: ${Number(value.toFixed(2))} (goal: under ${goal})`,
    );
    if (!(value < goal)) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
