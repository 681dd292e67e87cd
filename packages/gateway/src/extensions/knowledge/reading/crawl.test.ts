import { statSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lastingDatabase, tempDatabase } from '../../../testing/gateway.ts';
import { limits } from '../limits.ts';
import { assistant, base, page, redirect, serveSite, sitemap } from '../testing.ts';

const shop = () =>
  serveSite({
    '/': page('Home', 'Welcome to the shop.', '/returns', '/shipping'),
    '/returns': page('Returns', 'Send a kettle back within thirty days.'),
    '/shipping': page('Shipping', 'Parcels leave on weekdays.'),
  });
const all = ['/', '/returns', '/shipping'];

async function read(site, options = {}, config = {}) {
  const setup = await assistant({ site: site.url, ...options }, config);
  const [source] = await setup.ready();
  return { ...setup, source };
}

function skip(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

describe('what is read', () => {
  it('obeys robots.txt, noindex, nofollow and exclude, and says why a page is missing', async () => {
    const site = await serveSite({
      '/robots.txt':
        '\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: Agent-Run\nDisallow: /private\nAllow: /private/open$',
      '/':
        page(
          'Home',
          'Hello.',
          ...'private/a private/open meta header other closed gone staff/x big photo'.split(' '),
        ) + '<a rel="ugc nofollow" href="/ad">Ad</a>',
      '/private/open': page('Open', 'Allowed.'),
      '/meta': `<meta name="ROBOTS" content="NOINDEX">${page('Meta', 'Hidden.', '/behind')}`,
      '/behind': page('Behind', 'Reached through a page that is left out.'),
      '/header': {
        headers: { 'x-robots-tag': 'otherbot: nofollow, noindex' },
        body: page('Header', 'Hidden.'),
      },
      '/other': {
        headers: { 'x-robots-tag': 'max-image-preview: none, otherbot: noindex' },
        body: page('Other', 'Shown.'),
      },
      '/closed': `<meta name="robots" content="nofollow">${page('Closed', 'Read.', '/never')}`,
      '/big': { headers: { 'content-encoding': 'gzip' }, body: gzipSync('a '.repeat(3e6)) },
      '/photo': { headers: { 'content-type': 'image/png' } },
    });
    const { searched, pages, source } = await read(site, { exclude: ['/staff/'] });
    expect(await searched()).toEqual(['/', '/behind', '/closed', '/other', '/private/open']);
    expect(site.requests.join()).not.toMatch(/private\/a|never|\/ad|staff/);
    const causes = (await pages()).flatMap(({ url, cause }) =>
      cause ? [[new URL(url).pathname, cause]] : [],
    );
    expect(Object.fromEntries(causes)).toEqual({
      '/private/a': "The site's robots.txt forbids it.",
      '/meta': expect.stringContaining('noindex'),
      '/header': expect.stringContaining('noindex'),
      '/gone': 'It was not found (404).',
      '/big': 'It is larger than 5 MB.',
      '/photo': 'It is not a web page, Markdown, text or PDF.',
    });
    expect(source).toMatchObject({ state: 'ready', read: 5, skipped: 4, failed: 2, done: 11, total: 11 });
  });

  it('lists a page that only scripts draw as failed, until its server sends the text', async () => {
    const site = await shop();
    const drawn = site.pages['/returns'];
    site.pages['/returns'] = '<div id="root">Loading…</div><script src="/app.js"></script>';
    const { pages, searched, readAgain } = await read(site);
    const failed = async () => (await pages()).filter(({ state }) => state === 'failed');
    const listed = [
      { url: `${site.url}/returns`, cause: expect.stringContaining('JavaScript'), isSearched: false },
    ];
    expect(await failed()).toMatchObject(listed);
    await readAgain();
    expect(await failed()).toMatchObject(listed);
    site.pages['/returns'] = drawn;
    await readAgain();
    expect(await searched()).toEqual(all);
  });

  it("keeps SQLite's log short, since emptying a long one stalls every stream", async () => {
    const paths = Array.from({ length: 200 }, (_, n) => `/${n.toString(36)}x`);
    const site = await serveSite({
      '/': page('Home', 'Hello.', ...paths),
      '*': (path) => page(path, `${path} `.repeat(1000)),
    });
    const db = tempDatabase();
    expect((await read(site, {}, { db })).source.read).toBe(201);
    expect(statSync(`${db}-wal`).size).toBeLessThan(5e6);
  });

  it('obeys a rule however it is escaped', async () => {
    const rules = ['/%7Ejo', '/*?filter[', '/a|b', '/반품'].map((path) => `disallow:${path} # no`);
    const site = await serveSite({
      '/robots.txt': ['USER-AGENT : *', ...rules].join('\r'),
      '/': page(
        'Home',
        'Hello.',
        '/~jo',
        '/s?filter[a]=1',
        '/s?filter%5ba%5d=1',
        '/a|b',
        '/반품',
        '/sign-out-help',
      ),
    });
    await read(site);
    expect(site.requests.slice(2)).toEqual(['/ 200', '/sign-out-help 404']);
  });

  it("says so when a site's sitemap names another host", async () => {
    const [site, other] = [await shop(), await shop()];
    site.pages['/sitemap.xml'] = sitemap({ [`${other.url}/returns`]: '' });
    expect((await read(site)).source).toMatchObject({ read: 3, problem: expect.stringContaining(other.url) });
    expect(other.requests).toEqual([]);
  });

  it('finds the sitemap of a site in a folder', async () => {
    const site = await serveSite({ '/docs/': page('Docs', 'Hello.'), '/docs/a': page('A', 'Unlinked.') });
    site.pages['/docs/sitemap.xml'] = sitemap({ [`${site.url}/docs/a`]: '' });
    expect(await (await read(site, { site: `${site.url}/docs/` })).searched()).toEqual(['/docs/', '/docs/a']);
  });

  it('stops where few pages have too many passages', async () => {
    const mean = vi.spyOn(limits, 'meanPassages', 'get').mockReturnValue(2 / 2000);
    onTestFinished(() => mean.mockRestore());
    expect((await read(await shop())).source).toMatchObject({
      read: 2,
      problem: expect.stringContaining('2 passages'),
    });
  });

  it('reads all where robots.txt is refused, and nothing where it fails', async () => {
    const site = await shop();
    site.pages['/robots.txt'] = { status: 500 };
    const { source, readAgain, searched } = await read(site);
    expect(source).toMatchObject({ state: 'failed', problem: expect.stringContaining('robots.txt') });
    expect(site.requests).toEqual(['/robots.txt 500']);
    site.pages['/robots.txt'] = { status: 403 };
    await readAgain();
    expect(await searched()).toEqual(all);
  });

  it('stays below its address and on the listed origins, through links, redirects and sitemaps', async () => {
    const [other, files] = [await shop(), await serveSite({ '/terms': page('Terms', 'Small print.') })];
    const site = await serveSite({
      '/robots.txt': `Sitemap: ${other.url}/map.xml\nSitemap: /map.xml\nSitemap: /away.xml`,
      '/map.xml': sitemap({ [`${other.url}/returns`]: '' }),
      '/away.xml': redirect(`${other.url}/map.xml`),
      '/help': redirect('/help/'),
      '/help/': page(
        'Help',
        'Hello.',
        other.url,
        'away',
        'loop',
        '/helpless',
        '../shop',
        `${files.url}/terms`,
      ),
      '/help/away': redirect(`${other.url}/shipping`),
      '/help/loop': redirect('/help/loop'),
    });
    const { searched } = await read(site, { site: `${site.url}/help`, origins: [files.url] });
    expect(await searched()).toEqual(['/help/', '/terms']);
    expect(other.requests).toEqual([]);
    expect(site.requests.join()).not.toMatch(/helpless|shop/);
  });

  it('names the address to use when the whole site has moved', async () => {
    const moved = await shop();
    const { source } = await read(await serveSite({ '*': (path) => redirect(moved.url + path) }));
    expect(source).toMatchObject({ state: 'failed', problem: expect.stringContaining(moved.url) });
    expect(moved.requests).toEqual([]);
  });

  it('keeps one of the addresses that a page has', async () => {
    const canonical = (href) => `<link rel="canonical" href="${href}">`;
    const site = await shop();
    const home = page(
      'Home',
      'Hi.',
      'print',
      'returns?utm_source=a#top',
      '%72eturns',
      'index.html',
      'wrong',
      'lost',
    );
    Object.assign(site.pages, {
      '/': home,
      '/index.html': home,
      '/print': canonical('/returns') + page('Print', 'Send it back.'),
      '/wrong': canonical('/') + page('Wrong', 'Its theme names the home page.'),
      '/lost': canonical('/nowhere') + page('Lost', 'Its original is gone.'),
    });
    const { searched, readAgain } = await read(site);
    expect(await searched()).toEqual(['/', '/lost', '/returns', '/wrong']);
    expect(site.requests.filter((line) => line.includes('eturns'))).toEqual(['/returns 200']);
    delete site.pages['/returns'];
    await readAgain();
    expect(await searched()).toEqual(['/', '/lost', '/print', '/wrong']);
  });

  it('leaves calendars and endless paths, and follows a long series that has something to say', async () => {
    const number = (path) => Number(/\d+$/.exec(path)[0]);
    const site = await serveSite({
      '/': page('Home', 'Hello.', '/events?month=1', '/deep/', '/?p=1'),
      '*': (path) => {
        if (path.startsWith('/deep')) return page('Deep', path, 'more/');
        if (path.startsWith('/events'))
          return page('Events', `None in ${number(path)}.`, `?month=${number(path) + 1}`);
        if (!path.startsWith('/?p=') || number(path) > 40) return { status: 404 };
        return page('Post', 'word '.repeat(number(path)), `/?p=${number(path) + 1}`);
      },
    });
    const { searched } = await read(site);
    const count = async (start) => (await searched()).filter((path) => path.startsWith(start)).length;
    expect([await count('/events'), await count('/deep'), await count('/?p=')]).toEqual([26, 4, 40]);
  });

  it('stops at maxPages, and says so', async () => {
    const { source, logs } = await read(await shop(), { maxPages: 2 });
    expect(source).toMatchObject({ state: 'ready', read: 2, problem: expect.stringContaining('maxPages') });
    await vi.waitFor(() => expect(logs.at(-1)).toMatchObject({ level: 'warn', agent: 'main', changed: 2 }));
  });

  it("reads only what a sitemap's index lists, gzipped too, and asks again only for what has changed", async () => {
    const site = await shop();
    const list = (lastmod) =>
      gzipSync(sitemap({ [`${site.url}/`]: '2020-01-01', [`${site.url}/returns`]: lastmod }));
    site.pages['/index.xml'] = `<sitemapindex><sitemap><loc>${site.url}/a.xml.gz</loc></sitemap>
      <sitemap><loc>${site.url}/index.xml</loc></sitemap></sitemapindex>`;
    site.pages['/a.xml.gz'] = list('2020-01-01');
    const { searched, search } = await assistant({ sitemap: `${site.url}/index.xml`, refreshMs: 100 });
    await vi.waitFor(async () => expect(await searched()).toEqual(['/', '/returns']), 20_000);
    site.pages['/returns'] = page('Returns', 'We collect it by bicycle.');
    site.pages['/a.xml.gz'] = list('2020-02-02');
    await vi.waitUntil(() => site.requests.filter((line) => line === '/returns 200').length === 2, 20_000);
    await vi.waitFor(async () => expect(await search('bicycle')).toHaveLength(1), {
      timeout: 20_000,
      interval: 300,
    });
    expect(site.requests.filter((line) => !/xml|robots/.test(line))).toEqual([
      '/ 200',
      '/returns 200',
      '/returns 200',
    ]);
  });
});

describe('its pace', () => {
  it('keeps to Crawl-delay, and waits out a Retry-After', async () => {
    const times = [];
    const site = await serveSite({
      '/robots.txt': 'User-agent: *\nCrawl-delay: 0.3\nDisallow: /sitemap.xml',
      '/': () => (times.push(Date.now()), page('Home', 'Hello.', '/busy')),
      '/busy': () =>
        times.push(Date.now()) === 2
          ? { status: 429, headers: { 'retry-after': '1' } }
          : page('Busy', 'Now.'),
    });
    const began = Date.now();
    expect(await (await read(site)).searched()).toEqual(['/', '/busy']);
    expect(times[1] - began).toBeGreaterThanOrEqual(600);
    expect(times[2] - times[1]).toBeGreaterThanOrEqual(1000);
  });

  it('ends the reading when the site asks for a long rest', async () => {
    const site = await shop();
    const { readAgain, searched } = await read(site);
    site.pages['/returns'] = {
      status: 503,
      headers: { 'retry-after': new Date(Date.now() + 3e6).toUTCString() },
    };
    expect(await readAgain()).toMatchObject([{ state: 'failed', problem: expect.stringContaining('fewer') }]);
    expect(site.requests.at(-1)).toBe('/returns 503');
    expect(await searched()).toEqual(all);
  });
});

describe('reading again', () => {
  it('goes on where the site had asked for a rest', async () => {
    const site = await shop();
    const { '/shipping': shipping } = site.pages;
    site.pages['/shipping'] = { status: 429, headers: { 'retry-after': '0' } };
    const db = await lastingDatabase();
    const first = await read(site, {}, { db });
    await first.gateway.close();
    site.pages['/shipping'] = shipping;
    site.requests.length = 0;
    skip(60_000);
    const { ready } = await read(site, {}, { db });
    // The first reading's failure stands until the second has begun.
    await expect.poll(ready, { timeout: 20_000 }).toMatchObject([{ state: 'ready' }]);
    expect(site.requests.slice(2)).toEqual(['/shipping 200']);
  });

  it('fetches what has changed, drops what has gone, and keeps what fails for now', async () => {
    const site = await shop();
    const { readAgain, searched, search } = await read(site);
    site.requests.length = 0;
    await readAgain();
    expect(site.requests.slice(2)).toEqual(['/ 304', '/returns 304', '/shipping 304']);

    Object.assign(site.pages, {
      '/': { status: 500 },
      '/returns': page('Returns', 'By bicycle.'),
      '/shipping': { status: 410 },
    });
    await readAgain();
    expect(await searched()).toEqual(['/', '/returns']);
    expect([await search('parcels'), await search('kettle')]).toEqual([[], []]);
    expect(await search('bicycle')).toHaveLength(1);

    site.pages['/'] = page('Home', 'No links are left.');
    await readAgain();
    expect(await searched()).toEqual(['/']);
  });

  it('keeps every page while the whole site is down, however it says so', async () => {
    const site = await shop();
    const { readAgain, searched, search } = await read(site);
    const [up, soon] = [{ ...site.pages }, page('Maintenance', 'Back soon.')];
    site.pages['/soon'] = soon;
    const withOk = [soon, `<meta name="robots" content="noindex">${soon}`, ''];
    const errors = [502, 404, 403].map((status) => ({ status }));
    for (const answer of [...withOk, ...errors, redirect('/soon', 302), redirect('/soon')]) {
      for (const path of all) site.pages[path] = answer;
      expect(await readAgain()).toMatchObject([{ state: 'failed' }]);
      expect(await searched()).toEqual(all);
    }
    expect(await search('welcome')).toHaveLength(1);
    Object.assign(site.pages, up);
    expect(await readAgain()).toMatchObject([{ state: 'ready', read: 3, failed: 0 }]);
  });

  it('is not misled by a notice that differs on each page, behind a sitemap that still stands', async () => {
    const site = await shop();
    site.pages['/sitemap.xml'] = sitemap(
      Object.fromEntries(all.map((path) => [site.url + path, '2020-01-01'])),
    );
    const { search, editor } = await read(site, { refreshMs: 100 });
    site.pages['/sitemap.xml'] = site.pages['/sitemap.xml'].replace('2020', '2021');
    for (const path of all) site.pages[path] = page('Maintenance', `${path} is back soon.`);
    await vi.waitUntil(async () => (await editor.request('GET', base)).body.sources[0].problem, 20_000);
    for (const word of ['welcome', 'kettle', 'parcels']) expect(await search(word)).toHaveLength(1);
  });

  it('doubts for a day that many pages have gone, unless the site says so', async () => {
    const site = await shop();
    const more = ['/a', '/b', '/c', '/d'];
    for (const path of more) site.pages[path] = page(path, `About ${path}.`);
    site.pages['/sitemap.xml'] = sitemap(Object.fromEntries(more.map((path) => [site.url + path, ''])));
    const { readAgain, searched, as } = await read(site);
    Object.assign(site.pages, {
      '/sitemap.xml': sitemap({}),
      '/a': { status: 404 },
      '/b': page('Page not found | Shop', 'Sorry.'),
      '/returns': `<meta name="robots" content="noindex">${page('Returns', 'Hidden.')}`,
      '/shipping': page('Home', 'Welcome to the shop.'),
    });
    expect(await readAgain()).toMatchObject([{ problem: expect.stringContaining('Many pages') }]);
    expect(await searched()).toEqual(['/', '/c', '/d', '/shipping']);

    skip(86_400_001);
    const editor = await as({ roles: ['editor'] });
    await editor.request('POST', `${base}/refresh`, {});
    await vi.waitFor(async () => {
      const { sources } = (await editor.request('GET', base)).body;
      expect(sources).toMatchObject([{ state: 'ready', read: 1, failed: 0 }]);
    }, 20_000);
  });

  it('follows at once a site that has moved its pages, or has closed itself to crawlers', async () => {
    const site = await shop();
    const { readAgain, searched } = await read(site);
    Object.assign(site.pages, {
      '/': page('Start', 'All new.', '/a', '/b'),
      '/a': page('A', 'First.'),
      '/b': page('B', 'Second.'),
    });
    expect(await readAgain()).toMatchObject([{ state: 'ready' }]);
    expect(await searched()).toEqual(['/', '/a', '/b']);
    site.pages['/robots.txt'] = 'User-agent: *\nDisallow: /';
    await readAgain();
    expect(await searched()).toEqual([]);
  });

  it('keeps the pages of a sitemap that cannot be read', async () => {
    const site = await shop();
    Object.assign(site.pages, {
      '/sitemap.xml': sitemap({ [`${site.url}/alone`]: '' }),
      '/alone': page('Alone', 'Unlinked.'),
    });
    const { readAgain, searched } = await read(site);
    site.pages['/sitemap.xml'] = { status: 500 };
    expect(await readAgain()).toMatchObject([{ problem: expect.stringContaining('sitemap') }]);
    expect(await searched()).toContain('/alone');
  });

  it('goes on after a restart where it was cut off, and then rests', async () => {
    const [site, db] = [await shop(), await lastingDatabase()];
    const { '/shipping': shipping } = site.pages;
    const reached = Promise.withResolvers();
    site.pages['/shipping'] = () => new Promise(() => reached.resolve(true));
    const first = await assistant({ site: site.url }, { db });
    await reached.promise;
    await first.gateway.close();
    site.pages['/shipping'] = shipping;
    await (await read(site, {}, { db })).gateway.close();
    expect(await (await read(site, {}, { db })).searched()).toEqual(all);
    expect(site.requests.filter((line) => !line.endsWith('404'))).toEqual(all.map((path) => `${path} 200`));
  });
});

describe('refreshing one address', () => {
  it('adds, changes, moves and removes a page before it replies', async () => {
    const site = await shop();
    const { editor, searched, search, readAgain } = await read(site, { exclude: ['/staff'] });
    const refresh = (path) => editor.request('POST', `${base}/refresh`, { url: new URL(path, site.url) });
    site.pages['/new'] = page('News', 'We now sell teapots.');
    expect((await refresh('/new#top')).body).toEqual({ url: `${site.url}/new`, state: 'read' });
    expect(await search('teapots')).toHaveLength(1);
    await readAgain();
    expect(await searched()).toContain('/new');

    Object.assign(site.pages, {
      '/newer': site.pages['/new'],
      '/new': redirect('/newer'),
      '/returns': { status: 404 },
    });
    await refresh('/newer');
    expect((await refresh('/returns')).body).toEqual({
      url: `${site.url}/returns`,
      state: 'failed',
      cause: expect.any(String),
    });
    site.pages['/shipping'] = { status: 500 };
    expect((await refresh('/shipping')).body).toMatchObject({ state: 'failed', isStale: true });
    expect(await searched()).toEqual(['/', '/newer', '/shipping']);
    expect(await search('kettle')).toEqual([]);

    const other = await shop();
    for (const [url, status] of [
      ['/staff', 422],
      [other.url, 422],
      ['file:///notes.txt', 400],
    ])
      expect((await refresh(url)).status).toBe(status);
    expect(other.requests).toEqual([]);
  });

  it('is not undone by a reading that fetched the page just before it went', async () => {
    const site = await shop();
    const { editor, searched, readAgain } = await read(site);
    site.pages['/returns'] = async () => {
      site.pages['/returns'] = { status: 404 };
      await editor.request('POST', `${base}/refresh`, { url: `${site.url}/returns` });
      return page('Returns', 'What it said last.');
    };
    await readAgain();
    expect(await searched()).toEqual(['/', '/shipping']);
  });
});
