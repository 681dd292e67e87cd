import { expect, it } from 'vitest';
import { ask, useBrowser } from './support/browser.ts';
import { part } from './support/stage.ts';
import { runCli } from './support/cli.ts';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { serveStarter } from './support/starter.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();

it('writes an answer again and edits a message, and repeats or hides no change', async () => {
  const setPrice = { set_price: { sku: 'mug', price: 16 } };
  const options = { cwd: tempFolder() };
  const replies = ['Hello.', 'Good day.', setPrice, 'Changed.', setPrice, 'That is done already.'];
  const page = await newPage();
  await page.goto((await serveStarter(replies, options)).url);
  const token = (await runCli(['token', '--user', 'me'], options)).stdout.trim();
  await page.locator('#token').fill(token);
  const texts = (name) => page.locator(`[part~=${name}]`).allInnerTexts();
  const answered = (text) => page.locator('agent-run[status=done] [part~=answer]').getByText(text).waitFor();

  await ask(page, 'Hi');
  await answered('Hello.');
  await part(page, 'rewrite').click();
  await answered('Good day.');
  expect([await texts('answer'), await texts('aside')]).toEqual([['Good day.'], []]);

  await part(page, 'message-edit').click();
  await part(page, 'message-input').fill('Make the mug $16');
  await part(page, 'new').click();
  await part(page, 'message-input').waitFor({ state: 'detached' });
  await part(page, 'history').click();
  await part(page, 'thread-open').click();
  expect(await part(page, 'message-input').inputValue()).toBe('Make the mug $16');
  await page.reload();
  await page.locator('#token').fill(token);
  await part(page, 'message-input').press('Enter');
  await part(page, 'approve').click();
  await answered('Changed.');
  expect(await texts('goal')).toEqual(['Make the mug $16']);

  await part(page, 'message-edit').click();
  await part(page, 'message-input').press('Escape');
  await part(page, 'message-edit').click();
  await page.getByText('The changes already made will stay.').waitFor();
  await page.keyboard.type(', please');
  await expectUsable(page.locator('agent-run'));
  await page.locator('agent-run').evaluate((widget) => widget.setAttribute('dir', 'rtl'));
  await expectUsable(page.locator('agent-run'));
  await part(page, 'message-send').click();
  await answered('That is done already.');
  expect(await texts('goal')).toEqual(['Make the mug $16', 'Make the mug $16, please']);
  expect(await texts('changes-item')).toEqual(['Set the price of mug to $16']);
});
