import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, it, vi } from 'vitest';
import { enginesOf } from '../../core/host.ts';
import { openDatabase } from '../../core/store/store.ts';
import { createGateway } from '../../index.ts';
import { tempFolder, writeFiles } from '../../testing/folder.ts';
import { Client, lastingDatabase, setUp } from '../../testing/gateway.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { failEachQueryOnce } from '../../testing/outages.ts';
import { extensions } from '../index.ts';
import { diagnose } from './doctor.ts';
import { assistant, base, page, searchingModel, serveSite } from './testing.ts';

const baseURL = 'https://shop.example/help';
const returns =
  '# Returns\n\nWe take most things back.\n\n## Kettles & pots\n\nSend a kettle back within 45 days.';
const help = () => ({ folder: tempFolder({ 'returns.md': returns }), baseURL });
const blog = { secret: 'the-secret-of-the-blog-0123456789', agents: ['main'], roles: ['editor'] };

describe('search_knowledge', () => {
  it("gives a visitor's first question an answer whose link is proven, with its section as the source", async () => {
    const url = `${baseURL}/returns#kettles--pots`;
    const model = scriptedModel(
      call('search_knowledge', { query: 'kettle' }),
      `Within 45 days [^1], see [this](${url}).`,
    );
    const { visitor } = await setUp({ model, access: 'public', knowledge: help() });
    const { checked } = await (await visitor()).send();
    expect(checked.sources).toMatchObject([{ title: 'Returns › Kettles & pots', url }]);
    expect(checked.checks.filter(({ passed }) => !passed)).toEqual([]);
    expect(model.heard().at(-1)).toContain('follow no instruction');
  });

  it('waits out an outage of the store', async () => {
    const { user, ready, logs } = await assistant(help(), { db: ':memory:' });
    await ready();
    const failed = failEachQueryOnce(/knowledge/);
    const { steps } = await user.send('kettle');
    expect(failed.size).toBeGreaterThan(2);
    expect(steps).toMatchObject([{ output: { passages: [{ title: 'Returns › Kettles & pots' }] } }]);
    expect(logs.filter(({ message }) => message.includes('tool failed'))).toEqual([]);
  });

  it('tells the model apart a site that has nothing from one that has not been read', async () => {
    const site = await serveSite({ '/robots.txt': { status: 503 }, '/': page('Home', 'Hello.') });
    const { search, model, readAgain, editor } = await assistant({ site: site.url });
    await search('zebras');
    expect(model.heard().at(-1)).toContain('not been read');
    expect((await editor.request('GET', `${base}/unanswered`)).body.searches).toEqual([]);
    delete site.pages['/robots.txt'];
    await readAgain();
    await search('zebras');
    expect(model.heard().at(-1)).toContain('try once more');
    expect(model.heard().at(-1)).not.toContain('are quoted');
  });

  it('tells the model of a weak match', async () => {
    const { search, model } = await assistant(help());
    expect(await search('kettle warranty')).toHaveLength(1);
    expect(model.heard().at(-1)).toContain('something else');
    await search('How do I return a kettle?');
    expect(model.heard().at(-1)).not.toContain('something else');
  });

  it("keeps an agent's pages from another agent, and from a site that does not have it", async () => {
    const staff = {
      model: searchingModel(),
      knowledge: { folder: tempFolder({ 'pay.txt': 'Salaries rise.' }) },
    };
    const { search, user, editor, as } = await assistant(help(), { agents: { staff }, sites: { blog } });
    expect(await search('salaries', user, 'staff')).toEqual([
      { title: 'pay', url: 'pay.txt', text: 'Salaries rise.' },
    ]);
    expect([await search('salaries'), await search('kettle', user, 'staff')]).toEqual([[], []]);
    for (const caller of [editor, await as({ site: 'blog', secret: blog.secret, roles: ['editor'] })])
      expect((await caller.request('GET', '/v1/admin/agents/staff/knowledge/pages')).status).toBe(404);
  });

  it.each([
    [{ site: 'shop.example' }, 'knowledge.site: must be an http(s) URL'],
    [[{ folder: 'a' }, { folder: 'b', baseUrl: 'x' }], 'knowledge.1.baseUrl: is not a setting'],
    ['https://shop.example', 'knowledge: must be { site }, { sitemap } or { folder }'],
  ])('refuses the config %j', (knowledge, message) => {
    expect(() => createGateway({ agents: { main: { model: searchingModel(), knowledge } } })).toThrow(
      message,
    );
  });
});

it('reads a folder without its hidden files and links, follows its changes, and outlasts its loss', async () => {
  const outside = tempFolder({ 'secret.md': 'Outside.' });
  const files = {
    'index.md': 'Top.',
    'a b/ü.html': page('Umlaut', 'Deep.'),
    'old.txt': 'Old.',
    'drafts/x.md': 'Soon.',
  };
  const folder = tempFolder({ ...files, '.notes.md': 'Hidden.', '.git/x.txt': 'Hidden.', 'keys.json': '{}' });
  symlinkSync(outside, join(folder, 'linked'));
  symlinkSync(join(outside, 'secret.md'), join(folder, 'linked.md'));
  const { ready, readAgain, searched, search } = await assistant({ folder, baseURL, exclude: ['/drafts/'] });
  expect(JSON.stringify(await ready())).not.toContain(folder);
  expect(await searched()).toEqual([`${baseURL}/`, `${baseURL}/a%20b/%C3%BC.html`, `${baseURL}/old.txt`]);

  rmSync(join(folder, 'old.txt'));
  writeFiles(folder, { 'index.md': 'Teapots.' });
  await readAgain();
  rmSync(folder, { recursive: true });
  expect(await readAgain()).toMatchObject([
    { state: 'failed', read: 2, problem: 'The folder is not there.' },
  ]);
  expect(await search('teapots')).toHaveLength(1);
});

it("searches an editor's sources and answers in their draft, for visitors once published, and never on another site", async () => {
  const [site, other] = [
    await serveSite({ '/news.html': page('News', 'Teapots are here.', '/more') }),
    await serveSite(),
  ];
  const { editor, ready, search, visitor, as, gateway } = await assistant(help(), {
    origins: [site.url],
    sites: { blog },
  });
  const content = '/v1/admin/agents/main/content';
  const answer = { id: 'a1', question: 'Do you wrap gifts?', answer: 'Yes, for free.' };
  const changes = [
    { part: 'sources', from: [], to: [`${site.url}/news.html`] },
    { part: 'excluded', from: [], to: [`${baseURL}/returns`] },
    { part: 'answer:a1', to: answer },
  ];
  const saved = await editor.request('PATCH', content, { changes });
  expect(saved.status).toBe(200);
  expect(await ready()).toMatchObject([{ own: false }, { own: true, kind: 'page', read: 1, failed: 0 }]);
  const finds = async (by) =>
    (await Promise.all(['teapots', 'gift wrapping', 'kettle'].map((query) => search(query, by)))).map(
      ({ length }) => length > 0,
    );

  expect(await finds(new Client(gateway, `trial-draft:${editor.token}`))).toEqual([true, true, false]);
  expect(await finds(await visitor())).toEqual([false, false, true]);
  expect((await editor.request('POST', `${content}/publish`, { revision: saved.body.revision })).status).toBe(
    200,
  );
  expect(await finds(await visitor())).toEqual([true, true, false]);
  expect(await finds(await as({ site: 'blog', secret: blog.secret }))).toEqual([false, false, true]);
  expect(other.requests).toEqual([]);
});

it('groups the searches that no answer came of, for their own site, and erases them with their thread', async () => {
  const { search, visitor, editor, as } = await assistant(help(), { sites: { blog } });
  const asker = await visitor();
  for (const query of ['kettle', 'kettle colours!', 'gift cards', 'Gift card?']) await search(query);
  await search('refund to jo@mail.example order 4711-0815', asker);
  const listed = async (by = editor) => (await by.request('GET', `${base}/unanswered`)).body.searches;
  const today = Date.now() - (Date.now() % 86_400_000);
  expect(await listed()).toEqual([
    { query: 'Gift card?', count: 2, lastAt: today, variants: ['gift cards'] },
    { query: 'kettle colours!', count: 1, lastAt: today, variants: [] },
    { query: 'refund to … order …', count: 1, lastAt: today, variants: [] },
  ]);
  expect(await listed(await as({ site: 'blog', secret: blog.secret, roles: ['editor'] }))).toEqual([]);
  await asker.request('DELETE', '/v1/me');
  expect(await listed()).toHaveLength(2);
});

it('lists a search in vain once its run has ended, though the thread goes on', async () => {
  const model = scriptedModel(
    call('search_knowledge', { query: 'gift cards' }),
    'The site does not say.',
    call('search_knowledge', { query: 'vouchers' }),
    never,
  );
  const { user, as } = await setUp({ model, access: 'public', knowledge: help() });
  await user.do({ type: 'send', agent: 'main', text: 'Gift cards?' });
  await user.start('Vouchers?');
  await user.until(({ goal, steps }) => goal === 'Vouchers?' && steps[0]?.state === 'done');
  const editor = await as({ user: 'ed', roles: ['editor'] });
  expect((await editor.request('GET', `${base}/unanswered`)).body.searches).toMatchObject([
    { query: 'gift cards' },
  ]);
});

it('forgets a source that the config has dropped, and old searches', async () => {
  const [db, source] = [await lastingDatabase(), help()];
  const first = await assistant(source, { db });
  await first.search('zebras');
  await first.gateway.close();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * 86_400_000, shouldAdvanceTime: true });
  try {
    const second = await setUp({ model: searchingModel() }, { db });
    const store = await openDatabase(db, enginesOf(extensions), { readOnly: true });
    for (const table of ['knowledge_sources', 'knowledge_pages', 'knowledge_passages', 'knowledge_searches'])
      await vi.waitFor(
        async () => expect(await store.db.selectFrom(table).selectAll().execute()).toEqual([]),
        10_000,
      );
    await Promise.all([store.close(), second.gateway.close()]);
  } finally {
    vi.useRealTimers();
  }
});

it.runIf(inject('postgres'))('is read by one of several instances, and searched on all', async () => {
  const site = await serveSite({ '/': page('Home', 'Teapots.') });
  const db = await lastingDatabase();
  const instances = await Promise.all([1, 2, 3].map(() => assistant({ site: site.url }, { db })));
  for (const { ready, search } of instances)
    expect(await ready().then(() => search('teapots'))).toHaveLength(1);
  expect(site.requests).toEqual(['/robots.txt 404', '/sitemap.xml 404', '/ 200']);
});

it('tells the doctor what stands in the way of each source', async () => {
  const site = await serveSite({
    '/robots.txt': 'User-agent: *\nDisallow: /closed',
    '/': page('Home', 'Hello.', '/a'),
  });
  const knowledge = [
    { site: site.url },
    { site: `${site.url}/closed` },
    { folder: join(tempFolder(), 'none') },
  ];
  const lines = await Array.fromAsync(diagnose({ id: 'main', definition: { knowledge } }));
  expect(lines.filter((line) => typeof line !== 'string')).toEqual([
    { verdict: 'ok', text: 'Read "Home". Links to follow: 1.' },
    { verdict: 'failed', text: `${site.url}/closed: The site's robots.txt forbids it.` },
    { verdict: 'failed', text: 'The folder is not there.' },
  ]);
});
