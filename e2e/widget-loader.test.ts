// The built widget on other sites' pages. The API is a stand-in that echoes, since only loading is at stake.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { expect, it, onTestFinished } from 'vitest';
import { widgetRoutes } from '../packages/gateway/src/core/http/widget.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';

const dist = new URL('../packages/widget/dist/', import.meta.url);
const loader = new URL('agent-run.js', dist);
const newPage = useBrowser();

async function listen(app: Hono): Promise<string> {
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** `GATEWAY` in the page and its policy stands for a gateway on another origin, mounted under a path. */
async function open(markup: string, { policy = '', chunks = Promise.resolve() } = {}) {
  const sent: string[] = [];
  const api = new Hono()
    .use('/agent-run/*', (_, next) => chunks.then(next))
    .route('/', widgetRoutes(loader))
    .use(cors({ exposeHeaders: ['Agent-Run-Seq'] }))
    .get('/v1/agents', (c) => c.json({ agents: [{ id: 'echo' }] }))
    .post('/v1/visitors', (c) => c.json({ token: 'visitor' }))
    .get('/v1/threads', (c) => c.json({ threads: [] }))
    .post('/v1/threads/:id/commands', async (c) => {
      const { id, text } = await c.req.json();
      const run = `r${sent.push(text)}`;
      const events = [
        { type: 'run.started', goal: text, message: id },
        { type: 'text.delta', part: 'p', offset: 0, text: `**${text}**` },
        { type: 'run.finished', reason: 'completed' },
      ].map((event, index) => ({ seq: sent.length * 3 + index, at: 1, run, ...event }));
      const lines = [...events, { type: 'idle' }].map((line) => `${JSON.stringify(line)}\n`);
      return c.text(lines.join(''), 200, { 'Agent-Run-Seq': `${events[0].seq}` });
    });
  const gateway = `${await listen(new Hono().route('/ai', api))}/ai`;
  const fill = (text: string) => text.replaceAll('GATEWAY', gateway);
  const site = new Hono()
    .get('/', (c) =>
      c.html(fill(`<!doctype html>${markup}`), 200, { 'Content-Security-Policy': fill(policy) }),
    )
    .get('/favicon.ico', (c) => c.body(null, 204))
    .get('/cache/:name', (c) => c.body(readFileSync(loader), 200, { 'Content-Type': 'text/javascript' }));
  const page = await newPage();
  const errors = collectErrors(page);
  await page.goto(await listen(site), { waitUntil: 'domcontentloaded' });
  return { page, errors, sent };
}

const classic = '<script src="GATEWAY/agent-run.js"></script>';
const widget = '<agent-run agent="echo"></agent-run>';
const withGateway = '<agent-run agent="echo" gateway="GATEWAY/"></agent-run>';

const embeds = {
  'a classic script': classic + widget,
  'a deferred script with a query': `<script src="GATEWAY/agent-run.js?ver=1" defer></script>${widget}`,
  'a module': `<script type="module" src="GATEWAY/agent-run.js"></script>${widget}`,
  'an import': `<script type="module">import 'GATEWAY/agent-run.js'</script>${widget}`,
  'a script that is there twice': classic + widget + classic,
  'a script that an optimiser joined to others': `<script src="/cache/all.js"></script>${withGateway}`,
  'a script that an optimiser put in the page': `<script>${readFileSync(loader, 'utf8')}</script>${withGateway}`,
  'a script before the page’s own layout': `${classic}<agent-run agent="echo"><agent-answer></agent-answer><agent-composer></agent-composer></agent-run>`,
};

it.each(Object.keys(embeds))('runs from %s', async (name) => {
  const { page, errors } = await open(embeds[name]);
  await ask(page, 'Hi');
  expect(await page.locator('[part~=answer] strong').textContent()).toBe('Hi');
  expect(errors).toEqual([]);
});

it('finds its chunks at the gateway when the script was copied under its own name', async () => {
  const { page } = await open(`<script src="/cache/agent-run.js"></script>${withGateway}`);
  await ask(page, 'Hi');
  expect(await page.locator('[part~=answer] strong').textContent()).toBe('Hi');
});

const strict =
  "default-src 'none'; script-src GATEWAY/; connect-src GATEWAY/; require-trusted-types-for 'script'; trusted-types lit-html";

it('typesets formulas and highlights code under a strict policy with Trusted Types', async () => {
  const { page, errors } = await open(classic + widget, { policy: strict });
  const tex = String.raw`\boxed{\frac{a}{b}} \cancel{c} \color{red} \begin{pmatrix} 1 & 2 \end{pmatrix} f'(x)`;
  await ask(page, `a**\n\n\\[ ${tex} \\]\n\n~~~sql\nSELECT 1\n~~~\n\n**b`);
  const style = (selector, property) =>
    page.locator(selector).evaluate((node, name) => getComputedStyle(node)[name], property);
  expect(await style('math.tml-display', 'fontFamily')).toContain('Cambria Math');
  expect(await style('[data-token=kwd]', 'color')).not.toBe(await style('pre', 'color'));
  expect(errors).toEqual([]);
});

it('is fully styled under a strict policy with Trusted Types', async () => {
  const { page, errors } = await open(classic + widget, { policy: strict });
  await ask(page, 'Hi');
  await page.locator('[part~=answer] strong').waitFor();
  await page.locator('[part~=history]').click();
  await page.getByText('No conversations yet').waitFor();
  const style = (part, property) =>
    page.locator(`[part~=${part}]`).evaluate((node, name) => getComputedStyle(node)[name], property);
  expect([await style('frame', 'borderRadius'), await style('threads', 'display')]).toEqual(['12px', 'flex']);
  expect(errors).toEqual([]);
});

it('holds its space and takes calls before the rest has arrived', async () => {
  const { promise: chunks, resolve: release } = Promise.withResolvers<void>();
  const { page } = await open(`${classic}<agent-run></agent-run><p id="below">Below</p>`, { chunks });
  const before = await page.locator('#below').boundingBox();
  await page.evaluate(() => {
    const element = document.querySelector('agent-run');
    element.agent = 'echo';
    globalThis.accepted = element.send('Early');
  });
  release();
  expect(await page.evaluate(() => globalThis.accepted)).toEqual({ seq: 3 });
  await page.locator('agent-run[status=done]').waitFor();
  expect(await page.locator('#below').boundingBox()).toEqual(before);
  expect(before.y).toBeGreaterThan(600);
});

it('says why when the rest cannot be loaded', async () => {
  const { page, errors } = await open(`<script src="/cache/all.js"></script>${widget}`);
  expect(await page.locator('[part~=error]').textContent()).toContain('reload the page');
  await expect.poll(() => errors.join()).toContain('“gateway” attribute');
  const failed = page
    .locator('agent-run')
    .evaluate((element) => element.send('Hi').catch(({ code }) => code));
  expect(await failed).toBe('load_failed');
});

it.each([
  ['app', 'by itself'],
  ['app', 'when it is opened again'],
  ['panel', 'by itself'],
  ['panel', 'when it is opened again'],
])('a popup whose %s did not come tries again %s', async (chunk, how) => {
  const { page } = await open(`${classic}<agent-run agent="echo" layout="popup"></agent-run>`);
  const launcher = page.locator('[part~=launcher]');
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.route(`**/agent-run/${chunk}-*`, (route) => route.abort());
  const failed = page.waitForEvent('console', (message) => message.text().includes('could not be loaded'));
  await launcher.click();
  await failed;
  await page.unrouteAll({ behavior: 'wait' });
  if (how === 'by itself') await page.clock.runFor(10_000);
  else for (let clicks = 0; clicks < 2; clicks++) await launcher.click();
  await page.locator('[part~=panel] [part~=input]').waitFor();
  await page.clock.resume();
  await ask(page, 'Hi');
  expect(await page.locator('[part~=answer] strong').textContent()).toBe('Hi');
  expect(await page.locator('[part~=error]').count()).toBe(0);
});

it('can be imported in Node', async () => {
  expect(await import(new URL('index.js', dist).href)).toHaveProperty('AgentRun');
});

it.each([
  { language: 'Korean', steps: ['ㅈ', '주', '줘'], before: '확인해', sent: ['확인해줘'], left: '' },
  { language: 'Japanese', steps: ['か', 'かくにん', '確認'], before: '', sent: [], left: '確認' },
])(
  'treats Enter in Chromium’s own $language composition rightly',
  async ({ steps, before, left, ...expected }) => {
    const { page, sent } = await open(classic + widget);
    const input = page.locator('[part~=input]');
    await input.fill(before);
    const cdp = await page.context().newCDPSession(page);
    for (const text of steps) {
      await cdp.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    }
    const enter = { key: 'Enter', code: 'Enter' };
    await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...enter, windowsVirtualKeyCode: 229 });
    await cdp.send('Input.insertText', { text: steps.at(-1) });
    await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', ...enter, windowsVirtualKeyCode: 13 });
    await expect.poll(() => input.inputValue()).toBe(left);
    // Commands go in order, so whatever Enter sent has arrived by the time this has.
    await page.locator('agent-run').evaluate((element) => element.send('Last'));
    expect(sent).toEqual([...expected.sent, 'Last']);
  },
);
