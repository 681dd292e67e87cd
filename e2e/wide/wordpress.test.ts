import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { defaults } from '../../packages/widget/src/pages/builder/choices.ts';
import { snippets } from '../../packages/widget/src/pages/builder/snippets.ts';
import { pluginZip } from '../../scripts/lib/wordpress.ts';
import { launchBrowser, useBrowser } from '../support/browser.ts';
import { accentOf, getAnswer, part, serveAgents } from '../support/editors.ts';
import { signIn, startWordPress } from './support/wordpress.ts';

const secret = 'the secret of the blog alone';
const tokenPath = '/wp-admin/admin-ajax.php?action=agent_run_token';
const settingsPath = '/wp-admin/options-general.php?page=agent-run';
const newPage = useBrowser();
const faults = [];
let wp;

async function open(path, user) {
  // Any narrower, and the editor closes its sidebar to show the inserter.
  const page = await newPage({ viewport: { width: 1500, height: 950 } });
  page.on('pageerror', (error) => faults.push(error.message));
  await page.route(
    ({ protocol, hostname }) => protocol.startsWith('http') && hostname !== '127.0.0.1',
    (route) => (faults.push(`asked for ${route.request().url()}`), route.abort()),
  );
  if (user) await signIn(wp, page, user);
  if (path) await page.goto(wp.url + path);
  return page;
}

const configure = (settings) => wp.run("update_option('agent_run', $input);", settings);

/** A gateway that knows this WordPress as its site "blog". */
const serveBlog = (site = {}) =>
  serveAgents({
    sites: {
      blog: { secret, origins: [wp.url], agents: ['support', 'members'], roles: ['wp:author'], ...site },
    },
  });

async function connect(settings = {}) {
  const gateway = await serveBlog();
  configure({ gateway: gateway.url, site: 'blog', secret, agent: 'support', ...settings });
  return gateway;
}

/** Saves a post as the Author, so through WordPress's filters for people who may not use unknown tags. */
const publish = (content) =>
  `/?p=${wp.run(
    `wp_set_current_user(2);
    return wp_insert_post(wp_slash(['post_title' => 'Help', 'post_status' => 'publish', 'post_content' => $input]));`,
    content,
  )}`;

const block = (attributes) =>
  `<!-- wp:agent-run/agent ${JSON.stringify(attributes).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e')} /-->`;

const attributesOf = (widget) =>
  widget.evaluate(({ attributes }) =>
    Object.fromEntries([...attributes].map(({ name, value }) => [name, value])),
  );

async function insertBlock(page, name) {
  await page.getByRole('button', { name: 'Toggle block inserter' }).click();
  await page.getByPlaceholder('Search', { exact: true }).fill(name);
  await page.getByRole('option', { name }).click();
  await page.getByRole('button', { name: 'Toggle block inserter' }).click();
}

beforeAll(async () => {
  wp = await startWordPress();
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await signIn(wp, page, 'admin');
    await page.goto(`${wp.url}/wp-admin/plugin-install.php?tab=upload`);
    await page.locator('#pluginzip').setInputFiles(pluginZip);
    await page.getByRole('button', { name: 'Install Now' }).click();
    await page.getByRole('link', { name: 'Activate Plugin' }).click();
    await page.getByText('Plugin activated.').waitFor();
  } finally {
    await browser.close();
  }
});
afterAll(() => wp?.stop());

afterEach(() => {
  const log = readFileSync(join(wp.folder, 'wp-content/debug.log'), { encoding: 'utf8', flag: 'a+' });
  const notices = log.split('\n').filter((line) => line.includes('plugins/agent-run'));
  expect([...faults.splice(0), ...notices]).toEqual([]);
});

describe('the settings page', () => {
  it('takes the address as people paste it, connects, and never shows the secret again', async () => {
    wp.run("delete_option('agent_run');");
    const { url } = await serveBlog();
    const page = await open(settingsPath, 'admin');
    await page.getByLabel('Gateway address').fill(` “${url}/builder?agent=support” `);
    await page.getByLabel('Secret', { exact: true }).fill(secret);
    await page.getByLabel('Site name').fill('blog');
    await page.getByRole('button', { name: 'Save and test' }).click();
    const test = page.locator('#agent-run-test');
    await test.getByText('Connected.').waitFor();
    expect(await test.getByRole('listitem').allTextContents()).toEqual([
      'support Customer support, open to everyone',
      'members Members’ desk, for signed-in users only',
    ]);
    expect(await page.content()).not.toContain(secret);

    await page.getByLabel('Gateway address').fill('javascript:alert(1)');
    await page.getByLabel('Default agent').fill('support');
    await page.getByRole('button', { name: 'Save and test' }).click();
    await page.getByText('The gateway address was not saved').waitFor();
    expect(wp.run("return get_option('agent_run');")).toMatchObject({
      gateway: url,
      agent: 'support',
      secret,
    });
  });

  it.each([
    ['the origin is not listed', { origins: [] }, {}, () => `add "${wp.url}" to "sites.blog.origins"`],
    ['the agent is unknown', {}, { agent: 'suport' }, () => 'no agent named “suport”'],
    ['the secret is wrong', {}, { secret: `${secret}, not` }, () => 'the one in "sites.blog.secret"'],
    [
      'the gateway is not there',
      {},
      async () => ({ gateway: await serveApp(new Hono()) }),
      () => 'is the gateway running',
    ],
  ])('writes the message to send when %s', async (_, site, change, request) => {
    const settings = { gateway: (await serveBlog(site)).url, site: 'blog', secret };
    Object.assign(settings, typeof change === 'function' ? await change() : change);
    configure(settings);
    const page = await open(settingsPath, 'admin');
    const letter = await page.getByLabel('Send this to whoever runs the gateway').inputValue();
    expect(letter).toContain(`${wp.url} to the agent-run gateway at ${settings.gateway}.`);
    expect(letter).toContain(request());
    expect(letter).not.toContain(secret);
  });

  it('is closed to an Author', async () => {
    const page = await open('', 'author');
    expect((await page.goto(wp.url + settingsPath)).status()).toBe(403);
  });
});

describe('an Author', () => {
  it('places the block and the shortcode and publishes, and a visitor gets an answer from each', async () => {
    const { users } = await connect({ agent: '' });
    const editor = await open('/wp-admin/post-new.php', 'author');
    await editor.getByRole('textbox', { name: 'Add title' }).fill('Help');
    await insertBlock(editor, 'AI agent');
    await editor.getByRole('button', { name: 'Customer support' }).click();
    await editor.getByLabel('Heading', { exact: true }).fill('Q&A, any time');
    await editor.getByLabel('Suggested questions').fill('Where do you ship?\nCan I return it?');
    await editor.getByRole('button', { name: 'Color: Secondary' }).click();
    const preview = editor.locator('agent-run');
    await expect.poll(() => part(preview, 'heading').innerText()).toBe('Q&A, any time');
    await getAnswer(preview);
    // These keys would otherwise delete the block, or move to the next one.
    await part(preview, 'input').click();
    for (const key of ['Backspace', 'a', 'b', 'Space', 'ArrowLeft', 'Backspace'])
      await editor.keyboard.press(key);
    expect(await part(preview, 'input').inputValue()).toBe('a ');
    expect(await editor.content()).not.toContain(secret);

    await insertBlock(editor, 'Shortcode');
    await editor
      .getByLabel('Shortcode text')
      .fill('[agent-run agent="support" heading="Ask again" accent="#be185d"]');
    await editor.getByRole('button', { name: 'Publish', exact: true }).click();
    const panel = editor.getByRole('region', { name: 'Editor publish' });
    await panel.getByRole('button', { name: 'Publish', exact: true }).click();
    const address = await panel.getByRole('link', { name: 'View Post' }).getAttribute('href');

    for (const [index, heading, accent] of [
      [0, 'Q&A, any time', 'rgb(52, 92, 0)'],
      [1, 'Ask again', 'rgb(190, 24, 93)'],
    ]) {
      const widget = (await open(address.slice(wp.url.length))).locator('agent-run').nth(index);
      if (index === 0) await widget.getByRole('button', { name: 'Can I return it?' }).waitFor();
      await getAnswer(widget);
      expect(await part(widget, 'heading').innerText()).toBe(heading);
      await expect.poll(() => accentOf(widget)).toBe(accent);
      expect(users.at(-1)).toMatchObject({ visitor: true, site: 'blog' });
    }
  });

  it('reads in the preview what is wrong, while a visitor sees no such detail', async () => {
    await connect();
    const path = publish(block({ agent: 'suport' }));
    const editor = await open(`/wp-admin/post.php?action=edit&post=${path.slice(4)}`, 'author');
    await editor
      .locator('.agent-run-problem')
      .getByText('no agent named “suport” for this site. Choose one of: support, members.')
      .waitFor();
    const error = part((await open(path)).locator('agent-run'), 'error');
    expect(await error.innerText()).not.toMatch(/suport|attribute|gateway/);
    wp.run("wp_update_post(['ID' => $input, 'post_status' => 'draft']);", path.slice(4));
    await editor.goto(`${wp.url}${path}&preview=true`);
    await expect.poll(() => part(editor.locator('agent-run'), 'error').innerText()).toContain('suport');
  });

  it('cannot choose a URL or a token, or add markup', async () => {
    const { url } = await connect();
    const elsewhere = await serveApp(new Hono());
    const urls = {
      gateway: elsewhere,
      src: elsewhere,
      'token-url': elsewhere,
      'privacy-url': elsewhere,
      token: 'x',
    };
    const options = {
      ...urls,
      onclick: 'x',
      style: 'color:red',
      accent: 'red;position:fixed',
      height: '400;top:0',
    };
    const heading = '" onfocus="x"><b>[caption]x[/caption]';
    const written = Object.entries(options).map(([name, value]) => `${name}="${value}"`);
    const page = await open(
      publish(
        `${block({ ...options, heading, height: 400 })}\n\n` +
          `[agent-run ${written.join(' ')} heading="&quot; onfocus=&quot;x&quot;&gt;&lt;b&gt;&#91;caption&#93;x&#91;/caption&#93;"]`,
      ),
    );
    const widgets = await page.locator('agent-run').all();
    expect(widgets).toHaveLength(2);
    for (const widget of widgets) {
      const { layout: _, theme: __, ...attributes } = await attributesOf(widget);
      expect(attributes).toEqual({
        agent: 'support',
        gateway: url,
        'token-url': tokenPath,
        heading,
        style: 'height:400px;',
      });
    }
    const scripts = await page
      .locator('script[src*=agent-run]')
      .evaluateAll((all) => all.map(({ src }) => src));
    expect(scripts).toEqual([`${url}/agent-run.js`]);
  });

  it.each([
    ['pasted curly quotes', '[agent-run agent=“support” heading=“Ask us what’s new” layout=“Inline ”]'],
    [
      'the quotes of wptexturize',
      '[agent-run agent=&#8221;support&#8221; heading=&#8221;Ask us what&#8217;s new&#8221; layout=&#8221;inline&#8243;]',
    ],
    ['mixed quotes', `[agent-run Agent='support'\u00a0heading="Ask us what’s new” layout=inline /]`],
  ])('may write a shortcode with %s', async (_, shortcode) => {
    await connect({ agent: 'members' });
    const page = await open(publish(`<!-- wp:paragraph --><p>${shortcode}</p><!-- /wp:paragraph -->`));
    expect(await attributesOf(page.locator('agent-run'))).toMatchObject({
      agent: 'support',
      heading: 'Ask us what’s new',
      layout: 'inline',
    });
  });

  it('keeps every choice of the builder’s shortcode', async () => {
    await connect();
    const heading = 'Say "hi" [now] <b> & “안녕” \\n it\'s -- $1';
    const choices = { agent: 'support', heading, lang: 'ko', theme: 'dark' };
    const shortcode = snippets.shortcode({ ...defaults, ...choices, accent: '#0f766e', starters: 'A?\nB?' });
    const widget = (await open(publish(`<!-- wp:shortcode -->${shortcode}<!-- /wp:shortcode -->`))).locator(
      'agent-run',
    );
    expect(await attributesOf(widget)).toMatchObject({ ...choices, starters: 'A?|B?' });
    await expect.poll(() => accentOf(widget)).toBe('rgb(15, 118, 110)');
  });
});

it('previews the block in the site editor, whose canvas is a frame', async () => {
  await connect();
  wp.run(
    `$id = wp_insert_post(['post_type' => 'wp_template', 'post_name' => '404', 'post_status' => 'publish', 'post_content' => $input]);
    wp_set_object_terms($id, get_stylesheet(), 'wp_theme');`,
    block({ agent: 'members' }),
  );
  const page = await open(
    '/wp-admin/site-editor.php?postType=wp_template&postId=twentytwentythree//404',
    'admin',
  );
  const canvas = page.frameLocator('[name=editor-canvas]');
  await canvas.getByText('Only people who are signed in').waitFor();
  await expect.poll(() => part(canvas.locator('agent-run'), 'heading').innerText()).toBe('Members’ desk');
});

it('shows the site-wide popup with no secret, but not beside a page’s own', async () => {
  await connect({ agent: '', secret: '' });
  const settings = await open(settingsPath, 'admin');
  const save = () => settings.getByRole('button', { name: 'Save and test' }).click();
  await settings.getByLabel('Heading').fill('Need a hand?');
  await settings.getByLabel('Show on every page').check();
  await save();
  await settings.getByText('The popup stays off until you name a default agent').waitFor();
  await settings.getByLabel('Default agent').fill('support');
  await settings.getByLabel('Show on every page').check();
  await save();
  await settings.getByText('Settings saved.').waitFor();

  const page = await open('/');
  const widget = page.locator('body > agent-run');
  await part(widget, 'launcher').click();
  await getAnswer(widget);
  expect(await part(widget, 'heading').innerText()).toBe('Need a hand?');

  await page.goto(wp.url + publish('[agent-run layout="Popup " heading="Only me"]'));
  expect(await attributesOf(page.locator('agent-run'))).toMatchObject({
    layout: 'popup',
    heading: 'Only me',
  });
});

describe('tokens', () => {
  it('are each person’s own, though a cache serves one HTML to everyone', async () => {
    const { users } = await connect();
    const path = `${publish(block({}))}&cached`;
    const elements = new Set();
    for (const [user, known] of [
      ['author', { id: '2', visitor: false, roles: ['wp:author'] }],
      ['subscriber', { id: '3', visitor: false, roles: [] }],
      [undefined, { visitor: true }],
    ]) {
      const page = await open('', user);
      const response = await page.goto(wp.url + path);
      expect(response.headers()['x-cache']).toBe(user === 'author' ? undefined : 'hit');
      const html = await response.text();
      expect(html).not.toMatch(/eyJ[\w-]+\.eyJ/);
      elements.add(/<agent-run[^>]*>/.exec(html)[0]);
      await getAnswer(page.locator('agent-run'));
      expect(users.at(-1)).toMatchObject({ site: 'blog', ...known });
    }
    const uncached = await (await fetch(wp.url + path.replace('&cached', ''))).text();
    expect([...elements]).toEqual([/<agent-run[^>]*>/.exec(uncached)[0]]);
  });

  it('are not cached, and not given to a page on another origin', async () => {
    await connect();
    const page = await open('/', 'subscriber');
    const own = await page.evaluate(async (url) => {
      const reply = await fetch(url);
      return { caching: reply.headers.get('Cache-Control'), ...(await reply.json()) };
    }, tokenPath);
    expect(own).toEqual({ caching: 'no-store, private', token: expect.stringMatching(/^eyJ/) });

    // Another port is the same site, so the browser sends the cookie.
    await page.goto(await serveApp(new Hono().get('/', (c) => c.html('<p>Next door'))));
    const asked = await page.request.get(wp.url + tokenPath, { headers: { 'Sec-Fetch-Site': 'same-site' } });
    expect(asked.status()).toBe(403);
    // WordPress itself lets this origin read admin-ajax.php, and plain http has no Sec-Fetch-Site.
    const allowed = await page.request.get(wp.url + tokenPath, { headers: { Origin: 'http://127.0.0.1' } });
    expect([allowed.status(), (await allowed.json()).token]).toEqual([403, undefined]);
    const read = (url) =>
      fetch(url, { credentials: 'include' }).then(
        (reply) => reply.text(),
        () => 'blocked',
      );
    expect(await page.evaluate(read, wp.url + tokenPath)).toBe('blocked');
  });
});
