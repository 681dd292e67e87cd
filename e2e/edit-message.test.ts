import { Hono } from 'hono';
import { describe, expect, it } from 'vitest';
import { setUp } from '../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../packages/gateway/src/testing/listen.ts';
import { scriptedModel } from '../packages/gateway/src/testing/model.ts';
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
  await part(page, 'rate-down').click();
  await part(page, 'rate-chosen').waitFor();
  await part(page, 'rewrite').click();
  await answered('Good day.');
  expect(await part(page, 'rate-chosen').count()).toBe(0);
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

describe('an edit that is not taken', () => {
  const commands = '**/commands*';
  const refusal = (status, code) => (route) =>
    route.fulfill({ status, json: { error: { code, message: 'Refused.' } } });

  async function sendEdit(onCommand) {
    const { gateway } = await setUp({ model: scriptedModel('One.', 'Two.', 'Three.'), access: 'public' });
    const markup = `<!doctype html><meta charset="utf-8"><script src="/agent-run.js"></script><agent-run agent="main"></agent-run>`;
    const page = await newPage();
    await page.goto(await serveApp(new Hono().get('/', (c) => c.html(markup)).route('/', gateway)));
    await ask(page, 'Hi');
    await part(page, 'message-edit').click();
    await part(page, 'input').fill('A draft');
    await part(page, 'message-input').fill('Hello');
    await page.route(commands, onCommand, { times: 1 });
    await Promise.all([page.waitForRequest(commands), part(page, 'message-input').press('Enter')]);
    return page;
  }
  const boxes = async (page) => [
    await part(page, 'message-input').inputValue(),
    await part(page, 'input').inputValue(),
  ];
  async function goalsAfter(page, answer) {
    await page.locator('agent-run[status=done] [part~=answer]').getByText(answer).waitFor();
    expect(await part(page, 'message-input').count()).toBe(0);
    return part(page, 'goal').allInnerTexts();
  }

  it.each([
    ['it is refused', refusal(413, 'too_large'), false],
    ['it is refused, and the page is reloaded', refusal(413, 'too_large'), true],
    ['the page is reloaded while it is on its way', () => {}, true],
  ])('is back in its editor, and still an edit, when %s', async (_, onCommand, reload) => {
    const page = await sendEdit(onCommand);
    if (reload) await page.reload();
    expect(await boxes(page)).toEqual(['Hello', 'A draft']);
    await part(page, 'message-send').click();
    expect(await goalsAfter(page, 'Two.')).toEqual(['Hello']);
  });

  it('does not come back if only its reply was lost', async () => {
    const taken = Promise.withResolvers();
    const page = await sendEdit((route) => taken.resolve(route.fetch()));
    await taken.promise;
    await page.reload();
    expect(await goalsAfter(page, 'Two.')).toEqual(['Hello']);
    expect(await part(page, 'input').inputValue()).toBe('A draft');
  });

  it('says that it will be a new message, once another tab has gone on', async () => {
    const held = Promise.withResolvers();
    const page = await sendEdit(held.resolve);
    const other = await page.context().newPage();
    await other.goto(page.url());
    await part(other, 'answer').waitFor();
    await ask(other, 'Next');
    await goalsAfter(other, 'Two.');
    await (await held.promise).continue();
    await page.getByText('this goes as a new message').waitFor();
    await expectUsable(page.locator('agent-run'));
    await part(page, 'message-send').click();
    expect(await goalsAfter(page, 'Three.')).toEqual(['Hi', 'Next', 'Hello']);
  });

  it('goes to the composer if its thread is gone', async () => {
    const page = await sendEdit(refusal(404, 'thread_not_found'));
    await part(page, 'empty').waitFor();
    expect(await part(page, 'input').inputValue()).toBe('Hello\n\nA draft');
  });
});
