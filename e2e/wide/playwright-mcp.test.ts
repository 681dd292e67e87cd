// Playwright's MCP server drives the demo shop, while a person watches in the widget.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { setUp } from '../../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { chromiumPath } from '../../scripts/lib/chromium.ts';
import { proxyPort } from '../../scripts/lib/network/index.ts';
import { ask, useBrowser } from '../support/browser.ts';
import { serveCli } from '../support/cli.ts';

const openPage = useBrowser();
const playwright = join(
  dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')),
  'cli.js',
);

it('shows the page that the browser is on, what it does there, and its screenshot', async () => {
  const shop = new URL((await serveCli(['demo', '--db', ':memory:'])).url);
  const model = scriptedModel(
    call('web__browser_navigate', { url: shop.href }),
    call('web__browser_snapshot'),
    () => {
      const target = /link \\"Products\\" \[ref=(\w+)\]/.exec(model.heard().at(-1))[1];
      return call('web__browser_click', { element: 'Products', target });
    },
    call('web__browser_wait_for', { time: 5 }),
    call('web__browser_take_screenshot', { scale: 'css' }),
    'This is the products page [^5].',
  );
  const read = { risk: 'read' };
  const tools = {
    browser_navigate: {
      approval: 'never',
      allow: (_user, { url }) => URL.parse(url)?.origin === shop.origin,
    },
    browser_click: {},
    browser_snapshot: read,
    browser_wait_for: read,
    browser_take_screenshot: read,
  };
  const flags = ['--headless', '--isolated', '--no-sandbox', '--allowed-origins', shop.origin];
  const web = {
    command: process.execPath,
    args: [
      playwright,
      'mcp',
      ...flags,
      '--executable-path',
      chromiumPath(),
      `--proxy-server=socks5://127.0.0.1:${proxyPort()}`,
      '--timeout-action',
      '60000',
    ],
    cwd: tempFolder(),
    only: Object.keys(tools),
    tools,
    startMs: 60_000,
    timeoutMs: 90_000,
  };
  const { gateway, user } = await setUp({ model, mcp: { web } });
  gateway.get('/', (c) =>
    c.html(`<!doctype html><script src="/agent-run.js"></script>
      <agent-run agent="main" token="${user.token}" thread="${user.thread}" style="height: 96vh"></agent-run>`),
  );

  const page = await openPage({ viewport: { width: 560, height: 900 } });
  await page.goto(await serveApp(gateway));
  await ask(page, 'Show me the products page.');
  await page.locator('[part~=approve]').click();
  await page.locator('[part~=activity]', { hasText: `Wait 5 s · ${shop.host}/products` }).waitFor();

  const { steps, status } = await user.settled();
  expect([status, ...steps.map(({ description }) => description)]).toEqual([
    'done',
    `Go to ${shop.href}`,
    'Read the page',
    'Click Products',
    'Wait 5 s',
    'Take a screenshot',
  ]);
  expect(steps[2].output).toMatchObject({ url: `${shop.href}products`, title: 'Products · Copperline' });
  expect(JSON.stringify(model.requests.at(-1).prompt)).toContain('image/png');

  await page.locator('[part~=answer] [part~=citation]').click();
  const picture = page.locator('[part~=step-image]').last();

  await expect.poll(() => picture.evaluate((image) => image.width)).toBe(1280);
}, 240_000);
