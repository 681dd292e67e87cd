import { Hono } from 'hono';
import { expect, it } from 'vitest';
import { setUp } from '../packages/gateway/src/testing/gateway.ts';
import { listen, serveApp } from '../packages/gateway/src/testing/listen.ts';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { ask, useBrowser } from './support/browser.ts';
import { part, reaches } from './support/stage.ts';

const newPage = useBrowser();

it("goes on by itself with the page's next token when the API refuses the one that the run began with", async () => {
  let current = 'token-number-1';
  const heard = [];
  const api = await listen(({ headers: { authorization } }, response) => {
    heard.push(authorization);
    current = 'token-number-2';
    response
      .writeHead(authorization === current ? 200 : 401, { 'Content-Type': 'application/json' })
      .end('{}');
  });
  const http = { url: `${api}/pay`, headers: ({ credential }) => ({ authorization: credential }) };
  const { gateway } = await setUp(
    { model: scriptedModel(call('pay'), 'It is paid.'), tools: { pay: { description: 'Pays.', http } } },
    { authenticate: (token) => (token === current ? { id: 'ann', credential: token } : undefined) },
  );
  const markup = `<!doctype html><script src="/agent-run.js"></script><agent-run agent="main" token-url="/token"></agent-run>`;
  const site = new Hono()
    .get('/shop', (c) => c.html(markup))
    .get('/token', (c) => c.json({ token: current }));
  const page = await newPage();
  await page.goto(`${await serveApp(site.route('/', gateway))}/shop`);
  await ask(page, 'Pay');
  await part(page, 'approve').click();
  // Sooner than the next poll, which would bring it too.
  await part(page, 'answer').filter({ hasText: 'It is paid.' }).waitFor({ timeout: 12_000 });
  await reaches(page, 'done');
  expect(heard).toEqual(['token-number-1', 'token-number-2']);
});
