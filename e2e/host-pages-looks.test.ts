// The widget among a page's colours and scripts, and on the smallest screens.
import { expect, it } from 'vitest';
import { plan } from '../packages/gateway/src/testing/model.ts';
import { ask, useBrowser } from './support/browser.ts';
import { focusedPart, isInReach, openHostPage, refund, script } from './support/host-page.ts';
import { openShop, price, priceTool } from './support/shop-page.ts';
import { expectUsable, screens } from './support/usable/index.ts';

const newPage = useBrowser();
const tag = (more = '') => `${script}<agent-run agent="staff" token-url="/token" ${more}></agent-run>`;
const styleOf = (locator, name) => locator.first().evaluate((node, key) => getComputedStyle(node)[key], name);

it('matches a dark page that declares no colour scheme, also when it changes', async () => {
  const css = '<style>.night { background: #111; color: oklch(0.93 0 0) } .dusk { color: #ddd }</style>';
  const { page, part, widget } = await openHostPage(await newPage(), css + tag(), { html: 'class="night"' });
  const [light, dark] = ['rgb(255, 255, 255)', 'rgb(23, 24, 28)'];
  const becomes = (colour) => expect.poll(() => styleOf(part('frame'), 'backgroundColor')).toBe(colour);
  await becomes(dark);
  await page.evaluate('document.documentElement.className = ""');
  await becomes(light);
  await page.evaluate('document.body.className = "dusk"');
  await becomes(dark);
  await widget.evaluate((element) => (element.theme = 'light'));
  await becomes(light);
});

it('keeps the wheel from a page that takes it over, for as long as it has somewhere to go', async () => {
  const smooth = `<script>var taken = 0;
    addEventListener('wheel', (event) => (event.preventDefault(), taken++), { passive: false })</script>`;
  const replies = [`${'A line.\n\n'.repeat(60)}The end.`];
  const { page, part } = await openHostPage(await newPage(), smooth + tag(), { replies });
  await ask(page, 'Go');
  await page.locator('agent-run[status=done]').waitFor();
  await part('answer').getByText('The end.').hover();
  const top = () => part('conversation').evaluate((scroller) => scroller.scrollTop);
  await page.mouse.wheel(0, -5000);
  await expect.poll(top).toBe(0);
  expect(await page.evaluate('taken')).toBe(0);
  await page.mouse.wheel(0, -100);
  await expect.poll(() => page.evaluate('taken')).toBe(1);
});

it.each(['inline', 'popup', 'sidebar'])(
  'is usable on every screen through a whole job: %s',
  async (layout) => {
    const markup = tag(
      `layout="${layout}" open starters="Refund A-17|Where is my order?" privacy-url="/privacy"`,
    );
    const { page, part, widget } = await openHostPage(await newPage(), markup, { replies: refund });
    const usableWith = async (name) => {
      await part(name).first().waitFor();
      await expectUsable(widget);
    };
    await usableWith('starter');
    await part('starter').first().click();
    await usableWith('approve');
    await part('edit').click();
    await part('explain').click();
    await usableWith('field');

    await page.setViewportSize(screens['phone on its side']);
    await expect.poll(async () => (await part('conversation').boundingBox()).height).toBeGreaterThan(200);
    await part('approve').click();
    await usableWith('undo');
    await part('trail').click();
    await usableWith('entry');
    await part('history').click();
    await usableWith('thread-open');
  },
);

it('shows the field that has the focus when a long plan is edited on a phone', async () => {
  const page = await newPage({ viewport: screens.phone });
  const steps = Array.from({ length: 8 }, () => 'set_price');
  await openShop(page, { review: true, tools: { set_price: priceTool().tool } }, [
    plan(...steps),
    price('kettle', 70),
  ]);
  await page.locator('[part~=edit]').click();
  await expect.poll(() => focusedPart(page)).toBe('field');
  // Following the stream would scroll away a frame later.
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  expect(await isInReach(page.locator('[part~=review-step] textarea').first())).toBe(true);
  await expectUsable(page);
});
