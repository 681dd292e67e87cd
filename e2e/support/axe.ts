import { readFileSync } from 'node:fs';
import type axe from 'axe-core';
import type { Page } from 'playwright-core';

const source = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

/** What axe finds wrong with a page and its frames, one line for each element. */
export async function violationsOf(page: Page, options: axe.RunOptions = {}): Promise<string[]> {
  for (const frame of page.frames())
    if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(source);
  // Describing each element that passes, and sending that here, would take longer than the checks.
  const settings = JSON.stringify({ ...options, resultTypes: ['violations'] });
  const violations = await page.evaluate<axe.Result[]>(
    `axe.run(${settings}).then(({ violations }) => violations)`,
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}
