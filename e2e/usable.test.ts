import { expect, it } from 'vitest';
import { pages } from '../demo/src/site/pages/index.ts';
import { useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { expectUsable, flawsOf } from './support/usable/index.ts';

const newPage = useBrowser();

/** Each address in the demo, and what shows that it is ready. A state that takes steps calls `expectUsable` in its own test. */
const addresses = [
  ...pages.map(({ path }) => [path, '[part~=history]']),
  ['/help/care', '[part~=launcher]'],
  ['/gallery/layout', '[part~=input]'],
  ['/embed/guide?starters=Kettles|Grinders', '[part~=starter]'],
];

it('has nothing covered, cut off or too faint on any page of the demo', async () => {
  const { url } = await serveCli(['demo']);
  const page = await newPage({ baseURL: url });
  for (const [address, ready] of addresses) {
    await page.goto(address);
    await page.locator(ready).first().waitFor();
    expect.soft(await flawsOf(page), address).toEqual([]);
  }
});

it('finds each kind of flaw, in shadow roots and frames, and only on the screens that have it', async () => {
  const page = await newPage();
  const shadow = (markup) => `<div><template shadowrootmode="open">${markup}</template></div>`;
  await page.setContent(`<!doctype html>
    <style>html { color-scheme: light dark } body { margin: 0 } @media (width < 1000px) { aside { display: none } }</style>
    <aside style="position: sticky; top: 0; height: 600px; background: Canvas">Sticky</aside>
    <div style="height: 900px"></div>
    ${shadow('<button>Scrolls under</button>')}
    <div style="height: 1200px"></div>`);
  expect(await flawsOf(page)).toEqual([
    '<button> “Scrolls under” is covered by <aside> “Sticky” (laptop, desktop)',
  ]);

  await page.setContent(`<!doctype html><style>html { color-scheme: light dark }</style>
    ${shadow('<p style="height: 10px; overflow: hidden"><button>Clipped</button></p>')}
    ${shadow('<p style="color: #333">Grey</p><a href="/" style="opacity: 0.2">Faded</a><div tabindex="0"></div>')}
    <button style="position: fixed; top: 400px; right: 0">Low</button>
    <p style="width: 500px">Wide</p>
    <iframe srcdoc="<button style='width: 30px; white-space: nowrap'>Far too long</button>"></iframe>`);
  expect(await flawsOf(page)).toEqual(
    [
      /“Grey” is too faint, at 1.5 to 1 \(dark\)$/,
      /“Faded” is too faint.*dark/,
      /“Faded” is too faint.*laptop/,
      /wider than the window \(phone\)$/,
      /“Clipped” is cut off by <p>/,
      /<div> “” is a Tab stop with no size/,
      /“Far too long” is too narrow/,
      /“Low” is cut off by the window \(phone on its side\)$/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

it('lets a bar stick, and leaves the page as it was', async () => {
  const page = await newPage({ viewport: { width: 800, height: 500 } });
  await page.setContent(`<!doctype html><nav style="position: sticky; top: 0; height: 60px">Bar</nav>
    <div style="height: 100px; overflow: auto">${'<p><button>Row</button></p>'.repeat(20)}</div>
    ${'<p><a href="/">Link</a></p>'.repeat(60)}`);
  await expectUsable(page);
  expect(await page.evaluate('[innerWidth, scrollY, document.querySelector("div").scrollTop]')).toEqual([
    800, 0, 0,
  ]);
});
