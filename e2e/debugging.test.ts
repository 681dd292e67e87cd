import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { flaky, readTool, secret, setUp, spyTool } from '../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { signToken } from '../packages/gateway/src/index.ts';
import { violationsOf } from './support/axe.ts';
import { collectErrors, useBrowser } from './support/browser.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();

it('leads a debugger from a thumbs-down to what the model was sent, and shows what it cost', async () => {
  const fallback = scriptedModel(['Let me look.', call('order', { id: 'A-17' }), call('carrier')]);
  const first = scriptedModel(
    Object.assign(new Error('Overloaded'), { statusCode: 503 }),
    'It came to $99.00 and can be returned for a week.[^1]',
    'It came to $59.00 and can be returned for a week.[^1]',
  );
  const order = readTool({
    run: () => ({ id: 'A-17', total: 59, item: 'Gooseneck Kettle', note: '<img src=x onerror=alert(1)>' }),
  });
  const main = {
    instructions: 'You help shoppers.\nReturns are taken for a week.',
    model: [
      { ...first, provider: 'openai', modelId: 'gpt-5' },
      { ...fallback, provider: 'openai', modelId: 'gpt-5-nano' },
    ],
    tools: { order, carrier: readTool({ run: flaky('x') }) },
  };
  const agents = { local: { model: scriptedModel('Hello.') } };
  const { gateway, user } = await setUp(main, { agents, limits: { modelRetries: 0 } });
  const run = await user.send('Can I still return order A-17?');
  await user.tell({ type: 'feedback', run: run.id, rating: 'down', comment: 'Your site says 30 days.' });
  await user.fresh().do({ type: 'send', agent: 'local', text: 'Hi' });

  const page = await newPage({ baseURL: await serveApp(gateway), viewport: { width: 1440, height: 900 } });
  const errors = collectErrors(page);
  const isFine = async () => {
    await expectUsable(page);
    expect(await violationsOf(page)).toEqual([]);
  };
  await page.goto(`/console#token=${await signToken({ user: 'dev', roles: ['debugger'], secret })}`);
  const cost = page.locator('console-measure', {
    has: page.getByRole('heading', { name: 'Cost', exact: true }),
  });
  // Two calls at $0.000325 and one at $0.000013. The one that was refused is free.
  expect(await cost.locator('.value').innerText()).toBe('$0.00066 + unknown');
  expect(await page.getByRole('row', { name: 'test:scripted' }).innerText()).toContain('Unknown');
  await isFine();

  const nav = page.getByRole('navigation', { name: 'Console' });
  expect((await nav.getByRole('link').allInnerTexts()).map((text) => text.trim())).toEqual([
    'Overview',
    'Runs',
  ]);
  await nav.getByRole('link', { name: 'Runs' }).click();
  await page.getByRole('link', { name: 'Hi', exact: true }).waitFor();
  await isFine();
  await page.getByLabel('Rating').selectOption('Unhelpful');
  await expect
    .poll(() => page.locator('.rows tbody tr').allInnerTexts())
    .toEqual([expect.stringContaining('Your site says 30 days.')]);

  await page.getByRole('link', { name: 'Can I still return' }).click();
  const calls = page.locator('console-rounds section');
  await calls.first().getByText('Overloaded').waitFor();
  const answered = calls.nth(1);
  expect(await answered.locator('header').innerText()).toMatch(/Round 1\s+Fallback\s+openai:gpt-5-nano/);
  await answered.getByText('Instructions', { exact: true }).click();
  await expect
    .poll(() => answered.locator('pre').first().innerText())
    .toContain('Returns are taken for a week.');
  await answered.locator('summary', { hasText: 'Done' }).click();
  await answered.getByText('<img src=x onerror=alert(1)>').waitFor();
  await calls.last().getByText('Sent back by the trust check').waitFor();
  await calls.last().getByText('Messages', { exact: true }).click();
  expect(await page.getByRole('button', { name: /Erase|Revoke/ }).count()).toBe(0);
  await isFine();

  await page.getByRole('button', { name: 'Export as a case…' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export as a case', exact: true }).click();
  const file = await download;
  await page.getByText(`agent-run eval ${file.suggestedFilename()}`).waitFor();
  expect(readFileSync(await file.path(), 'utf8')).toMatch(/say: Can I still[^]*total: 59[^]*says 30 days/);
  await isFine();
  expect(errors).toEqual([]);
});

it('leaves a thumbs-down with the answer that got it, when another is written', async () => {
  const { gateway, user } = await setUp({ model: scriptedModel('A week.', 'Thirty days.') });
  const run = await user.send('How long can I return it?');
  await user.tell({ type: 'feedback', run: run.id, rating: 'down', comment: 'Your site says 30 days.' });
  await user.do({ type: 'retry' });
  await user.tell({ type: 'feedback', run: run.id, rating: 'up' });

  const page = await newPage({ baseURL: await serveApp(gateway) });
  const token = await signToken({ user: 'dev', roles: ['debugger'], secret });
  await page.goto(`/console#view=runs&rating=down&token=${token}`);
  await page.getByText('Your site says 30 days.').waitFor();
  await page.getByRole('link', { name: 'How long can I return it?' }).click();
  await page.locator('[part~=answer]', { hasText: 'Thirty days.' }).waitFor();
  expect((await page.getByRole('group', { name: 'Ratings' }).innerText()).split(/\n+/)).toEqual([
    'An earlier answer was rated unhelpful: Your site says 30 days.',
    'A week.',
    'The answer below was rated helpful',
  ]);
  await expectUsable(page);

  const get = async (path) =>
    gateway.request(`/v1/admin/${path}`, { headers: { authorization: `Bearer ${token}` } });
  expect((await (await get('measures')).json()).total.feedback).toEqual({ up: 1, down: 1 });
  expect(await (await get(`threads/${user.thread}/runs/${run.id}/case`)).text()).toMatch(
    /earlier answer was: "A week."\s+# The user rated it thumbs down: .*\s+# The answer was: "Thirty days."\s+# The user rated it thumbs up/,
  );
});

it('shows a rejected call under the round that made it', async () => {
  const model = scriptedModel(call('pay', { usd: 1 }), call('pay', { usd: 2 }), 'Paid.');
  const { gateway, user } = await setUp({ model, tools: { pay: spyTool() } });
  await user.send();
  await user.reject();
  await user.approve();
  const page = await newPage({ baseURL: await serveApp(gateway) });
  const token = await signToken({ user: 'dev', roles: ['debugger', 'operator'], secret });
  await page.goto(`/console#view=run&thread=${user.thread}&run=r1&token=${token}`);
  const steps = (round) => page.locator('console-rounds section').nth(round).locator('summary:has(> code)');
  await expect.poll(() => steps(0).allInnerTexts()).toEqual([expect.stringContaining('Rejected')]);
  expect(await steps(1).allInnerTexts()).toEqual([expect.stringContaining('Done')]);
  await expectUsable(page);
});
