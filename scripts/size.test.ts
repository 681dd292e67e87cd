import { gzipSync } from 'node:zlib';
import type { Response } from 'playwright-core';
import { expect, it } from 'vitest';
import { useBrowser } from '../e2e/support/browser.ts';
import { changePrice } from '../e2e/support/starter.ts';

const newPage = useBrowser();

it('loads at most 50 kB gzipped up to the first finished answer, of which the loader is at most 5 kB', async () => {
  const page = await newPage();
  const responses: Response[] = [];
  page.on('response', (response) => responses.push(response));
  await changePrice(page);
  await page.waitForLoadState('networkidle');

  const sizes: Record<string, number> = {};
  for (const response of responses) {
    const { pathname } = new URL(response.url());
    // The host's page and the conversation are not the widget's weight.
    if (pathname === '/' || pathname.startsWith('/v1/')) continue;
    sizes[pathname] = gzipSync(await response.body(), { level: 9 }).length;
  }
  const total = Object.values(sizes).reduce((sum, size) => sum + size, 0);
  console.table({ ...sizes, 'total bytes, gzipped': total });

  expect(sizes['/agent-run.js']).toBeLessThanOrEqual(5000);
  expect(total).toBeGreaterThan(sizes['/agent-run.js']!);
  expect(total).toBeLessThanOrEqual(50_000);
});
