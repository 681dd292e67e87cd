// What runs is what the person last saw and still wants, as the user meets it in a browser.
import { expect, it } from 'vitest';
import { ToolError } from '../packages/gateway/src/index.ts';
import { gate } from '../packages/gateway/src/testing/consent.ts';
import { flaky, readTool, spyTool } from '../packages/gateway/src/testing/gateway.ts';
import { call, never, plan } from '../packages/gateway/src/testing/model.ts';
import { ask, useBrowser } from './support/browser.ts';
import { openShop, price, priceTool } from './support/shop-page.ts';
import { part, reaches } from './support/stage.ts';

const newPage = useBrowser();
const shows = (page, name, text) => part(page, name).filter({ hasText: text }).first().waitFor();

async function shop(agent, ...replies) {
  const page = await newPage();
  return { page, ...(await openShop(page, agent, ...replies)) };
}

it('shows an edit’s own label and facts before it can run, and both versions in Activity', async () => {
  const { tool } = priceTool();
  const { page } = await shop({ tools: { set_price: tool } }, price('kettle', 70), 'Nothing happened.');
  await part(page, 'edit').click();
  await page.getByLabel('Product').fill('espresso');
  await page.getByLabel('Price', { exact: true }).fill('7000');
  expect(await part(page, 'approval').innerText()).not.toMatch(/kettle|\$76|\$70/);
  await part(page, 'approve').click();
  await shows(page, 'error', 'No price may be above $1,000.');

  await page.getByLabel('Price', { exact: true }).fill('7');
  await part(page, 'approve').dblclick({ delay: 60 });
  await shows(page, 'card-heading', 'Set the espresso to $7');
  expect(await part(page, 'preview').innerText()).toMatch(/\$76.*\$429/s);
  expect(tool.inputs).toEqual([]);
  await part(page, 'approve').click();
  await shows(page, 'changes', 'Set the espresso to $7');
  expect(tool.inputs).toEqual([{ product: 'espresso', price: 7 }]);

  await part(page, 'trail').click();
  await shows(page, 'entry', 'The agent asked for approval of “Set the kettle to $70”');
  await shows(page, 'entry', 'You proposed “Set the espresso to $7” instead');
  await shows(page, 'entry', 'You approved “Set the espresso to $7”');
});

it('asks again, with the old fact beside the new, when it has changed under the card', async () => {
  const { tool, prices } = priceTool();
  const { page } = await shop({ tools: { set_price: tool } }, price('kettle', 70), 'Done.');
  await shows(page, 'preview', '$76');
  prices.kettle = 50;
  await part(page, 'approve').click();
  await shows(page, 'approval-notice', 'The facts have changed');
  expect(await part(page, 'change-before').innerText()).toBe('$76');
  expect(await part(page, 'change-after').innerText()).toBe('$50');
  expect(tool.inputs).toEqual([]);
});

it.each([
  ['is dropped', 'I made no further change.'],
  ['is confirmed with one click', price('grinder', 99)],
])('holds an approved write for a message, after which it %s', async (_, reply) => {
  const first = gate();
  const { tool, prices } = priceTool(() => first.pass());
  const calls = [price('kettle', 70), price('grinder', 99)];
  const { page } = await shop({ tools: { set_price: tool } }, calls, reply, 'Done.');
  await part(page, 'review-all').click();
  await part(page, 'approve-all').click();
  await first.reached;
  await ask(page, 'Wait, the grinder…');
  await shows(page, 'message-state', 'Queued');
  first.open();
  const confirmed = typeof reply !== 'string';
  if (confirmed) await page.getByRole('button', { name: 'Confirm' }).click();
  else await shows(page, 'step-skipped', 'Approved, not run');
  await part(page, 'changes').waitFor();
  expect(await part(page, 'changes-item').allInnerTexts()).toEqual(
    ['Set the kettle to $70', 'Set the grinder to $99'].slice(0, confirmed ? 2 : 1),
  );
  expect(prices.grinder).toBe(confirmed ? 99 : 120);
});

it.each(['remember', 'review-all'])('runs six calls that wait by way of %s', async (way) => {
  const { tool } = priceTool();
  const products = ['a', 'b', 'c', 'd', 'e', 'f'];
  const { page } = await shop(
    { tools: { set_price: tool } },
    products.map((name) => price(name, 5)),
    'Done.',
  );
  await part(page, 'approval').nth(5).waitFor();
  await part(page, way).first().click();
  if (way === 'review-all') expect(await part(page, 'approval-item').count()).toBe(6);
  await part(page, way === 'remember' ? 'approve' : 'approve-all')
    .first()
    .click();
  await reaches(page, 'done');
  expect(tool.inputs.map(({ product }) => product)).toEqual(products);
});

it('keeps an edit over a reload and a message, and offers it when the call comes back changed', async () => {
  const { tool } = priceTool();
  const replies = [price('kettle', 70), price('kettle', 70), price('kettle', 60)];
  const { page, user } = await shop({ tools: { set_price: tool } }, ...replies);
  const field = page.getByLabel('Price', { exact: true });
  await part(page, 'edit').click();
  await field.fill('65');
  await page.reload();
  expect(await field.inputValue()).toBe('65');

  await ask(page, 'Is that wise?');
  await user.until(({ approvals }) => approvals.length === 2);
  await shows(page, 'step-skipped', 'Cancelled');
  await expect.poll(() => field.inputValue()).toBe('65');
  // This card's facts have not been in view, so even the agent's own value is not approved from the form.
  await field.fill('70');
  expect(await part(page, 'approve').innerText()).toBe('Review edit');
  await field.fill('65');
  await ask(page, 'Go lower');
  await shows(page, 'card-heading', 'Set the kettle to $60');
  await part(page, 'restore-edit').click();
  expect(await field.inputValue()).toBe('65');

  await part(page, 'edit').click();
  await page.reload();
  await shows(page, 'card-heading', 'Set the kettle to $60');
  expect(tool.inputs).toEqual([]);
});

it('keeps an edited plan over a reload and a message', async () => {
  const tools = { look: readTool(), pay: spyTool() };
  const proposal = [plan('look', 'pay'), call('look')];
  const { page, user } = await shop({ tools, review: true }, proposal, proposal, 'Done.');
  await part(page, 'edit').click();
  await page.getByLabel('Step 1', { exact: true }).fill('Only look at May');
  await page.getByLabel('Remove step 2').click();
  await page.reload();
  await page.getByLabel('Restore step 2').waitFor();
  await ask(page, 'What is this for?');
  await shows(page, 'message-state', 'Delivered');
  await page.getByLabel('Restore step 2').waitFor();
  expect(await page.getByLabel('Step 1', { exact: true }).inputValue()).toBe('Only look at May');
  await part(page, 'review-accept').click();
  await reaches(page, 'done');
  const { steps } = await user.run();
  expect(steps.map(({ description }) => description)).toEqual(['Look', 'Only look at May']);
});

it('keeps a half-filled form and an attachment over a reload, and the form over a message', async () => {
  const form = call('ask', {
    question: 'Where to?',
    fields: ['street', 'city'].map((name) => ({ name, label: name, type: 'text' })),
  });
  const { page, user } = await shop({ tools: { look: readTool() }, attachments: true }, form, form, 'Done.');
  await page.getByLabel(/^street/i).fill('1 Main St');
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('Hi') });
  await shows(page, 'attachment', 'kB');
  await page.reload();
  await shows(page, 'attachment', 'note.txt');
  expect(await page.getByLabel(/^street/i).inputValue()).toBe('1 Main St');

  await ask(page, 'See the note');
  const run = await user.until(({ questions }) => questions.length === 2);
  expect(run.messages[0].files).toMatchObject([{ name: 'note.txt' }]);
  await shows(page, 'message-state', 'Delivered');
  await expect.poll(() => page.getByLabel(/^street/i).inputValue()).toBe('1 Main St');
  await page.reload();
  await part(page, 'reply').waitFor();
  expect(await part(page, 'attachment').count()).toBe(0);
});

it('takes a typed choice as the reply', async () => {
  const question = call('ask', { question: 'How?', choices: ['Standard', 'Express'] });
  const { page, user } = await shop({ tools: { look: readTool() } }, question, 'Done.');
  await part(page, 'choice').first().waitFor();
  await ask(page, 'express');
  await reaches(page, 'done');
  expect((await user.run()).questions).toMatchObject([{ decision: 'answered', value: 'Express' }]);
});

it('withdraws a write that waits when a read is retried, and shows the one written again', async () => {
  const tools = { look: readTool({ run: flaky({ sold: 3 }) }), notify: spyTool() };
  const replies = [
    call('look'),
    call('notify', { text: 'Data is missing' }),
    call('notify', { text: 'All is here' }),
    'Done.',
  ];
  const { page } = await shop({ tools }, ...replies);
  await shows(page, 'approval', 'Data is missing');
  await part(page, 'retry').click();
  await shows(page, 'approval', 'All is here');
  await part(page, 'approve').click();
  await reaches(page, 'done');
  expect(tools.notify.inputs).toEqual([{ text: 'All is here' }]);
});

it('pauses once on a double click, and says that a stopped read was stopped', async () => {
  const { page, user } = await shop({ tools: { look: readTool({ run: () => never }) } }, call('look'));
  await part(page, 'step-running').waitFor();
  await part(page, 'pause').hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await part(page, 'resume').hover();
  }
  await part(page, 'stop').click();
  await reaches(page, 'stopped');
  expect(await user.events('run.resumed')).toEqual([]);
  expect(await part(page, 'step').innerText()).toMatch(/Stopped\s+Retry$/);
});

it('keeps the warning of a write with an unknown outcome after it is skipped, and lists it', async () => {
  const { page } = await shop(
    { tools: { pay: spyTool({ run: flaky({}) }) } },
    call('pay'),
    'Nothing was paid.',
  );
  await part(page, 'approve').click();
  await reaches(page, 'partial');
  await part(page, 'skip').click();
  await shows(page, 'step-skipped', /Outcome unknown.*took effect/s);
  await shows(page, 'changes-item', 'Outcome unknown');
});

it('stops an undo, and gives in Activity a refused undo’s reason and a withdrawn message', async () => {
  const { tool } = priceTool();
  const undos = [() => Promise.reject(new ToolError('The price has changed since.')), () => never];
  tool.undo.run = () => undos.shift()();
  const answer = gate();
  const { page } = await shop({ tools: { set_price: tool } }, price('kettle', 70), () => [
    answer.pass(),
    'Done.',
  ]);
  await part(page, 'approve').click();
  await answer.reached;
  await ask(page, 'And the grinder');
  await part(page, 'withdraw').click();
  await part(page, 'message').waitFor({ state: 'detached' });
  answer.open();
  await part(page, 'undo').click();
  await shows(page, 'error', 'The price has changed since.');
  await part(page, 'trail').click();
  await shows(page, 'entry', /The undo of “Set the kettle to \$70” failed\. Reason: The price has changed/);
  await shows(page, 'entry', 'You withdrew an instruction.');
  await part(page, 'trail').click();

  await part(page, 'undo').click();
  await shows(page, 'activity', 'Undoing…');
  await part(page, 'stop').click();
  await shows(page, 'changes-item', 'Outcome unknown');
});

it('labels the steps of runs in Activity that the conversation has not loaded', async () => {
  const tools = { look: readTool({ label: 'Count the kettles' }) };
  const { page, user } = await shop({ tools }, call('look'), 'Done.');
  await reaches(page, 'done');
  for (let runs = 0; runs < 20; runs++) await user.send();
  await page.reload();
  await part(page, 'earlier').waitFor();
  await part(page, 'trail').click();
  await shows(page, 'entry', 'The agent started “Count the kettles”');
});
