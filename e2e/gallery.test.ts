import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { report } from '../demo/src/gallery/events.ts';
import { storyTitles } from '../demo/src/gallery/stories.ts';
import { violationsOf } from './support/axe.ts';
import { collectErrors, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { expectUsable } from './support/usable/index.ts';

const newPage = useBrowser();

async function openGallery(path, options = {}) {
  const { url } = await serveCli(['demo']);
  const page = await newPage({ baseURL: url, viewport: { width: 1440, height: 900 }, ...options });
  const errors = collectErrors(page);
  await page.goto(path);
  await page.locator('[part~=input]').waitFor();
  await page.waitForLoadState('networkidle');
  return { page, errors };
}

const wcag = {
  runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
  resultTypes: ['violations'],
};

const styleOf = (locator, name) => locator.evaluate((node, key) => getComputedStyle(node)[key], name);

// 640 by 450 is what 200% zoom leaves of a laptop's window.
it.each([
  ['', 'light', 640],
  ['paper', 'light', 1440],
  ['paper', 'dark', 320],
  ['terminal', 'light', 1440],
  ['candy', 'light', 320],
  ['candy', 'dark', 1440],
])(
  'shows every state, which fits and passes axe: theme “%s”, %s, %i px',
  async (theme, colorScheme, width) => {
    const { page, errors } = await openGallery(`/gallery?theme=${theme}`, {
      colorScheme,
      viewport: { width, height: 450 },
    });
    await expect.poll(() => page.locator('agent-run[status]').count()).toBe(Object.keys(storyTitles).length);
    expect(errors).toEqual([]);
    expect(await violationsOf(page, wcag)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  },
  180_000,
);

it('has nothing covered, cut off or too faint in any state', async () => {
  const { page } = await openGallery('/gallery');
  await expectUsable(page);
});

it('applies the CSS of the theming guide as it is typed, and keeps it over a reload', async () => {
  const { page, errors } = await openGallery('/gallery');
  const guide = readFileSync(new URL('../docs/theming.md', import.meta.url), 'utf8');
  const css = [...guide.matchAll(/```css\n([^`]+)```/g)].map(([, block]) => block).join('');
  await page.getByLabel('Your CSS').fill(css);
  await page.reload();
  const part = (state, name) => page.locator(`#${state} [part~=${name}]`).first();
  await expect.poll(() => styleOf(part('approval', 'approve'), 'backgroundColor')).toBe('rgb(15, 118, 110)');
  expect(await styleOf(part('approval', 'approve'), 'textTransform')).toBe('uppercase');
  expect(await styleOf(part('working', 'step-failed'), 'borderInlineStartWidth')).toBe('3px');
  expect(await styleOf(part('working', 'icon-done'), 'maskImage')).toContain('data:image/svg+xml');
  expect(await part('final', 'agent-avatar').boundingBox()).toMatchObject({ width: 28, height: 28 });
  await part('approval', 'approve').hover();
  expect(await page.locator('#pointed').innerText()).toMatch(/^::part\(approve\)/);
  expect(errors).toEqual([]);
});

it('downloads an answer as Markdown', async () => {
  const { page } = await openGallery('/gallery');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.locator('#final [part~=download]').click(),
  ]);
  expect(download.suggestedFilename()).toMatch(/\.md$/);
  expect(readFileSync(await download.path(), 'utf8')).toBe(report);
});

it('changes a price in the page’s own layout, undoes it, and has both in the timeline', async () => {
  const { page, errors } = await openGallery('/gallery/layout');
  const part = (name) => page.locator(`[part~=${name}]`);
  await part('input').fill('Set the price of the Travel Mug to 25');
  await part('send').click();
  await part('review-accept').click();
  await part('approve').click();
  await part('undo').click();
  await part('step-undone').waitFor();
  await part('entry')
    .filter({ hasText: /You approved .*Travel Mug/ })
    .waitFor();
  await part('entry')
    .filter({ hasText: /You undid .*Travel Mug/ })
    .waitFor();
  expect(await violationsOf(page, wcag)).toEqual([]);
  await page.getByRole('button', { name: 'Write it again' }).click();
  await page.locator('agent-run[trust=verified]').waitFor();
  expect(errors).toEqual([]);
});
