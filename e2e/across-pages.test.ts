// The widget in a site of several pages.
import { Hono } from 'hono';
import { expect, it } from 'vitest';
import { readTool, setUp } from '../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { ask, useBrowser } from './support/browser.ts';
import { price, priceTool } from './support/shop-page.ts';

const newPage = useBrowser();

/** Opens the popup on the site's first page. */
async function openSite(replies, options) {
  const { gateway, user } = await setUp({
    model: scriptedModel(...replies),
    tools: { look: readTool(), set_price: priceTool().tool },
    navigate: { '/site/orders/{id}': 'An order' },
  });
  const markup = `<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
    <script src="/agent-run.js"></script><input autofocus aria-label="Search">
    <agent-run agent="main" layout="popup" token="${user.token}"></agent-run>
    <script>changes = []; addEventListener('agent-change', ({ detail }) => changes.push(detail))</script>`;
  const url = await serveApp(new Hono().get('/site/*', (c) => c.html(markup)).route('/', gateway));
  const page = await newPage(options);
  const part = (name) => page.locator(`agent-run [part~=${name}]`);
  await page.goto(`${url}/site/home`);
  await part('launcher').click();
  await part('input').waitFor();
  return { page, part, url };
}

const toOrder = [call('open_page', { path: '/site/orders/7' }), 'Here is order 7.'];
const isOpen = (page) => page.evaluate(() => document.querySelector('agent-run').open);

it('takes the user to a page, where the popup is still open and leaves the focus alone', async () => {
  const { page, part, url } = await openSite(toOrder);
  await ask(page, 'Show me order 7');
  await page.waitForURL(`${url}/site/orders/7`);
  await part('answer').getByText('Here is order 7.').waitFor();
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Search');

  await part('close').click();
  await page.goto(`${url}/site/home`);
  await part('launcher').waitFor();
  expect(await isOpen(page)).toBe(false);
});

it('does not cover the next page on a phone', async () => {
  const { page, part } = await openSite([], { viewport: { width: 390, height: 800 } });
  await page.reload();
  await part('launcher').waitFor();
  expect(await isOpen(page)).toBe(false);
});

it("uses the page's router", async () => {
  const { page, part } = await openSite(toOrder);
  await page.evaluate(() => {
    document.querySelector('agent-run').tools = { open_page: ({ path }) => (location.hash = path) };
  });
  await ask(page, 'Show me order 7');
  await part('answer').getByText('Here is order 7.').waitFor();
  expect(page.url()).toMatch(/\/site\/home#\/site\/orders\/7$/);
});

it('fires agent-change once for a write and once for its undo, and not for a read or a reload', async () => {
  const { page, part } = await openSite([call('look', {}), price('kettle', 80), 'Done.']);
  const changes = () => page.evaluate(() => window.changes);
  await ask(page, 'Go');
  await part('approve').waitFor();
  expect(await changes()).toEqual([]);
  await part('approve').click();
  await part('answer').getByText('Done.').waitFor();
  expect(await changes()).toEqual([{ tool: 'set_price', undone: false }]);

  await page.reload();
  await part('answer').getByText('Done.').waitFor();
  expect(await changes()).toEqual([]);
  await page.evaluate(() => document.querySelector('agent-run').command({ type: 'undo' }));
  await expect.poll(changes).toEqual([{ tool: 'set_price', undone: true }]);
});
