import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { ask } from './browser.ts';
import { type CliOptions, runCli, serveCli } from './cli.ts';
import { mockModel, type Reply } from './mock-model.ts';

/** Does what a new user does: `init`, with a mock as the model, and then `serve`. */
export async function serveStarter(replies: Reply[], options: CliOptions = { cwd: tempFolder() }) {
  const model = await mockModel(replies);
  expect(await runCli(['init', '--model', 'mock', '--base-url', model.baseURL], options)).toMatchObject({
    code: 0,
  });
  return { model, ...(await serveCli(['serve'], options)) };
}

/** Signs in on the starter's page, and takes one run through a plan, a read, an approved write and a Markdown answer. */
export async function changePrice(page: Page, options: CliOptions = { cwd: tempFolder() }) {
  const steps = [
    { description: 'Look up the prices', tool: 'list_products' },
    { description: 'Change the price', tool: 'set_price' },
  ];
  const starter = await serveStarter(
    [
      { plan: { steps }, list_products: {} },
      { set_price: { sku: 'mug', price: 16 } },
      'The **mug** now costs $16.[^2]\n\n| Product | Price |\n| --- | ---: |\n| Stoneware mug | $16 |\n\n- Its SKU is `mug`.',
    ],
    options,
  );
  await page.goto(starter.url);
  await page.locator('#token').fill((await runCli(['token', '--user', 'me'], options)).stdout.trim());
  await ask(page, 'Make the mug $16.');
  await page.locator('[part~=approve]').click();
  await page.locator('agent-run[status=done] [part~=answer] table').waitFor();
  return starter;
}
