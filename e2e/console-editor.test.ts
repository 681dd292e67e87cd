import { expect, it } from 'vitest';
import { signClaims } from '../packages/gateway/src/core/identity/tokens.ts';
import { secret, setUp } from '../packages/gateway/src/testing/gateway.ts';
import { listen, serveApp } from '../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { violationsOf } from './support/axe.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();

const article = (title, text) =>
  `<!doctype html><html lang="en"><title>${title}</title><main><h1>${title}</h1>${text}</main>`;
const site = {
  '/help/': article(
    'Help',
    '<p>How can we help? <a href="returns">Returns</a> <a href="warranty">Warranty</a></p>',
  ),
  '/help/returns': article('Returns', '<p>You can return a kettle within thirty days of delivery.</p>'),
  '/news/sale': article('The winter sale', '<p>Teapots are reduced until the end of January.</p>'),
};

/** Searches for the question, and reads out the first passage in the tone that the instructions ask for. */
function reader({ prompt }) {
  const [last] = prompt.at(-1).content;
  if (!last.output) return call('search_knowledge', { query: last.text });
  const [, found = 'I could not find that.'] = /"text":"([^"]+)"/.exec(last.output.value) ?? [];
  return `${prompt[0].content.includes('pirate') ? 'Ahoy! ' : ''}${found}`;
}

async function startShop() {
  const origin = await listen(({ url }, response) => {
    const starters = url === '/own' ? 'starters="The page’s own?"' : '';
    const widget = `<script src="${gateway}/agent-run.js" async></script><agent-run agent="main" ${starters}></agent-run>`;
    const body = url === '/' || url === '/own' ? article('Shop', widget) : site[url];
    response.writeHead(body ? 200 : url.endsWith('warranty') ? 403 : 404, {
      'content-type': 'text/html; charset=utf-8',
    });
    response.end(body);
  });
  const agent = {
    title: 'Shop help',
    access: 'public',
    instructions: 'You help the visitors of a tea shop. Be friendly and brief.',
    model: scriptedModel(reader),
    knowledge: { site: `${origin}/help/`, requestsPerSecond: 100 },
    handover: true,
  };
  const gateway = await serveApp((await setUp(agent, { origins: [origin] })).gateway);
  const linkFor = async (name) => {
    const claims = { sub: name, name, aud: 'agent-run', roles: ['editor'], console_session: 3600 };
    return `${gateway}/console#token=${await signClaims(claims, secret, 60)}&view=assistant&agent=main`;
  };
  async function consoleOf(name, options) {
    const page = await newPage({ viewport: { width: 1280, height: 900 }, ...options });
    const link = await linkFor(name);
    await page.goto(link);
    await page.getByLabel('Greeting').waitFor();
    return { page, link };
  }
  return { origin, consoleOf };
}

const shows = (place, text) => place.getByText(text).filter({ visible: true }).first().waitFor();
const press = (place, name) => place.getByRole('button', { name, exact: true }).click();
const openTab = (page, name) =>
  page.getByRole('navigation', { name: 'Assistant' }).getByRole('link', { name }).click();

async function looksRight(page) {
  await expectUsable(page);
  expect(await violationsOf(page)).toEqual([]);
}

async function publish(page) {
  await press(page, 'Publish…');
  await page.getByRole('group', { name: 'Changes' }).waitFor();
  await press(page, 'Publish');
  await shows(page, 'Published. Visitors get this now.');
}

it('lets an editor teach the assistant, try it, publish and go back', async () => {
  const { origin, consoleOf } = await startShop();
  const { page, link } = await consoleOf('Ann Lee');
  const errors = collectErrors(page);
  expect(page.url()).not.toContain('token');

  await page.getByLabel('Greeting').fill('x'.repeat(203));
  await shows(page, 'The greeting is 3 characters too long');
  await page.getByLabel('Greeting').fill('Welcome to the tea shop');
  await page.getByLabel('Suggested question 1', { exact: true }).fill('Can I return a kettle?');
  await page.getByLabel('Instructions').fill('You help the visitors of a tea shop. Be a friendly pirate.');
  await shows(page, /Draft saved just now\s+by Ann Lee/);
  await looksRight(page);

  await openTab(page, 'Pages');
  await shows(page, /2 pages read, 1 failed/);
  await page.getByLabel('An address to add').fill('elsewhere.example/news');
  await press(page, 'Add');
  await shows(page, 'It can read only your own site');
  await page.getByLabel('An address to add').fill('/news/sale');
  await press(page, 'Add');
  await shows(page, 'The winter sale');
  await press(page, 'Leave out: Help');
  await shows(page, 'Left out');
  await looksRight(page);

  const visitor = await newPage();
  await visitor.goto(origin);
  await shows(visitor, 'What can I do for you?');
  await ask(visitor, 'parking nearby');
  await shows(visitor, 'I could not find that.');
  await visitor.locator('agent-run[status=done]').waitFor();

  await openTab(page, 'Answers');
  await press(page, 'Write an answer: parking nearby');
  await page.keyboard.type('There is free parking behind the shop.');
  await looksRight(page);
  await press(page, 'Done');
  await shows(page, 'Answered');

  await openTab(page, 'Try it');
  const [draft, live] = [page.locator('#draft'), page.locator('#live')];
  await shows(draft, 'Welcome to the tea shop');
  await shows(live, 'What can I do for you?');
  await page.getByLabel('A question for both').fill('Is there parking?');
  await press(page, 'Ask both');
  await shows(draft, /Ahoy! .*free parking/);
  await shows(live, /^I could not find that/);
  await looksRight(page);

  await publish(page);
  const newcomer = await newPage();
  await newcomer.goto(`${origin}/own`);
  await shows(newcomer, 'Welcome to the tea shop');
  expect(await newcomer.locator('[part~=starter]').allInnerTexts()).toEqual(['The page’s own?']);
  await openTab(page, 'Wording');
  await page.getByLabel('Show these questions on every page').check();
  await publish(page);
  await newcomer.reload();
  await press(newcomer, 'Can I return a kettle?');
  await shows(newcomer, /Ahoy! .*thirty days/);

  await openTab(page, 'History');
  await page.getByText('What changed').last().click();
  await looksRight(page);
  await press(page, 'Go back to this: Version 1');
  await shows(page.getByRole('dialog'), 'Show the questions on every page');
  await press(page, 'Go back');
  await shows(page, 'Version 1, brought back');
  // The widgets ask for their threads, which do not exist before the first message.
  expect(errors.filter((error) => !error.includes('404'))).toEqual([]);

  await newcomer.goto(link);
  await shows(newcomer, 'This link has been used');
});

it('loses no typing to a reload, a lost connection or a second editor', async () => {
  const { consoleOf } = await startShop();
  const { page: ann } = await consoleOf('Ann', {
    viewport: { width: 360, height: 740 },
    colorScheme: 'dark',
  });
  const { page: bo } = await consoleOf('Bo');

  await ann.route('**/content?*', (route) =>
    route.request().method() === 'PATCH' ? route.abort() : route.fallback(),
  );
  await ann.getByLabel('Greeting').fill('Hello from Ann');
  await ann.getByLabel('Suggested question 1', { exact: true }).fill('Where are you?');
  await shows(ann, 'Not saved yet: no connection');
  await bo.getByLabel('Greeting').fill('Hello from Bo');
  await shows(bo, 'Draft saved');
  await press(bo, 'Publish…');
  await bo.getByRole('group', { name: 'Changes' }).waitFor();

  await ann.goto('about:blank');
  await ann.unrouteAll();
  await ann.goBack();
  await shows(ann, 'someone else changed this while you were typing');
  await shows(ann, 'Hello from Bo');
  expect(await ann.getByLabel('Greeting').inputValue()).toBe('Hello from Ann');
  await looksRight(ann);
  await press(ann, 'Keep mine');
  await shows(ann, 'Draft saved');

  await press(bo, 'Publish');
  await shows(bo, 'Someone has changed this meanwhile');
  await shows(bo.getByRole('dialog'), 'Hello from Ann');
  await shows(bo.getByRole('dialog'), 'Where are you?');
  await press(bo, 'Publish');
  await shows(bo, 'Published. Visitors get this now.');
});
