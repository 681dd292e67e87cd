// What real sites and their content systems do to an embedded widget.
import { expect, it } from 'vitest';
import { ask, useBrowser } from './support/browser.ts';
import { focusedPart, isInReach, openHostPage, refund, script } from './support/host-page.ts';

const newPage = useBrowser();
const open = async (markup, options) => openHostPage(await newPage(), markup, options);

const visitor = (more = '') => `<agent-run agent="support" ${more}></agent-run>`;
const staff = (more = '') => `<agent-run agent="staff" token-url="/token" ${more}></agent-run>`;
const layouts = ['inline', 'popup', 'sidebar'];

async function answers({ page, part }) {
  await ask(page, 'Hi');
  expect(await part('answer').locator('strong').textContent()).toBe('there');
}

it.each(['inline', 'popup'])('keeps the page’s shortcuts quiet while one types, in %s', async (layout) => {
  const { page, part } = await open(`${script}${visitor(`layout="${layout}" open`)}<script>
    var fired = [];
    for (const type of ['keydown', 'keypress', 'keyup']) document.addEventListener(type, (event) => {
      if ('s/'.includes(event.key) && !event.target.matches('input, textarea')) event.preventDefault(), fired.push(event.key);
    });</script>`);
  await part('input').pressSequentially('yes/no');
  expect([await part('input').inputValue(), await page.evaluate('fired')]).toEqual(['yes/no', []]);
});

it.each(layouts)('looks the same under a page’s resets, in %s', async (layout) => {
  const { page, part } = await open(`${script}<div id="at">${staff(`layout="${layout}" open`)}</div>`, {
    replies: refund,
  });
  await page.addStyleTag({ content: '#at { display: block !important; width: 600px !important }' });
  await ask(page, 'Refund A-17');
  await part('approve').waitFor();
  const names = ['frame', 'heading', 'goal', 'approve', 'input', 'send', 'notice'];
  const looks = () =>
    Promise.all(
      names.map((name) =>
        part(name).evaluate((node) => {
          const { fontSize, color, backgroundColor } = getComputedStyle(node);
          return [node.offsetWidth, node.offsetHeight, fontSize, color, backgroundColor].join();
        }),
      ),
    );
  await page.mouse.move(0, 0);
  await expect.poll(() => part('approve').getAttribute('aria-disabled')).not.toBe('true');
  const before = await looks();
  await page.addStyleTag({
    content: `html { font-size: 62.5% } * { all: unset } head, script { display: none } div:empty { display: none }
      main { color: red; text-align: right; line-height: 3; letter-spacing: 3px; text-transform: uppercase }`,
  });
  expect(await looks()).toEqual(before);
});

it.each(layouts)('is on top and clickable under a transform and hidden overflow, in %s', async (layout) => {
  const floats = layout !== 'inline';
  const { page, part } = await open(
    `${script}<div style="transform: translate(4px); overflow: hidden; ${floats ? 'width: 9px; height: 9px' : ''}">
      ${staff(`layout="${layout}"`)}</div>
      ${floats ? '<div style="position: fixed; inset: 0; z-index: 2147483647; background: #fff"></div>' : ''}`,
    { replies: refund },
  );
  if (floats) await part('launcher').click();
  await ask(page, 'Refund A-17');
  await part('approve').waitFor();
  expect(await isInReach(part('approve'))).toBe(true);
  await part('approve').click();
  await page.locator('agent-run[status=done]').waitFor({ state: 'attached' });
});

it('loads all that comes on demand under a strict policy with Trusted Types', async () => {
  const policy =
    "default-src 'none'; script-src GATEWAY/; connect-src GATEWAY/ 'self'; require-trusted-types-for 'script'; trusted-types lit-html";
  const { page, part, errors } = await open(script + staff('layout="popup" lang="ko" page-context="h1"'), {
    policy,
    replies: refund,
  });
  await part('launcher').click();
  await part('attach').waitFor();
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('a') });
  await ask(page, 'Refund A-17');
  await part('approve').click();
  await part('answer').waitFor();
  await part('trail').click();
  await part('entry').first().waitFor();
  const radius = (name) => part(name).evaluate((node) => getComputedStyle(node).borderRadius);
  expect([await radius('launcher'), await radius('panel')]).toEqual(['50%', '12px']);
  expect(errors).toEqual([]);
});

it('has one launcher when the script is there twice', async () => {
  const host = await open(script + visitor('layout="popup"') + script.replace('.js', '.js?again'));
  await host.part('launcher').click();
  await answers(host);
  expect(host.errors).toEqual([]);
});

it.each(layouts)(
  'keeps its run and draft when a framework moves it and sets it again, in %s',
  async (layout) => {
    const { page, part, widget, model } = await open(
      `${script}${staff(`layout="${layout}" open`)}<div></div>`,
      {
        replies: refund,
      },
    );
    await ask(page, 'Refund A-17');
    await part('approve').waitFor();
    await part('input').fill('Also');
    await widget.evaluate((element, layout) => {
      document.querySelector('main > div').append(element);
      Object.assign(element, {
        agent: 'staff',
        tokenUrl: '/token',
        layout,
        open: true,
        context: {},
        starters: [],
      });
    }, layout);
    await part('approve').click();
    await part('answer').waitFor();
    expect([await part('input').inputValue(), await part('goal').count(), model.requests.length]).toEqual([
      'Also',
      1,
      3,
    ]);
  },
);

it('works where storage throws, on plain http, in a browser that lacks recent APIs', async () => {
  const page = await newPage();
  await page.addInitScript(() => {
    for (const area of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException('Denied', 'SecurityError');
        },
      });
    }
    for (const [owner, names] of [
      [HTMLElement.prototype, ['showPopover', 'togglePopover', 'hidePopover', 'popover']],
      [Element.prototype, ['checkVisibility', 'moveBefore']],
      [Promise, ['withResolvers', 'try']],
      [AbortSignal, ['any', 'timeout']],
      [Object, ['groupBy']],
      [URL, ['parse', 'canParse']],
      [window, ['requestIdleCallback', 'scheduler']],
    ]) {
      for (const name of names) delete owner[name];
    }
  });
  const host = await openHostPage(page, script + visitor('layout="popup" page-context="h1"'), {
    hostname: 'shop.test',
  });
  expect(await page.evaluate('isSecureContext')).toBe(false);
  await host.part('launcher').click();
  await answers(host);
  expect(host.errors).toEqual([]);
});

it('starts when an optimiser joins the script to others and loads it late', async () => {
  const host = await open(visitor('layout="popup" gateway="GATEWAY"'));
  await host.page.addScriptTag({ url: '/cache/all.js' });
  await host.part('launcher').click();
  await answers(host);
});

it('gives each reader of one cached page their own identity', async () => {
  const userOf = (cookie) => cookie?.split('=')[1] ?? 'ann';
  const { page, part, origin, widget } = await open(script + staff(), { userOf });
  await ask(page, 'Ann’s question');
  await part('answer').waitFor();
  expect(await widget.evaluate(({ outerHTML }) => outerHTML)).not.toMatch(/ann|eyJ/i);
  await page.context().addCookies([{ name: 'user', value: 'bob', url: origin }]);
  await page.reload();
  await part('history').click();
  await page.getByText('No conversations yet').waitFor();
  expect(await part('goal').count()).toBe(0);
});

it.each(['inline', 'popup'])('moves neither page nor focus from 3,000 px down, in %s', async (layout) => {
  const { page, part, widget } = await open(
    `${script}<input id="mine" aria-label="Mine" autofocus><div style="height: 3000px"></div>${staff(`layout="${layout}"`)}`,
    { replies: refund },
  );
  await widget.evaluate((element) => Object.assign(element, { open: true }).send('Refund A-17'));
  await part('approve').waitFor();
  await part('approve').evaluate(() => new Promise(requestAnimationFrame));
  expect([await page.evaluate('scrollY'), await focusedPart(page)]).toEqual([0, 'mine']);
});

it('forgives an editor’s curly quotes, capitals and spaces', async () => {
  const host = await open(
    `${script}<agent-run agent=“support” layout="Popup " theme=”DARK” heading=“Help” lang=" EN "></agent-run>`,
  );
  await host.page.getByRole('button', { name: 'Help', exact: true }).click();
  await answers(host);
  expect(await host.part('frame').evaluate((node) => getComputedStyle(node).colorScheme)).toBe('dark');
  expect(host.warnings).toEqual([]);
});

const neutral = 'The assistant is not available right now.';

it.each([
  [
    'an origin that is not listed',
    'agent="support"',
    { origins: [] },
    /add http:\/\/127\.0\.0\.1:\d+ to “origins”/,
  ],
  ['an unknown agent', 'agent="Support"', {}, /No agent named “Support”.*On offer: “support”/],
  ['a missing agent', '', {}, /Add agent="NAME"/],
  ['a wrong token', 'agent="staff" token="a.b.c"', {}, /did not accept the user’s token/],
  ['a wrong token route', 'agent="staff" token-url="/nowhere"', {}, /“token-url” gave no token/],
])('tells the editor of %s, and visitors one neutral line', async (_, attributes, config, words) => {
  const { page, part, widget, warnings, model } = await open(
    `<script>var told = []; addEventListener('agent-error', ({ detail }) => told.push(detail.message))</script>
    ${script}<agent-run ${attributes}></agent-run>`,
    { config },
  );
  expect(await part('error').locator('span').innerText()).toBe(neutral);
  await expect.poll(() => page.evaluate('told[0]')).toMatch(words);
  expect(warnings.join()).toMatch(words);
  await widget.evaluate((element) => (element.preview = true));
  await expect.poll(() => part('error').innerText()).toMatch(words);

  await widget.evaluate((element) => (element.preview = false));
  await ask(page, 'Hi');
  await expect.poll(() => part('error').innerText()).toContain(`${neutral} Your message is back in the box.`);
  expect(model.requests).toEqual([]);
});

it.each([
  ['heading=“Ask us”', /“heading” is in curly quotes/],
  ['layout="modal"', /“layout” cannot be “modal”.*inline, popup, sidebar/],
  ['theme="night"', /“theme” cannot be “night”/],
  ['tokenUrl="/token"', /Write “token-url”/],
  ['lang="Korean"', /not a language code/],
  ["starters='[“One”, “Two”]'", /not a valid JSON list/],
  ['privacy-url="www.shop.example/privacy"', /starts with https/],
])('names the slip in %s, and works meanwhile', async (attribute, words) => {
  const host = await open(script + visitor(attribute));
  await expect.poll(() => host.warnings.join()).toMatch(words);
  await answers(host);
  expect(await host.part('advice').count()).toBe(0);
  await host.widget.evaluate((element) => (element.preview = true));
  expect(await host.part('advice').innerText()).toMatch(words);
  expect(host.warnings).toHaveLength(1);
});

it('keeps the conversation of a user whose opaque token changes', async () => {
  const authenticate = (token) => ({ id: token.split('-')[0] });
  const { page, part, widget } = await open(`${script}<agent-run agent="staff" token="ann-1"></agent-run>`, {
    config: { authenticate },
  });
  await ask(page, 'Hi');
  await part('answer').waitFor();
  await widget.evaluate((element) => Object.assign(element, { token: 'ann-2' }).send('Again'));
  await expect.poll(() => part('goal').count()).toBe(2);
  await widget.evaluate((element) => (element.token = 'bob-1'));
  await part('empty').waitFor();
});
