// The popup and the sidebar, phones and zoom, and each language.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { fromRoot } from '../scripts/lib/paths.ts';
import { violationsOf } from './support/axe.ts';
import { ask, useBrowser } from './support/browser.ts';
import { focusedPart, isInReach, openHostPage, phone, refund, script } from './support/host-page.ts';

const newPage = useBrowser();

const tag = (more) =>
  `<button id="before">Before</button><agent-run agent="staff" token-url="/token" ${more}></agent-run>`;
const open = async (attributes, options = {}, browser = {}) =>
  openHostPage(await newPage(browser), script + tag(attributes), { replies: refund, ...options });

describe('a closed popup', () => {
  it.each(['en', 'ko'])('costs at most 6 kB gzipped and makes no call, in %s', async (lang) => {
    const page = await newPage();
    const responses = [];
    page.on('response', (response) => response.url().endsWith('.js') && responses.push(response));
    const { part, calls } = await openHostPage(page, script + tag(`layout="popup" lang="${lang}"`));
    expect(await part('launcher').getAttribute('aria-label')).toBe(
      { en: 'Assistant', ko: '어시스턴트' }[lang],
    );
    await part('launcher').hover();
    await page.waitForLoadState('networkidle');
    const bodies = await Promise.all(responses.map((response) => response.body()));
    expect(bodies).toHaveLength(1);
    expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThanOrEqual(6000);
    expect(calls).toEqual([]);
  });

  it('shows a run of its own on its launcher, also after a reload, until it is over', async () => {
    const { promise: model, resolve: goOn } = Promise.withResolvers();
    const { page, part, calls } = await open('layout="popup"', {
      replies: [[model, refund[0]].flat(), ...refund.slice(1)],
    });
    await part('launcher').click();
    await ask(page, 'Refund A-17');
    await part('stop').waitFor();
    await part('close').click();
    await part('launcher-working').waitFor();
    await page.locator('agent-run[status]').waitFor({ state: 'attached' });
    await page.reload();
    await part('launcher-working').waitFor();
    goOn();
    expect(await part('launcher-waiting').getAttribute('aria-label')).toBe('Assistant: Waiting for you');
    expect(await page.getByRole('status').allTextContents()).toEqual(['Assistant: Waiting for you']);

    await part('launcher').click();
    await part('approve').click();
    await part('answer').waitFor();
    await page.locator('agent-run[status=done]').waitFor({ state: 'attached' });
    await part('close').click();
    calls.length = 0;
    await page.reload({ waitUntil: 'networkidle' });
    expect([await part('launcher').getAttribute('part'), calls]).toEqual(['launcher button', []]);
  });

  it('says that a run has ended out of sight, until it is opened', async () => {
    const { part, widget } = await open('layout="popup"', { replies: ['Done.'] });
    await widget.evaluate((element) => element.send('Hi'));
    await part('launcher-ended').click();
    await part('close').click();
    expect(await part('launcher').getAttribute('part')).toBe('launcher button');
  });

  it('says that a run has ended, though it ended before the window’s code came', async () => {
    const { page, part, widget } = await open('layout="popup"', { replies: ['Done.'] });
    await page.route('**/agent-run/panel-*.js', async (route) => {
      await page.locator('agent-run[status=done]').waitFor({ state: 'attached' });
      await route.continue();
    });
    await widget.evaluate((element) => element.send('Hi'));
    await page.locator('agent-run dialog').waitFor({ state: 'attached' });
    expect(await part('launcher').getAttribute('part')).toBe('launcher launcher-ended button');
  });

  it('says so when its window cannot be loaded', async () => {
    const { page, part } = await open('layout="popup"');
    await part('launcher').waitFor();
    await page.route('**/agent-run/*', (route) => route.abort());
    await part('launcher').click();
    await page.getByText('could not be loaded').waitFor();
    expect(await isInReach(part('error'))).toBe(true);
  });
});

describe.each(['popup', 'sidebar'])('a %s', (layout) => {
  it('does the whole job by keyboard, and hands the focus back', async () => {
    const { page, part } = await open(`layout="${layout}"`);
    await page.evaluate(
      "var toggles = []; addEventListener('agent-toggle', ({ detail }) => toggles.push(detail))",
    );
    const press = (key) => page.keyboard.press(key);
    const reaches = (name) => expect.poll(() => focusedPart(page)).toBe(name);
    const tabTo = async (name, key) => {
      for (let left = 12; left > 0 && (await focusedPart(page)) !== name; left--) await press(key);
      await reaches(name);
    };
    await part('launcher').waitFor();
    await tabTo('launcher', 'Tab');
    await press('Enter');
    await reaches('input');
    await page.keyboard.type('Refund A-17\n');
    await page.locator('[part~=approve]:not([aria-disabled=true])').waitFor();
    await tabTo('approve', 'Shift+Tab');
    await press('Enter');
    await part('answer').waitFor();

    // Escape closes one thing at a time.
    await part('history').press('Enter');
    await part('threads').waitFor();
    await press('Escape');
    await reaches('history');
    await press('Escape');
    await reaches('launcher');
    expect(await part('panel').isVisible()).toBe(false);
    await press('Space');
    await reaches('input');
    expect(await page.evaluate('toggles')).toEqual([true, false, true]);
  });

  it('leaves the page usable, and stays open for an Escape that ends a composition', async () => {
    const { page, part } = await open(`layout="${layout}"`);
    await part('launcher').click();
    await part('input').dispatchEvent('keydown', { key: 'Escape', isComposing: true });
    await page.locator('#before').click();
    await page.keyboard.press('Escape');
    expect([await focusedPart(page), await part('panel').isVisible()]).toEqual(['before', true]);
  });

  it('fills a phone’s screen, keeps the focus in, and brings up no keyboard', async () => {
    const { page, part } = await open(`layout="${layout}"`, {}, phone);
    await part('launcher').tap();
    await part('input').waitFor();
    expect(await part('panel').boundingBox()).toEqual({ x: 0, y: 0, ...phone.viewport });
    await page.locator('#before').focus();
    expect(await focusedPart(page)).toBe('panel');
    await part('close').tap();
    expect(await focusedPart(page)).toBe('launcher');
  });
});

it('changes its layout in place', async () => {
  const { page, part, widget } = await open('open');
  await ask(page, 'Refund A-17');
  await part('input').fill('Draft');
  const inline = await part('frame').boundingBox();
  const frameIn = async (layout) => {
    await widget.evaluate((element, value) => (element.layout = value), layout);
    await part('close').waitFor({ state: layout === 'inline' ? 'detached' : 'visible' });
    return part('frame').boundingBox();
  };
  expect(await frameIn('popup')).toMatchObject({ width: 398 });
  expect(await frameIn('sidebar')).toMatchObject({ y: 0, height: 720 });
  expect(await frameIn('inline')).toEqual(inline);
  expect(await part('input').inputValue()).toBe('Draft');
  await part('approve').click();
});

describe('a phone’s keyboard', () => {
  const left = 340;
  const keyboards = {
    'covers the page': (page) =>
      page.evaluate((height) => {
        Object.defineProperty(visualViewport, 'height', { value: height });
        visualViewport.dispatchEvent(new Event('resize'));
      }, left),
    'shortens the page': (page) => page.setViewportSize({ width: 375, height: left }),
  };

  it.each([
    ['popup', 'covers the page'],
    ['sidebar', 'covers the page'],
    ['popup', 'shortens the page'],
    ['inline', 'shortens the page'],
  ])('leaves the input, the buttons and the newest text in reach in %s, where it %s', async (layout, how) => {
    const replies = [...refund.slice(0, 2), `${'A line.\n\n'.repeat(40)}**The end.**`];
    const { page, part } = await open(`layout="${layout}" open`, { replies }, phone);
    await ask(page, 'Refund A-17');
    await part('approve').waitFor();
    await keyboards[how](page);
    // As a browser does for the field that is being typed in.
    if (layout === 'inline') await part('frame').evaluate((frame) => frame.scrollIntoView(false));
    for (const name of ['input', 'send', 'approve', 'reject']) {
      await expect.poll(() => isInReach(part(name), left), { message: name, timeout: 10_000 }).toBe(true);
    }
    await part('approve').click();
    await expect.poll(() => isInReach(part('answer').locator('strong'), left)).toBe(true);
  });
});

describe.each(['inline', 'popup', 'sidebar'])('in the %s layout', (layout) => {
  it.each([
    ['light', 'theme="light"', {}],
    ['dark', 'theme="dark" lang="ar"', {}],
    ['forced colours', '', { forcedColors: 'active' }],
    ['200% zoom', '', { viewport: { width: 640, height: 360 }, deviceScaleFactor: 2 }],
    ['320 px', 'lang="ja"', { viewport: { width: 320, height: 568 } }],
  ])('%s passes axe, and nothing is cut off', async (_, attributes, browser) => {
    const more = 'starters="Track my order|Start a return" privacy-url="/privacy"';
    const { page, part } = await open(`layout="${layout}" ${attributes} ${more}`, {}, browser);
    const check = async (...names) => {
      for (const name of names) {
        await part(name).first().scrollIntoViewIfNeeded();
        expect(await isInReach(part(name).first()), name).toBe(true);
      }
      // axe reads the page's own colours, and not those that the browser forces.
      const rules = { 'color-contrast': { enabled: !browser.forcedColors } };
      expect(await violationsOf(page, { rules })).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBe(0);
    };
    if (layout !== 'inline') {
      await check('launcher');
      await part('launcher').click();
      await check('close');
    }
    await part('attach').waitFor();
    await check('starter', 'input', 'attach', 'privacy');
    await part('starter').first().click();
    await page.locator('[part~=approve]:not([aria-disabled=true])').waitFor();
    await check('approve', 'reject', 'stop', 'send');
    await part('trail').click();
    await part('entry').first().waitFor();
    await check('trail', 'new');
  });
});

describe('a language', () => {
  it.each([
    ['ko', 'lang="ko-KR"', '', '승인', 'ltr'],
    ['ja', 'lang="en"', 'lang="JA"', '承認', 'ltr'],
    ['ar', 'lang="en"', 'lang="ar"', 'موافقة', 'rtl'],
  ])('%s loads alone, with no flash of English', async (_, html, attribute, approve, direction) => {
    const page = await newPage();
    const { promise: held, resolve: release } = Promise.withResolvers();
    const asked = [];
    // A chunk's name says nothing, so a translation is known by its word for Approve.
    await page.route(/-part\d*\.js/, async (route) => {
      const code = readFileSync(
        fromRoot(`packages/widget/dist/agent-run/${basename(route.request().url())}`),
        'utf8',
      );
      const word = /approval\.approve["'`]:["'`]([^"'`]+)/.exec(code)?.[1];
      if (word) {
        asked.push(word);
        await held;
      }
      await route.continue();
    });
    const answered = page.waitForResponse('**/v1/agents');
    const { part } = await openHostPage(page, script + tag(attribute), { html, replies: refund });
    await answered;
    const words = [await part('frame').innerText(), await part('input').getAttribute('placeholder')];
    expect(words.join('').trim()).toBe('');
    release();
    await ask(page, 'A-17');
    expect(await part('approve').innerText()).toBe(approve);
    expect(await part('frame').evaluate((node) => getComputedStyle(node).direction)).toBe(direction);
    expect(asked).toEqual([approve]);
  });

  it('words the gateway’s faults and refusals', async () => {
    const { page, part } = await open('lang="ko"', {
      replies: [[]],
      config: { limits: { runsPerMinute: 1 } },
    });
    await ask(page, 'Hi');
    await page.getByText('모델이 답변하지 않았습니다.').first().waitFor();
    await ask(page, 'Again');
    await expect.poll(() => part('footer').innerText()).toMatch(/요청이 너무 많았습니다\. \d+[초분]/);
  });

  it('follows a page that changes its own', async () => {
    const { page, part } = await open('');
    await part('greeting').waitFor();
    await page.evaluate("document.documentElement.lang = 'ja'");
    await page.getByText('何をお手伝いしましょうか？').waitFor();
  });
});
