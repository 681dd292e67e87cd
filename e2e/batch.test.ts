import { expect, it } from 'vitest';
import { workbook } from '../packages/gateway/src/testing/workbook.ts';
import { violationsOf } from './support/axe.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();

it('sets prices from the column of a workbook that the person picks, and as the sheet shows them', async () => {
  const { url } = await serveCli(['demo']);
  const page = await newPage({ baseURL: url, viewport: { width: 1440, height: 900 } });
  const errors = collectErrors(page);
  const part = (name) => page.locator(`agent-run [part~=${name}]`);
  await page.goto('/price-list');
  await Promise.all([
    page.waitForResponse((reply) => reply.request().method() === 'POST'),
    page.getByLabel('Reads that fail').fill('0'),
  ]);

  const rows = [
    ['Product', 'Cost price', 'Selling price'],
    ['Espresso Machine', 236, { value: 448.989, format: '"$"0.00' }],
    ['Burr Grinder', 82, 159],
  ];
  const buffer = Buffer.from(workbook({ Prices: { rows, hidden: [3] } }));
  await page
    .locator('agent-run input[type=file]')
    .setInputFiles({ name: 'prices.xlsx', mimeType: '', buffer });
  await ask(page, 'Set the prices from my file');
  await expect.poll(() => part('batch-row').first().innerText()).toMatch(/\$429\s+236/);
  expect(await part('batch-left-out').innerText()).toContain('Line 3: Hidden or filtered out.');

  await page.getByLabel('Price column').selectOption('Selling price');
  await expect.poll(() => part('batch-row').first().innerText()).toMatch(/\$429\s+448\.99/);
  expect(await violationsOf(page)).toEqual([]);
  await expectUsable(page);
  await part('approve').press('Enter');
  await expect.poll(() => part('answer').innerText()).toContain('I set 1 price');
  await page.reload();
  expect(await page.locator('main').innerText()).toMatch(/\$448\.99.*Burr Grinder\s+\$149/s);
  expect(errors).toEqual([]);
});

it('shows the current prices after an undo that took effect only in part', async () => {
  const { url } = await serveCli(['demo']);
  const page = await newPage({ baseURL: url, viewport: { width: 1440, height: 900 } });
  const part = (name) => page.locator(`agent-run [part~=${name}]`);
  const prices = () => page.locator('main').innerText();
  await page.goto('/price-list');
  await page.request.post('/demo/conditions', { data: { failureRate: 0, latencyMs: 0 } });
  const buffer = Buffer.from('Product,Price\nEspresso Machine,400\nBurr Grinder,100\n');
  await page
    .locator('agent-run input[type=file]')
    .setInputFiles({ name: 'prices.csv', mimeType: '', buffer });
  await ask(page, 'Set the prices from my file');
  await part('batch-row').first().waitFor();
  await part('approve').press('Enter');
  await expect.poll(prices).toMatch(/\$400.*Burr Grinder\s+\$100/s);

  await page.request.post('/demo/prices', { data: { product: 'Burr Grinder', price: 111 } });
  await part('undo').click();
  await expect.poll(prices).toMatch(/\$429.*Burr Grinder\s+\$111/s);
});
