import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Hono } from 'hono';
import { expect, it, onTestFinished } from 'vitest';
import { threadOf } from '../demo/test/harness.ts';
import { createGateway, defineTool, signToken, z } from '../packages/gateway/src/index.ts';
import { priceFile, propose } from '../packages/gateway/src/extensions/batch/testing.ts';
import { setUp, spyTool } from '../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { violationsOf } from './support/axe.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { expectUsable, flawsOf } from './support/usable/index.ts';

const newPage = useBrowser();
const secret = randomUUID();
const tokenOf = (user, roles = [], options = {}) => signToken({ user, roles, secret, ...options });

async function startDemo(options = {}) {
  const { url } = await serveCli(['demo'], { env: { AGENT_RUN_SECRET: secret } });
  const page = await newPage({ baseURL: url, viewport: { width: 1440, height: 900 }, ...options });
  const conditions = (data) => page.request.post('/demo/conditions', { data });
  await conditions({ failureRate: 0, latencyMs: 0 });
  const viaHttp = async (request) => {
    const { method, headers } = request;
    const body = method === 'POST' ? await request.text() : undefined;
    return fetch(url + new URL(request.url).pathname, { method, headers, body });
  };
  const shopper = async (user) => threadOf(viaHttp, await tokenOf(user), 'assistant');
  return { url, page, conditions, shopper, errors: collectErrors(page) };
}

async function followToConsole(page, name) {
  const [staff] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name }).click(),
  ]);
  const staffErrors = collectErrors(staff);
  // Once more, now that its errors are heard from the start.
  await staff.waitForLoadState();
  await staff.reload();
  return { staff, staffErrors };
}

const part = (page, name) => page.locator(`[part~=${name}]`);
const open = (page, name) =>
  page.getByRole('navigation', { name: 'Console' }).getByRole('link', { name }).click();
const card = (page, name) =>
  page.locator('console-measure', { has: page.getByRole('heading', { name, exact: true }) });
const rows = (page) => page.locator('.rows tbody tr');
const shows = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

async function signIn(page, token) {
  await page.getByLabel('Token', { exact: true }).fill(token);
  await page.keyboard.press('Enter');
}

it('shows a new operator a price change and its undo: in the numbers, the run and the trail', async () => {
  const { page, errors } = await startDemo();
  const price = () => page.getByRole('spinbutton', { name: 'Price of Gooseneck Kettle' }).inputValue();
  await page.goto('/products?agent=assistant');
  await ask(page, 'Set the kettle to $59');
  await part(page, 'approve').click();
  await expect.poll(price).toBe('59.00');
  await page.locator('agent-run[status=done]').waitFor();
  await part(page, 'undo').click();
  await expect.poll(price).toBe('69.00');

  const { staff, staffErrors } = await followToConsole(page, 'Operators’ console');
  const rollback = card(staff, 'Rollback rate');
  expect(await rollback.locator('.value').innerText()).toBe('100%');
  const tools = staff.getByRole('combobox', { name: 'Tool' });
  await tools.selectOption('set_price');
  await card(staff, 'Runs').getByText('All tools').waitFor();
  expect(await card(staff, 'Retries').innerText()).not.toContain('All tools');
  await tools.selectOption('');
  await rollback.getByText('Data').click();
  expect(await rollback.locator('tbody').innerText()).toContain('1 of 1 write');

  await open(staff, 'Runs');
  await staff.getByRole('link', { name: 'Set the kettle to $59' }).click();
  await part(staff, 'answer').filter({ hasText: 'from $69 to $59' }).waitFor();
  await part(staff, 'step')
    .filter({ hasText: /undone/i })
    .waitFor();
  expect(await part(staff, 'undo').count()).toBe(0);
  await shows(staff, /approved “Set price”/);
  await shows(staff, 'demo-staff opened the conversation');

  await open(staff, 'Audit trail');
  await staff.getByLabel('Action').selectOption('Step undone');
  await staff.reload();
  await expect
    .poll(() => rows(staff).allInnerTexts())
    .toEqual([expect.stringContaining('undid “Set price”')]);

  const verify = async (head) => {
    await staff.getByLabel('Head noted earlier').fill(head);
    await staff.getByRole('button', { name: 'Verify' }).click();
  };
  await verify('');
  const head = await staff.locator('console-verify code').innerText();
  await verify('f'.repeat(64));
  await shows(staff, 'The trail does not verify');
  await expectUsable(staff);
  await verify(head);
  await shows(staff, 'with the head that you noted');

  const [file] = await Promise.all([
    staff.waitForEvent('download'),
    staff.getByRole('button', { name: 'CSV' }).click(),
  ]);
  expect(readFileSync(await file.path(), 'utf8')).toMatch(new RegExp(`^n,time.*step\\.undone.*${head}`, 's'));
  expect([...errors, ...staffErrors]).toEqual([]);
});

it('holds a refund for staff, who edit and approve one and reject another', async () => {
  const { page, errors } = await startDemo();
  await page.goto('/orders?agent=assistant');
  const { staff, staffErrors } = await followToConsole(page, 'the console’s inbox');
  await shows(staff, 'Nothing waits for you');
  await expectUsable(staff);

  await page.getByRole('button', { name: 'Refund order 1042' }).click();
  await part(page, 'approval').waitFor();
  expect(await part(page, 'approve').count()).toBe(0);
  expect(await part(staff, 'approval').innerText()).toMatch(/Cannot be undone.*Paid\s+\$69/s);
  await part(staff, 'edit').click();
  await staff.getByLabel('Amount').fill('60');
  await expectUsable(staff);
  await staff.getByRole('button', { name: 'Review edit' }).click();
  await part(staff, 'change-after').filter({ hasText: '$60' }).waitFor();
  await expectUsable(staff);
  await part(staff, 'approve').click();
  await shows(staff, 'Approved with changes');
  await part(page, 'answer').filter({ hasText: '$60 of order #1042 was refunded' }).waitFor();
  await page.getByRole('row', { name: /#1042.*\$69.*\$60/ }).waitFor();
  await page.locator('agent-run[status=done]').waitFor();

  await page.getByRole('button', { name: 'Refund $20 of order 1043' }).click();
  await part(staff, 'explain').click();
  await staff.keyboard.type('Outside the return window');
  await part(staff, 'reject').click();
  await part(page, 'answer').filter({ hasText: 'the finance team rejected it' }).waitFor();

  await open(staff, 'Audit trail');
  await shows(staff, 'demo-staff edited “Refund order”');
  await shows(staff, 'demo-staff approved “Refund order”');
  await shows(staff, 'demo-staff rejected “Refund order”');
  expect([...errors, ...staffErrors]).toEqual([]);
});

it('revokes a user after confirmation', async () => {
  const { page, shopper, errors } = await startDemo();
  const ann = await shopper('ann');
  await ann.send('Hello');
  await page.goto(`/console#token=${await tokenOf('olga', ['operator'])}`);
  await open(page, 'Runs');
  await page.getByRole('link', { name: 'Hello' }).click();
  await page.getByRole('button', { name: 'Revoke access…' }).click();
  await expectUsable(page);
  await page.getByRole('button', { name: 'Revoke access', exact: true }).click();
  await shows(page, 'Access was revoked');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.getByRole('dialog').count()).toBe(0);
  await expect(ann.send('Hello')).rejects.toThrow('token_revoked');
  expect(errors).toEqual([]);
});

it('finds runs by failing tool, by words and by page, keeps text as text, and erases after confirmation', async () => {
  const { page, conditions, shopper, errors } = await startDemo();
  await conditions({ failNext: 'query_inventory_db' });
  const goal = 'What is low on stock? <img src=x onerror=alert(1)>';
  await (await shopper('a/b c')).send(goal);
  await Promise.all(
    Array.from({ length: 26 }, async (_, n) => (await shopper(`user-${n % 2}`)).send('Hello')),
  );
  await page.goto(`/console#token=${await tokenOf('olga', ['operator'])}`);

  await page.getByRole('link', { name: 'in which query_inventory_db failed' }).click();
  await page.getByRole('link', { name: goal }).waitFor();
  expect(await rows(page).count()).toBe(1);
  await page.getByLabel('Failed tool').selectOption('');
  await expect.poll(() => rows(page).count()).toBe(25);
  await page.getByRole('link', { name: 'Older' }).click();
  await expect.poll(() => rows(page).count()).toBe(2);

  await page.getByRole('link', { name: goal }).click();
  await page.getByRole('button', { name: 'Erase thread…' }).click();
  await page.keyboard.press('Enter');
  await page.reload();
  await page.locator('agent-run').getByText(goal).waitFor();
  expect(await page.locator('img').count()).toBe(0);
  await page.getByRole('button', { name: 'Erase user…' }).click();
  await page.getByLabel('Type “erase”').fill('erase');
  await page.keyboard.press('Enter');
  await shows(page, '1 thread was erased');
  await expectUsable(page);

  await open(page, 'Runs');
  await page.getByRole('searchbox').fill('user-1 hello');
  await page.keyboard.press('Enter');
  await expect.poll(() => rows(page).count()).toBe(13);
  await rows(page).getByRole('link').first().click();
  await page.getByRole('button', { name: 'Erase thread…' }).click();
  await page.getByRole('button', { name: 'Erase thread', exact: true }).click();
  await shows(page, 'olga erased the conversation');
  await page.goBack();
  await expect.poll(() => rows(page).count()).toBe(12);
  expect(errors).toEqual([]);
});

it('signs in by token, link or token-url, for one tab, and says why it will not', async () => {
  const { url, page } = await startDemo();
  const requested = [];
  page.on('request', (request) => requested.push(new URL(request.url()).origin));
  // The same server under its other name, which is another origin.
  await page.goto(`/console?token-url=${url.replace('127.0.0.1', 'localhost')}/demo/staff-token`);
  await shows(page, `token-url must be an address on ${url}`);
  expect(new Set(requested)).toEqual(new Set([url]));

  await signIn(page, await tokenOf('olga', ['operator'], { expiresInSeconds: -3600 }));
  await shows(page, 'Your token has expired');
  await signIn(page, '토큰');
  await shows(page, 'That is not a token');
  await signIn(page, await tokenOf('sam'));
  await shows(page, 'This token is not allowed here');

  await page.goto(`/console#view=runs&token=${await tokenOf('olga', ['operator'])}`);
  await shows(page, 'No runs yet');
  await expectUsable(page);
  expect(page.url()).toBe(`${url}/console#view=runs`);
  await page.reload();
  await shows(page, 'No runs yet');
  const other = await page.context().newPage();
  await other.goto('/console');
  await other.getByRole('heading', { name: 'Sign in' }).waitFor();

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.reload();
  await signIn(page, await tokenOf('fin', ['finance']));
  await shows(page, 'Nothing waits for you');
  expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual(['Inbox']);
});

it('works under a mount path, shows an approver invisible characters, and drops what no longer waits', async () => {
  const pay = defineTool({
    description: 'Pays.',
    input: z.object({ to: z.string() }),
    approver: 'finance',
    run() {},
  });
  const model = scriptedModel(call('pay', { to: 'ac\u200bme\u202e' }), 'Done.');
  const gateway = createGateway({
    db: ':memory:',
    secret,
    agents: { clerk: { instructions: 'Pay.', model, tools: { pay } } },
  });
  onTestFinished(() => gateway.close());
  const origin = await serveApp(new Hono().route('/ai/gateway', gateway));
  const thread = threadOf(gateway.fetch, await tokenOf('sam'), 'clerk');
  await thread.send('Pay them');

  const page = await newPage();
  const errors = collectErrors(page);
  const token = await tokenOf('fin', ['finance']);
  const response = await page.goto(`${origin}/ai/gateway/console/#token=${token}`);
  expect(response.headers()['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(await part(page, 'approval').innerText()).toContain('acU+200BmeU+202E');
  await thread.command('stop');
  await shows(page, 'No longer waiting');
  expect(await part(page, 'approve').count()).toBe(0);
  expect(errors).toEqual([]);
});

it('lists a batch’s rows for its approver, and takes no other tool for a batch', async () => {
  const { gateway, as } = await propose(priceFile(3), { approver: 'finance' });
  const lookalike = await setUp({
    model: scriptedModel(call('pay_batch'), 'Done.'),
    tools: { pay_batch: spyTool({ approver: 'finance', preview: () => ({ totals: 'Nine invoices' }) }) },
  });
  await lookalike.user.send();

  const page = await newPage();
  const errors = collectErrors(page);
  const { token } = await as({ user: 'fin', roles: ['finance'] });
  await page.goto(`${await serveApp(gateway)}/console#token=${token}`);
  await shows(page, 'P3');
  await expectUsable(page);
  await page.goto(`${await serveApp(lookalike.gateway)}/console#token=${token}`);
  await shows(page, 'Nine invoices');
  expect(errors).toEqual([]);
});

it.each([
  ['light', 1440],
  ['dark', 320],
])('has views that fit and pass axe: %s, %i px', async (colorScheme, width) => {
  const { page, conditions, shopper } = await startDemo({
    colorScheme,
    viewport: { width, height: 800 },
    bypassCSP: true,
  });
  await conditions({ failNext: 'query_inventory_db' });
  await (await shopper('sam')).send('What is low on stock?');
  await (await shopper('kim')).send('Refund order 1042');
  async function check(view) {
    expect(await violationsOf(page), view).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth'), view).toBe(width);
    if (colorScheme === 'light') expect.soft(await flawsOf(page), view).toEqual([]);
  }

  await page.goto('/orders');
  await part(page, 'input').waitFor();
  await check('the demo’s orders');
  await page.goto('/console');
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  await check('sign-in');
  await signIn(page, await tokenOf('olga', ['operator', 'finance']));
  await card(page, 'Tool failure rate').getByText('Data').click();
  await check('overview');
  await open(page, 'Runs');
  await page.getByRole('link', { name: 'What is low' }).waitFor();
  await check('runs');
  await page.getByRole('link', { name: 'What is low' }).click();
  await part(page, 'answer').waitFor();
  await check('run');
  await page.getByRole('button', { name: 'Erase user…' }).click();
  await check('erase');
  await page.keyboard.press('Escape');
  await open(page, 'Audit trail');
  await page.getByRole('button', { name: 'Verify' }).click();
  await shows(page, 'The trail verifies');
  await rows(page).locator('summary').first().click();
  await check('trail');
  await open(page, 'Inbox');
  await part(page, 'approve').waitFor();
  await check('inbox');
});
