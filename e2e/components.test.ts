// Components and page tools in the demo, whose policy allows no inline style and no image from a blob.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import specs from '../demo/src/showcase/components-specs.json' with { type: 'json' };
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { fromRoot } from '../scripts/lib/paths.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { runCli, serveCli } from './support/cli.ts';

const newPage = useBrowser();
const part = (page, name) => page.locator(`agent-run [part~=${name}]`);
const final = (page) => page.locator('agent-run[status=done][trust=final]').waitFor();

async function explore(path = '/explore') {
  const { url } = await serveCli(['demo']);
  const page = await newPage({ baseURL: url });
  await page.request.post('/demo/conditions', { data: { failureRate: 0, latencyMs: 0 } });
  const errors = collectErrors(page);
  await page.goto(path);
  return { page, errors };
}

it('draws figures, charts and a table from results, and downloads the table as sorted', async () => {
  const { page, errors } = await explore();
  for (const [question, shown] of [
    ['Show me a dashboard', 'figure'],
    ['Compare the channels', 'chart-series-2'],
    ['Sales by product', 'table-sort'],
  ]) {
    await ask(page, question);
    await part(page, shown).first().waitFor();
    await final(page);
  }
  await page.reload();
  await part(page, 'table-sort').first().click();
  await expect.poll(() => part(page, 'chart').count()).toBe(2);
  const [download] = await Promise.all([page.waitForEvent('download'), part(page, 'table-download').click()]);
  const [head, ...rows] = readFileSync(await download.path(), 'utf8')
    .trim()
    .split('\r\n');
  expect(head).toMatch(/^Product,"[A-Z][a-z]+ \d{4}",Units,Change$/);
  expect(rows[0]).toContain((await part(page, 'table-cell').first().innerText()).trim());
  expect([await part(page, 'skeleton').count(), errors]).toEqual([0, []]);
});

it('goes on from a choice, a form and the page’s own element, across reloads', async () => {
  const { page, errors } = await explore();
  await ask(page, 'Draft a reorder');
  await part(page, 'choice').first().waitFor();
  await page.reload();
  await part(page, 'choice').nth(1).click();
  await page.getByRole('spinbutton', { name: 'Units' }).fill('24');
  await part(page, 'reply').click();
  await final(page);
  await ask(page, 'Try a discount on the kettle');
  await page.getByRole('slider', { name: 'Percent off' }).fill('25');
  await page.getByRole('button', { name: 'Use this discount' }).click();
  await page.getByText('would cost $51.75').waitFor();
  await final(page);
  await page.reload();
  await expect
    .poll(() => part(page, 'component-reply').allInnerTexts())
    .toEqual([expect.stringContaining('24'), expect.stringContaining('25')]);
  expect([
    await part(page, 'choice-chosen').count(),
    await part(page, 'component-open').count(),
    errors,
  ]).toEqual([1, 0, []]);
});

it('draws a step’s picture', async () => {
  const { page, errors } = await explore('/supplier');
  await ask(page, 'Order 20 kettles');
  await part(page, 'approve').click();
  await part(page, 'choice').first().click();
  await page.locator('agent-run[status=done]').waitFor();
  await part(page, 'plan-heading').click();
  await part(page, 'step-heading').click();
  await part(page, 'step-image').waitFor();
  expect(await part(page, 'bridge').innerText()).toContain('not connected');
  expect(errors).toEqual([]);
});

it('has the spec that the demo’s element gives', async () => {
  const cwd = tempFolder();
  copyFileSync(fromRoot('demo/src/showcase/components-page.js'), join(cwd, 'page.js'));
  execFileSync(process.execPath, [fromRoot('node_modules/.bin/cem'), 'analyze', '--globs', 'page.js'], {
    cwd,
    stdio: 'ignore',
  });
  expect(JSON.parse((await runCli(['components'], { cwd })).stdout)).toEqual(specs);
});

/** Replaces the page's function with one that reports to the test. */
async function lend(page, calls, body = 'return 1') {
  await page.exposeFunction('called', (input) => calls.push(input));
  await page.evaluate(
    `void (document.querySelector('agent-run').tools = { async highlight_product(input) { await called(input); ${body} } })`,
  );
}

it('highlights a row with the function that the page lends', async () => {
  const { page, errors } = await explore();
  await ask(page, 'Highlight the grinder');
  await final(page);
  const row = page.locator('tr[data-product*=Grinder]');
  expect(await row.evaluate((node) => getComputedStyle(node).backgroundColor)).not.toBe('rgba(0, 0, 0, 0)');
  expect(errors).toEqual([]);
});

it('runs a page tool in one of two tabs that both claim it, once', async () => {
  const { page } = await explore();
  await ask(page, 'Hello');
  await page.locator('agent-run[status=done]').waitFor();
  const other = await page.context().newPage();
  await other.goto('/explore');
  await part(other, 'answer').waitFor();
  const [calls, both] = [[], Promise.withResolvers()];
  let claims = 0;
  await page.context().route('**/commands*', async (route) => {
    if (route.request().postDataJSON().type === 'claim') {
      if (++claims === 2) both.resolve();
      await both.promise;
    }
    await route.continue();
  });
  for (const tab of [page, other]) await lend(tab, calls);
  await ask(page, 'Highlight the grinder');
  for (const tab of [page, other]) {
    await final(tab);
    expect(await part(tab, 'error').count()).toBe(0);
  }
  expect([claims, calls]).toEqual([2, [{ product: expect.stringContaining('Grinder') }]]);
});

it('passes on what the function throws, and counts a result that is not JSON as done', async () => {
  const { page } = await explore();
  await lend(page, [], 'if (!window.again) throw new Error("The table is being edited."); return window');
  await ask(page, 'Highlight the grinder');
  await page.locator('agent-run[status=partial]').waitFor();
  expect(await part(page, 'error').innerText()).toBe('The table is being edited.');
  await page.evaluate('window.again = true');
  await part(page, 'retry').click();
  await final(page);
});

it('fails the step as not run when the page was closed, and a retry runs it', async () => {
  const { page } = await explore();
  const [calls, claimed] = [[], Promise.withResolvers()];
  await lend(page, calls);
  await page.route('**/commands*', async (route) => {
    if (route.request().postDataJSON().type !== 'claim') return route.continue();
    await route.abort();
    claimed.resolve();
  });
  await ask(page, 'Highlight the grinder');
  await claimed.promise;
  await page.goto('about:blank');
  await page.close();

  const later = await page.context().newPage();
  await later.route('**/explore.js', (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
  await later.goto('/explore');
  await later.locator('agent-run[status=partial]').waitFor();
  expect(await part(later, 'error').innerText()).toContain('no longer open');
  expect(calls).toEqual([]);
  await lend(later, calls);
  await part(later, 'retry').click();
  await final(later);
  expect(calls).toHaveLength(1);
});
