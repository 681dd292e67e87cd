import { unzipSync } from 'fflate';
import { Hono } from 'hono';
import { describe, expect, it } from 'vitest';
import { serveApp } from '../packages/gateway/src/testing/listen.ts';
import { scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { violationsOf } from './support/axe.ts';
import { collectErrors, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { accentOf, getAnswer, part, serveAgents } from './support/editors.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();
const heading = 'Q&A "now" <b>[#1]</b> 100% “안녕”';
const pink = 'rgb(190, 24, 93)';

/** An editor's site, whose page is whatever is in `body`. */
async function serveSite() {
  const site = { body: '' };
  const app = new Hono()
    .get('/', (c) => c.html(`<!doctype html><html lang="en"><title>Site</title>${site.body}`))
    .get('/brand.css', (c) =>
      c.body('agent-run::part(heading) { color: rgb(1, 2, 3) }', 200, { 'Content-Type': 'text/css' }),
    );
  return Object.assign(site, { url: await serveApp(app) });
}

async function openBuilder(config, options) {
  const { url } = await serveAgents(config);
  const page = await newPage(options);
  const errors = collectErrors(page);
  await page.goto(`${url}/builder/`);
  return { url, page, errors, preview: page.frameLocator('iframe').locator('agent-run') };
}

const choose = (page, name) => page.getByRole('radio', { name, exact: true }).check();
const snippetOf = (page) => page.getByLabel('Your snippet').inputValue();

describe('/builder', () => {
  it('shows each choice live, and its script and iframe give the same on a listed site', async () => {
    const site = await serveSite();
    const { page, preview, errors } = await openBuilder(
      { origins: [site.url] },
      { permissions: ['clipboard-read', 'clipboard-write'] },
    );
    const agent = page.getByLabel('Agent', { exact: true });
    await agent.selectOption('Buying guide');
    expect((await agent.locator('option').allInnerTexts()).map((text) => text.trim())).toEqual([
      'Customer support',
      'Buying guide',
    ]);
    await page.getByRole('button', { name: 'Pink' }).click();
    await choose(page, 'Dark');
    await page.getByLabel('Language').selectOption('한국어');
    await page.getByLabel('Heading').fill(heading);
    await page.getByLabel('Suggested questions').fill('Which grinder?\n\n Tea & coffee? ');

    async function expectChoices(widget) {
      await widget.getByRole('button', { name: 'Tea & coffee?' }).waitFor();
      expect(await part(widget, 'heading').innerText()).toBe(heading);
      expect(
        await widget.evaluate((element) => [element.agent, getComputedStyle(element).colorScheme]),
      ).toEqual(['guide', 'dark']);
      await expect.poll(() => part(widget, 'input').getAttribute('placeholder')).toMatch(/[가-힣]/);
      await expect.poll(() => accentOf(widget)).toBe(pink);
      await getAnswer(widget);
    }
    await expectChoices(preview);

    for (const kind of ['Script', 'Iframe']) {
      await choose(page, kind);
      await page.getByRole('button', { name: 'Copy the snippet' }).click();
      await page.getByText('Copied').waitFor();
      site.body = await page.evaluate(() => navigator.clipboard.readText());
      await page.getByLabel('Not working?').fill(site.body);
      await page.getByText('No mistakes found.').waitFor();
      const visitor = await newPage();
      const seen = collectErrors(visitor);
      await visitor.goto(site.url);
      await expectChoices(
        (kind === 'Iframe' ? visitor.frameLocator('iframe') : visitor).locator('agent-run'),
      );
      expect(seen.filter((text) => !text.includes('404'))).toEqual([]);
    }

    await choose(page, 'WordPress');
    const shortcode = await snippetOf(page);
    expect(shortcode).toMatch(/^\[agent-run agent="guide" [^[\]<>]*accent="#be185d"[^[\]<>]*\]$/);
    await page.waitForURL(/starters=/);
    await page.reload();
    await choose(page, 'WordPress');
    expect(await snippetOf(page)).toBe(shortcode);
    expect(errors).toEqual([]);
  });

  it.each(['Popup', 'Sidebar'])('previews a %s, and says that an iframe cannot be one', async (layout) => {
    const { page, preview, errors } = await openBuilder();
    await choose(page, layout);
    await getAnswer(preview);
    expect(await snippetOf(page)).toContain(`layout="${layout.toLowerCase()}"`);
    await choose(page, 'Iframe');
    await page.getByText('An iframe always sits in the page.').waitFor();
    expect(await snippetOf(page)).not.toContain('layout');
    expect(errors).toEqual([]);
  });

  it('offers an iframe nothing that needs its page, and gives it the visitor’s language', async () => {
    const site = await serveSite();
    const { page } = await openBuilder({ origins: [site.url] });
    await choose(page, 'Main content');
    await choose(page, 'Iframe');
    expect(await page.locator('.choices').innerText()).not.toMatch(/(Match|Same as|reads of) the page/);
    expect(await page.getByRole('radio', { name: 'Light' }).isChecked()).toBe(true);
    site.body = await snippetOf(page);
    expect(site.body).not.toContain('page-context');
    const visitor = await newPage({ locale: 'ko-KR' });
    await visitor.goto(site.url);
    await expect.poll(() => part(visitor.frameLocator('iframe'), 'greeting').innerText()).toMatch(/[가-힣]/);
    await choose(page, 'Script');
    expect(await page.getByRole('radio', { name: 'Match the page' }).isChecked()).toBe(true);
  });

  it('has the agent read a part of the page', async () => {
    const site = await serveSite();
    const { page } = await openBuilder({ origins: [site.url] });
    await choose(page, 'Main content');
    expect(await snippetOf(page)).toContain('page-context="main"');
    await page.getByLabel('Or one part').fill('#1 >');
    await page.getByText('That is not a CSS selector').waitFor();
    expect(await snippetOf(page)).not.toContain('page-context');
    await page.getByLabel('Or one part').fill('main > [lang="en"]');
    site.body = `<main>Menu<p lang="en">Open until nine</p></main>${await snippetOf(page)}`;
    await page.goto(site.url);
    const [sent] = await Promise.all([
      page.waitForRequest(/\/commands/),
      getAnswer(page.locator('agent-run')),
    ]);
    expect(sent.postDataJSON().page).toBe('Open until nine');
  });

  it('gives a snippet in the demo that answers on any port of this machine, and on a site that is named', async () => {
    const { url } = await serveCli(['demo', '--origin', 'https://shop.example']);
    const site = await serveSite();
    const page = await newPage();
    for (const kind of ['Script', 'Iframe']) {
      await page.goto(`${url}/builder?agent=guide`);
      await choose(page, kind);
      site.body = await snippetOf(page);
      await page.goto(site.url);
      const widget = (kind === 'Iframe' ? page.frameLocator('iframe') : page).locator('agent-run');
      await part(widget, 'input').fill('How much is the kettle?');
      await part(widget, 'send').click();
      await part(widget, 'answer').getByText('Gooseneck Kettle').waitFor();
    }
    const statusFor = async (Origin) => (await fetch(`${url}/v1/agents`, { headers: { Origin } })).status;
    const origins = ['http://localhost', 'https://shop.example', 'http://localhost.example:80', 'null'];
    expect(await Promise.all(origins.map(statusFor))).toEqual([200, 200, 403, 403]);
  });

  it('keeps the last good colour while another is being typed', async () => {
    const { page } = await openBuilder();
    await page.getByLabel('Colour', { exact: true }).fill('C30');
    await page.getByLabel('Colour', { exact: true }).fill('reddish');
    await page.getByText('Until then it stays #cc3300.').waitFor();
    expect(await snippetOf(page)).toContain('--agent-accent: #cc3300');
  });

  it('checks a site’s address, and writes the message to send', async () => {
    const blog = { secret: 'the secret of the blog', origins: ['https://blog.example'], agents: ['guide'] };
    const { page } = await openBuilder({ origins: ['https://shop.example'], sites: { blog } });
    for (const [address, verdict, letter] of [
      [' Shop.example/help?x=1 ', 'https://shop.example may use “support”.'],
      [
        'www.shop.example',
        'does not list https://www.shop.example',
        'add "https://www.shop.example" to "origins"',
      ],
      ['http://shop.example', 'does not list http://shop.example', 'add "http://shop.example" to "origins"'],
      ['blog.example', 'may not use “support”', 'add "support" to that site\'s "agents"'],
      ['my shop', 'not a web address'],
    ]) {
      await page.getByLabel('Your site’s address').fill(address);
      await page.keyboard.press('Enter');
      await page.getByText(verdict).waitFor();
      const letters = await page
        .getByLabel('The message to send')
        .evaluateAll((all) => all.map(({ value }) => value));
      expect(letters).toEqual(letter ? [expect.stringContaining(letter)] : []);
    }
  });

  it('names the mistakes in a pasted snippet', async () => {
    const { url, page } = await openBuilder();
    const script = await snippetOf(page);
    for (const [pasted, ...mistakes] of [
      [script.replace('"support"', '“support”'), 'curly quotes'],
      [script.replace('"support"', '”suport”'), 'curly quotes', 'No agent named “suport”'],
      [script.replace('"support"', '"Support"'), 'write “support”'],
      [script.replace('"support"', '"members" token-url="/t"'), 'the name may be right'],
      [
        script.replace('agent="support"', 'layout="pop-up" token="x"'),
        'token',
        'No agent is named',
        '“pop-up” is not a layout',
      ],
      [script.replace('></agent-run>', ' layout="Popup " />'), 'closing </agent-run> is missing'],
      [script.split('\n')[1], '<script is missing'],
      [script.replace('/ai/', '/'), 'but this gateway’s is'],
      [
        script.replace(`gateway="${url}"`, 'gateway="https://old.example"'),
        'names the gateway https://old.example',
      ],
      [
        script.replace(`gateway="${url}"`, `gateway="${url}/"`).replace('defer', 'type="module"'),
        'No mistakes',
      ],
      [script.replace('defer', 'type="text/plain"'), 'do not run the script'],
      [
        `<iframe src="${url}/embed/guide" sandbox=""></iframe>`,
        'allow-scripts allow-same-origin allow-forms',
      ],
      [`<iframe sandbox src="${url}/embed/guide"></iframe>`, '“sandbox” stops'],
      [
        `<iframe src="${url}/embed/guide" sandbox="allow-forms allow-scripts"></iframe>`,
        'it: allow-same-origin.',
      ],
      [script.replaceAll('<', '&lt;'), 'into ordinary text'],
      [
        `<iframe src="${url}/embed/nobody?accent=#c30"></iframe>`,
        'No agent named “nobody”',
        '“#” ends the address',
      ],
      ['[agent-run agent=“guide”]', 'curly quotes'],
      ['[agent-run heading="The “best” tea"]', 'No mistakes'],
      ['<img src=x onerror=alert(1)>', 'no agent in this'],
    ]) {
      await page.getByLabel('Not working?').fill(pasted);
      await expect
        .poll(() => page.locator('#pasted + .findings p').allInnerTexts())
        .toEqual(mistakes.map((text) => expect.stringContaining(text)));
    }
  });

  it('says what to ask for when no agent is public, and offers the plugin', async () => {
    const { page } = await openBuilder({ agents: { staff: { model: scriptedModel() } } });
    await page.getByRole('heading', { name: 'No agent is open to visitors yet' }).waitFor();
    const zip = await fetch(await page.getByRole('link', { name: 'the plugin' }).getAttribute('href'));
    const main = unzipSync(await zip.bytes())['agent-run/agent-run.php'];
    expect(new TextDecoder().decode(main)).toMatch(/Version: +\d+\.\d+/);
  });
});

describe('/embed/:agent', () => {
  it('may be framed only by sites that are listed for the agent', async () => {
    const [listed, blog, stranger] = [await serveSite(), await serveSite(), await serveSite()];
    const { url } = await serveAgents({
      origins: [listed.url],
      sites: { blog: { secret: 'the secret of the blog', origins: [blog.url], agents: ['guide'] } },
    });
    for (const { site, agent, admitted } of [
      { site: listed, agent: 'support', admitted: true },
      { site: blog, agent: 'guide', admitted: true },
      { site: blog, agent: 'support', admitted: false },
      { site: stranger, agent: 'support', admitted: false },
    ]) {
      site.body = `<iframe src="${url}/embed/${agent}" width="500" height="600"></iframe>`;
      const page = await newPage();
      const errors = collectErrors(page);
      await page.goto(site.url);
      const widget = page.frameLocator('iframe').locator('agent-run');
      if (admitted) await getAnswer(widget);
      else await expect.poll(() => errors.join()).toContain('frame-ancestors');
      expect(await widget.count()).toBe(Number(admitted));
    }
  });

  it('takes its options as text, and no address or identity from them', async () => {
    const { url } = await serveAgents();
    const text = '"><script>alert(1)</script></title></style>';
    const query = new URLSearchParams({ heading: text, notice: text, 'privacy-url': 'javascript:alert(1)' });
    for (const name of [
      'accent',
      'lang',
      'theme',
      'layout',
      'gateway',
      'src',
      'token',
      'token-url',
      'thread',
      'preview',
    ])
      query.set(name, text);
    const page = await newPage();
    const errors = collectErrors(page);
    await page.goto(`${url}/embed/support?${query}`);
    const widget = page.locator('agent-run');
    await widget.getByText(text).first().waitFor();
    expect(await widget.evaluate((element) => element.getAttributeNames())).toEqual([
      'agent',
      'heading',
      'notice',
    ]);
    expect([await page.title(), await page.locator('script').count(), errors]).toEqual([text, 1, []]);
  });

  it('wears the config’s stylesheet', async () => {
    const site = await serveSite();
    const { url } = await serveAgents({ embed: { stylesheet: `${site.url}/brand.css` } });
    const page = await newPage();
    await page.goto(`${url}/embed/support`);
    expect(
      await part(page.locator('agent-run'), 'heading').evaluate((element) => getComputedStyle(element).color),
    ).toBe('rgb(1, 2, 3)');
  });

  it.each(['nobody', 'members'])(
    'gives a visitor one neutral line for "%s", and the console the reason',
    async (agent) => {
      const { url } = await serveAgents();
      const page = await newPage();
      const logged = [];
      page.on('console', (message) => logged.push(message.text()));
      expect((await page.goto(`${url}/embed/${agent}`)).status()).toBe(404);
      expect(await part(page.locator('agent-run'), 'error').innerText()).not.toContain(agent);
      expect(await page.title()).toBe('Assistant');
      await expect.poll(() => logged.join()).toContain(`“${agent}”`);
    },
  );
});

it.each([
  ['light', 1360],
  ['dark', 320],
])('has pages that fit and pass axe: %s, %i px', async (colorScheme, width) => {
  const { url, page, preview } = await openBuilder(
    {},
    { colorScheme, viewport: { width, height: 800 }, bypassCSP: true },
  );
  await part(preview, 'input').waitFor();
  await choose(page, 'WordPress');
  await page.getByLabel('Not working?').fill('[agent-run agent=“x”]');
  await page.getByLabel('Your site’s address').fill('shop.example');
  await page.keyboard.press('Enter');
  await page.getByLabel('The message to send').waitFor();
  expect(await violationsOf(page)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  if (colorScheme === 'light') await expectUsable(page);

  await page.goto(`${url}/embed/support`);
  await getAnswer(page.locator('agent-run'));
  expect(await violationsOf(page)).toEqual([]);
  expect(
    await page.evaluate('[document.documentElement.scrollWidth, document.documentElement.scrollHeight]'),
  ).toEqual([width, 800]);
});
