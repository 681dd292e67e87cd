// A question that is left for a person: the visitor's form, and the inbox of an editor and of an operator.
import { Hono } from 'hono';
import { expect, it } from 'vitest';
import {
  asked,
  helpDesk,
  receiver,
  verified,
  webhookSecret,
} from '../packages/gateway/src/extensions/handover/testing.ts';
import { readTool } from '../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../packages/gateway/src/testing/listen.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { part, reaches } from './support/stage.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();

async function openDesk(handover, lang = 'en', tools = {}) {
  const desk = await helpDesk({ handover, tools }, {}, { question: asked.question, conversation: true });
  const markup = `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>Help</title><link rel="icon" href="data:,"><script src="/agent-run.js"></script>
    <agent-run agent="main" style="height: 640px"></agent-run>`;
  const url = await serveApp(new Hono().get('/help', (c) => c.html(markup)).route('/', desk.gateway));
  const page = await newPage();
  await page.goto(`${url}/help`);
  async function inbox(role) {
    const staff = await newPage();
    await staff.goto(
      `${url}/console#view=inbox&token=${(await desk.as({ user: role, roles: [role] })).token}`,
    );
    return staff;
  }
  return { ...desk, page, inbox };
}

const isOnTop = (locator) =>
  locator.evaluate((element) => {
    const { x, y, height } = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(x + 2, y + height / 2));
  });

it('sends what the form showed, and an editor replies to it without reading the conversation', async () => {
  const { url, nth } = await receiver((response, n) => response.writeHead(n === 1 ? 500 : 200).end());
  const { page, inbox } = await openDesk({ url, secret: webhookSecret });
  const errors = collectErrors(page);
  // More than are sent, and more than a reload brings back.
  for (let n = 0; n < 11; n++) {
    await ask(page, `Hello ${n}`);
    await part(page, 'answer').filter({ hasText: 'Hello there.' }).nth(n).waitFor();
    await reaches(page, 'done');
  }
  await ask(page, 'A person, please');
  const question = 'Is <img src=x onerror=alert(1)> 50% off?\n&bcc=eve@example.com';
  await page.getByLabel('Your question').fill(question);
  await page.getByLabel('Email or phone').fill('ada@');
  await page.keyboard.press('Enter');
  expect(await page.getByLabel('Email or phone').evaluate((input) => input.validationMessage)).toContain(
    'Enter one',
  );
  await page.reload();
  expect(await page.getByLabel('Your question').inputValue()).toBe(question);
  expect(await page.getByLabel('Also send this conversation').isChecked()).toBe(false);
  await page.getByLabel('Email or phone').fill('ada?cc=eve&x@example.com');
  await page.getByLabel('Also send this conversation').check();
  await expectUsable(page);
  await page.getByText('See what that includes').click();
  await expect.poll(() => isOnTop(part(page, 'handover-transcript').locator('dd').first())).toBe(true);
  const shown = await part(page, 'handover-transcript').locator('dd').allInnerTexts();
  await page.getByRole('button', { name: 'Send message' }).dblclick();
  await part(page, 'handover-receipt').filter({ hasText: 'ada?cc=eve&x@example.com' }).waitFor();
  const { data } = verified(await nth(1));
  expect([data.question, data.conversation.map(({ text }) => text), shown[0]]).toEqual([
    question,
    shown,
    'Hello 2',
  ]);

  const editor = await inbox('editor');
  await editor.getByText('The receiver answered 500.').waitFor();
  expect(await editor.locator('.said').innerText()).toBe(question);
  expect(await editor.locator('console-handovers').locator('img, details').count()).toBe(0);
  const link = new URL(await editor.getByRole('link', { name: 'Reply by email' }).getAttribute('href'));
  expect([decodeURIComponent(link.pathname), ...link.searchParams.keys()]).toEqual([
    data.contact,
    'subject',
    'body',
  ]);
  await expectUsable(editor);
  await editor.getByRole('button', { name: 'Try now' }).click();
  await editor.getByText('Webhook delivered').waitFor();
  await editor.getByRole('button', { name: 'Mark as done' }).click();
  await editor.getByRole('link', { name: 'Open (0)' }).waitFor();
  await editor.getByRole('button', { name: 'Open again' }).waitFor();

  const operator = await inbox('operator');
  await operator.getByRole('link', { name: 'Done' }).click();
  await operator.getByText('Conversation', { exact: true }).click();
  await operator.getByText('Hello 10').waitFor();
  expect(errors).toEqual([]);
});

it("speaks the visitor's language, and keeps their contact but not their consent past a message", async () => {
  const { page, list } = await openDesk(true, 'ko');
  await ask(page, '상담원 연결');
  await page.getByLabel('이메일 또는 전화번호').fill('010-1234-5678');
  await page.getByLabel('이 대화도 함께 보내기').check();
  await ask(page, '빨리요');
  await part(page, 'handover-transcript').filter({ hasText: '빨리요' }).waitFor();
  await expect.poll(() => page.getByLabel('이 대화도 함께 보내기').isChecked()).toBe(false);
  await page.getByRole('button', { name: '문의 보내기' }).click();
  await part(page, 'handover-receipt').filter({ hasText: '담당자에게 보냈습니다' }).waitFor();
  expect((await list()).handovers).toMatchObject([{ contact: '010-1234-5678', hasConversation: false }]);
});

it('shows no plan for a hand-over of an agent with other tools either, and says why one was not taken', async () => {
  const { page } = await openDesk({ visitors: { perVisitor: 1 } }, 'en', { order: readTool() });
  await ask(page, 'A person, please');
  await page.getByLabel('Email or phone').fill('ada@example.com');
  expect(await part(page, 'plan').or(part(page, 'status')).count()).toBe(0);
  expect(await part(page, 'trail').count()).toBe(1);
  await page.getByRole('button', { name: 'Send message' }).click();
  await reaches(page, 'done');
  await ask(page, 'Another person, please');
  await part(page, 'error').filter({ hasText: 'Try again tomorrow.' }).waitFor();
  await reaches(page, 'partial');
  expect(await part(page, 'plan').or(part(page, 'retry')).count()).toBe(0);
  await expectUsable(page);
});

it('keeps each question in its place while others come and go, also over a slow connection', async () => {
  const { as, operator, list, inbox } = await openDesk(true);
  async function leave(n) {
    const user = await as({ user: `user${n}` });
    await user.send('A person, please');
    await user.approve({ input: { ...asked, question: `Question ${n}` } });
  }
  for (let n = 1; n <= 22; n++) await leave(n);
  const page = await inbox('operator');
  const rows = page.locator('console-handovers li');
  const places = () =>
    rows
      .locator('.said')
      .evaluateAll((all) => all.map((said) => [said.innerText, said.getBoundingClientRect().top]));
  await rows.last().getByText('Question 3').waitFor();
  await rows.last().getByRole('button', { name: 'Mark as done' }).focus();
  const before = await places();

  await leave(23);
  await leave(24);
  const { id } = (await list()).handovers.find(({ question }) => question === 'Question 5');
  await operator.request('PATCH', `/v1/admin/handovers/${id}`, { done: true });
  await rows.filter({ hasText: 'Question 5' }).getByText('No longer open').waitFor();
  expect(await places()).toEqual(before);
  expect(await page.getByText('No longer open').count()).toBe(1);
  await page.keyboard.press('Enter');
  await rows.last().getByText('Done by').waitFor();
  await page.getByRole('button', { name: 'Show new questions' }).click();
  await rows.first().getByText('Question 24').waitFor();

  // The reply is held until the console has polled twice more.
  await page.route(/handovers\?cursor/, async (route) => {
    for (let polls = 0; polls < 2; polls++) await page.waitForResponse(/handovers\?limit=1/);
    await route.continue();
  });
  await page.getByRole('link', { name: 'Older' }).click();
  await rows.last().getByText('Question 1', { exact: true }).waitFor();
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});
