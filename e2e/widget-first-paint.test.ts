// The composer that the loader shows, and how the app takes it over. The app's chunk is held back meanwhile.
import type { BrowserContextOptions, Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { useBrowser } from './support/browser.ts';
import { focusedPart, type HostOptions, openHostPage, phone, script } from './support/host-page.ts';

const newPage = useBrowser();
const widgetWith = (attributes = '', children = '') =>
  `<agent-run agent="support" ${attributes}>${children}</agent-run>`;

async function openEarly(
  markup = widgetWith(),
  options: HostOptions & { context?: BrowserContextOptions } = {},
) {
  const page = await newPage(options.context);
  const { promise: verdict, resolve } = Promise.withResolvers<'continue' | 'abort'>();
  await page.route('**/agent-run/app-*.js', async (route) => route[await verdict]());
  const host = await openHostPage(page, script + markup, options);
  return {
    ...host,
    input: host.part('input'),
    release: () => resolve('continue'),
    fail: () => resolve('abort'),
    async takeOver() {
      resolve('continue');
      await host.part('history').waitFor();
    },
  };
}

const goalsOf = (page: Page) =>
  page
    .locator('[part~=goal]')
    .allInnerTexts()
    .then((all) => all.map((text) => text.replace(/^You:\s*/, '').trim()));

const strict =
  "default-src 'none'; script-src GATEWAY/; connect-src GATEWAY/; require-trusted-types-for 'script'; trusted-types lit-html";
const themed = `<style>agent-run { --agent-accent: #0f766e; --agent-font: serif; --agent-font-size: 17px; --agent-radius: 3px; height: 420px }
  agent-run::part(input) { letter-spacing: 1px } agent-run::part(footer) { padding: 20px }</style>`;

it.each<[string, string, Parameters<typeof openEarly>[1]?]>([
  ['under a strict policy with Trusted Types', widgetWith(), { policy: strict }],
  ['on a phone', widgetWith(), { context: phone }],
  ['in the dark', widgetWith('theme="dark" placeholder="Ask us"')],
  ['in a page’s own theme', themed + widgetWith()],
  [
    'under a page’s reset',
    `<style>html { font-size: 62.5% } main, main * { all: unset } agent-run { display: flex }</style>${widgetWith()}`,
  ],
  ['in Arabic', widgetWith('lang="ar"')],
  ['with no notice', widgetWith('notice="off"')],
  [
    'with a long notice and a footer',
    widgetWith(`notice="${'We keep it. '.repeat(20)}"`, '<small slot="footer">Open 9 to 5</small>'),
  ],
])('keeps the composer’s place and looks %s', async (_, markup, options) => {
  const { input, part, takeOver, errors } = await openEarly(markup, options);
  const [box, text] = [
    ['background-color', 'border-color', 'border-radius'],
    ['font-family', 'font-size', 'direction'],
  ];
  const seen = { frame: box, composer: box, input: text, send: box, 'icon-up': ['stroke-width'] };
  const looks = () =>
    Promise.all(
      Object.entries(seen).map(([name, properties]) =>
        part(name).evaluate((element, names) => {
          const style = getComputedStyle(element);
          const values = [...names, 'color', 'outline-style'].map((each) => style.getPropertyValue(each));
          return [element.getBoundingClientRect().toJSON(), ...values];
        }, properties),
      ),
    );
  await input.fill('One\nTwo');
  const before = await looks();
  await takeOver();
  expect(await looks()).toEqual(before);
  expect(errors).toEqual([]);
});

it.each([
  ['en', 'Message', 'Send'],
  ['ko-KR', '메시지', '보내기'],
  ['ar', 'الرسالة', 'إرسال'],
])('names its controls on a page in %s', async (lang, field, button) => {
  const { page } = await openEarly(widgetWith(), { html: `lang="${lang}"` });
  expect(await page.getByRole('textbox', { name: field }).count()).toBe(1);
  expect(await page.getByRole('button', { name: button, disabled: true }).count()).toBe(1);
});

it('keeps the text, the selection and the focus, and the page’s shortcuts quiet', async () => {
  const { page, input, takeOver } = await openEarly();
  await page.evaluate(() => addEventListener('keydown', ({ key }) => (document.title += key)));
  await input.pressSequentially('yes/no');
  for (const key of ['ArrowLeft', 'Shift+ArrowLeft', 'Shift+ArrowLeft']) await page.keyboard.press(key);
  await takeOver();
  expect(
    await input.evaluate((field: HTMLTextAreaElement) => [
      field.selectionStart,
      field.selectionEnd,
      field.selectionDirection,
    ]),
  ).toEqual([3, 5, 'backward']);
  await page.keyboard.type(' or s');
  expect([await input.inputValue(), await page.title()]).toEqual(['yes or so', 'Shop']);
});

it('leaves the focus alone when it is elsewhere', async () => {
  const { page, input, takeOver } = await openEarly(`<input id="search">${widgetWith()}`);
  await input.fill('Later');
  await page.locator('#search').focus();
  await takeOver();
  expect([await focusedPart(page), await input.inputValue()]).toEqual(['search', 'Later']);
});

it('joins the text to the draft of an earlier page', async () => {
  const { page, input, takeOver, part } = await openEarly();
  await takeOver();
  await input.fill('Earlier');
  await page.waitForFunction(() => Object.values(localStorage).includes('"Earlier"'));
  const { promise: typed, resolve } = Promise.withResolvers<void>();
  await page.route('**/agent-run/app-*.js', (route) => typed.then(() => route.continue()));
  await page.reload();
  await input.fill('Now');
  resolve();
  await part('history').waitFor();
  await expect.poll(() => input.inputValue()).toBe('Earlier\n\nNow');
});

it('lets a composition end before it takes over', async () => {
  const { page, input, part, release } = await openEarly();
  await input.fill('확인해');
  const cdp = await page.context().newCDPSession(page);
  const compose = (text: string) =>
    cdp.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
  await compose('ㅈ');
  const greeted = page.waitForResponse('**/v1/agents');
  release();
  await greeted;
  await compose('주');
  await compose('줘');
  expect(await input.inputValue()).toBe('확인해줘');
  await cdp.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await cdp.send('Input.insertText', { text: '줘' });
  await part('answer').waitFor();
  expect([await goalsOf(page), await input.inputValue(), await focusedPart(page)]).toEqual([
    ['확인해줘'],
    '',
    'input',
  ]);
});

it('sends a message once the app is there, once, and keeps what was typed after it', async () => {
  const { page, input, part, widget, calls, takeOver } = await openEarly();
  await input.pressSequentially('Hello\n\nAnd');
  expect(await part('footer').innerText()).toContain('Hello');
  await takeOver();
  await page.locator('agent-run[status=done]').waitFor();
  expect([await goalsOf(page), await input.inputValue()]).toEqual([['Hello'], 'And']);
  expect(calls.filter((url) => url.includes('/commands'))).toHaveLength(1);
  expect(await widget.locator('.early').count()).toBe(0);
  expect(await page.evaluate(() => Object.keys(sessionStorage).join())).not.toContain('unsent');
});

it('announces a message that waits, and after a reload has it back in the box, once', async () => {
  const { page, input, part, calls, takeOver } = await openEarly();
  await input.pressSequentially('One\nTwo\n');
  expect(await page.getByRole('status').innerText()).toMatch(/One\s+Two\s+Sending…/);
  await page.reload({ waitUntil: 'domcontentloaded' });
  await expect.poll(() => input.inputValue()).toBe('One\n\nTwo');
  await takeOver();
  await page.getByRole('alert').getByText('Your message is back in the box').waitFor();
  expect(calls.filter((url) => url.includes('/commands'))).toEqual([]);

  await input.press('Enter');
  await page.locator('agent-run[status=done]').waitFor();
  await page.reload();
  await part('goal').waitFor();
  expect([await goalsOf(page), await input.inputValue()]).toEqual([['One\n\nTwo'], '']);
});

it('keeps a long message that waits inside the frame, and apart from the next', async () => {
  const { page, input, part } = await openEarly();
  const place = await input.boundingBox();
  await input.fill(`${'x'.repeat(500)}\n${'A pasted line of text. '.repeat(500)}`);
  await input.pressSequentially('End\nNext\n');
  expect(await input.boundingBox()).toEqual(place);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
  expect(await part('footer').innerText()).toMatch(/\n+Next/);
});

it('leaves the text where it is when the button for files appears', async () => {
  const { input, part, takeOver } = await openEarly(
    '<agent-run agent="staff" token-url="/token"></agent-run>',
  );
  const { x, y } = (await input.boundingBox())!;
  await takeOver();
  await part('attach').waitFor();
  expect(await input.boundingBox()).toMatchObject({ x, y });
});

it('puts messages back, and says why, when the app does not come', async () => {
  const { input, part, fail, page } = await openEarly();
  await input.pressSequentially('One\nTwo');
  await part('send').click();
  await page.keyboard.type('Three');
  fail();
  expect(await page.getByRole('alert').innerText()).toContain('could not be loaded');
  await expect.poll(() => input.inputValue()).toBe('One\n\nTwo\n\nThree');
  await input.press('Enter');
  await expect.poll(() => input.inputValue()).toBe('One\n\nTwo\n\nThree');
});

it.each([
  ['a recording', widgetWith('src="/run.ndjson"')],
  ['a page’s own layout', widgetWith('', '<agent-answer></agent-answer>')],
  ['a closed popup', widgetWith('layout="popup"')],
])('shows no composer for %s', async (_, markup) => {
  const { page, input } = await openEarly(markup);
  await page.locator('agent-run:defined').waitFor({ state: 'attached' });
  expect(await input.count()).toBe(0);
});
