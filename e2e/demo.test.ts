import { expect, it } from 'vitest';
import { violationsOf } from './support/axe.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';

const newPage = useBrowser();

async function openDemo(path, options) {
  const { url } = await serveCli(['demo']);
  const page = await newPage({ baseURL: url, viewport: { width: 1440, height: 900 }, ...options });
  const errors = collectErrors(page);
  const hosts = new Set();
  page.on('request', (request) => hosts.add(new URL(request.url()).origin));
  const response = await page.goto(path);
  /** Works one of the page's controls, and waits until the shop has the change. */
  const saving = (action) =>
    Promise.all([page.waitForResponse((reply) => reply.request().method() === 'POST'), action()]);
  const part = (name) => page.locator(`agent-run [part~=${name}]`);
  return { url, page, errors, hosts, response, saving, part };
}

it('runs the main job under a strict policy: plan, a failed read, retry, approval, answer, sign-off', async () => {
  const { url, page, errors, hosts, response, saving, part } = await openDemo('/');
  expect(response.headers()['content-security-policy']).toMatch(/default-src 'none'.*trusted-types lit-html/);
  expect(await page.locator('footer').innerText()).toMatch(/15%.*rule-based model/s);
  const revenue = await page.locator('.figures strong').first().innerText();
  await saving(() => page.getByLabel('Reads that fail').fill('0'));
  await saving(() => page.getByLabel('Fail next').selectOption('query_marketing_db'));

  await page.getByRole('button', { name: 'Why did sales drop last month?' }).click();
  await part('review-accept').click();
  await part('approve').waitFor();
  expect(await part('step').count()).toBe(5);
  expect(await part('step-failed').innerText()).toContain('The marketing database did not answer.');
  await part('retry').click();
  await expect.poll(() => part('step-done').count()).toBe(4);

  await page.getByRole('link', { name: 'Outbox' }).click();
  await page.getByText('Nothing sent yet').waitFor();
  await part('approve').click();
  expect(await page.locator('main article').innerText()).toContain(revenue);

  await page.locator('agent-run[trust=verified]').waitFor();
  await expect.poll(() => part('answer').innerText()).toContain('to the sales team');
  const answer = await part('answer').innerText();
  for (const fact of [revenue, 'Espresso Machine was out of stock', 'Video Ads campaign was paused']) {
    expect(answer).toContain(fact);
  }
  expect(await part('citation').count()).toBeGreaterThanOrEqual(5);
  await part('proven').first().hover();
  expect(await part('proof').innerText()).toMatch(/^Quoted\s+Revenue/);
  await part('accept').click();
  await page.locator('agent-run[trust=final]').waitFor();

  await page.getByRole('link', { name: 'Reports' }).click();
  expect(await page.locator('main article').innerText()).toContain(revenue);
  expect([...hosts]).toEqual([url]);
  expect(errors).toEqual([]);
});

it('lets the second agent be asked, steered and stopped, and shows its change on the page', async () => {
  const { page, errors, saving, part } = await openDemo('/products');
  await page.getByRole('link', { name: /^Assistant/ }).click();
  await page.locator('agent-run[agent=assistant] [part~=input]').waitFor();
  await saving(() => page.getByLabel('Reads that fail').fill('0'));

  await page.getByRole('button', { name: 'Raise the price of the mug' }).click();
  await part('choice').filter({ hasText: 'Travel Mug' }).click();
  await part('approval').filter({ hasText: '$26.40' }).waitFor();
  await ask(page, 'make it 25');
  await part('approval').filter({ hasText: '$25' }).locator('[part~=approve]').click();
  await expect
    .poll(() => page.getByRole('spinbutton', { name: 'Price of Travel Mug' }).inputValue())
    .toBe('25.00');
  await page.locator('agent-run[status=done]').waitFor();

  const kettle = page.getByRole('spinbutton', { name: 'Price of Gooseneck Kettle' });
  await kettle.fill('71.5');
  await saving(() => kettle.blur());
  await ask(page, 'How much is the kettle?');
  await part('answer').filter({ hasText: '$71.50' }).waitFor();
  await page.locator('agent-run[status=done]').waitFor();

  await saving(() => page.getByLabel('Slow tools').check());
  await page.getByRole('button', { name: 'What is low on stock?' }).click();
  await part('status').filter({ hasText: 'inventory database' }).waitFor();
  await part('stop').click();
  await page.locator('agent-run[status=stopped]').waitFor();
  expect(errors).toEqual([]);
});

it.each([
  ['light', 1440],
  ['dark', 320],
])('has pages that fit and pass axe: %s, %i px', async (colorScheme, width) => {
  const { page, part } = await openDemo('/', {
    colorScheme,
    viewport: { width, height: 800 },
    bypassCSP: true,
  });
  for (const path of ['/', '/products', '/outbox', '/reports']) {
    await page.goto(path);
    await part('input').waitFor();
    expect(await violationsOf(page), path).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  }
});
