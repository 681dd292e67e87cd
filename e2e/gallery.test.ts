import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { examplesOf } from '../scripts/lib/markdown.ts';
import { batches } from '../demo/src/gallery/batches.ts';
import { report } from '../demo/src/gallery/events.ts';
import { storyTitles } from '../demo/src/gallery/stories.ts';
import { violationsOf } from './support/axe.ts';
import { collectErrors, useBrowser } from './support/browser.ts';
import { serveCli } from './support/cli.ts';
import { expectUsable, flawsOf, screens } from './support/usable/index.ts';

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
    await expect
      .poll(() => page.locator('agent-run[status]').count())
      .toBe(Object.keys({ ...storyTitles, ...batches }).length);
    expect(errors).toEqual([]);
    expect(await violationsOf(page, wcag)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  },
  180_000,
);

it('has nothing covered, cut off or too faint in any state', async () => {
  const { page } = await openGallery('/gallery');
  expect(await page.locator('#batch [part~=batch-row]').count()).toBe(7);
  await expectUsable(page);
  for (const name of ['plan-heading', 'step-heading', 'trust', 'explain', 'edit']) {
    await page
      .locator(`[part~=${name}]:not([aria-expanded=true])`)
      .evaluateAll((all) => all.forEach((each) => each.click()));
    await page.waitForLoadState('networkidle');
  }
  await expectUsable(page);
});

it.each([
  ['#0f172a', '#e2e8f0'],
  ['#fdf6e3', '#222'],
])('has status colours that follow the surface %s in either scheme', async (surface, text) => {
  const { page } = await openGallery('/gallery');
  await page.getByLabel('Your CSS').fill(`agent-run { --agent-surface: ${surface}; --agent-text: ${text} }`);
  expect(await flawsOf(page, { laptop: screens.laptop })).toEqual([]);
});

it('has a token for each status and for the focus, and one part for all buttons', async () => {
  const { page } = await openGallery('/gallery');
  const tokens = ['success', 'warning', 'danger', 'focus'].map((name, n) => `--agent-${name}: rgb(1 1 ${n})`);
  await page
    .getByLabel('Your CSS')
    .fill(`agent-run { ${tokens.join(';')} } agent-run::part(button) { order: 7 }`);
  const part = (state, name) => page.locator(`#${state} [part~=${name}]`).first();
  await part('live', 'input').focus();
  expect([
    await styleOf(part('working', 'icon-done'), 'color'),
    await styleOf(part('approval', 'reversibility-irreversible'), 'color'),
    await styleOf(part('error', 'error'), 'color'),
    await styleOf(part('live', 'composer'), 'outlineColor'),
  ]).toEqual([0, 1, 2, 3].map((n) => `rgb(1, 1, ${n})`));
  const unreached = (all) =>
    all.filter((each) => getComputedStyle(each).order !== '7').map((each) => each.outerHTML);
  expect(await page.locator('agent-run button[part]').evaluateAll(unreached)).toEqual([]);
});

it('keeps what was typed: in a new tab, on the popup and the sidebar, and under a key on another theme', async () => {
  const { page } = await openGallery('/gallery/layout');
  const css = 'agent-run::part(panel) { color: rgb(1, 2, 3) }';
  await page.getByLabel('Your CSS').fill(css);
  const tab = await page.context().newPage();
  for (const path of ['/gallery/popup', '/gallery/sidebar']) {
    await tab.goto(path);
    await expect.poll(() => styleOf(tab.locator('[part~=panel]'), 'color')).toBe('rgb(1, 2, 3)');
  }
  await tab.getByLabel('Start from').selectOption('Default');
  await tab.getByLabel('Your CSS').pressSequentially('ab');
  const kept = await tab.getByLabel('Your CSS').inputValue();
  expect([kept.slice(0, 3), kept.includes(css)]).toEqual(['ab\n', true]);
  expect(await styleOf(tab.locator('[part~=panel]'), 'color')).not.toBe('rgb(1, 2, 3)');
  await expect.poll(() => page.getByLabel('Your CSS').inputValue()).toBe(kept);
});

it('applies the CSS of the theming guide as it is typed, and keeps it over a reload', async () => {
  const { page, errors } = await openGallery('/gallery');
  const pages = ['docs/guides/brand-it.md', 'docs/reference/theming.md'];
  const css = pages.flatMap((name) => examplesOf(name, 'css').map(({ text }) => text)).join('');
  await page.getByLabel('Your CSS').fill(css);
  await page.reload();
  const part = (state, name) => page.locator(`#${state} [part~=${name}]`).first();
  await expect.poll(() => styleOf(part('approval', 'approve'), 'backgroundColor')).toBe('rgb(15, 118, 110)');
  expect(await styleOf(part('approval', 'approve'), 'textTransform')).toBe('uppercase');
  expect(await styleOf(part('working', 'step-failed'), 'borderInlineStartWidth')).toBe('3px');
  expect(await styleOf(part('working', 'icon-done'), 'maskImage')).toContain('data:image/svg+xml');
  expect(await part('final', 'agent-avatar').boundingBox()).toMatchObject({ width: 28, height: 28 });
  await part('approval', 'approve').hover();
  expect(await page.locator('#pointed').innerText()).toMatch(/^::part\(approve button\)/);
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
