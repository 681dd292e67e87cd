// Where a link to a path leads depends on the page that shows the answer.
import { expect, it } from 'vitest';
import { useBrowser } from './support/browser.ts';
import { openHostPage, script } from './support/host-page.ts';

const newPage = useBrowser();
const replies = ['See [your orders](/?orders).'];

it('opens a path of the site in place, with the conversation still there', async () => {
  const markup = `${script}<agent-run agent="support"></agent-run>`;
  const { page, origin, part } = await openHostPage(await newPage(), markup, { replies });
  await part('input').pressSequentially('Where?\n');
  await page.getByRole('link', { name: 'your orders' }).click();
  await page.waitForURL(`${origin}/?orders`);
  expect(await part('answer').innerText()).toBe('See your orders.');
});

it('takes a path in the iframe for one of the site around it', async () => {
  const markup = '<iframe src="GATEWAY/embed/support" height="600"></iframe>';
  const { page, origin } = await openHostPage(await newPage(), markup, { replies });
  const frame = page.frameLocator('iframe');
  await frame.locator('[part~=input]').pressSequentially('Where?\n');
  const link = frame.getByRole('link', { name: 'your orders' });
  expect(await link.evaluate(({ href, target }) => [href, target])).toEqual([`${origin}/?orders`, '_blank']);
});
