// `npm run screenshots` takes the pictures in docs/images that the demo can show; `-- demo popup` only those.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { chromium, type Locator, type Page } from 'playwright-core';
import { choose } from './lib/choose.ts';
import { chromiumPath } from './lib/chromium.ts';
import { listenOnLoopback } from './lib/loopback.ts';
import { codeParts } from './lib/parts.ts';
import { fromRoot } from './lib/paths.ts';

const part = (page: Page, name: string): Locator => page.locator(`[part~=${name}]`).first();
const press = (page: Page, name: string): Promise<void> => page.getByRole('button', { name }).first().click();

/** The demo's reads otherwise fail at random. */
const failing = (page: Page, failNext: string | null): Promise<unknown> =>
  page.request.post('/demo/conditions', { data: { failureRate: 0, failNext } });

const scenes: Record<string, (page: Page) => Promise<void>> = {
  async demo(page) {
    await page.setViewportSize({ width: 1440, height: 900 });
    await failing(page, 'query_marketing_db');
    await page.goto('/');
    await press(page, 'Why did sales drop last month?');
    await part(page, 'review-accept').click();
    await part(page, 'approve').waitFor();
  },

  async popup(page) {
    await page.setViewportSize({ width: 1280, height: 760 });
    await failing(page, null);
    await page.goto('/products?agent=assistant');
    await page.locator('agent-run').evaluate((widget) => {
      const aside = widget.closest('aside')!;
      aside.replaceWith(Object.assign(widget, { layout: 'popup', open: true }));
    });
    await part(page, 'input').fill('Set the price of the Travel Mug to $26');
    await part(page, 'send').click();
    await part(page, 'approve').waitFor();
  },

  async themes(page) {
    const pictures: string[] = [];
    for (const theme of ['', 'paper', 'terminal', 'candy']) {
      await page.goto(`/gallery?theme=${theme}`, { waitUntil: 'networkidle' });
      const picture = await page.locator('#approval').screenshot();
      pictures.push(`<img width="340" src="data:image/png;base64,${picture.toString('base64')}">`);
    }
    await page.goto('about:blank');
    await page.setContent(
      `<body style="margin: 0; display: flex; gap: 12px; align-items: start">${pictures.join('')}`,
    );
    const { height } = (await page.locator('body img').first().boundingBox())!;
    await page.setViewportSize({ width: 4 * 340 + 3 * 12, height: Math.ceil(height) });
  },

  async builder(page) {
    await page.setViewportSize({ width: 1280, height: 1240 });
    await page.goto('/builder?agent=help');
    await page.getByLabel('Heading').fill('Ask Copperline');
    await page.getByLabel('Suggested questions').fill('What does shipping cost?\nCan I return it?');
    await page.waitForLoadState('networkidle');
  },

  async editor(page) {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto('/console?token-url=/demo/editor-token#view=assistant&agent=help&tab=answers');
    const question = 'Do you run barista courses?';
    await press(page, 'New answer');
    await page.getByPlaceholder('As a visitor').fill(question);
    await page.locator('li textarea').fill('Yes. Our barista courses are on Saturday mornings.');
    await press(page, 'Done');
    await page.getByText('Draft saved').waitFor();
    await page.getByRole('link', { name: 'Try it' }).click();
    await page.getByLabel('A question for both').fill(question);
    await press(page, 'Ask both');
    for (const side of ['draft', 'live']) await page.locator(`#${side}[status=done]`).waitFor();
  },
};

const chosen = choose(scenes, process.argv.slice(2));
for (const build of Object.values(codeParts)) await build();
const { createDemo }: typeof import('../demo/src/index.ts') = await import(fromRoot('dist/demo/index.js'));
const server = createServer();
const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
const demo = await createDemo({ db: ':memory:', url });
server.on('request', getRequestListener(demo.fetch));
const browser = await chromium.launch({ executablePath: chromiumPath() });

try {
  for (const [name, setUp] of chosen) {
    const page = await browser.newPage({ baseURL: url, reducedMotion: 'reduce' });
    await setUp(page);
    await page.mouse.move(0, 0);
    // A new card's buttons are dim for half a second.
    await page.waitForTimeout(1000);
    // Playwright's own screenshots cannot be WebP, which is a third of PNG's size here.
    const devtools = await page.context().newCDPSession(page);
    const { data } = await devtools.send('Page.captureScreenshot', { format: 'webp', quality: 80 });
    writeFileSync(fromRoot(`docs/images/${name}.webp`), data, 'base64');
    await page.close();
  }
} finally {
  await browser.close();
  await demo.close();
  server.close().closeAllConnections();
}
