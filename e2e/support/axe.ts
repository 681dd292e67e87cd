import axe from 'axe-core';
import type { Page } from 'playwright-core';

/** What axe finds wrong with a page and its frames, one line for each element. */
export async function violationsOf(page: Page, options: axe.RunOptions = {}): Promise<string[]> {
  for (const frame of page.frames()) await frame.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`);
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}
