// npm run bench -- console [--db postgres] [--runs 10000]: the console and the audit commands on a store of that
// many runs, in steps of 2,000, and on one ten times as large.
// With `--dir FOLDER` the filled SQLite files are kept there, and used again.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { MeasuresReport, RunList, Verification } from 'agent-run/protocol';
import { chromium as playwright } from 'playwright-core';
import { chromiumPath } from '../scripts/lib/chromium.ts';
import { median } from './figures.ts';
import { cli } from './server/cli.ts';
import { multiply, record } from './server/fill.ts';
import { serve, type Client } from './server/gateway.ts';
import { dbOption, openStores } from './server/stores.ts';
import { headings, mustBeUnder, printGrowth, time, type Figures } from './server/timing.ts';

const [recordedRuns, days] = [2000, 180];

const { values } = parseArgs({
  options: { ...dbOption, runs: { type: 'string', default: '10000' }, dir: { type: 'string' } },
});
await using stores = await openStores(values.db);

async function filled(runs: number): Promise<string> {
  const folder = values.dir ?? stores.folder;
  const [recorded, file] = [join(folder, 'recorded.db'), join(folder, `${runs}.db`)];
  mkdirSync(folder, { recursive: true });
  if (!existsSync(recorded)) await record(recorded, recordedRuns, days);
  if (!existsSync(file)) multiply(recorded, file, runs / recordedRuns);
  const db = await stores.create();
  if (values.db === 'postgres') await cli('db', 'copy', '--from', file, '--to', db);
  else copyFileSync(file, db);
  return db;
}

/** From opening the link with an empty cache until the overview shows its figures. */
async function firstView({ url, token }: Client): Promise<number[]> {
  await using browser = await playwright.launch({ executablePath: chromiumPath() });
  const times: number[] = [];
  while (times.length < 5) {
    await using page = await browser.newPage();
    const view = async (): Promise<void> => {
      await page.goto(`${url}/console#token=${token}`, { waitUntil: 'commit' });
      await page.locator('console-measure .value', { hasText: /\d%/ }).first().waitFor();
    };
    times.push(...(await time(view)));
  }
  return times;
}

/** Starts a stream of text. Gives a function that stops it, and tells the longest that it fell silent. */
async function talk(client: Client): Promise<() => Promise<number>> {
  const thread = randomUUID();
  const { body } = await client.post(thread, { type: 'send', agent: 'talker', text: 'Talk.' });
  let [last, gap] = [performance.now(), 0];
  const reading = (async () => {
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if (!text.includes('text.delta')) continue;
      gap = Math.max(gap, performance.now() - last);
      last = performance.now();
    }
  })();
  await sleep(300);
  gap = 0;
  return async () => {
    await sleep(150);
    // A stream that has died is silent too.
    const worst = Math.max(gap, performance.now() - last);
    await client.command(thread, { type: 'stop' });
    await reading;
    return worst;
  };
}

async function requests(client: Client, runs: number): Promise<Figures> {
  const json = <Body>(path: string): Promise<Body> => client.json<Body>(`/v1/admin/${path}`);
  const drain = async (path: string, method = 'GET'): Promise<void> =>
    (await client.request(`/v1/admin/${path}`, { method })).body?.pipeTo(new WritableStream());
  const [one, other] = (await json<RunList>('runs')).runs;
  const jobs: Record<string, [work: () => Promise<unknown>, rounds?: number]> = {
    'Measures, 30 days': [() => drain('measures'), 5],
    'Measures, 365 days': [
      async () => {
        const { total } = await json<MeasuresReport>(`measures?from=${Date.now() - 365 * 86_400_000}`);
        assert.ok(total.runs >= runs);
      },
      5,
    ],
    'Runs, first page': [() => drain('runs'), 5],
    'Runs, a search with no match': [
      async () => {
        let page = await json<RunList>('runs?q=zebra');
        while (page.next) page = await json<RunList>(`runs?q=zebra&cursor=${page.next}`);
      },
    ],
    'One run and its trail': [
      async () => {
        await drain(`threads/${one?.thread}/runs/r1/events`);
        await drain(`audit?thread=${one?.thread}`);
      },
      5,
    ],
    'Trail, an action with no match': [() => drain('audit?action=undo.failed'), 5],
    'Export as CSV': [() => drain('audit/export?format=csv')],
    'Export as NDJSON': [() => drain('audit/export')],
    Verify: [async () => assert.ok((await json<Verification>('audit/verify')).ok)],
    '/metrics': [() => client.text('/metrics'), 5],
    'Erase a thread': [() => drain(`threads/${one?.thread}`, 'DELETE')],
    'Erase a user': [() => drain(`users/${other?.user}`, 'DELETE')],
  };
  const figures: Figures = {};
  const gaps: number[] = [];
  for (const [name, [work, rounds]] of Object.entries(jobs)) {
    const stop = await talk(client);
    figures[name] = await time(work, rounds);
    gaps.push(await stop());
  }
  return { ...figures, 'Worst gap in a stream meanwhile': [Math.max(...gaps)] };
}

async function measure(runs: number): Promise<Figures> {
  const db = await filled(runs);
  await using gateway = await serve(db);
  const client = await gateway.signIn();
  const figures: Figures = { 'First view': await firstView(client), ...(await requests(client, runs)) };
  for (const args of [['export', '--format', 'csv', '--out', devNull], ['verify']]) {
    const name = `\`audit ${args[0]}\``;
    let peak = NaN;
    figures[name] = await time(async () => ({ peakMb: peak } = await cli('audit', ...args, '--db', db)));
    figures[`${name}, peak MB`] = [peak];
  }
  return figures;
}

const sizes = [Number(values.runs), 10 * Number(values.runs)] as const;
const [usual, large] = [await measure(sizes[0]), await measure(sizes[1])];
printGrowth(['ms', ...headings(sizes, 'runs')], usual, large);
const growths = { 'First view': 10, '`audit export`, peak MB': 1.5, '`audit verify`, peak MB': 1.5 };
for (const [name, goal] of Object.entries(growths))
  mustBeUnder(goal, `${name}, large to usual`, median(large[name] ?? []) / median(usual[name] ?? []));
const gap = 'Worst gap in a stream meanwhile';
mustBeUnder(250, `${gap}, ms`, Math.max(...(usual[gap] ?? []), ...(large[gap] ?? [])));
