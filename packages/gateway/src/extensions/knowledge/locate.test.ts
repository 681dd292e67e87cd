import { expect, it } from 'vitest';
import { freePort } from '../../../../../scripts/lib/loopback.ts';
import { locateSite, originsOfSite } from './locate.ts';
import { page, redirect, serveSite } from './testing.ts';

const text = page('Shop', 'We sell kettles.', '/about');

it.each([
  [' “HOST” ', '/'],
  ['HTTP://HOST/?utm_source=mail#top', '/'],
  ['http://HOST/wp-admin/edit.php?post_type=page', '/'],
  ['http://HOST/help', '/help'],
  ['http://HOST/old', '/en/'],
])('takes %j for %s', async (typed, path) => {
  const { url } = await serveSite({
    '/': redirect('/en/', 302),
    '/en/': text,
    '/help': redirect('/help/'),
    '/help/': text,
    '/old': redirect('/en/'),
  });
  expect(await locateSite(typed.replace('HOST', new URL(url).host))).toMatchObject({
    address: url + path,
    origins: [url],
  });
});

it('follows a site that has moved, robots.txt and all', async () => {
  const { url } = await serveSite({ '/': text });
  const old = await serveSite({ '*': (path) => redirect(url + path) });
  expect(await locateSite(old.url)).toMatchObject({ address: `${url}/`, origins: [url] });
});

it.each([
  ['https://shop.example', 'https://www.shop.example'],
  ['https://www.shop.example', 'https://shop.example'],
  ['https://shop.co.uk', 'https://www.shop.co.uk'],
  ['https://help.shop.example', undefined],
  ['http://10.0.0.1', undefined],
  ['http://localhost:8080', undefined],
])('admits beside %s: %s', (origin, twin) => {
  expect(originsOfSite(new URL(origin))).toEqual(twin ? [origin, twin] : [origin]);
});

it.each([
  [{ '/': text, '/robots.txt': 'User-agent: *\nDisallow: /' }, /robots.txt forbids[^]*Allow: \//],
  [{ '/': `<meta name="robots" content="noindex">${text}` }, /noindex[^]*Discourage search engines/],
  [{ '/': { status: 403 } }, /closed to crawlers[^]*firewall/],
  [{}, /not found/],
  [{ '/': '<div id="app"></div>' }, /JavaScript/],
  [{ '/': redirect('/wp-login.php', 302), '/wp-login.php': text }, /leads to \S+wp-login/],
  [{ '/': redirect('http://localhost:1/sign-in', 302) }, /For now it leads to http:\/\/localhost:1/],
])('says why a site cannot be read (%#)', async (pages, cause) => {
  await expect(locateSite((await serveSite(pages)).url)).rejects.toThrow(cause);
});

it('says so when nothing answers, or it is no web address', async () => {
  await expect(locateSite(`127.0.0.1:${await freePort()}`)).rejects.toThrow(
    /could not be reached \(ECONNREFUSED/,
  );
  for (const typed of ['ftp://127.0.0.1', 'my shop', 'http://ann:secret@127.0.0.1'])
    await expect(locateSite(typed)).rejects.toThrow('--site takes a web address');
});
