// Requests that wait for staff, with the user's page and the console open side by side.
import { expect, it } from 'vitest';
import { priceFile, propose } from '../packages/gateway/src/extensions/batch/testing.ts';
import { serveApp } from '../packages/gateway/src/testing/listen.ts';
import { call } from '../packages/gateway/src/testing/model.ts';
import { ask, useBrowser } from './support/browser.ts';
import { openShop, refundTool } from './support/shop-page.ts';
import { part, reaches } from './support/stage.ts';

const newPage = useBrowser();
const shows = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
const refund = (amount) => call('refund', { amount });

async function waiting(replies = [refund(34), 'Done.'], more = {}) {
  const page = await newPage();
  const tool = refundTool(more);
  const shop = await openShop(page, { tools: { refund: tool } }, ...replies);
  await part(page, 'approval-staff').waitFor();
  return { ...shop, page, tool, staff: await shop.openConsole() };
}

it('pays what the inbox’s card last read, and tells the user that staff edited it', async () => {
  const { page, staff, tool } = await waiting();
  await part(staff, 'edit').click();
  await staff.getByLabel('Amount').fill('429');
  await staff.reload();
  expect(await staff.getByLabel('Amount').inputValue()).toBe('429');
  expect(await part(staff, 'approval').innerText()).not.toContain('$34');
  await part(staff, 'approve').dblclick({ delay: 60 });
  await part(staff, 'card-heading').filter({ hasText: 'Refund $429' }).waitFor();
  expect(tool.inputs).toEqual([]);
  await part(staff, 'approve').click();
  await shows(staff, 'Approved with changes');
  await shows(page, 'Staff edited this and approved it.');
  await reaches(page, 'done');
  expect(tool.inputs).toEqual([{ amount: 429 }]);
});

it('shows what the first refund has paid before a second can be approved', async () => {
  const { page, staff, tool, as } = await waiting([refund(10), refund(10), 'Done.']);
  await (await as({ user: 'u2' })).send();
  await part(staff, 'approval').nth(1).waitFor();
  await part(staff, 'approve').first().click();
  await reaches(page, 'done');
  await shows(staff, 'Approved');
  await part(staff, 'approve').click();
  await part(staff, 'change-after').filter({ hasText: '$10' }).waitFor();
  expect(await staff.getByText('Approved', { exact: true }).count()).toBe(1);
  expect(tool.inputs).toHaveLength(1);
});

it('shows staff what the user wrote since, and lets the user withdraw', async () => {
  const { page, staff, tool } = await waiting();
  await ask(page, 'Never mind');
  await staff.locator('blockquote', { hasText: 'Never mind' }).waitFor();
  await page.getByRole('button', { name: 'Withdraw request' }).click();
  await part(page, 'step-skipped').filter({ hasText: 'Withdrawn' }).waitFor();
  await shows(staff, 'No longer waiting');
  expect(tool.inputs).toEqual([]);
});

it('has the user confirm what staff approved past their message, and does not ask staff twice', async () => {
  const { page, staff, tool } = await waiting([refund(34), refund(34), 'Done.']);
  await ask(page, 'Any news?');
  await shows(staff, 'Any news?');
  await part(staff, 'approve').click();
  await shows(staff, 'It runs only if the user confirms.');
  await shows(page, 'Staff approved this, but you wrote a message');
  expect([tool.inputs, await part(page, 'edit').count()]).toEqual([[], 0]);
  await page.getByRole('button', { name: 'Confirm' }).click();
  await part(page, 'changes').waitFor();
  expect(tool.inputs).toEqual([{ amount: 34 }]);
});

it('brings the user a rejection with its reason', async () => {
  const { page, staff } = await waiting();
  await part(staff, 'explain').click();
  // The field loads on demand, and takes the focus.
  await staff.locator('input:focus, textarea:focus').waitFor();
  await staff.keyboard.type('Outside the window\n');
  await shows(page, 'Staff rejected this. Reason: Outside the window');
});

it('shows what a compensation will do, and waits for the role that approved the write', async () => {
  let undone = 0;
  const undo = { kind: 'compensate', label: 'Charge ${amount} again', run: () => undone++ };
  const { page, staff } = await waiting(undefined, { undo });
  const askStaff = async () => {
    await part(page, 'undo').click();
    await part(page, 'undo-question').filter({ hasText: 'Charge $34 again' }).waitFor();
    await part(page, 'undo-confirm').click();
    await shows(page, 'The undo is waiting for staff.');
    await part(staff, 'approval')
      .filter({ hasText: /Undo: Refund \$34.*Charge \$34 again/s })
      .waitFor();
  };
  await part(staff, 'approve').click();
  await reaches(page, 'done');
  await askStaff();
  await part(page, 'withdraw').click();
  await shows(staff, 'No longer waiting');
  await askStaff();
  expect(undone).toBe(0);
  await part(staff, 'approve').click();
  await part(page, 'changes-item').filter({ hasText: 'Corrected' }).waitFor();
  expect(undone).toBe(1);
});

it('knows its own approval when the reply to it was lost', async () => {
  const { staff, tool } = await waiting();
  await staff.route('**/commands?*', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await part(staff, 'approve').click();
  await staff.getByText('Approved', { exact: true }).waitFor();
  await expect.poll(() => tool.inputs).toHaveLength(1);
});

it('tells an operator whom a run waits for, and shows its rating’s comment and its picture', async () => {
  const png =
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const run = (_, { progress }) => progress({ image: { mediaType: 'image/png', data: png } });
  const { page, staff, user, openConsole } = await waiting(undefined, { run });
  const runs = await openConsole('runs');
  await shows(runs, 'Waiting for finance');
  await part(staff, 'approve').click();
  await reaches(page, 'done');
  await user.tell({ type: 'feedback', rating: 'down', comment: 'It took too long' });
  await runs.getByRole('link', { name: 'Go', exact: true }).click();
  await shows(runs, 'Rated unhelpful: It took too long');
  await part(runs, 'step-heading').click();
  await part(runs, 'step-image').waitFor();
});

it('brings a batch back to its place in the inbox after staff pick another column', async () => {
  const { gateway, as, tool, user } = await propose('SKU,Price,Sale\nP1,10,7\n', { approver: 'finance' });
  const { token } = await as({ user: 'fin', roles: ['finance'] });
  const staff = await newPage();
  await staff.goto(`${await serveApp(gateway)}/console#token=${token}`);
  await part(staff, 'batch-setting').locator('select').last().selectOption('Sale');
  await part(staff, 'approval-notice').waitFor();
  await part(staff, 'approve').click();
  await shows(staff, 'Approved with changes');
  await user.settled();
  expect(tool.inputs).toEqual([{ sku: 'P1', price: 7 }]);
});

it('replays a batch with its rows, on record, and for operators alone', async () => {
  const blog = { secret: 'the-secret-of-another-site-0123456789', agents: ['main'], roles: ['operator'] };
  const { gateway, user, as } = await propose(priceFile(3), {}, { sites: { blog } });
  await user.approve();
  const rows = `/v1/threads/${user.thread}/batches/s1`;
  for (const other of [
    { user: 'u2' },
    { user: 'olga', roles: ['operator'], site: 'blog', secret: blog.secret },
  ])
    expect((await (await as(other)).request('GET', rows)).status).toBe(404);

  const operator = await as({ user: 'olga', roles: ['operator'] });
  const page = await newPage();
  await page.goto(
    `${await serveApp(gateway)}/console#view=run&thread=${user.thread}&run=r1&token=${operator.token}`,
  );
  await part(page, 'plan-heading').click();
  await shows(page, 'P3');
  const { entries } = (await operator.request('GET', '/v1/admin/audit?action=thread.opened')).body;
  expect(entries).toContainEqual(
    expect.objectContaining({ step: 's1', actor: { kind: 'staff', id: 'olga' } }),
  );
});
