// The guides' examples. The CSS of brand-it.md is tried in gallery.test.ts, and the nginx config in wide/cluster.test.ts.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { expect, it } from 'vitest';
import { listen } from '../packages/gateway/src/testing/listen.ts';
import { ask, collectErrors, useBrowser } from './support/browser.ts';
import { follow } from './support/guide.ts';
import { part, reaches } from './support/stage.ts';

const newPage = useBrowser();

const shows = (page, name, text) => part(page, name).filter({ hasText: text }).waitFor();

it('add it to your app', async () => {
  const guide = await follow('add-to-your-app', [
    { set_price: { sku: 'mug', price: 16 } },
    'The mug now costs $16.',
    { rename_product: { sku: 'mug', name: 'Big mug' } },
    'It has its new name.',
    { list_products: {} },
    'That is the list.',
  ]);
  await guide.run('init');
  const edited = readFileSync(guide.config, 'utf8')
    .replace('origins: [],', guide.example('origins'))
    .replace('tools: {', `tools: { ${guide.example('rename_product')}`);
  writeFileSync(guide.config, edited);
  const [app] = await Promise.all([guide.start('app.mjs', 'http://localhost:3000'), guide.start('serve')]);

  const page = await newPage();
  const errors = collectErrors(page);
  await page.goto(app);
  await part(page, 'launcher').click();
  await ask(page, 'Make the mug $16');
  await shows(page, 'approval', '14');
  await part(page, 'approve').click();
  await shows(page, 'answer', 'now costs');
  expect(guide.sent[0]).toContain('Stoneware mug');

  await ask(page, 'Rename the mug to Big mug');
  await part(page, 'approve').click();
  await shows(page, 'answer', 'its new name');
  await part(page, 'undo').first().click();
  await part(page, 'step-undone').waitFor({ state: 'attached' });
  await ask(page, 'What do you sell?');
  await shows(page, 'answer', 'That is the list');
  expect(JSON.stringify(JSON.parse(guide.sent[5]).messages.at(-1))).toMatch(/Stoneware mug\W+price\W+16/);
  expect(errors).toEqual([]);
});

it('connect your API', async () => {
  const guide = await follow('connect-your-api', [
    { desk__listTickets: {} },
    { desk__editTicket: { id: 7, body: { state: 'closed' } } },
    'It is closed.',
  ]);
  const api = await guide.start('api.mjs', 'http://127.0.0.1:4000');
  const ticket = async () =>
    (await fetch(`${api}/tickets/7`, { headers: { authorization: 'Bearer ann' } })).json();
  const page = await newPage();
  await page.goto(await guide.start('serve'));

  await ask(page, 'Close my printer ticket');
  await shows(page, 'approval', 'The printer is jammed');
  expect(guide.sent[1]).toContain('A new laptop');
  expect(guide.sent[1]).not.toContain('Payroll');
  await part(page, 'approve').click();
  await reaches(page, 'done');
  expect(await ticket()).toMatchObject({ state: 'closed' });
  await part(page, 'undo').first().click();
  await expect.poll(ticket).toMatchObject({ state: 'open' });
});

it('front your agent', async () => {
  const guide = await follow('front-your-agent', [
    { refund: { order: '1042', amount: 20 } },
    'I refunded $20.',
  ]);
  await guide.run('init');
  const [token, gateway] = await Promise.all([
    guide.run('token'),
    guide.start('serve'),
    guide.start('agent.mjs', 'http://127.0.0.1:8000'),
  ]);
  const page = await newPage();
  await page.goto(gateway);
  await page.locator('#token').fill(token.trim());

  await ask(page, 'Refund $20 on order 1042');
  await shows(page, 'approval', 'Refund 20 on order 1042');
  await part(page, 'approve').click();
  await shows(page, 'answer', 'I refunded $20.');
  expect(guide.sent[1]).toMatch(/refunded\W+20/);
});

it('put it on your site', async () => {
  const site = await listen(({ url }, response) => {
    response.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' });
    response.end(`<!doctype html><title>Returns</title><main><h1>Returns</h1>
      <p>You can return a kettle within thirty days of delivery.</p></main>${guide.example('<agent-run')}`);
  });
  const guide = await follow(
    'put-it-on-your-site',
    [{ search_knowledge: { query: 'return a kettle' } }, 'Yes, within thirty days.'],
    { 'https://shop.example': site },
  );
  await guide.run('init');
  const gateway = await guide.start('serve');
  const page = await newPage();

  const flags = `--url ${gateway}`;
  await page.goto(/http\S+/.exec(await guide.run('invite editor', { flags }))[0]);
  await page.getByLabel('Greeting').fill('Welcome to the shop');
  await page.getByRole('button', { name: 'Publish…' }).click();
  await page.getByRole('button', { name: 'Publish', exact: true }).click();
  await page.getByText('Published.').first().waitFor();
  expect(await guide.run('invite wordpress')).toContain('agentrun_');

  await page.goto(site);
  await part(page, 'launcher').click();
  await page.getByText('Welcome to the shop').waitFor();
  await ask(page, 'Can I return a kettle?');
  await shows(page, 'answer', 'Yes');
  expect(guide.sent[1]).toContain('within thirty days of delivery');
});

it('run it in production', async () => {
  const guide = await follow('run-in-production', [{ get_door_code: {} }, 'I have it.']);
  await guide.run('init');
  expect(await guide.run('doctor')).toContain('Nothing failed.');
  const gateway = await guide.start('serve');
  const statusOf = (path, headers) =>
    new Promise((resolve) => get(gateway + path, { headers }, (reply) => resolve(reply.resume().statusCode)));

  const authorization = `Bearer ${(await guide.run('token')).trim()}`;
  expect(await statusOf('/readyz', { host: 'agent.shop.example' })).toBe(200);
  expect(await statusOf('/v1/admin/measures', { host: 'agent.shop.example', authorization })).toBe(200);
  expect(await statusOf('/v1/admin/measures', { host: 'other.example', authorization })).toBe(403);
  await guide.run('db backup');
  await guide.run('audit verify');
  expect(readdirSync(guide.cwd)).toContainEqual(expect.stringMatching(/^backup-[\d-]{10}\.db$/));
});

it('test and debug it', async () => {
  const lookUp = { list_products: {} };
  const second = [{ set_price: { sku: 'mug', price: 16 } }, 'I left it.', lookUp, 'It is $61.'];
  const thrice = (replies) => [...replies, ...replies, ...replies];
  const guide = await follow('test-and-debug', [
    lookUp,
    'It is $14.',
    ...second,
    ...thrice(['No idea.']),
    ...thrice(second),
  ]);
  await guide.run('init');
  const before = readdirSync(guide.cwd);
  expect(await guide.run('node --test')).toMatch(/pass 1\b/);
  expect(readdirSync(guide.cwd)).toEqual(before);

  const flags = '--at-once 1';
  expect(await guide.run('--out', { flags })).toContain('2 of 2 passed');
  expect(await guide.run('--compare', { flags, code: 1 })).toMatch(
    /It did not call list_products[^]*worse +looks up a price: 1 of 1 passed, now 0 of 3/,
  );
  expect(readdirSync(guide.cwd)).not.toContain('.agent-run');
});
