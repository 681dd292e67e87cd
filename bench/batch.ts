// npm run bench -- batch [rows] [typing] [--db postgres] [--rows 2000]: each stage of a batch of that many rows and of
// one ten times as large, and how typing feels in the widget while rows run.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { csvLine, type BatchPage, type ThreadSnapshot } from 'agent-run/protocol';
import { chromium as playwright } from 'playwright-core';
import writeWorkbook from 'write-excel-file/node';
import { chromiumPath } from '../scripts/lib/chromium.ts';
import { median, percentile } from './figures.ts';
import { serve } from './server/gateway.ts';
import { dbOption, openStores } from './server/stores.ts';
import { headings, mustBeUnder, printGrowth, time, type Figures } from './server/timing.ts';

type Format = 'csv' | 'xlsx';

const { values, positionals } = parseArgs({
  options: { ...dbOption, rows: { type: 'string', default: '2000' } },
  allowPositionals: true,
});
await using stores = await openStores(values.db);
await using gateway = await serve(await stores.create());
const client = await gateway.signIn();

/** Eight columns, of which the tool takes five. Every 97th row repeats the key of the one before it. */
async function fileOf(rows: number, format: Format): Promise<BodyInit> {
  const names = ['Kettle, 1.7 l', '전기 주전자', 'Théière "Élise"', 'Mug'];
  const table = [
    ['SKU', 'Name', 'Supplier', 'Price', 'Units', 'Due', 'Shelf', 'Note'],
    ...Array.from({ length: rows }, (_, n) => [
      `00${n % 97 === 96 ? n - 1 : n}`,
      `${names[n % 4]} ${n}`,
      `Supplier ${n % 40}`,
      1 + n / 100,
      n % 500,
      `${1 + (n % 28)}/${1 + (n % 12)}/2027`,
      `A-${n % 90}`,
      n % 5 ? '' : 'Fragile: keep upright',
    ]),
  ];
  return format === 'csv'
    ? table.map(csvLine).join('')
    : new Uint8Array(await writeWorkbook(table).toBuffer());
}

function batchOf(body: BodyInit, format: Format, rowMs = 0) {
  const [thread, name] = [randomUUID(), `delivery.${format}`];
  const path = `/v1/threads/${thread}`;
  let file = '';
  return {
    thread,
    async upload() {
      file = (await client.json<{ id: string }>(`/v1/files?name=${name}`, { method: 'POST', body })).id;
    },
    propose: () =>
      client.command(thread, {
        type: 'send',
        agent: 'buyer',
        text: `Restock from ${name}, ${rowMs} ms a row`,
        files: [file],
      }),
    async approve() {
      const approval = (await client.json<ThreadSnapshot>(path)).runs[0]?.approvals[0]?.id;
      await client.command(thread, { type: 'approve', approval });
    },
    page: (query = '') => client.json<BatchPage>(`${path}/batches/s1?${query}`),
    result: () => client.text(`${path}/batches/s1/result.csv`),
  };
}

async function stages(rows: number, format: Format): Promise<Figures> {
  const batch = batchOf(await fileOf(rows, format), format);
  const before = await gateway.usage();
  const figures = {
    Upload: await time(batch.upload),
    'Check and preview': await time(batch.propose),
    Run: await time(batch.approve),
    'First page of rows': await time(async () => assert.equal((await batch.page()).counts.done, rows), 5),
    'Last page': await time(async () => assert.ok((await batch.page(`offset=${rows - 1}`)).rows[0]), 5),
    'Result file': await time(async () =>
      assert.equal((await batch.result()).split(',done,').length, rows + 1),
    ),
    Undo: await time(() => client.command(batch.thread, { type: 'undo' })),
  };
  const after = await gateway.usage();
  assert.equal((await batch.page()).counts.undone, rows);
  return {
    ...figures,
    "The gateway's CPU": [after.cpuMs - before.cpuMs],
    'Its longest stall': [after.stallMs],
  };
}

async function rows(): Promise<void> {
  const sizes = [Number(values.rows), 10 * Number(values.rows)] as const;
  // Warms the code up.
  await stages(sizes[0], 'csv');
  for (const format of ['csv', 'xlsx'] as const) {
    const [usual, large] = [await stages(sizes[0], format), await stages(sizes[1], format)];
    printGrowth([`${format}, ms`, ...headings(sizes, 'rows')], usual, large);
    const [few = NaN, many = NaN] = [usual, large].map((figures) => figures["The gateway's CPU"]?.[0]);
    mustBeUnder(12, 'CPU, large to usual', many / few);
  }
}

/** Each key's time from its press to the next frame, idle and then beside 10,000 running rows. */
async function typing(): Promise<void> {
  const batch = batchOf(await fileOf(10_000, 'csv'), 'csv', 10);
  await batch.upload();
  await batch.propose();
  const html = `<!doctype html><script src="${client.url}/agent-run.js"></script>
    <agent-run agent="buyer" token="${client.token}" thread="${batch.thread}"></agent-run>`;
  await using site = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(html));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  await using browser = await playwright.launch({ executablePath: chromiumPath() });
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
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
  async function type(when: string): Promise<void> {
    await page.locator('[part~=input]').pressSequentially('typing on '.repeat(10), { delay: 60 });
    const keys = (await times.evaluate((list) => list.splice(0))).map(Math.round);
    assert.ok(keys.length > 95, `Only ${keys.length} of 100 keys were timed.`);
    const shown = await page.locator('[part~=batch-row]').count();
    console.log(
      `Key to frame, ${when}: median ${median(keys)} ms, p95 ${percentile(keys, 0.95)} ms; ${shown} rows in the DOM`,
    );
  }
  await type('idle');
  const running = batch.approve();
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await page.locator('[part~=step-running] [part~=batch-row]').first().waitFor();
  await type('while rows run');
  assert.ok((await batch.page()).counts.ready, 'The batch ended before the typing did.');
  await client.command(batch.thread, { type: 'stop' });
  await running;
}

for (const [name, part] of Object.entries({ rows, typing }))
  if (positionals.length === 0 || positionals.includes(name)) await part();
