import { gzipSync } from 'node:zlib';
import type { Page, Response } from 'playwright-core';
import { expect, it } from 'vitest';
import { useBrowser } from '../e2e/support/browser.ts';
import { serveCli } from '../e2e/support/cli.ts';
import { changePrice } from '../e2e/support/starter.ts';

const newPage = useBrowser();

/** The demo's main job: a plan to review, three reads of which one fails, an approval, and a report with a table. */
async function explainSales(page: Page, failedRead: 'retry' | 'skip', trust: string) {
  const part = (name: string) => page.locator(`agent-run [part~=${name}]`);
  const saved = () => page.waitForResponse((reply) => reply.request().method() === 'POST');
  await page.goto((await serveCli(['demo'])).url);
  await Promise.all([saved(), page.getByLabel('Reads that fail').fill('0')]);
  await Promise.all([saved(), page.getByLabel('Fail next').selectOption('query_marketing_db')]);
  await page.getByRole('button', { name: 'Why did sales drop last month?' }).click();
  await part('review-accept').click();
  await part('approve').waitFor();
  await part(failedRead).click();
  await part(failedRead === 'retry' ? 'step-done' : 'step-skipped')
    .nth(failedRead === 'retry' ? 3 : 0)
    .waitFor();
  await part('approve').click();
  await page.locator(`agent-run[trust=${trust}] [part~=answer] table`).first().waitFor();
  await part(`trust-${trust}`).waitFor();
}

it.each<[string, (page: Page) => Promise<unknown>]>([
  ['the starter’s job', changePrice],
  ['the demo’s job', (page) => explainSales(page, 'retry', 'verified')],
  ['the demo’s job, ending Partial', (page) => explainSales(page, 'skip', 'partial')],
])('loads at most 55 kB gzipped, the loader at most 6 kB of it, for %s', async (_, job) => {
  const page = await newPage();
  const responses: Response[] = [];
  page.on('response', (response) => responses.push(response));
  await job(page);
  // The page was idle once already, so `networkidle` would not wait for what the last render asked for.
  await page.locator('agent-run .note.late').first().waitFor({ state: 'detached' });

  const sizes: Record<string, number> = {};
  for (const response of responses) {
    const { pathname } = new URL(response.url());
    // The host's page and the conversation are not the widget's weight.
    if (/^\/($|demo\/|agent-token$|v1\/)/.test(pathname)) continue;
    sizes[pathname] = gzipSync(await response.body(), { level: 9 }).length;
  }
  const total = Object.values(sizes).reduce((sum, size) => sum + size, 0);
  console.table({ ...sizes, 'total bytes, gzipped': total });

  expect(sizes['/agent-run.js']).toBeLessThanOrEqual(6000);
  expect(total).toBeGreaterThan(sizes['/agent-run.js']!);
  expect(total).toBeLessThanOrEqual(55_000);
});
