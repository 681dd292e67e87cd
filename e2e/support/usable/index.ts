import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { inspect } from './inspect.ts';

export const screens = {
  phone: { width: 360, height: 640 },
  'phone on its side': { width: 640, height: 360 },
  laptop: { width: 1280, height: 800 },
  desktop: { width: 1920, height: 1080 },
};

/** One for the browser to lay out, and one for what observes sizes and media. */
const twoFrames = (): Promise<unknown> =>
  new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));

/**
 * What is covered, cut off or too faint in a page and its frames, or in one element of it, on each of the screens and in
 * both colour schemes. The page is resized and not reloaded, and is left as it was, so a test can call this at any point.
 */
export async function flawsOf(
  target: Page | Locator,
  on: Partial<typeof screens> = screens,
): Promise<string[]> {
  const page = 'page' in target ? target.page() : target;
  const scopes = 'page' in target ? [target] : page.frames().map((frame) => frame.locator(':root'));
  const size = page.viewportSize();
  const wasDark = await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches);
  const found = new Map<string, Set<string>>();

  for (const [screen, viewport] of Object.entries(on)) {
    await page.setViewportSize(viewport);
    // A colour scheme moves nothing, so one look at the layout is enough. Reduced motion leaves nothing half faded in.
    for (const colorScheme of screen === 'laptop' || screen === 'phone'
      ? (['dark', 'light'] as const)
      : (['light'] as const)) {
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      await page.evaluate(twoFrames);
      for (const scope of scopes) {
        for (const flaw of await scope.evaluate(inspect, colorScheme === 'light'))
          found.set(flaw, (found.get(flaw) ?? new Set()).add(colorScheme === 'dark' ? 'dark' : screen));
      }
    }
  }

  if (size) await page.setViewportSize(size);
  await page.emulateMedia({ colorScheme: wasDark ? 'dark' : 'light', reducedMotion: null });
  return [...found].map(([flaw, where]) => `${flaw} (${[...where].join(', ')})`);
}

/** Give it the widget alone where a popup or sidebar lies over the page on purpose. */
export async function expectUsable(target: Page | Locator): Promise<void> {
  expect(await flawsOf(target), ('page' in target ? target.page() : target).url()).toEqual([]);
}
